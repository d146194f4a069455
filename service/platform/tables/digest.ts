import { z } from 'zod';
import { SEVERITIES } from '../../../core/assessment';
import { RATINGS } from '../../../core/policy';
import { OWN_FAULTS } from '../../../plugin/contract/obstacles';
import { references } from '../../../plugin/contract/references';
import { END_REASONS } from '../../../plugin/contract/series';
import { instant, integer, json, text } from './columns';
import { AS_FINDINGS } from './requests';
import { type RowOf, table } from './table';

const severity = z.enum(SEVERITIES);

/** What the agency knows of one site. News is the difference from it, so none is lost or repeated. */
const knownSite = z.object({
  /** Whether its first result has been summed up. */
  hasResult: z.boolean(),
  /** When the last check that read the site was made. */
  readAt: z.number(),
  isUnassessed: z.boolean(),
  isPaused: z.boolean(),
  /** The series whose coming end, and whose end, has been told. */
  ending: z.int().nullable(),
  ended: z.int().nullable(),
  /** By identity. */
  findings: z.record(
    z.string(),
    z.object({
      severity,
      state: z.enum(['open', 'not_assessed', 'no_longer_seen', 'dismissed', 'off']),
      policy: z.enum(RATINGS).optional(),
      flaws: z.array(z.string()).optional(),
      worseAt: z.number().optional(),
    }),
  ),
});
export type KnownSite = z.infer<typeof knownSite>;

const findingNews = z.object({
  kind: z.enum([
    'new',
    'advisory',
    'reopened',
    'worse',
    'further',
    'still_open',
    'not_assessed',
    'no_longer_seen',
    'seen_again',
    'withdrawn',
    'came_and_went',
    'fixed',
  ]),
  id: z.string(),
  subject: z.string().nullable(),
  severity,
  /** It may hold a site's own text. */
  evidence: z.string(),
  /** The feed's records that the evidence names. */
  references: references.optional(),
  /** Of an open trouble: since when, and whether the last check could not tell. */
  trouble: z.object({ since: z.string(), carried: z.boolean() }).optional(),
  /** What is no longer seen was on pages or scripts that the site no longer names. */
  wasOnPages: z.literal(true).optional(),
});
export type FindingNews = z.infer<typeof findingNews>;

const news = z.discriminatedUnion('kind', [
  findingNews,
  z.object({ kind: z.literal('first'), open: z.record(severity, z.int()), isBasic: z.boolean() }),
  z.object({ kind: z.literal('unassessed'), reason: z.string() }),
  z.object({ kind: z.enum(['assessed', 'proof_back']) }),
  /** `withSite`: a trouble of the site took the proof along. */
  z.object({ kind: z.literal('proof_lost'), withSite: z.literal(true).optional() }),
  z.object({ kind: z.literal('ending'), ends_on: z.string() }),
  z.object({ kind: z.literal('ended'), reason: z.enum(END_REASONS) }),
]);
export type News = z.infer<typeof news>;

/** All the news of one site: its troubles, and then the worst first. One cause often shows in several ways. */
const item = z.object({
  site: z.string(),
  /** Null if none of it calls for action. */
  severity: severity.nullable(),
  news: z.array(news),
});
export type Item = z.infer<typeof item>;

/** One site in one digest. A site's latest entry is what the agency knows of it. */
export const entries = table(
  'digest_entries',
  {
    site: text.key,
    digest_id: integer.key,
    /** The client's latest check, with whose findings this goes. */
    request_id: integer,
    told: json(knownSite),
    /** The `Item` that was mailed. Null if nothing that changed was news. */
    item: json(item).orNull,
  },
  {
    title: 'News for our staff',
    holds: 'What our staff were told by mail about changes at the website.',
    ...AS_FINDINGS,
    erasure: { action: 'erase', evenIfHeld: true },
  },
);
export type EntryRow = RowOf<typeof entries>;

const outage = z.object({
  fault: z.enum(OWN_FAULTS),
  since: z.int(),
  /** Null while it lasts. */
  until: z.int().nullable(),
  /** How many sites have lost a scheduled check to it since the digest before. */
  left_out: z.int(),
});
export type Outage = z.infer<typeof outage>;

/** What became of a digest is the state of its mail. */
export const storedDigests = table(
  'digests',
  {
    id: integer.key,
    made_at: instant,
    items: integer,
    /** Null if there was nothing to tell. */
    mail_id: integer.orNull,
    outage: json(outage).orNull,
  },
  {
    kind: 'not_personal',
    holds:
      'When each digest was made, how many items it had, any outage of our own that it told of, and which mail carried it.',
  },
);
