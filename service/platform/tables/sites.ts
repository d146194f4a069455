import { z } from 'zod';
import { SOURCES } from '../../../core/changes';
import type { About, Severity, Software } from '../../../core/assessment';
import type { Rating } from '../../../core/policy';
import { storedFinding } from '../../../plugin/contract/finding';
import type { SITE_FINDING_STATES, SiteOutcome } from '../../../plugin/contract/sites';
import { about as aboutSchema } from '../../../plugin/contract/site-result';
import { flag, instant, integer, json, text } from './columns';
import { AS_FINDINGS } from './requests';
import { type RowOf, table } from './table';

// All of this is derived from requests, results and reviews. Call `catchUp` before reading it.

/** A hold keeps the results that these are made from, and has no need of the copies. */
const DERIVED = { ...AS_FINDINGS, erasure: { action: 'erase', evenIfHeld: true } } as const;

/** Of open findings. */
const COUNTS = { critical: integer, high: integer, medium: integer, low: integer, info: integer };
export type Counts = Record<Severity, number>;

const found = storedFinding.and(
  z.object({
    byVerdict: z.literal(true).optional(),
    source: z.enum(SOURCES).optional(),
    noLongerSeen: z.literal(true).optional(),
    unread: z.array(z.string()).optional(),
    /** A short hash for each advisory on a plugin or theme. */
    flaws: z.array(z.string()).optional(),
    /** When it last became worse while it was open. */
    worseAt: z.number().optional(),
  }),
);
/** A finding, with what the rule for "fixed" and the digest remember of it. */
export type Found = z.output<typeof found>;

export const sites = table(
  'sites',
  {
    /** It changes when an entry is made afresh. Only `site` lasts. */
    id: integer.key,
    site: text,
    /** The latest check or, before there is one, the signed request. */
    request_id: integer,
    /** The standing authorization that counts: active before paused before ended, then the newest. */
    series_id: integer.orNull,
    result: text.of<SiteOutcome>(),
    reason: text.orNull,
    /** The id of the first open trouble. */
    trouble: text.orNull,
    ...COUNTS,
    carried: integer,
    no_longer_seen: integer,
    /** Orders sites by their troubles, and then by their worst findings. */
    weight: integer,
    checked_at: instant.orNull,
    /** The latest check that read the site's own page. */
    assessed_id: integer.orNull,
    assessed_at: instant.orNull,
    /** The check whose marks the next is compared with. */
    baseline_id: integer.orNull,
    php: text.orNull,
    wordpress: text.orNull,
    certificate_expires_at: instant.orNull,
    /** The check that saw the certificate. */
    certificate_id: integer.orNull,
    /** The latest check stands for news that no reviewer has taken up, and is in the queue for that. */
    needs_look: flag,
  },
  {
    title: 'Site overview',
    holds: 'The latest result for the website, its versions and how many findings are open.',
    ...DERIVED,
  },
);
export type SiteRow = RowOf<typeof sites>;

/** One check, and how many findings were open after it. */
export const siteRuns = table(
  'site_runs',
  {
    site_id: integer.key,
    request_id: integer.key,
    at: instant,
    result: text.of<Exclude<SiteOutcome, 'none'>>(),
    reason: text.orNull,
    trouble: text.orNull,
    ...COUNTS,
  },
  {
    title: 'Site history',
    holds: 'How many findings were open after each check.',
    ...DERIVED,
  },
);
export type SiteRunRow = RowOf<typeof siteRuns>;

/**
 * It is `fixed` only if a check showed that.
 * A row that is gone was not fixed: its check aged out or was erased, or a changed site was accepted.
 */
export const siteFindings = table(
  'site_findings',
  {
    site_id: integer.key,
    /** From `identityOf`: the same in every check of the site. */
    identity: text.key,
    finding: text,
    /** Empty if the finding has none. */
    subject: text,
    /** The check that last saw it, at `seen_at`. */
    request_id: integer,
    state: text.of<(typeof SITE_FINDING_STATES)[number]>(),
    /** As the policy and reviewers rate it. */
    severity: text.of<Severity>(),
    /** As its check does. */
    own_severity: text.of<Severity>(),
    /** What the policy makes of it, if anything. A change that comes with a change here is no news. */
    policy: text.of<Rating>().orNull,
    /** The `Finding` as that check and today's advisories have it. */
    found: json(found),
    /** The latest check could not tell whether it is still there. */
    carried: flag,
    /** It starts again when a fixed finding comes back. */
    since: instant,
    seen_at: instant,
    fixed_at: instant.orNull,
  },
  {
    title: 'Findings over time',
    holds: 'Since when each finding has been open, and when it was fixed.',
    ...DERIVED,
  },
);
export type SiteFindingRow = RowOf<typeof siteFindings>;

export const siteSoftware = table(
  'site_software',
  {
    site_id: integer.key,
    kind: text.of<Software['kind']>().key,
    name: text.key,
    /** Empty if it is unknown. */
    version: text,
    /** Its `About` as JSON, or empty. Rows are grouped by it, so it is read with `softwareOf`. */
    about: text,
    /** A digest of what the advisories said about this version, to tell when they say something else. */
    matched: text,
    request_id: integer,
    seen_at: instant,
  },
  {
    title: 'Software seen',
    holds: 'The software and versions that the website last showed.',
    ...DERIVED,
  },
);
export type SiteSoftwareRow = RowOf<typeof siteSoftware>;
export type Item = Pick<SiteSoftwareRow, 'kind' | 'name' | 'version' | 'about'>;

export function softwareOf({ kind, name, version, about }: Item): Software {
  return { kind, name, version: version || null, ...(about && { about: aboutIn(about) }) };
}

/** Every site's rows are matched together, so a damaged one must not throw. The next check replaces it. */
function aboutIn(stored: string): About {
  try {
    return aboutSchema.parse(JSON.parse(stored));
  } catch {
    return {};
  }
}

/** A note, written with a change, that a site's entry has to follow it. */
export const staleSites = table(
  'stale_sites',
  {
    id: integer.key,
    site: text,
    /** The check that changed, if one did. */
    request_id: integer.orNull,
    /** Its past has changed, so every check is read again. */
    afresh: flag,
  },
  {
    kind: 'not_personal',
    holds: 'Websites whose overview is about to be brought up to date.',
  },
);
export type StaleSiteRow = RowOf<typeof staleSites>;
