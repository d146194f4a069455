import { seemsToAct } from '../../core/crawl/addresses';
import { decodeHtml, isHtmlType, looksLikeHtml } from '../../core/html';
import { NETWORK_FAILURES, type Stop } from '../../core/observation';
import { readHead } from '../../core/page-head';
import { headerValue } from '../../core/php-verdict';
import { CONTROL } from '../../plugin/contract/control';
import type { ControlObstacle } from '../../plugin/contract/obstacles';
import { type ProofReading, redirectDetail, sightedIn, unreached } from './control-file';
import type { Response } from './http';
import { Obstructed, Unreachable } from './obstacle';
import { followForwards } from './site/forwards';
import { Rules } from './site/rules';
import { pageOf, type Session } from './site/session';

/** Site builders put megabytes of styles into the head. */
const MAX_PAGE_BYTES = 3 * 1024 * 1024;
/** Room for a code with a mistake in it. */
const MAX_CONTENT_LENGTH = 128;

/** Reads the homepage of the session's one host, as far as its robots.txt allows and its redirects lead. */
export async function readControlTag(session: Session): Promise<ProofReading> {
  const [host = ''] = session.task.hosts;
  const rules = new Rules(session);
  const { end, stop } = await followForwards(session, {
    purpose: 'homepage',
    start: new URL(`https://${host}/`),
    async fetch(url, cookie) {
      // Nothing is proven yet, so a sign-in page or an installer is left alone.
      if (seemsToAct(url) || !session.mayAsk(url)) throw new Obstructed('redirect_invalid');
      await rules.demandAllowed(url);
      return session.get(url, { purpose: 'homepage', maxBytes: MAX_PAGE_BYTES, cookie });
    },
  });
  if (stop === null) {
    const seen = tagsIn(end);
    const troubles = sightedIn(pageOf(end));
    return Array.isArray(seen) ? { observed: seen, troubles } : { obstacle: seen, troubles };
  }
  if (stop.reason === 'out_of_time')
    throw new Error('our own time ran out, which says nothing of the site');
  const reason = NETWORK_FAILURES.find((known) => known === stop.reason);
  if (reason === undefined)
    return { obstacle: obstacleOf(stop), troubles: stop.answer ? sightedIn(stop.answer) : [] };
  const tls = session.hops.at(-1)?.tls;
  return unreached(new Unreachable({ reason, detail: stop.detail }, tls), host);
}

function obstacleOf({ reason, answer, leadsTo, url }: Stop): ControlObstacle {
  if (reason.startsWith('redirect_'))
    return { reason: 'tag_redirect', detail: redirectDetail(URL.parse(leadsTo ?? url)) };
  return answer === null || reason === 'robots_other_host'
    ? { reason: 'tag_disallowed', detail: '' }
    : { reason: 'tag_refused', detail: String(answer.status) };
}

function tagsIn({ status, headers, body, cut }: Response): string[] | ControlObstacle {
  if (status !== 200) return { reason: 'tag_refused', detail: String(status) };

  const type = headerValue(headers, 'content-type');
  const isPage = type === '' ? looksLikeHtml(body) : isHtmlType(type);
  const html = isPage ? decodeHtml(body, type) : '';
  const { metas, isWhole } = readHead(html);
  const contents = metas
    .filter((meta) => meta.get('name')?.toLowerCase() === CONTROL.tagName)
    .map((meta) => (meta.get('content') ?? '').slice(0, MAX_CONTENT_LENGTH));
  if (contents.length > 0) return [...new Set(contents)].slice(0, CONTROL.maxObservations);
  // A head that broke off may have had the tag further on.
  if (!isWhole && cut !== null && cut !== 'too_large') return cut;
  const isMisplaced = html.includes(CONTROL.tagName) || (!isWhole && cut !== null);
  return { reason: isMisplaced ? 'tag_misplaced' : 'tag_missing', detail: '' };
}
