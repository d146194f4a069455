import type { Hop, NetworkFailure, Observation, TlsFacts, Visit } from '../observation';
import { registeredDomain, siteOf } from '../target';
import { type CheckOutcome, findingsIn } from './check';

/** One of the site's names, and what its port 443 showed. */
export interface Host {
  name: string;
  hops: Hop[];
  /** Of the latest handshake that was completed. */
  tls: TlsFacts | null;
  /** Why there was none, if one was tried. */
  httpsFailure: NetworkFailure | null;
}

export function hostnameOf({ url }: { url: string }): string {
  return URL.parse(url)?.hostname ?? '';
}

export function isPlain({ url }: { url: string }): boolean {
  return url.startsWith('http:');
}

/** The host where the way to the homepage ended. */
export function pageHostOf(seen: Observation): Host {
  const end = seen.page ?? seen.stop ?? seen.hops?.at(-1);
  const host = hostIn(seen, end ? hostnameOf(end) : '');
  // What a firewall shows in the site's place says nothing about the site.
  return seen.stop?.reason === 'firewall_challenge' ? { ...host, tls: null } : host;
}

/** The site's other names that a visitor meets first: the one that was asked for, and those that forward. */
export function hostsOnTheWay(seen: Observation): Host[] {
  const { name: own } = pageHostOf(seen);
  const met = [...(seen.hops ?? []).slice(0, 1), ...(seen.redirects ?? [])].map(hostnameOf);
  const names = [...new Set(met)].filter((name) => name !== own && siteOf(name) === siteOf(own));
  return names.map((name) => hostIn(seen, name));
}

/** Nobody types www before a subdomain such as shop.example.com, so that twin need not work. */
export function twinVisitOf({ beyond }: Observation): Visit | null {
  const twin = beyond?.twin ?? null;
  const name = twin ? hostnameOf(twin) : '';
  return name.startsWith('www.') && name !== `www.${registeredDomain(name)}` ? null : twin;
}

/** Those, and the twin where it was read too. */
function otherHostsOf(seen: Observation): Host[] {
  const met = hostsOnTheWay(seen);
  const twin = twinVisitOf(seen);
  const isKnown = twin && [pageHostOf(seen), ...met].some(({ name }) => name === hostnameOf(twin));
  if (!twin || isKnown || twin.stop?.reason === 'firewall_challenge') return met;
  return [...met, hostIn(twin, hostnameOf(twin))];
}

/**
 * Judges each host by itself. A finding has the host as its subject unless that is the page's own.
 * A fault that the page's host has too is one finding: one certificate or setting serves both.
 */
export function onEveryHost<Outcome extends CheckOutcome | null>(
  seen: Observation,
  judge: (host: Host) => Outcome,
  judgeOther: (host: Host) => CheckOutcome | null = judge,
): Outcome | CheckOutcome {
  const own = judge(pageHostOf(seen));
  const ownFindings = findingsIn(own);
  const known = ownFindings.map(({ evidence }) => JSON.stringify(evidence));
  const others = otherHostsOf(seen).flatMap((host) =>
    findingsIn(judgeOther(host))
      .filter(({ evidence }) => !known.includes(JSON.stringify(evidence)))
      .map((found) => ({ ...found, subject: host.name })),
  );
  return others.length === 0 ? own : [...ownFindings, ...others];
}

function hostIn({ hops: all = [] }: Observation, name: string): Host {
  const hops = all.filter((hop) => hostnameOf(hop) === name);
  const tls = hops.findLast((hop) => hop.tls !== null)?.tls ?? null;
  const failure = hops.findLast((hop) => !isPlain(hop))?.failure ?? null;
  return { name, hops, tls, httpsFailure: tls === null ? failure : null };
}
