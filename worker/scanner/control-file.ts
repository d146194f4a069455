import { isRedirectStatus, type Page } from '../../core/observation';
import { isUtf8 } from 'node:buffer';
import { isHtmlType, looksLikeHtml } from '../../core/html';
import { headerValue } from '../../core/php-verdict';
import { type Trouble, whatAnswered } from '../../core/troubles/answer';
import { down } from '../../core/troubles/breakdowns';
import { findingsOfTrouble } from '../../core/troubles/checks';
import { troubleOfFailure } from '../../core/troubles/observed';
import { challengeFileUrl, CONTROL } from '../../plugin/contract/control';
import type { ControlObstacle } from '../../plugin/contract/obstacles';
import type { Sighting } from '../../plugin/contract/sighting';
import { type Get, isEncoded, type Response } from './http';
import { Unreachable } from './obstacle';
import { destinationOf } from './redirects';
import { pageOf } from './site/session';

export type ProofReading = ({ observed: string[] } | { obstacle: ControlObstacle }) &
  Pick<Sighting, 'troubles'>;

export async function readControlFile(get: Get, host: string): Promise<ProofReading> {
  try {
    const url = new URL(challengeFileUrl(host));
    const maxBytes = CONTROL.maxObservedBytes;
    const response = await get(url, { maxBytes, maxErrorBytes: maxBytes, delayMs: 0 });
    const troubles = sightedIn(pageOf(response));
    const obstacle = statusObstacle(response) ?? contentObstacle(response);
    return obstacle === null
      ? { observed: [response.body.toString()], troubles }
      : { obstacle, troubles };
  } catch (error) {
    return unreached(error, host);
  }
}

export function sightedIn(page: Page): Sighting['troubles'] {
  const answer = whatAnswered(page);
  return findingsOfTrouble(answer.kind === 'trouble' ? answer : null);
}

export function unreached(error: unknown, host: string): ProofReading {
  if (!(error instanceof Unreachable)) throw error;
  return { obstacle: error.obstacle, troubles: findingsOfTrouble(troubleOf(error, host)) };
}

export function redirectDetail(destination: URL | null): string {
  return destination === null ? '' : destination.origin + destination.pathname;
}

function troubleOf({ obstacle, tls }: Unreachable, host: string): Trouble | null {
  // Browsers fetch a missing issuer's certificate, and show the site.
  if (tls?.fault) return tls.issuerLeftOut ? null : down({ code: `warned_${tls.fault}`, host });
  return troubleOfFailure(host, obstacle.reason);
}

function statusObstacle(response: Response): ControlObstacle | null {
  const { status } = response;
  if (status === 200) return null;
  if (status === 404 || status === 410) return { reason: 'file_missing', detail: '' };
  if (!isRedirectStatus(response.status)) return { reason: 'file_refused', detail: String(status) };
  return { reason: 'file_redirect', detail: redirectDetail(destinationOf(response)) };
}

function contentObstacle(response: Response): ControlObstacle | null {
  const { headers, body, cut } = response;
  const isText = !isEncoded(response) && isUtf8(body) && !body.includes(0);
  // The label alone does not decide: a script that prints the token calls it HTML too.
  const labelledHtml = isHtmlType(headerValue(headers, 'content-type'));
  const unlikeToken = cut === 'too_large' || isEncoded(response) || /^\s*</.test(body.toString());
  if (looksLikeHtml(body) || (labelledHtml && unlikeToken)) {
    return { reason: 'file_html', detail: '' };
  }
  if (isUtf16(body)) return { reason: 'file_utf16', detail: '' };
  if (cut === 'too_large') return { reason: 'file_too_large', detail: '' };
  return cut ?? (isText ? null : { reason: 'file_not_text', detail: '' });
}

/** A byte-order mark, or ASCII letters with a zero byte before or after each. */
function isUtf16(body: Buffer): boolean {
  return /^(\xff\xfe|\xfe\xff|\0?([ -~]\0){4})/.test(body.toString('latin1', 0, 16));
}
