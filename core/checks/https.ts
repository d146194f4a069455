import { detectFirewall } from '../firewall';
import {
  type Hop,
  isRedirectStatus,
  type NetworkFailure,
  type Observation,
  type Page,
} from '../observation';
import { type CheckOutcome, headerLines, type SitePage } from './check';
import { type Host, hostnameOf, isPlain, onEveryHost, pageHostOf } from './hosts';
import { checkHstsPresent, hstsCovers } from './hsts';

const REFUSED: (NetworkFailure | null)[] = [
  'connection_refused',
  'connection_failed',
  'tls_failed',
];

/** `url` is null unless the page is the site's own. */
export function checkHttps(seen: Observation, url: URL | null): CheckOutcome {
  return onEveryHost(
    seen,
    (host): CheckOutcome => {
      if (refusesHttps(seen, host))
        return { severity: 'high', evidence: { code: 'https_refused' } };
      if (url === null) return { reason: 'page_not_assessed' };
      if (url.protocol === 'https:') return 'passed';
      return { severity: 'high', evidence: { code: 'served_plain', origin: url.origin } };
    },
    (host) => {
      // Where the page has no HTTPS either, that is the finding.
      const isLeftOut =
        lacksHttps(host) && forwards(seen, host) && !isPlain(seen.page ?? { url: '' });
      if (!isLeftOut || refusesHttps(seen, pageHostOf(seen))) return null;
      return { severity: 'medium', evidence: { code: 'https_closed', host: host.name } };
    },
  );
}

export function checkDowngrade({ redirects = [], page, stop }: Observation): CheckOutcome | null {
  const unfollowed =
    stop?.reason === 'redirect_downgrade' && stop.at === 'homepage' && stop.leadsTo;
  const way = [...redirects, ...(unfollowed ? [{ url: unfollowed }] : page ? [page] : [])];
  for (const [index, from] of way.entries()) {
    const to = way[index + 1];
    if (to === undefined || isPlain(from) || !isPlain(to)) continue;
    const evidence = { code: 'downgrade', from: originOf(from), to: originOf(to) } as const;
    return { severity: 'medium', evidence };
  }
  return null;
}

export function checkHttpsRedirect(seen: Observation): CheckOutcome {
  if (hasNowhereToGo(seen)) return { reason: 'no_https' };
  const hop = plainHopOf(seen);
  if (hop?.failure === 'connection_refused') return { reason: 'http_closed' };
  if (!hop?.answer) return { reason: 'http_not_tried' };
  const { status } = hop.answer;
  // 202 is how several firewalls serve a challenge.
  if (status >= 400 || status === 202 || detectFirewall(hop.answer) !== null) {
    return { reason: 'http_error' };
  }

  const destination = destinationOf(hop.answer);
  if (destination?.protocol === 'https:') return 'passed';
  if (destination?.protocol === 'http:') return { reason: 'redirect_not_followed' };
  return { severity: 'medium', evidence: { code: 'no_https_redirect', status } };
}

/** Wherever the redirects end, a first step to another plain address is open to tampering. */
export function checkRedirectDetour(seen: Observation): CheckOutcome | null {
  const isDetour = destinationOf(plainHopOf(seen)?.answer)?.protocol === 'http:';
  if (!isDetour || hasNowhereToGo(seen)) return null;
  return { severity: 'low', evidence: { code: 'plain_detour' } };
}

/** A browser notes HSTS only from a host that it reaches over HTTPS (RFC 6797, 8.1). */
export function checkRedirectHost(seen: Observation, page: SitePage): CheckOutcome | null {
  const hop = plainHopOf(seen);
  const destination = destinationOf(hop?.answer);
  if (hop === undefined || destination?.protocol !== 'https:') return null;
  const asked = hostnameOf(hop);
  const isSkipped = asked !== destination.hostname && !hstsCovers(page, asked);
  // Without HSTS on the page there is nothing to miss, and that has a finding of its own.
  if (!isSkipped || checkHstsPresent(page) !== 'passed') return null;
  return {
    severity: 'info',
    evidence: { code: 'redirect_skips_host', from: originOf(hop), to: destination.origin },
  };
}

export function lacksHttps({ httpsFailure }: Host): boolean {
  return httpsFailure === 'timeout' || REFUSED.includes(httpsFailure);
}

export function forwards({ redirects = [], beyond }: Observation, { name }: Host): boolean {
  return [...redirects, ...(beyond?.twin?.redirects ?? [])].some(
    (redirect) => hostnameOf(redirect) === name,
  );
}

/** A host that answers on neither port is down. One that sends visitors to HTTPS has it somewhere. */
function refusesHttps({ page }: Observation, { hops, httpsFailure }: Host): boolean {
  const answers = hops.flatMap(({ answer }) => answer ?? []);
  const leadsToHttps =
    page === null && answers.some((answer) => destinationOf(answer)?.protocol === 'https:');
  const isChallenged = answers.some((answer) => detectFirewall(answer) !== null);
  return REFUSED.includes(httpsFailure) && answers.length > 0 && !leadsToHttps && !isChallenged;
}

/** A redirect to HTTPS would take the site off the air. */
function hasNowhereToGo(seen: Observation): boolean {
  const host = pageHostOf(seen);
  const isRefusedByBrowsers = Boolean(host.tls?.fault) && host.tls?.issuerLeftOut !== true;
  const isReadPlain = seen.page !== null && isPlain(seen.page);
  return refusesHttps(seen, host) || (isRefusedByBrowsers && isReadPlain);
}

/** The request that shows what a visitor gets who types the name without https://. */
function plainHopOf({ hops = [], redirects = [], page, stop }: Observation): Hop | undefined {
  const start = redirects[0] ?? page ?? stop;
  const addresses = start ? [start.url, `http://${hostnameOf(start)}/`] : [];
  const plain = hops.filter((hop) => isPlain(hop) && hop.purpose !== 'robots');
  return (
    plain.find(({ purpose }) => purpose === 'plain_http') ??
    plain.find(({ url }) => addresses.includes(url))
  );
}

function destinationOf(answer: Page | null | undefined): URL | null {
  if (!answer || !isRedirectStatus(answer.status)) return null;
  const [location] = headerLines(answer.headers, 'location');
  return location ? URL.parse(location, answer.url) : null;
}

function originOf({ url }: { url: string }): string {
  return URL.parse(url)?.origin ?? '';
}
