import { DAY } from '../../../runtime/time';
import { downloadReport, type ReportFormat } from '../../results/report/files';
import { findReport, type Report } from '../../results/report/reports';
import { summaryBlocks } from '../../results/report/text';
import { blocksToHtml } from '../../platform/language/blocks';
import { type Html, html } from '../../platform/language/html';
import { sayTime } from '../../platform/language/wording';
import { pathTo } from './layout';
import { type OpenedLink, openLink } from './open-link';
import { actionButton, messagePage, notice } from './parts';
import { type Handler, type PageContext, PageRefusal, type PageRoutes } from './visit';

const REPORT_LINK_MS = 7 * DAY;

export function opensReports({ link, now }: OpenedLink): boolean {
  return now - link.created_at < REPORT_LINK_MS;
}

/** The request whose report this link may open, if any. */
export function openableReport(opened: OpenedLink): number | undefined {
  const { reported } = opened;
  return reported?.revoked_at === null && opensReports(opened) ? reported.id : undefined;
}

export function reportPages(ctx: PageContext): PageRoutes {
  const serve =
    (format: ReportFormat): Handler =>
    async ({ token, spend }) => {
      const opened = await openLink(ctx, 'status', token);
      const id = openableReport(opened);
      // The status page says why there is none, and offers a fresh link.
      if (id === undefined) return { redirect: opened.path };
      // A PDF costs far more to make than to ask for.
      if (format === 'pdf') spend('downloads');
      const { name, ...file } = await downloadReport(format, `${ctx.url} sent ${id}`, async () => {
        const report = await findReport(ctx.db, id);
        // It was erased while this download waited.
        if (report === undefined) throw new PageRefusal(messagePage(ctx, 404, 'error.not_found'));
        return report.document;
      });
      return { file: format === 'html' ? file : { ...file, name } };
    };
  return {
    '/status/:token/report': { get: serve('html') },
    '/status/:token/report.pdf': { get: serve('pdf') },
    '/status/:token/report.json': { get: serve('json') },
  };
}

/** The status page's last stage: the summary, and the ways to the whole report. */
export function reportStage(
  ctx: PageContext,
  opened: OpenedLink,
  report: Report,
  { isOld = false } = {},
): Html {
  const { say } = ctx.language;
  const { path } = opened;
  const dated = html`<h2>${say('status.report_heading')}</h2>
<p><strong>${report.document.dateline}</strong>${isOld && html`<br>${say('status.report_earlier')}`}</p>`;
  if (openableReport(opened) === undefined) {
    return html`${dated}<p>${say('status.report_old_link')}</p>
${actionButton(ctx, `${path}/resend`, say('link.submit'))}`;
  }
  const receipt =
    report.delivered_at === null
      ? actionButton(ctx, `${path}/received`, say('status.report_received'), { look: 'secondary' })
      : notice(say('status.report_thanks', { date: sayTime(say, report.delivered_at) }));
  return html`${dated}<p><a class="button" href="${pathTo(ctx, `${path}/report`)}">${say('report.open')}</a></p>
<p class="actions">
<a href="${pathTo(ctx, `${path}/report.pdf`)}">${say('report.download_pdf')}</a>
<a href="${pathTo(ctx, `${path}/report.json`)}">${say('report.download_json')}</a>
</p>
<article class="card" aria-label="${say('status.report_heading')}">${blocksToHtml({ tag: report.document.language }, summaryBlocks(report.document))}</article>
${receipt}`;
}
