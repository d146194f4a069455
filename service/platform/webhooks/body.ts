import { isoTime } from '../../../runtime/time';
import type { Context } from '../context';
import { adminUrl } from '../context/admin-url';
import type { RequestEvent, WebhookCall, WebhookEvent } from '../tables/webhooks';

/** No name or address. A site's host can name a person too, so only an alert has one, if that was chosen. */
export interface Notice {
  id: string;
  event: WebhookEvent | 'test';
  at: string;
  request: number | null;
  url: string | null;
  text: string;
  alerts?: object[];
}

/** Writes an alert's notice as it leaves. Null if nothing calls for it any more. */
export type AlertNotice = (ctx: Context, call: WebhookCall) => Promise<Notice | null>;

const SENTENCES: Record<RequestEvent, (id: number) => string> = {
  'request.confirmed': (id) => `Website check ${id} was confirmed by its contact.`,
  'request.awaiting_review': (id) => `Website check ${id} awaits review.`,
  'report.sent': (id) => `The report of website check ${id} was sent.`,
};

export function noticeOf(ctx: Context, event: RequestEvent, call: WebhookCall): Notice {
  const { request_id: request } = call;
  const url = adminUrl(ctx, { view: 'request', id: String(request) });
  const text = `${SENTENCES[event](request)} ${url}`;
  return { id: call.event_id, event, at: isoTime(call.created_at), request, url, text };
}

function asCard(notice: Notice): object {
  const body = [{ type: 'TextBlock', text: notice.text, wrap: true }];
  const content = { type: 'AdaptiveCard', version: '1.2', body };
  const contentType = 'application/vnd.microsoft.card.adaptive';
  return { ...notice, type: 'message', attachments: [{ contentType, content }] };
}

/** Chat services that need a shape of their own. Others read `text` and ignore the rest. */
const SHAPES: [host: RegExp, shape: (notice: Notice) => object][] = [
  [/^hooks\.slack\.com$/, ({ text }) => ({ text: text.replaceAll('&', '&amp;') })],
  [/^chat\.googleapis\.com$/, ({ text }) => ({ text })],
  [/(^|\.)discord(app)?\.com$/, ({ text }) => ({ content: text })],
  [/\.(logic\.azure|api\.powerplatform|webhook\.office)\.com$/, asCard],
];

export function bodyFor({ hostname }: URL, notice: Notice): string {
  const [, shape] = SHAPES.find(([host]) => host.test(hostname)) ?? [];
  return JSON.stringify(shape ? shape(notice) : notice);
}
