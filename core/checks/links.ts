import { crc32 } from 'node:zlib';
import { type Assessment, HOMEPAGE, resourceOf } from '../assessment';
import { isGoneStatus } from '../observation';
import { twinOf } from '../target';
import { type CheckOutcome, clip, type Found, type SitePage } from './check';
import type { Followed, Further } from './further';

// Both within the contract's limits.
const MAX_SUBJECT_LENGTH = 128;
export const MAX_HASHES = 400;

const LINKED = new WeakMap<Further, Map<string, Set<string>>>();

/** One finding for each address, with the pages that link to it. */
export function checkLinks(home: SitePage, further: Further): CheckOutcome {
  const linked = linksOf(home, further);
  const broken = new Map<string, Found>();
  for (const each of further.followed) {
    const [subject, fault] = [subjectOf(each.visit.url), faultOf(each)];
    // An address that only the sitemap names is in no visitor's way.
    const resources = linked.get(subject);
    if (fault && resources)
      broken.set(subject, { ...fault, subject, resources: [...resources].sort() });
  }
  if (broken.size > 0) return [...broken.values()];
  return further.followed.some(works) ? 'passed' : { reason: 'no_link_followed' };
}

/** What tells a link that was mended or taken out from one that was not followed this time. */
export function linkRecord(home: SitePage, further: Further): NonNullable<Assessment['links']> {
  const working = new Set(further.followed.filter(works).map(({ visit }) => subjectOf(visit.url)));
  const untried = [...linksOf(home, further).keys()].filter((link) => !working.has(link));
  return {
    working: [...working].map(hashOfLink).sort(),
    ...(untried.length <= MAX_HASHES && { untried: untried.map(hashOfLink).sort() }),
  };
}

export function isLinkMended(subject: string, links: Assessment['links']): boolean {
  const hash = hashOfLink(subject);
  return links?.working.includes(hash) === true || links?.untried?.includes(hash) === false;
}

export function hashOfLink(subject: string): string {
  return crc32(subject).toString(36).slice(-5);
}

function subjectOf(url: string): string {
  return clip(resourceOf(url), MAX_SUBJECT_LENGTH);
}

function works({ answer }: Followed): boolean {
  return (
    answer.kind === 'own' || (answer.kind === 'trouble' && answer.id === 'redirects-elsewhere')
  );
}

function faultOf({ answer, reading }: Followed): Pick<Found, 'severity' | 'evidence'> | null {
  // No answer at all, like a 503, may only mean that the server was busy.
  if (reading === null || answer.kind === 'firewall') return null;
  const { status } = reading.page;
  if (answer.kind === 'missing') return { severity: 'low', evidence: { code: 'link_not_found' } };
  if (isGoneStatus(status)) return { severity: 'low', evidence: { code: 'link_status', status } };
  if (answer.kind !== 'trouble' || answer.id !== 'site-down' || status === 503) return null;
  if (answer.evidence.code === 'redirect_circle')
    return { severity: 'low', evidence: { code: 'link_circle' } };
  if (status < 500 && answer.evidence.code === 'blank') return null;
  return { severity: 'medium', evidence: { code: 'link_error', status } };
}

/** Each of the site's addresses that a page links to, and those pages. */
export function linksOf(home: SitePage, further: Further): Map<string, Set<string>> {
  const known = LINKED.get(further);
  if (known) return known;
  const linked = new Map<string, Set<string>>();
  const hosts = [home.url.hostname, twinOf(home.url.hostname)];
  // Most links are those of the menu, which every page repeats.
  const subjects = new Map<string, string>();
  for (const { reading, resource } of [{ ...home, resource: HOMEPAGE }, ...further.pages]) {
    const base = reading.resolve(reading.outline.base ?? '')?.href;
    for (const { address, host } of reading.links) {
      if (!hosts.includes(host) || address.startsWith('#')) continue;
      const subject = subjects.get(address) ?? subjectOf(URL.parse(address, base)?.href ?? '');
      if (/^(https?:\/)?\//.test(address)) subjects.set(address, subject);
      linked.set(subject, (linked.get(subject) ?? new Set<string>()).add(resource));
    }
  }
  LINKED.set(further, linked);
  return linked;
}
