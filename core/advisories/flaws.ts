import type { Severity } from '../assessment';
import type { Bound, Vulnerability } from './data';
import { compareVersions } from './versions';

// An old plugin can have dozens. The worst few make the case, and each needs its link.
export const NAMED_AT_MOST = 5;
/** A record without a score counts as the middle of "medium". */
const UNRATED = 5.5;

/** Those that this version has, the worst first. Of two records of one flaw, the earlier is kept. */
export function flawsIn(version: string | null, known: readonly Vulnerability[]): Vulnerability[] {
  return distinct(known.filter((flaw) => affects(flaw, version))).sort(
    (a, b) => (b.score ?? UNRATED) - (a.score ?? UNRATED),
  );
}

export function distinct(flaws: readonly Vulnerability[]): Vulnerability[] {
  const seen = new Set<string>();
  return flaws.filter(({ url, cve, aliases }) => {
    const names = [url.slice(url.lastIndexOf('/') + 1), ...(cve ? [cve] : []), ...(aliases ?? [])];
    // Only a list that gathers other lists has aliases, and only such a list repeats a flaw.
    const isRepeat = aliases?.some((name) => seen.has(name)) === true;
    for (const name of names) seen.add(name);
    return !isRepeat;
  });
}

/** An unknown version is affected only by a flaw that every version has. */
export function affects(flaw: Vulnerability, version: string | null): boolean {
  return flaw.affected.some(
    ({ from, to }) => isWithin(version, from, 1) && isWithin(version, to, -1),
  );
}

/** `side` is 1 for a range's lower bound, and -1 for its upper. */
export function isWithin(version: string | null, bound: Bound, side: 1 | -1): boolean {
  if (bound === null) return true;
  if (version === null) return false;
  const order = compareVersions(version, bound.version);
  return order === side || (order === 0 && bound.inclusive);
}

/** The qualitative scale of CVSS 3. */
export function severityOf(rated: number | null): Severity {
  const score = rated ?? UNRATED;
  if (score >= 9) return 'critical';
  if (score >= 7) return 'high';
  return score >= 4 ? 'medium' : 'low';
}

export function linksTo(flaws: readonly Vulnerability[]): { label: string; url: string }[] {
  return flaws.map(({ cve, title, url }) => ({ label: cve ?? title, url }));
}
