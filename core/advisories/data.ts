import {
  type AdvisoryDates,
  type Component,
  type Finding,
  isComponent,
  type Severity,
  type Software,
} from '../assessment';
import { DAY_MS, dayOf } from '../day';

export interface Dated {
  /** `YYYY-MM-DD`. */
  asOf: string;
  /** Releases may be missing, so the list can show a version outdated but can clear none. */
  partial?: boolean;
}

export interface PhpReleases extends Dated {
  /** By branch, such as `8.3`: its newest release, and those with security fixes, oldest first. */
  branches: Record<string, { latest: string; security: string[] }>;
}

export interface PhpSupport extends Dated {
  /** By branch: the last day of security support. */
  lastDay: Record<string, string>;
}

/** What php.net's list doesn't say: which fixes are urgent, and under what names. */
export interface PhpFlaw {
  title: string;
  severity: Severity;
  fixedIn: string[];
  references: NonNullable<Finding['references']>;
}

export interface WordPressReleases extends Dated {
  latest: string;
  /** By branch: its first release that is not known to be insecure. Abandoned branches have none. */
  secureFrom: Record<string, string>;
}

/** Null is an open end. */
export type Bound = { version: string; inclusive: boolean } | null;

export interface Vulnerability {
  title: string;
  url: string;
  cve: string | null;
  /** The CVSS base score. */
  score: number | null;
  affected: { from: Bound; to: Bound }[];
  patched: string[];
  /** There is a fix, but the record does not say in which release. */
  fixUnnamed?: true;
  /** Its CVEs, and the ids that other lists have for it. */
  aliases?: string[];
}

export interface FlawList extends Dated {
  attribution: string;
  vulnerabilitiesOf(kind: Software['kind'], slug: string): Vulnerability[];
  /** Whether it has a record for this slug, CVE, id or address, given in lower case. */
  mentions(reference: string): boolean;
}

/** An entry of wordpress.org's directory. Its title and authors are in the form that `About` has. */
export type Listing = { title: string; authors: string[] } & (
  | { state: 'open'; version: string; updatedOn: string | null }
  | { state: 'closed'; closedOn: string | null; forSecurity: boolean }
  | { state: 'absent' }
);

/** What was asked about single plugins and themes. Undefined where there is no answer yet. */
export interface Lookups {
  /** The day of the latest answer about flaws. */
  asOf: string | null;
  listingOf(kind: Component['kind'], slug: string): (Listing & Dated) | undefined;
  /** `flaws` is null if the source does not know the slug. */
  flawsOf(
    kind: Component['kind'],
    slug: string,
  ): (Dated & { flaws: Vulnerability[] | null }) | undefined;
  /** Whether the slug is known to be public. Undefined without a current index to tell. */
  isListed(kind: Component['kind'], slug: string, now: Date): boolean | undefined;
  mentions(reference: string): boolean;
}

export const NO_LOOKUPS: Lookups = {
  asOf: null,
  listingOf: () => undefined,
  flawsOf: () => undefined,
  isListed: () => undefined,
  mentions: () => false,
};

/** The content systems, besides WordPress, whose end of life is known. */
export const DATED_SYSTEMS = ['drupal', 'joomla', 'typo3'] as const;
export type DatedSystem = (typeof DATED_SYSTEMS)[number];

export function isDatedSystem(name: string): name is DatedSystem {
  return DATED_SYSTEMS.some((system) => system === name);
}

export interface SystemSupport extends Dated {
  /** By series, such as `7` or `10.3`: the last day of free security support, if one is set. */
  lastDay: Record<string, string | null>;
}

export interface AdvisoryData {
  phpReleases: PhpReleases;
  phpSupport: PhpSupport;
  phpFlaws: PhpFlaw[];
  wordpress: WordPressReleases;
  systems: Record<DatedSystem, SystemSupport>;
  libraries: FlawList | null;
  /** Wordfence's feed. */
  components: FlawList | null;
  lookups: Lookups;
}

/** PHP and WordPress release about monthly; the feed gains records every day. */
export const STALE_AFTER_DAYS = { releases: 14, components: 7 } as const;

export function isStale({ asOf }: Dated, kind: keyof typeof STALE_AFTER_DAYS, now: Date): boolean {
  return Date.parse(dayOf(now)) - Date.parse(asOf) > STALE_AFTER_DAYS[kind] * DAY_MS;
}

/** Whether a list's silence about a version means anything. */
export function canClear(list: Dated, kind: keyof typeof STALE_AFTER_DAYS, now: Date): boolean {
  return list.partial !== true && !isStale(list, kind, now);
}

/** Untouched for two years on the day that it was looked up. */
export function isAbandoned({ asOf, updatedOn }: Dated & { updatedOn: string | null }): boolean {
  return updatedOn !== null && updatedOn <= `${Number(asOf.slice(0, 4)) - 2}${asOf.slice(4)}`;
}

const LOOKUP_CREDIT = 'Plugin and theme vulnerabilities: WPVulnerability, under CC0.';

/** The notices that go with flaws of plugins and themes. */
export function creditsOf({ components, lookups }: AdvisoryData): { attribution: string } | null {
  const credits = [
    ...(components ? [components.attribution] : []),
    ...(lookups.asOf ? [LOOKUP_CREDIT] : []),
  ];
  return credits.length === 0 ? null : { attribution: credits.join(' ') };
}

/** The data is as old as its oldest part. With `software`, only what was looked up for that counts. */
export function datesOf(
  data: AdvisoryData,
  now: Date,
  software?: readonly Software[],
): AdvisoryDates {
  const oldest = [data.phpReleases, data.phpSupport, data.wordpress].reduce<Dated>(
    (older, list) => (list.asOf < older.asOf ? list : older),
    data.wordpress,
  );
  const { components: feed, lookups } = data;
  const components = software?.filter(isComponent) ?? [];
  const lookedUpOn =
    components.length === 0
      ? lookups.asOf
      : components.flatMap(({ kind, name }) => lookups.flawsOf(kind, name)?.asOf ?? []).sort()[0];
  // Either source is enough, so the later one counts.
  const asOf = [feed?.asOf ?? '', lookedUpOn ?? ''].sort()[1];
  const credits = creditsOf(data);
  return {
    asOf: oldest.asOf,
    stale: isStale(oldest, 'releases', now),
    components:
      asOf && credits ? { asOf, stale: isStale({ asOf }, 'components', now), ...credits } : null,
  };
}
