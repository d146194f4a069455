import type { ObservedDomain } from './domain/observed';
import type { Header } from './php-verdict';

/** A response, with its body already decompressed. */
export interface Page {
  url: string;
  status: number;
  headers: readonly Header[];
  body: Uint8Array;
  /** The body stops short: at a cap, or because the connection broke. */
  cut?: boolean;
  /** The request's Origin header, if it named a stranger. */
  askedAs?: string;
}

/** What the handshake with the page's host showed. */
export interface TlsFacts {
  /** As Node names it: `TLSv1.2`. Null if the handshake failed. */
  protocol: string | null;
  /** Why the certificate was refused. */
  fault: 'expired' | 'wrong_name' | 'untrusted' | null;
  /** It came without its issuer's certificate, but says where browsers can fetch that. */
  issuerLeftOut?: boolean;
  validFrom: string | null;
  validTo: string | null;
  /** The organization that issued the certificate. */
  issuer?: string;
  /** Those of its names that concern the host: its own, and the wildcards beside and under it. */
  names?: string[];
}

/** What can keep a request from getting an answer. */
export const NETWORK_FAILURES = [
  'dns_no_address', // the DNS says that the name has none
  'dns_failure', // the lookup got no answer, so the name may well have one
  'address_not_public',
  'ipv6_only', // and we have no route for IPv6, which says nothing about the site
  'connection_refused',
  'connection_failed',
  'timeout',
  'certificate_expired',
  'certificate_wrong_name',
  'certificate_untrusted',
  'tls_failed',
  'bad_response',
] as const;
export type NetworkFailure = (typeof NETWORK_FAILURES)[number];

/** Why a scan did not get an ordinary homepage. `detail` is noted where there is one. */
export const STOP_REASONS = [
  ...NETWORK_FAILURES,
  'robots_disallowed', // SEARCH_ENGINES, if the rules keep those out too
  'robots_other_host', // the address of the file on another host that it is forwarded to
  'robots_unreadable', // the HTTP status, or too_large, encoded or html
  'robots_delay_too_long', // seconds
  'redirect_other_host', // the destination's origin
  'redirect_downgrade',
  'redirect_loop', // CIRCLE, if a browser would go round for ever too
  'redirect_invalid',
  'firewall_challenge', // the firewall's name
  'page_refused', // the HTTP status
  'page_error', // the HTTP status
  'out_of_time', // our own, so the request was never made
] as const;
export type StopReason = (typeof STOP_REASONS)[number];

/** The detail of `robots_disallowed` where letting ct-scan in is not what the site needs. */
export const SEARCH_ENGINES = 'search_engines';

/** The detail of `redirect_loop` where neither our budget nor anything that we leave out is the cause. */
export const CIRCLE = 'circle';

/** What a request was made for. One that follows a forward has the purpose of the first. */
export type Purpose = 'robots' | 'homepage' | 'plain_http' | 'from_search' | ResourceKind;

/** What is read beyond the homepage. A `file` states the version of a plugin or a theme. */
export const RESOURCE_KINDS = ['sitemap', 'page', 'script', 'file'] as const;
export type ResourceKind = (typeof RESOURCE_KINDS)[number];

/** One request, or the attempt at one, and what came of it. */
export interface Hop {
  purpose: Purpose;
  url: string;
  /** Null unless a handshake was completed. */
  tls: TlsFacts | null;
  answer: Page | null;
  /** Why there is no answer. */
  failure: NetworkFailure | null;
  /** From sending the request to the answer's first byte. It differs in every run, so no result holds it. */
  firstByteMs?: number;
}

/** Where the way to an ordinary homepage ended, and why. */
export interface Stop {
  reason: StopReason;
  detail: string;
  /** What was being fetched. At `robots` the homepage of that host was not requested. */
  at: Purpose;
  /** The address that was asked for last, or that would have been next. */
  url: string;
  /** The answer that ended it: an error, a challenge, or a forward that was not followed. */
  answer: Page | null;
  /** Where that forward points. */
  leadsTo: string | null;
}

/** All that was fetched once. The checks see nothing else. */
export interface Observation {
  /** The answer that the homepage's forwards ended in, whatever its status. */
  page: Page | null;
  /** The redirects and forwarding stubs that were met on the way, in order. */
  redirects?: readonly Page[];
  /** Absent or null if the page came with a success status. */
  stop?: Stop | null;
  /** Every request for the homepage, in order. Absent where only a page was handed in. */
  hops?: readonly Hop[];
  /** The robots.txt that holds for the last host on the way, if that has one. */
  robots?: Page | null;
  /** Absent unless the profile has the domain looked up. */
  domain?: ObservedDomain;
  /** Absent unless the profile reads more than the homepage. */
  beyond?: Beyond;
}

/** One address, followed through its redirects. It can be judged as an Observation of its own. */
export interface Visit {
  /** The address that was asked for. */
  url: string;
  /** The answer that it ended in, whatever its status. Null if there was none to judge. */
  page: Page | null;
  redirects: readonly Page[];
  /** Null if the answer came with a success status. */
  stop: Stop | null;
  hops: readonly Hop[];
}

export interface Resource extends Visit {
  /** The first page that links to it or loads it. For a page that none links to, the sitemap. */
  foundOn: string;
}

/**
 * `budget` is the number of requests, `size` and `time` the scan's other limits. `refused`: the site
 * began to turn us away. `address`: asking for it, or for where it leads, might do more than show something.
 */
export const UNREAD_REASONS = ['budget', 'robots', 'size', 'time', 'refused', 'address'] as const;
export type UnreadReason = (typeof UNREAD_REASONS)[number];

export const UNREAD_KINDS = [...RESOURCE_KINDS, 'twin', 'from_search', 'second_look'] as const;

/** Something that the scan would have read. Nothing is known about it. */
export interface Unread {
  kind: (typeof UNREAD_KINDS)[number];
  url: string;
  reason: UnreadReason;
}

/** What was read beyond the homepage. Pages, scripts and files only follow the site's own homepage. */
export interface Beyond {
  /**
   * If the site seemed down, what was seen then. The observation itself is the second look, a
   * minute later.
   */
  firstLook: Visit | null;
  /**
   * The homepage of the signed host that did not serve the observation's. Its last redirect is not
   * followed where it leads to a page that was read already: `page` is then that page.
   */
  twin: Visit | null;
  /** The homepage as a phone gets it that comes from a search engine. */
  fromSearch: Visit | null;
  sitemaps: readonly Resource[];
  /** Without the homepage. A link that is broken, or leads to something that is no HTML, is here too. */
  pages: readonly Resource[];
  scripts: readonly Resource[];
  files: readonly Resource[];
  unread: readonly Unread[];
}

/** The last thing that the site said on the way to its homepage, if it said anything at the end. */
export function lastAnswer({ page, stop }: Observation): Page | null {
  return page ?? stop?.answer ?? null;
}

/** Whether an answer came over a certificate chain that could not be verified. Anyone may have sent it. */
export function isUnverified({ hops = [] }: Observation): boolean {
  return hops.some(({ tls, answer }) => answer !== null && tls?.issuerLeftOut === true);
}

export function isRedirectStatus(status: number): boolean {
  return [301, 302, 303, 307, 308].includes(status);
}

export function isGoneStatus(status: number | null): boolean {
  return status === 404 || status === 410;
}
