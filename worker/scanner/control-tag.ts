import { detectFirewall } from '../../core/firewall';
import { decodeHtml, isHtmlType, looksLikeHtml } from '../../core/html';
import { isRedirectStatus } from '../../core/observation';
import { readHead } from '../../core/page-head';
import { headerValue } from '../../core/php-verdict';
import { CONTROL } from '../../plugin/contract/control';
import type { ControlObstacle } from '../../plugin/contract/obstacles';
import { type ProofReading, redirectDetail, sightedIn, unreached } from './control-file';
import type { Get, Response } from './http';
import { decompress } from './site/decompress';
import {
  COMMON_HEADERS,
  MAX_ERROR_BYTES,
  MAX_SITE_HEAD_BYTES,
  PAGE_HEADERS,
  pageOf,
} from './site/session';

/** Site builders put megabytes of styles into the head. */
const MAX_PAGE_BYTES = 3 * 1024 * 1024;
/** Room for a code with a mistake in it. */
const MAX_CONTENT_LENGTH = 128;

/** Asks for the homepage once, and follows nothing. */
export async function readControlTag(get: Get, host: string): Promise<ProofReading> {
  try {
    const packed = await get(new URL(`https://${host}/`), {
      maxBytes: MAX_PAGE_BYTES,
      maxErrorBytes: MAX_ERROR_BYTES,
      maxHeadBytes: MAX_SITE_HEAD_BYTES,
      headers: { ...COMMON_HEADERS, ...PAGE_HEADERS },
      delayMs: 0,
    });
    const response = await decompress(packed, MAX_PAGE_BYTES);
    const seen = tagsIn(response);
    const troubles = sightedIn(response);
    return Array.isArray(seen) ? { observed: seen, troubles } : { obstacle: seen, troubles };
  } catch (error) {
    return unreached(error, host);
  }
}

function tagsIn(response: Response): string[] | ControlObstacle {
  const { status, headers, body, cut } = response;
  if (isRedirectStatus(status)) return { reason: 'tag_redirect', detail: redirectDetail(response) };
  if (status !== 200 || detectFirewall(pageOf(response)) !== null)
    return { reason: 'tag_refused', detail: String(status) };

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
