import type { Component } from '../assessment';
import type { CheckOutcome, Found } from '../checks/check';
import { isCommercial } from '../software/commercial';
import { type AdvisoryData, canClear, type Dated, isAbandoned, type Listing } from './data';
import { isNamesake } from './namesakes';
import { isVersion } from './version-range';
import { compareVersions, startsLong } from './versions';

// What wordpress.org's directory says. It has nothing on what is paid for, or was made for one site.

type Listed = Exclude<Listing, { state: 'absent' }> & Dated;
type Verdict =
  Pick<Found, 'severity' | 'evidence' | 'fixedIn'> | Exclude<CheckOutcome, Found | Found[]>;
type DirectoryCheck = (item: Component, data: AdvisoryData, now: Date) => CheckOutcome | null;

/** What a developer leaves in a new theme. */
const FIRST_VERSION = /^(1\.0(\.0)?|0\.1(\.0)?|0\.0\.1)$/;

export const checkOutdated = fromListing((listing, { kind, name, version }) => {
  if (listing.state === 'closed') return null;
  if (!isVersion(version) || startsLong(version) !== startsLong(listing.version))
    return { reason: 'version_unknown' };
  const order = compareVersions(version, listing.version);
  if (order >= 0) return order === 0 ? 'passed' : { reason: 'newer_than_data' };
  const release = listing.version;
  const evidence = { code: 'component_behind', kind, name, version, release } as const;
  return { severity: 'low', evidence, fixedIn: release };
});

export const checkClosed = fromListing((listing, { kind, name, version }) => {
  if (listing.state === 'open') return 'passed';
  const { closedOn, forSecurity } = listing;
  const seen = {
    kind,
    name,
    ...(version && { version }),
    ...(forSecurity && { notes: ['closed_for_security'] }),
  };
  return {
    severity: forSecurity ? 'high' : 'medium',
    evidence:
      closedOn === null
        ? { code: 'component_closed', ...seen }
        : { code: 'component_closed_on', day: closedOn, ...seen },
  };
});

export const checkAbandoned = fromListing((listing, { kind, name, version }) => {
  if (listing.state === 'closed') return null;
  if (listing.updatedOn === null) return { reason: 'not_covered' };
  if (!isAbandoned(listing)) return 'passed';
  const seen = { kind, name, day: listing.updatedOn, ...(version && { version }) };
  return { severity: 'low', evidence: { code: 'component_untouched', ...seen } };
});

function fromListing(judge: (listing: Listed, item: Component) => Verdict | null): DirectoryCheck {
  return (component, { lookups }, now) => {
    const { kind, name, version, about } = component;
    if (isCommercial(kind, name) || isNamesake(component, lookups)) return null;
    const listing = lookups.listingOf(kind, name);
    if (listing === undefined)
      return lookups.isListed(kind, name, now) === false ? null : { reason: 'no_directory' };
    if (listing.state === 'absent') return { reason: 'not_listed' };

    const verdict = judge(listing, component);
    if (verdict === 'passed')
      return canClear(listing, 'components', now) ? verdict : { reason: 'not_covered' };
    if (verdict === null || 'reason' in verdict) return verdict;
    // Most sites' own themes have a plain word for a name, and the directory has most plain words.
    const mayBeOwn =
      about?.title === undefined && (version === null || FIRST_VERSION.test(version));
    if (kind === 'theme' && mayBeOwn) return { reason: 'maybe_own_work' };
    const url = `https://wordpress.org/${kind}s/${encodeURIComponent(name.toLowerCase())}/`;
    return { ...verdict, subject: name, kind, references: [{ label: 'wordpress.org', url }] };
  };
}
