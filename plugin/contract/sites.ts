import { z } from 'zod';
import { SEVERITIES, SOFTWARE_KINDS } from '../../core/assessment';
import { time } from './dates';
import { limit, paging } from './paging';
import { seriesView } from './series';
import { attribution, references } from './references';

/** `once`: only single checks were signed. A series counts from when its control is proven. */
export const SITE_AUTHORIZATIONS = ['active', 'paused', 'ended', 'once'] as const;
export type SiteAuthorization = (typeof SITE_AUTHORIZATIONS)[number];

/**
 * What the latest check could see. Only with `assessed` does a count of zero mean that nothing was found.
 * `basic` looked at versions alone, `unassessed` did not get the site's own page, and `none` is yet to come.
 */
export const SITE_RESULTS = ['assessed', 'basic', 'unassessed', 'none'] as const;
export type SiteOutcome = (typeof SITE_RESULTS)[number];

/**
 * `no_longer_seen`: the page no longer shows its plugin or theme. It waits for a person to close it.
 * `off`: the policy has turned its check off.
 */
export const SITE_FINDING_STATES = [
  'open',
  'no_longer_seen',
  'dismissed',
  'off',
  'withdrawn',
  'fixed',
] as const;
export const SITE_SORTS = [
  'site',
  'severity',
  'checked',
  'certificate',
  'ends',
  'next_run',
] as const;

const severity = z.enum(SEVERITIES);
const counts = z.record(severity, z.int());

/** `8.1` (any 8.1.x), `<6.4`, `>=7.4 <8.2` or `unknown`. Anything else is a 422 that names the field. */
const versions = z.string().max(100).optional();

export const siteFilter = z.strictObject({
  /** The start of a site's name or, with an @ in it, of the contact's address. */
  search: z.string().max(300).optional(),
  authorization: z.enum(SITE_AUTHORIZATIONS).optional(),
  result: z.enum(SITE_RESULTS).optional(),
  /** Has an open finding of this severity or worse. */
  severity: severity.optional(),
  /** Has an open finding with this id. */
  finding: z.string().max(100).optional(),
  /** The slug of a plugin or theme, or the name of a script library or content system. */
  component: z.string().max(300).optional(),
  /** Of `component`, which it needs. */
  version: versions,
  php: versions,
  wordpress: versions,
  /** By default `site`. Troubles, the worst and the latest come first; names and coming dates ascend. */
  sort: z.enum(SITE_SORTS).optional(),
  order: z.enum(['asc', 'desc']).optional(),
});
export type SiteFilter = z.infer<typeof siteFilter>;

/** The first of the open findings that say that the site is broken, replaced or tampered with. */
const trouble = z.object({ id: z.string(), title: z.string() }).nullable();

const decided = z.object({ by: z.string(), at: time });

export const siteSummary = z.object({
  /** The host without `www.`, which identifies it. */
  site: z.string(),
  target: z.string(),
  /** Who signed the standing authorization, or else the latest check. */
  contact_name: z.string(),
  contact_email: z.string(),
  authorization: z.enum(SITE_AUTHORIZATIONS),
  /** Null for `once`. */
  series: seriesView.nullable(),
  result: z.enum(SITE_RESULTS),
  /** Why it is `unassessed`: an obstacle's reason, or a failure's category. */
  reason: z.string().nullable(),
  /** The request of the latest check. */
  last_run_id: z.int().nullable(),
  checked_at: time.nullable(),
  /** When the site's own page was last read. The versions are from then. */
  assessed_at: time.nullable(),
  php: z.string().nullable(),
  wordpress: z.string().nullable(),
  /** Only in a list that is filtered by `component`: that software. A plugin and a theme can share a slug. */
  filtered_software: z
    .array(
      z.object({ kind: z.enum(SOFTWARE_KINDS), name: z.string(), version: z.string().nullable() }),
    )
    .optional(),
  certificate_expires_at: time.nullable(),
  trouble,
  open: counts,
  /** How many of the open findings the latest check could not assess. */
  carried: z.int(),
  /** How many findings are about a plugin or theme that is no longer seen. They are not in `open`. */
  no_longer_seen: z.int(),
});
export type SiteSummary = z.infer<typeof siteSummary>;

const siteFinding = z.object({
  /** The same in every check of the site. */
  key: z.string(),
  id: z.string(),
  subject: z.string().nullable(),
  title: z.string(),
  severity,
  evidence: z.string(),
  references,
  fixed_in: z.string().nullable(),
  /** It is about what pages or scripts held, and not about a piece of software. */
  on_pages: z.boolean(),
  /** What to do now. Only a trouble has it. */
  advice: z.string().nullable(),
  state: z.enum(SITE_FINDING_STATES),
  since: time,
  /** The check that last saw it. */
  seen_at: time,
  request_id: z.int(),
  /** The latest check could not tell whether it is still there. */
  carried: z.boolean(),
  fixed_at: time.nullable(),
  /** That the policy has rated it anew, and why. */
  policy: z.string().nullable(),
  /** Who closed it from the site's entry. Its state is then `dismissed`. */
  closed: decided.nullable(),
});

