import { downloadCare } from '../../results/care/render';
import { openCopy } from '../../results/month/copies';
import { documentOf } from '../../results/month/reports';
import { messagePage } from './parts';
import type { Handler, PageContext, PageRoutes } from './visit';

/** A released care report, for its signer or a recipient. It links to none of the signer's pages. */
export function carePages(ctx: PageContext): PageRoutes {
  const serve =
    (format: 'html' | 'pdf'): Handler =>
    async ({ token, spend }) => {
      const row = await openCopy(ctx, token);
      if (row === undefined) return messagePage(ctx, 404, 'error.not_found');
      if (row === 'expired') return messagePage(ctx, 410, 'month.expired');
      if (format === 'pdf') spend('downloads');
      const { name, ...file } = await downloadCare(format, `${ctx.url} sent ${row.id}`, () =>
        documentOf(ctx.db, row),
      );
      return { file: format === 'html' ? file : { ...file, name } };
    };
  return {
    '/care/:token': { get: serve('html') },
    '/care/:token/report.pdf': { get: serve('pdf') },
  };
}
