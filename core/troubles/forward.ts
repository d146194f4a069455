import type { Page } from '../observation';
import { headerValue } from '../php-verdict';
import { type Reading, readingOf } from './reading';
import { MAX_FORWARD_SECONDS } from './scripts/effects';
import { GAP } from './scripts/fold';

/** Where a page sends every visitor. */
export interface Forward {
  url: URL;
  by: 'refresh' | 'script';
  /** The page has nothing of its own to show. */
  stub: boolean;
}

// Room for "If nothing happens, click here" in a few languages.
const MAX_STUB_TEXT = 400;
const MAX_STUB_LINKS = 3;

/** The forward of a refresh tag, a Refresh header or a script that has no condition. */
export function forwardOf(page: Page): Forward | null {
  return findForward(readingOf(page));
}

export function findForward(reading: Reading): Forward | null {
  const { page, outline } = reading;
  const { links, passages } = outline.content;
  const stub =
    !page.cut &&
    links.length <= MAX_STUB_LINKS &&
    passages.length <= MAX_STUB_TEXT &&
    reading.lines.join('').length <= MAX_STUB_TEXT;
  // On a full page, a forward in disguise is reported as the script that it is.
  const scripted = reading.scripts.effects.filter(
    ({ kind, always, decoded }) =>
      kind === 'leads' && always && (!decoded || (stub && passages.length === 0)),
  );
  // A script acts first, and of several the last one wins.
  const candidates = [
    ...scripted.reverse().map(({ text }) => ['script', knownPart(text)] as const),
    ['refresh', refreshTarget(headerValue(page.headers, 'refresh'))] as const,
    ['refresh', refreshTarget(outline.content.refresh ?? '')] as const,
  ];
  for (const [by, address] of candidates) {
    const url = address === null ? null : reading.resolve(address);
    if (url === null) continue;
    url.hash = '';
    if (url.href !== reading.url?.href.split('#')[0]) return { url, by, stub };
  }
  return null;
}

/** An address that is completed as the script runs counts only if its host is already settled. */
function knownPart(address: string): string | null {
  const [start = '', ...rest] = address.split(GAP);
  return rest.length === 0 || /^(https?:)?\/\/[^/?#]+\.[a-z]{2,}([/?#]|$)/i.test(start)
    ? start
    : null;
}

/** Reads `5; url=/next` as browsers do, who let the `url=` and the quotes be left out. */
function refreshTarget(refresh: string): string | null {
  const [, seconds, rest] =
    /^(\d+|(?=\.))[\d.]*(?:[\s;,]+(.*))?$/s.exec(refresh.trim().slice(0, 2048)) ?? [];
  if (rest === undefined || Number(seconds) > MAX_FORWARD_SECONDS) return null;
  const address = rest.replace(/^url\s*=\s*/i, '');
  return /^["']/.test(address) ? (address.slice(1).split(address.charAt(0))[0] ?? null) : address;
}
