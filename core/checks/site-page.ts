import type { Page } from '../observation';
import { headerValue } from '../php-verdict';
import type { Reading } from '../troubles/reading';
import type { CheckOutcome, SitePage } from './check';
import { readPolicies } from './policies';

export function sitePage(
  reading: Reading,
  url: URL,
  redirects: readonly Page[],
  asOf: Date,
): SitePage {
  const { page, outline, isHtml } = reading;
  const { headers } = page;
  const gapInHtml = outline.overflowed ? 'page_too_complex' : null;
  return {
    url,
    isHttps: url.protocol === 'https:',
    headers,
    header: (name) => headerValue(headers, name),
    askedAs: page.askedAs,
    redirects,
    outline,
    reading,
    policies: readPolicies(headers, outline.policies),
    gap: page.cut ? 'page_cut' : isHtml ? gapInHtml : 'not_html',
    asOf,
  };
}

/** Whether all of a page was examined, down to its links and scripts. */
export function isAllRead({ gap, reading }: SitePage): boolean {
  return gap === null && !reading.outline.content.overflowed && !reading.scripts.overflowed;
}

export function passedIfAllRead(site: SitePage): CheckOutcome {
  return isAllRead(site) ? 'passed' : { reason: site.gap ?? 'page_too_complex' };
}
