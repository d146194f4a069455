import { tokenIn } from '../../authorization/links/links';
import { downloadCare } from '../../results/care/render';
import { isWithdrawn, openCopy, type OpenedCopy } from '../../results/month/copies';
import { documentOf } from '../../results/month/reports';
import { renewCopy } from '../../results/month/resend';
import type { Page } from './layout';
import { actionButton, messagePage } from './parts';
import { type Handler, type PageContext, PageRefusal, type PageRoutes } from './visit';

/** A released care report, for its signer or a recipient. It links to none of the signer's pages. */
export function carePages(ctx: PageContext): PageRoutes {
  async function open(token: string): Promise<OpenedCopy> {
    const copy = await openCopy(ctx, token);
    if (copy === undefined) throw new PageRefusal(messagePage(ctx, 404, 'error.not_found'));
    return copy;
  }

  /** After a Stop no mail goes, so none is offered. */
  async function expiredPage({ row }: OpenedCopy, token: string): Promise<Page> {
    const path = `/care/${tokenIn(token)}/resend`;
    const after =
      !(await isWithdrawn(ctx.db, row)) && actionButton(ctx, path, ctx.language.say('link.submit'));
    return messagePage(ctx, 410, 'month.expired', { after });
  }

  const serve =
    (format: 'html' | 'pdf'): Handler =>
    async ({ token, spend }) => {
      const copy = await open(token);
      if (copy.isExpired) return expiredPage(copy, token);
      if (format === 'pdf') spend('downloads');
      const { name, ...file } = await downloadCare(format, `${ctx.url} sent ${copy.row.id}`, () =>
        documentOf(ctx.db, copy.row),
      );
      return { file: format === 'html' ? file : { ...file, name } };
    };
  return {
    '/care/:token': { get: serve('html') },
    '/care/:token/report.pdf': { get: serve('pdf') },
    '/care/:token/resend': {
      async post({ token, spend }) {
        const copy = await open(token);
        if (!copy.isExpired) return { redirect: `/care/${tokenIn(token)}` };
        if (await isWithdrawn(ctx.db, copy.row)) return expiredPage(copy, token);
        spend();
        await renewCopy(ctx, copy);
        return messagePage(ctx, 200, 'month.renewed');
      },
    },
  };
}
