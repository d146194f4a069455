import type { Component } from '../assessment';
import type { CheckOutcome, Found } from '../checks/check';
import { type AdvisoryData, canClear, type Vulnerability } from './data';
import { affects, flawsIn, isWithin, linksTo, NAMED_AT_MOST, severityOf } from './flaws';
import { isNamesake } from './namesakes';
import { isVersion } from './version-range';
import { compareVersions, newest, startsLong } from './versions';

/** Wordfence's records, and then those that were looked up. */
export function knownFlaws(component: Component, data: AdvisoryData): Vulnerability[] {
  const { kind, name } = component;
  if (isNamesake(component, data.lookups)) return [];
  return [
    ...(data.components?.vulnerabilitiesOf(kind, name) ?? []),
    ...(data.lookups.flawsOf(kind, name)?.flaws ?? []),
  ];
}

export function checkComponent(component: Component, data: AdvisoryData, now: Date): CheckOutcome {
  const { kind, name } = component;
  const { components: feed, lookups } = data;
  if (isNamesake(component, lookups)) return { reason: 'own_work' };
  const known = knownFlaws(component, data);
  const version = comparableVersion(component.version, known);
  const present = flawsIn(version, known);
  if (present.length > 0) {
    const listing = lookups.listingOf(kind, name);
    const latest = listing?.state === 'open' ? listing.version : undefined;
    return findingOf(component, version, present, adviceOn(version, present, known, latest));
  }

  const answer = lookups.flawsOf(kind, name);
  // A record without a range is one whose versions could not be read.
  if (!feed && answer?.flaws?.some(({ affected }) => affected.length === 0))
    return { reason: 'not_covered' };
  const lists = [...(feed ? [feed] : []), ...(answer?.flaws ? [answer] : [])];
  if (lists.length === 0)
    return {
      reason: answer || lookups.isListed(kind, name, now) === false ? 'not_listed' : 'no_feed',
    };
  if (version === null) return { reason: 'version_unknown' };
  return lists.some((list) => canClear(list, 'components', now))
    ? 'passed'
    : { reason: 'not_covered' };
}

type Advice = { fixedIn?: string; note?: 'no_fixed_release' | 'later_flaw' };

function findingOf(
  { kind, name }: Component,
  version: string | null,
  present: Vulnerability[],
  { fixedIn, note }: Advice,
): Found {
  const named = present.slice(0, NAMED_AT_MOST);
  const count = present.length;
  const extent = count === 1 ? 'flaw' : count > named.length ? 'worst_flaws' : 'flaws';
  const flaws = named.map((flaw) => flaw.title).join('; ');
  const seen = { kind, name, count, flaws, ...(note && { notes: [note] }) };
  return {
    severity: severityOf(named[0]?.score ?? null),
    evidence:
      version === null
        ? { code: `any_version_${extent}`, ...seen }
        : { code: `version_${extent}`, version, ...seen },
    subject: name,
    kind,
    ...(fixedIn !== undefined && { fixedIn }),
    references: linksTo(named),
  };
}

/** On a plugin whose records all read like 1.2.3, a 2309 is a cache buster that would clear every flaw. */
export function comparableVersion(seen: string | null, known: Vulnerability[]): string | null {
  if (!isVersion(seen)) return null;
  if (!startsLong(seen) || known.length === 0) return seen;
  const hasLong = ({ affected, patched }: Vulnerability): boolean =>
    patched.some(startsLong) || affected.some(({ to }) => startsLong(to?.version));
  return known.some(hasLong) ? seen : null;
}

/**
 * The newest patched release: an older one may be on a line that its author has left, and an update
 * would not install it anyway. If it, or a later release, has a flaw of its own, there is none to advise.
 * Where a record says that there is a fix but not which, the directory's `latest` stands in.
 */
function adviceOn(
  version: string | null,
  present: Vulnerability[],
  known: Vulnerability[],
  latest: string | undefined,
): Advice {
  const isUnnamed = known.some((flaw) => flaw.fixUnnamed);
  const release = newest([
    ...known.flatMap((flaw) => flaw.patched),
    ...(isUnnamed && latest !== undefined ? [latest] : []),
  ]);
  const isLater =
    version !== null && release !== undefined && compareVersions(release, version) > 0;
  const isFixed = ({ patched, fixUnnamed }: Vulnerability): boolean =>
    patched.length > 0 || fixUnnamed === true;
  const reaching = known.filter(({ affected }) =>
    affected.some(({ to }) => isWithin(release ?? null, to, -1)),
  );
  if (!isLater || present.some((flaw) => affects(flaw, release)))
    return isUnnamed && present.every(isFixed) ? {} : { note: 'no_fixed_release' };
  if (reaching.length === 0) return { fixedIn: release };
  return reaching.every((flaw) => flaw.fixUnnamed) ? {} : { note: 'later_flaw' };
}
