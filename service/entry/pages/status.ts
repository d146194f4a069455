import { signedMethod } from '../../../plugin/contract/profiles';
import {
  type CheckRefusal,
  renewChallenge,
  requestCheck,
} from '../../authorization/control/request-check';
import { resendLink } from '../../authorization/intake/resend';
import { tryAgain } from '../../authorization/queue/retry';
import { recordDelivery } from '../../results/review/release';
import { signedHosts } from '../../authorization/requests/hosts';
import { openLink } from './open-link';
import { messagePage } from './parts';
import { openableReport } from './report';
import { dataPages } from './status-data';
import { statusPage } from './status-view';
import type { PageContext, PageRoutes, Reply } from './visit';

export function statusPages(ctx: PageContext): PageRoutes {
  async function refuse(token: string, reason: CheckRefusal): Promise<Reply> {
    const page = await statusPage(ctx, await openLink(ctx, 'status', token), `proof.${reason}`);
    return { ...page, status: reason === 'not_waiting' ? 409 : 429 };
  }

  return {
    ...dataPages(ctx),
    '/status/:token': {
      get: async ({ token }) => statusPage(ctx, await openLink(ctx, 'status', token)),
      async post({ token, field }) {
        const { row, path } = await openLink(ctx, 'status', token);
        const host = field('file_on') || field('tag_on') || undefined;
        const onHost = field('file_on') ? 'https_file' : 'meta_tag';
        const method = signedMethod(row, host ? onHost : field('method'));
        const isUnsigned = host !== undefined && !signedHosts(row).includes(host);
        if (method === undefined || isUnsigned) return messagePage(ctx, 400, 'error.bad_request');
        const refusal = await requestCheck(
          ctx,
          row.id,
          method,
          method === 'dns_txt' ? field('record') : host,
        );
        return refusal === null ? { redirect: path } : refuse(token, refusal);
      },
    },
    '/status/:token/renew': {
      async post({ token }) {
        const { row, path } = await openLink(ctx, 'status', token);
        return (await renewChallenge(ctx, row.id))
          ? { redirect: path }
          : refuse(token, 'not_waiting');
      },
    },
    '/status/:token/retry': {
      async post({ token }) {
        const { row, path } = await openLink(ctx, 'status', token);
        return (await tryAgain(ctx, row.id)) ? { redirect: path } : refuse(token, 'not_waiting');
      },
    },
    '/status/:token/resend': {
      async post({ token, spend }) {
        const { row } = await openLink(ctx, 'status', token, { evenIfExpired: true });
        spend();
        await resendLink(ctx, row.id);
        return { redirect: '/link/sent' };
      },
    },
    '/status/:token/received': {
      async post({ token }) {
        const opened = await openLink(ctx, 'status', token);
        const id = openableReport(opened);
        if (id === undefined) return refuse(token, 'not_waiting');
        await recordDelivery(ctx, id, 'customer');
        return { redirect: opened.path };
      },
    },
  };
}
