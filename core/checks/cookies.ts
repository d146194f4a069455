import { type Cookie, parseSetCookie } from 'set-cookie-parser';
import type { Severity } from '../assessment';
import { registeredDomain } from '../target';
import { examples, headerLines, type CheckOutcome, type SitePage } from './check';

const PARSING = { decodeValues: false, silent: true, split: false } as const;
const SESSION_NAME =
  /(?<!(?:^|[\W_])as)sess|login|logged_?in|auth(?!or)|jwt|wordpress_sec|(^|[\W_])(sid|token)$/i;
// Scripts are meant to read these.
const FORGERY_TOKEN = /csrf|xsrf/i;

export function checkCookieSecure(page: SitePage): CheckOutcome {
  if (!page.isHttps) return { reason: 'no_https' };
  const exposed = keptCookies(page).filter(({ secure }) => secure !== true);
  return report(exposed, exposed.some(isSession) ? 'medium' : 'low', 'without_secure');
}

export function checkCookieHttpOnly(page: SitePage): CheckOutcome {
  const readable = keptCookies(page).filter((cookie) => isSession(cookie) && !cookie.httpOnly);
  return report(readable, 'medium', 'without_httponly');
}

export function checkCookieSameSite(page: SitePage): CheckOutcome {
  const faulty = keptCookies(page).filter((cookie) => {
    const value = cookie.sameSite?.toLowerCase();
    if (value === undefined) return isSession(cookie) || FORGERY_TOKEN.test(cookie.name);
    return value === 'none' ? !cookie.secure : value !== 'lax' && value !== 'strict';
  });
  return report(faulty, 'low', 'without_samesite');
}

/** What is left in the browser: a later line replaces an earlier one, and an expired one deletes. */
function keptCookies({ url, headers, redirects, asOf }: SitePage): Cookie[] {
  const answers = redirects
    .map((hop) => ({ ...hop, url: new URL(hop.url) }))
    // A recording may pass through someone else's sign-in page.
    .filter((hop) => registeredDomain(hop.url.hostname) === registeredDomain(url.hostname));
  const jar = new Map<string, Cookie>();
  for (const answer of [...answers, { url, headers }]) {
    const lines = headerLines(answer.headers, 'set-cookie');
    for (const cookie of parseSetCookie(lines, PARSING)) jar.set(keyOf(cookie, answer.url), cookie);
  }
  return [...jar.values()].filter(({ maxAge, expires }) =>
    maxAge === undefined ? expires === undefined || expires > asOf : maxAge > 0,
  );
}

/** RFC 6265, 5.3: what makes two lines the same cookie. */
function keyOf({ name, domain, path }: Cookie, { hostname, pathname }: URL): string {
  const folder = pathname.slice(0, pathname.lastIndexOf('/')) || '/';
  const scope = domain ? domain.toLowerCase().replace(/^\.?/, '.') : hostname;
  return [name, scope, path?.startsWith('/') ? path : folder].join(';');
}

function isSession({ name }: Cookie): boolean {
  return SESSION_NAME.test(name) && !FORGERY_TOKEN.test(name);
}

// Names only: a value may be a live session.
function report(
  cookies: Cookie[],
  severity: Severity,
  code: `without_${'secure' | 'httponly' | 'samesite'}`,
): CheckOutcome {
  if (cookies.length === 0) return 'passed';
  const names = cookies.map(({ name }) => name || '(no name)');
  return { severity, evidence: { code, ...examples(names) } };
}