export const siteDetail = siteSummary.extend({
  /** In the order of `SITE_FINDING_STATES`; worst first within each. */
  findings: z.array(siteFinding),
  attribution,
  /** The last time that a person accepted a changed site, and in which check it was seen. */
  accepted: decided.extend({ request_id: z.int() }).nullable(),
  /** Null unless a check has looked it up. */
  domain: z
    .object({
      name: z.string(),
      /** Empty if they are not known. */
      name_servers: z.array(z.string()),
      expires_at: time.nullable(),
    })
    .nullable(),
  /** What the latest check that read the page left open, in words. */
  not_checked: z.array(z.object({ id: z.string(), check: z.string(), why: z.string() })),
  software: z.array(
    z.object({
      kind: z.enum(SOFTWARE_KINDS),
      name: z.string(),
      version: z.string().nullable(),
      seen_at: time,
    }),
  ),
  /** Each check whose findings are still kept, oldest first, with what was open after it. */
  history: z.array(
    z.object({
      request_id: z.int(),
      at: time,
      result: z.enum(SITE_RESULTS).exclude(['none']),
      reason: z.string().nullable(),
      trouble,
      open: counts,
    }),
  ),
  /** Every standing authorization that has started, of any contact, newest first. */
  authorizations: z.array(
    seriesView.extend({
      contact_name: z.string(),
      contact_email: z.string(),
    }),
  ),
});
export type SiteDetail = z.infer<typeof siteDetail>;

/** One piece of software on one site, with the advisories that match it or might. */
const exposure = z.object({
  site: z.string(),
  kind: z.enum(SOFTWARE_KINDS),
  name: z.string(),
  version: z.string().nullable(),
  seen_at: time,
  severity,
  advisories: references,
});
export type Exposure = z.infer<typeof exposure>;

const exposures = z.object({ count: z.int(), items: z.array(exposure) });

/** Sites whose entries are still being brought up to date, as after an upgrade. Ask again soon. */
export const behind = z.int();

export const SITE_ROUTES = {
  listSites: {
    method: 'GET',
    path: '/sites',
    capability: 'view',
    summary: 'A page of the sites whose control was proven',
    input: siteFilter.extend(paging),
    answer: z.object({
      items: z.array(siteSummary),
      next_cursor: z.string().nullable(),
      count: z.int(),
      behind,
    }),
  },
  countSites: {
    method: 'GET',
    path: '/site-counts',
    capability: 'view',
    summary: 'How many sites there are of each kind',
    answer: z.object({
      all: z.int(),
      authorization: z.record(z.enum(SITE_AUTHORIZATIONS), z.int()),
      result: z.record(z.enum(SITE_RESULTS), z.int()),
      /** As the filter counts: that severity or worse. */
      severity: counts,
    }),
  },
  siteChoices: {
    method: 'GET',
    path: '/site-choices',
    capability: 'view',
    summary: 'The open findings, and the plugins and themes, that there are to filter by',
    answer: z.object({
      findings: z.array(z.object({ id: z.string(), title: z.string() })),
      /** In alphabetical order; 5,000 at most. */
      components: z.array(z.string()),
    }),
  },
  exportSites: {
    method: 'GET',
    path: '/sites.csv',
    capability: 'view',
    summary: 'The sites that match, as a spreadsheet',
    input: siteFilter,
    answer: 'text/csv',
  },
  showSite: {
    method: 'GET',
    path: '/site',
    capability: 'view',
    summary: 'One site, with its findings, software and history',
    input: z.strictObject({ site: z.string().max(2048) }),
    answer: siteDetail,
  },
  closeFinding: {
    method: 'POST',
    path: '/site/close',
    capability: 'review',
    summary:
      'Close a finding that the latest check no longer saw or could not assess, or undo that',
    input: z.strictObject({
      site: z.string().max(2048),
      /** Its `key`, or its `id` or `subject` where that fits one finding. */
      finding: z.string().max(300),
      /** Its `request_id` as you saw it. If a check has seen it since, the answer is 409 `stale`. */
      request_id: z.int().optional(),
      undo: z.boolean().optional(),
    }),
    answer: siteDetail,
  },
  acceptSite: {
    method: 'POST',
    path: '/site/accept',
    capability: 'review',
    summary: 'Accept a changed site as the client’s own, so that later checks are compared with it',
    input: z.strictObject({
      site: z.string().max(2048),
      /** The `request_id` of its `site-changed` finding. After a later check the answer is 409 `stale`. */
      request_id: z.int().optional(),
    }),
    answer: siteDetail,
  },
  affectedSites: {
    method: 'GET',
    path: '/affected-sites',
    capability: 'view',
    summary:
      'The sites seen with a version that an advisory names, and those whose version is unknown',
    input: z.strictObject({
      /** A CVE, an advisory's id or address, a slug, `php` or `wordpress`. Without it, all. */
      advisory: z.string().max(500).optional(),
      limit,
    }),
    answer: z.object({
      affected: exposures,
      unknown: exposures,
      /** Sites that no full check has read, which are in neither list for a plugin or theme. */
      without_inventory: z.int(),
      /** False without a vulnerability feed: plugins and themes were then not matched. */
      has_feed: z.boolean(),
      attribution,
      behind,
    }),
  },
} as const;
