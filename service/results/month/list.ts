import type { Knex } from 'knex';
import { z } from 'zod';
import type { AdminInput } from '../../../plugin/contract/admin-routes';
import {
  CARE_STATUSES,
  type CareCopy,
  type CareHold,
  type CareMonth,
  type CareReport,
} from '../../../plugin/contract/care';
import { groupBy } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import { troubledMail } from '../../authorization/requests/troubled-mail';
import type { Context } from '../../platform/context';
import { decodeCursor, encodeCursor } from '../../platform/db/cursor';
import { shownState } from '../../platform/outbox/outbox';
import {
  type CareMonthRow,
  careRecipients,
  type CareReportRow,
  careReports,
} from '../../platform/tables/care';
import { unlessDamaged } from '../../platform/tables/damaged';
import { type MailRow, outbox } from '../../platform/tables/mail';
import { shownToken } from './months';

type Listed = Omit<CareReportRow, 'body' | 'words'>;
const LISTED = Object.keys(careReports.columns).filter(
  (name) => name !== 'body' && name !== 'words',
);
const PAGE = 200;

const place = z.tuple([z.enum(CARE_STATUSES), z.string(), z.int()]);

/** `month` is read before its drafts are, so a draft that changes meanwhile counts as not shown. */
export async function listMonth(
  ctx: Context,
  month: CareMonthRow,
  { show, search, cursor, limit = PAGE }: Omit<AdminInput<'showCareMonth'>, 'month'>,
): Promise<CareMonth> {
  const { db } = ctx;
  const now = await ctx.clock.shared(db);
  const ofMonth = (): ReturnType<typeof careReports> =>
    careReports(db).where({ month: month.month });
  const failed = (): Knex.QueryBuilder =>
    troubledMail(db, now).where({ recipient: 'care' }).select('care_report_id');

  const after = cursor === undefined ? undefined : decodeCursor(place, cursor);
  const rows: Listed[] = [];
  for (const status of CARE_STATUSES.slice(after && CARE_STATUSES.indexOf(after[0]))) {
    if (rows.length > limit || (show && status !== (show === 'failed' ? 'released' : show)))
      continue;
    const query = ofMonth().where({ status });
    if (show === 'failed') void query.whereIn('id', failed());
    if (after?.[0] === status)
      void query
        .where('mailbox', '>=', after[1])
        .whereRaw('(mailbox, id) > (?, ?)', after.slice(1));
    narrow(query, search);
    const some = query.orderBy(['mailbox', 'id']).limit(limit + 1 - rows.length);
    rows.push(...(await some.select<Listed[]>(LISTED)));
  }
  const last = rows.length > limit ? rows[limit - 1] : undefined;

  const counted = await ofMonth()
    .groupBy('status')
    .select('status')
    .count<{ status: string; n: number | string }[]>({ n: '*' });
  const troubled = await careReports(db)
    .whereIn('id', failed())
    .select('month', 'status')
    .then((all) => all.filter((row) => row.month === month.month && row.status === 'released'));
  const countOf = (status: string): number =>
    Number(counted.find((row) => row.status === status)?.n ?? 0);
  return {
    month: month.month,
    is_drafting: month.drafted_at === null,
    note: month.note,
    shown: await shownToken(ctx, month.month, month.revision),
    revision: month.revision,
    counts: {
      held: countOf('held'),
      review: countOf('review'),
      ready: countOf('ready'),
      released: countOf('released'),
      skipped: countOf('skipped'),
      failed: troubled.length,
    },
    items: await viewsOf(ctx, rows.slice(0, limit)),
    next_cursor: last ? encodeCursor([last.status, last.mailbox, last.id]) : null,
  };
}

function narrow(query: Knex.QueryBuilder, typed: string | undefined): void {
  const words = typed
    ?.trim()
    .toLowerCase()
    .replace(/^(https?:\/\/)?(www\.)?|\/$/g, '');
  if (words) void query.whereRaw('instr(words, ?) > 0', [words]);
}

export async function listOfClient(ctx: Context, mailbox: string): Promise<CareReport[]> {
  const rows = careReports(ctx.db).where({ mailbox }).orderBy('month', 'desc').orderBy('id');
  return viewsOf(ctx, await rows.select<Listed[]>(LISTED));
}

/** Leaves out one whose stored values are damaged. */
export async function viewsOf(ctx: Context, rows: Listed[]): Promise<CareReport[]> {
  const { db, log } = ctx;
  const now = await ctx.clock.shared(db);
  const released = rows.filter(({ status }) => status === 'released').map(({ id }) => id);
  const mail = await outbox(db)
    .leftJoin(careRecipients.table, 'care_recipients.id', 'care_recipient_id')
    .whereIn('care_report_id', released)
    .orderBy('outbox.id')
    .select<(MailRow & { contact_email: string | null })[]>('outbox.*', 'contact_email');
  const byReport = groupBy(mail, ({ care_report_id }) => care_report_id);

  return rows.flatMap((row) => {
    const { id, month, mailbox, status, revision, note, released_by } = row;
    const latest = new Map(byReport.get(id)?.map((each) => [each.care_recipient_id, each]));
    const copies = [...latest.values()].map((each): CareCopy => ({
      mail_id: each.id,
      to: each.contact_email ?? mailbox,
      is_signer: each.care_recipient_id === null,
      state: shownState(each, now),
      fault: each.fault,
    }));
    const view = (): CareReport => ({
      ...{ id, month, mailbox, status, revision },
      ...careReports.read(row, 'glance'),
      holds: inStaffLanguage(ctx, careReports.read(row, 'holds')),
      note,
      released_by,
      released_at: isoTime(row.released_at),
      copies,
    });
    return unlessDamaged(log, view) ?? [];
  });
}

function inStaffLanguage({ languages }: Context, holds: Record<string, CareHold[]>): CareHold[] {
  return holds[languages.operator.tag] ?? Object.values(holds)[0] ?? [];
}
