import { mailboxOf } from '../../../core/mailbox';
import type { CARE_ROUTES, CareReport } from '../../../plugin/contract/care';
import { isoTime, SECOND } from '../../../runtime/time';
import { recipientsOf } from '../../authorization/recipients/recipients';
import type { Context } from '../../platform/context';
import { careMonths } from '../../platform/tables/care';
import { monthBefore, monthOf } from '../../results/care/month';
import { careHtml, downloadCare } from '../../results/care/render';
import { noteMonth, noteReport, skipReport } from '../../results/month/edit';
import { listMonth, listOfClient, viewsOf } from '../../results/month/list';
import { findMonth, noSuchMonth, revisionShown, shownToken } from '../../results/month/months';
import { openReport, releaseOne, releaseReady } from '../../results/month/release';
import { careReportById, documentOf } from '../../results/month/reports';
import { resendCopy, resendUnsent } from '../../results/month/resend';
import { beginMonth, draftMonth, nextDrafts } from '../../results/month/schedule';
import { type Handlers, OK } from './call';

/** Enough for some hundreds of clients. The tasks do the rest. */
const REFRESH_MS = 2 * SECOND;
/** Well within the time for which WordPress waits for an answer. */
const RELEASE_MS = 5 * SECOND;

export function careHandlers(ctx: Context): Pick<Handlers, keyof typeof CARE_ROUTES> {
  const { db } = ctx;
  return {
    async showCareMonth({ input: { month, ...filter } }) {
      const now = await ctx.clock.shared(db);
      const row = await findMonth(db, month);
      if (month !== undefined && row === undefined) throw noSuchMonth(month);
      const months = await careMonths(db).orderBy('month', 'desc').pluck('month');
      const last = monthBefore(monthOf(now));
      return {
        months,
        undrafted: months.includes(last) ? null : last,
        next_at: isoTime((await nextDrafts(ctx, now))?.at ?? null),
        current: row ? await listMonth(ctx, row, filter) : null,
      };
    },
    async listClientCareReports({ input }) {
      const mailbox = mailboxOf(input.mailbox.trim());
      return {
        items: await listOfClient(ctx, mailbox),
        recipients: (await recipientsOf(db, mailbox)).map((each) => ({
          email: each.contact_email,
          is_confirmed: each.confirmed_at !== null,
        })),
      };
    },
    async draftCareMonth({ input: { month } }) {
      await beginMonth(ctx, month);
      await draftMonth(ctx, month, AbortSignal.timeout(REFRESH_MS));
      return OK;
    },
    async refreshCareMonth({ input }) {
      const row = await findMonth(db, input.month);
      if (row) await draftMonth(ctx, row.month, AbortSignal.timeout(REFRESH_MS));
      return OK;
    },
    noteCareMonth: ({ input }) => noteMonth(ctx, input.month, input).then(() => OK),
    async releaseCareMonth({ input: { month, after, ...input }, actor }) {
      const decision = {
        by: actor.name,
        shown: await revisionShown(ctx, month, input.shown),
        after,
      };
      return releaseReady(ctx, month, decision, AbortSignal.timeout(RELEASE_MS));
    },
    resendCareMonth: async ({ input }) => ({
      count: await resendUnsent(ctx, input.month, AbortSignal.timeout(RELEASE_MS)),
    }),
    async openCareReport({ id, actor }) {
      const { row, document, shown } = await openReport(ctx, id, actor.name);
      const [report] = await viewsOf(ctx, [row]);
      return {
        report: report as CareReport,
        shown: await shownToken(ctx, row.month, shown),
        html: careHtml(document),
      };
    },
    careReportPdf: ({ id }) =>
      downloadCare('pdf', `${ctx.url} staff ${id}`, async () =>
        documentOf(db, await careReportById(db, id)),
      ),
    noteCareReport: ({ id, input }) => noteReport(ctx, id, input).then(() => OK),
    async releaseCareReport({ id, input, actor }) {
      const { month } = await careReportById(db, id);
      const shown = await revisionShown(ctx, month, input.shown);
      await releaseOne(ctx, id, { by: actor.name, shown });
      return OK;
    },
    skipCareReport: ({ id, input }) => skipReport(ctx, id, input.skip).then(() => OK),
    resendCareReport: ({ id, input }) => resendCopy(ctx, id, input.mail_id).then(() => OK),
  };
}
