import type { Reading } from '../reading';
import { GAP } from '../scripts/fold';
import type { PageScripts } from '../scripts/page-scripts';
import { isKnownService } from './services';

/**
 * Domains that served attacks to the visitors of sites that used them, or belong to an operator who
 * did, with the year in which that became known.
 *
 * Last compared with its sources on 2 January 2027:
 * - polyfill.io was sold and then served malicious code, and the next six had the same operator:
 *   CodeQL's query js/functionality-from-untrusted-domain, and its untrusted_domains.model.yml.
 * - The next four are listed with that attack in ZAP's scan rule 10115.
 * - Its redirects went through googie-anaiytics.com:
 *   https://threatstop.com/blog/threatstop-telemetry-highlights-rising-threats-polyfill.io-and-associated-malicious-code
 * - netflame.cc, a closed service's domain, served a fake installer: https://int21.de/slides/owasp-domaintakeover
 */
const COMPROMISED = new Map([
  ...[
    'polyfill.io',
    'polyfill.com',
    'polyfillcache.com',
    'bootcdn.net',
    'bootcss.com',
    'staticfile.net',
    'staticfile.org',
    'unionadjs.com',
    'xhsbpza.com',
    'macoms.la',
    'newcrbpc.com',
    'googie-anaiytics.com',
  ].map((domain) => [domain, 2024] as const),
  ['netflame.cc', 2017],
]);
const MANY_FILES = 5;
const NAMES = new RegExp([...COMPROMISED.keys()].join('|').replaceAll('.', '\\.'), 'i');

/** The listed domains from which the page loads a script, by a tag or through another script. */
export function findCompromisedHosts(
  reading: Reading,
  file?: PageScripts,
): { domain: string; year: number }[] {
  const tags = (file ? [] : reading.outline.content.scripts).flatMap(
    ({ element: { attributes, inert } }) =>
      inert
        ? []
        : ['src', 'data-src', 'data-rocket-src'].flatMap((name) => attributes.get(name) ?? []),
  );
  const loaded = (file ?? reading.scripts).effects
    .filter(({ kind }) => kind === 'loads')
    .map(({ text }) => text);
  const sites = new Set(
    [...tags, ...loaded]
      .filter((it) => NAMES.test(it))
      .map((it) => reading.registeredDomain(hostIn(it, reading) ?? '')),
  );
  return [...COMPROMISED]
    .filter(([domain]) => sites.has(domain) && domain !== reading.site)
    .map(([domain, year]) => ({ domain, year }));
}

/** The other hosts that the page's scripts load from or lead to under a disguise. */
export function findDisguisedHosts(reading: Reading, file?: PageScripts): string[] {
  const hosts = (file ?? reading.scripts).effects.flatMap(({ kind, text, decoded }) => {
    const host = decoded && kind !== 'styles' ? hostIn(text, reading) : null;
    return host !== null && host.includes('.') && reading.isForeign(host) && !isKnownService(host)
      ? host
      : [];
  });
  if (hosts.length === 0) return [];
  // Where a site keeps its pictures and styles is its own, whatever the domain.
  const files = new Map<string, number>();
  for (const { kind, address } of reading.outline.resources) {
    const site = reading.registeredDomain(reading.hostOf(address) ?? '');
    if (kind === 'image' || kind === 'stylesheet') files.set(site, (files.get(site) ?? 0) + 1);
  }
  return hosts.filter((host) => (files.get(reading.registeredDomain(host)) ?? 0) < MANY_FILES);
}

export function hostIn(address: string, reading: Reading): string | null {
  // The scheme is often left to be filled in, and so is all that follows the host.
  const [known = ''] = address
    .trim()
    .slice(0, 2048)
    .replace(/^(\uFFFF:?|wss?:)(?=\/\/)/, 'https:')
    .split(GAP);
  return reading.hostOf(known);
}
