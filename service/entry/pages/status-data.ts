import { exportRequest } from '../../compliance/privacy/export';
import { type Content, html } from '../../platform/language/html';
import { openableCareReports } from '../../results/month/copies';
import { pathTo } from './layout';
import { type OpenedLink, openLink } from './open-link';
import { openableReport, opensReports } from './report';
import type { PageContext, PageRoutes } from './visit';

/** A customer's own copy of one request's data. */
export function dataPages(ctx: PageContext): PageRoutes {
  return {
    '/status/:token/data.json': {
      async get({ token, spend }) {
        const opened = await openLink(ctx, 'status', token);
        const { row, path } = opened;
        if (row.confirmed_at === null) return { redirect: path };
        spend('downloads');
        const care = opensReports(opened) ? await openableCareReports(ctx.db, row.series_id) : [];
        const data = await exportRequest(ctx, row, { reportOf: openableReport(opened), care });
        const body = `${JSON.stringify(data, null, 2)}\n`;
        const name = `your-data-${row.host.slice(0, 100)}.json`;
        return { file: { type: 'application/json; charset=utf-8', body, name } };
      },
    },
  };
}

export function dataLink(ctx: PageContext, { row, path }: OpenedLink): Content {
  return (
    row.confirmed_at !== null &&
    html`<a href="${pathTo(ctx, `${path}/data.json`)}">${ctx.language.say('status.download_data')}</a>`
  );
}
