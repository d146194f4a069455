import { isRedirectStatus, type Page } from '../observation';
import { detectFirewall } from '../firewall';
import { headerValue } from '../php-verdict';
import { down, findBreakdown, isBlank, isInstallerPath } from './breakdowns';
import { findForward } from './forward';
import { type Reading, readingOf } from './reading';
import { findStandIn, placeholder } from './stand-ins';

type ForwardWay = 'redirect' | 'refresh' | 'script';

interface EvidenceById {
  'site-down':
    | { code: 'blank' | 'php_source' | 'php_error' | 'database_error' | 'wordpress_error' }
    | { code: 'error_page' | 'server_error' | 'may_be_down'; status: number }
    | { code: 'no_address' | 'no_dns_answer' | 'private_address' | 'no_connection'; host: string }
    | { code: 'redirect_circle'; url: string }
    | { code: `warned_${'expired' | 'wrong_name' | 'untrusted'}` | 'no_handshake'; host: string };
  'site-placeholder': {
    code: 'start_page' | 'suspended' | 'expired' | 'parked' | 'maintenance' | 'coming_soon';
    /** The page's own words, or empty where its markup or address told. */
    quote: string;
    notes?: string[];
  };
  'site-defaced': { code: 'defaced'; quote: string };
  'installer-open': { code: 'installer' };
  'redirects-elsewhere':
    | { code: `by_${ForwardWay}`; host: string }
    | { code: 'file_forwarded'; host: string; file: string };
}

export const STAND_INS = [
  'site-down',
  'site-placeholder',
  'site-defaced',
  'installer-open',
  'redirects-elsewhere',
] as const satisfies TroubleId[];

export type TroubleId = keyof EvidenceById;
export type TroubleEvidence<Id extends TroubleId = TroubleId> = EvidenceById[Id];
/** Something that answered in the site's place. */
export type Trouble = { [Id in TroubleId]: { id: Id; evidence: EvidenceById[Id] } }[TroubleId];

export type Answer =
  | { kind: 'own' }
  | { kind: 'firewall'; name: string }
  | ({ kind: 'trouble' } & Trouble)
  /** A redirect or a stub that leads on, and says nothing about the site by itself. */
  | { kind: 'forward'; url: URL }
  /** A refusal, a missing page, or a challenge from a firewall that is not known. */
  | { kind: 'unknown'; title: string | null };

const PLACEHOLDER_PATHS = [
  [
    /^\/cgi-sys\/suspendedpage\.cgi|^\/(account[-_]?)?suspended(\.page|\.html?|\.php)?\/?$/,
    'suspended',
  ],
  [/^\/cgi-sys\/(defaultwebpage|movingpage)\.cgi/, 'start_page'],
  [/^\/lander$/, 'parked'],
  [/^\/(maintenance|wartung)\.(html?|php)$|^\/maintenance-mode\/?$/, 'maintenance'],
  [/^\/(coming-?soon|under-?construction)(\.html?|\.php|\/)?$/, 'coming_soon'],
] as const;
/** Waiting rooms and robot tests that send the visitor back afterwards. */
const GATES = /(^|\.)(perfdrive\.com|queue-it\.net|cloudflareaccess\.com|captcha-delivery\.com)$/;
const FILE_HOSTS =
  /cdn|(^|[.-])(static|assets?|files?|media|storage|s3|blob|cache|edge)\d*[.-]|\.(cloudfront\.net|r2\.dev|akamai\w*\.net|fastly\.net|azureedge\.net|\w+usercontent\.com)$/;
const REFUSAL_TITLES = [
  /^(just a moment|one moment, please|(bot|human|browser) verification|access denied)\W*$/i,
  /^(checking your browser|verify(ing)?( that)? you are (a )?human|are you a (robot|human))/i,
  /^(robot challenge screen|ddos protection by)/i,
  /^(error )?4\d\d\W+(forbidden|not found|unauthorized|too many requests)/i,
];

/**
 * Decides what gave an answer. Any single answer will do: a page, a redirect, the start of a body
 * (marked `cut`), or the answer to robots.txt or a file in /.well-known/, known by its address.
 */
