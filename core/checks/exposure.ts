import { decodeHTML } from 'entities/decode';
import { generatorVersions } from '../software/core-version';
import {
  type Answered,
  NOT_ASSESSED,
  examples,
  findingsIn,
  type Found,
  headerLines,
  type CheckOutcome,
  passedIfWhole,
  type SitePage,
} from './check';
import type { Followed } from './further';

const BANNER_HEADERS = ['Server', 'X-Powered-By', 'X-Generator'];
const VERSION_HEADERS = ['X-AspNet-Version', 'X-AspNetMvc-Version'];
// These numbers never change, so they give nothing away.
const FIXED_BANNER = /^(awselb|Microsoft-HTTPAPI|Apache-Coyote)\/[\d.]+$/i;

const LEVEL =
  '(?:Warning|Notice|Deprecated|Strict Standards|Parse error|(?:Recoverable f|Catchable f|F)atal error)';
/** As PHP prints an error in HTML, as plain text and through Xdebug, and as WordPress prints a failed query. */
const ERROR_FORMATS = [
  `<b>${LEVEL}</b>: [^]{0,1400}? in <b>[^<]{1,400}</b> on line <b>\\d+</b>`,
  `(?:^|\\n)(?:PHP )?${LEVEL}: [^\\n]{0,1400}? in \\S{1,400} on line \\d+(?=\\r?\\n|<br|<!doctype|<html|$)`,
  `(?:^|\\n)Stack trace:\\n[^]{0,1400}? thrown in [^\\n]{1,400} on line (?:<b>)?\\d+`,
  `\\( ! \\)</span> ${LEVEL}: [^\\n]{0,1400}? on line <i>\\d+</i>`,
  `class=["']wpdberror["']><strong>WordPress database error:[^\\n]{0,60}`,
].map((format) => new RegExp(format, 'i'));
// Each place costs a few patterns' work, and a page with errors shows one long before this.
const MAX_ERROR_SITES = 50;

export function checkVersionDisclosure(page: SitePage): CheckOutcome {
  const shown = (names: string[], givesVersion: (value: string) => boolean): string[] =>
    names.flatMap((name) =>
      headerLines(page.headers, name.toLowerCase())
        .filter(givesVersion)
        .map((value) => `${name}: ${value}`),
    );
  const inHeaders = [
    ...shown(
      BANNER_HEADERS,
      (value) => /[a-z][/ (]v?\d+\.\d/i.test(value) && !FIXED_BANNER.test(value),
    ),
    ...shown(VERSION_HEADERS, (value) => /\d/.test(value)),
  ];
  const inPage = generatorVersions(page.outline).map((ver) => `Generator tag: WordPress ${ver}`);
  if (inHeaders.length + inPage.length === 0) return passedIfWhole(page);
  // WordPress shows its version in so many other ways that the tag alone hardly matters.
  const severity = inHeaders.length > 0 ? 'low' : 'info';
  return { severity, evidence: { code: 'list', ...examples(inHeaders, inPage) } };
}

export function checkDebugOutput({
  site,
  errorPage,
}: Pick<Answered, 'site' | 'errorPage'>): CheckOutcome {
  // A fatal error in the site's place gives away as much as one on its page.
  const errorSites = (site?.outline ?? errorPage)?.errorSites ?? [];
  for (const markup of errorSites.slice(0, MAX_ERROR_SITES)) {
    const message = ERROR_FORMATS.map((format) => format.exec(markup)?.[0]).find(Boolean);
    if (message === undefined) continue;
    const text = message.replace(/^class=[^>]*>|<[^<>]*>/g, '').replace(/\s+/g, ' ');
    return { severity: 'medium', evidence: { code: 'quote', text: decodeHTML(text).trim() } };
  }
  if (site === null) return NOT_ASSESSED;
  return errorSites.length > MAX_ERROR_SITES ? { reason: 'page_too_complex' } : passedIfWhole(site);
}

export function checkErrorPage({ answer, reading }: Followed): Found | null {
  if (answer.kind !== 'trouble' || answer.evidence.code !== 'php_error') return null;
  return findingsIn(checkDebugOutput({ site: null, errorPage: reading?.outline }))[0] ?? null;
}

export function checkDirectoryListing(page: SitePage): CheckOutcome {
  const { title, generators, quotesCode } = page.outline;
  const isListing =
    /^(Index of|Directory listing (for|of)) \/(\S*|[^|–—]*\/)$/i.test(title) ||
    // IIS titles a listing with the host and the path, and prints it in a <pre>.
    (quotesCode && title.startsWith(`${page.url.hostname} - /`));
  if (isListing && generators.length === 0)
    return { severity: 'high', evidence: { code: 'title', title } };
  return title === '' ? passedIfWhole(page) : 'passed';
}