export function whatAnswered(page: Page): Answer {
  return judgeAnswer(readingOf(page));
}

export function judgeAnswer(reading: Reading): Answer {
  const { page, outline, url } = reading;
  const { status } = page;
  const name = detectFirewall(page);
  if (name !== null) return { kind: 'firewall', name };
  if (url === null) return { kind: 'unknown', title: null };
  if (isRedirectStatus(status)) {
    const location = headerValue(page.headers, 'location');
    const target = location === '' ? null : reading.resolve(location);
    return target === null
      ? { kind: 'unknown', title: null }
      : judgeForward(reading, target, 'by_redirect');
  }
  // The hosting panel's own pages can be translated and restyled, but keep their address.
  const panelPage = url.pathname.startsWith('/cgi-sys/') ? placeholderAt(url) : undefined;
  if (panelPage !== undefined) return { kind: 'trouble', ...placeholder(panelPage, '') };
  const isSmall = outline.textLength < 1500 && outline.content.links.length < 5;
  if (isSmall && REFUSAL_TITLES.some((pattern) => pattern.test(outline.title)))
    return { kind: 'unknown', title: outline.title.slice(0, 200) };

  const isSuccess = status >= 200 && status < 300;
  // The comments in a robots.txt may say anything.
  const isTheFile = isSuccess && isFile(url) && !reading.isHtml;
  const trouble = findBreakdown(reading) ?? (isTheFile ? null : findStandIn(reading));
  if (trouble !== null) return { kind: 'trouble', ...trouble };
  if (status >= 500 && status < 600) return { kind: 'trouble', ...judgeServerError(reading) };

  const forward = findForward(reading);
  if (forward !== null) {
    const answer = judgeForward(reading, forward.url, `by_${forward.by}`);
    if (
      isSuccess
        ? answer.kind === 'trouble' || forward.stub
        : answer.kind === 'trouble' && answer.id !== 'redirects-elsewhere'
    )
      return answer;
  }
  if (!isSuccess) return { kind: 'unknown', title: null };
  if (!isFile(url) && isBlank(reading)) return { kind: 'trouble', ...down({ code: 'blank' }) };
  return { kind: 'own' };
}

/** A file that the scan asks for and no visitor does: it may be empty, or kept somewhere else. */
function isFile(url: URL | null): boolean {
  return /^\/(robots\.txt$|\.well-known\/)/.test(url?.pathname ?? '');
}

function placeholderAt({ pathname }: URL): (typeof PLACEHOLDER_PATHS)[number][1] | undefined {
  return PLACEHOLDER_PATHS.find(([pattern]) => pattern.test(pathname))?.[1];
}

function judgeServerError({ page, url, isHtml }: Reading): Trouble {
  const { status, headers } = page;
  // This is how a page says that it was taken down on purpose, whatever its language.
  if (status === 503 && isHtml && headerValue(headers, 'retry-after') !== '')
    return placeholder('maintenance', '');
  return down({ code: isFile(url) ? 'may_be_down' : 'server_error', status });
}

function judgeForward(reading: Reading, target: URL, code: `by_${ForwardWay}`): Answer {
  const { hostname: host, pathname } = target;
  const from = reading.url?.pathname ?? '';
  if (GATES.test(host)) return { kind: 'unknown', title: null };
  const known = placeholderAt(target);
  const isForeign = reading.isForeign(host);
  if (known !== undefined && (!isForeign || known === 'suspended'))
    return { kind: 'trouble', ...placeholder(known, '') };
  if (!isForeign) {
    return isInstallerPath(pathname)
      ? { kind: 'trouble', id: 'installer-open', evidence: { code: 'installer' } }
      : { kind: 'forward', url: target };
  }
  if (isFile(reading.url) && (pathname.endsWith('.txt') || pathname.endsWith(from))) {
    // The file alone may have moved, which shows nothing about where visitors go.
    if (FILE_HOSTS.test(host) || pathname !== from) return { kind: 'forward', url: target };
    return {
      kind: 'trouble',
      id: 'redirects-elsewhere',
      evidence: { code: 'file_forwarded', host, file: from },
    };
  }
  return { kind: 'trouble', id: 'redirects-elsewhere', evidence: { code, host } };
}
