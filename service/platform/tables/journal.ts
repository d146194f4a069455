import { z } from 'zod';
import { instant, integer, json, text } from './columns';
import { parseStored } from './damaged';
import { DELETION_REASONS } from './retention';
import { type RowOf, table } from './table';
import { END_REASONS, SUSPENSIONS } from '../../../plugin/contract/series';
import { CALLER_ROLES } from '../../../runtime/keys';

const hex32 = z.string().regex(/^[0-9a-f]{32}$/);
const erasureSteps = z.object({ steps: z.array(z.string()) });
const common = { token: hex32, at: z.int(), identity: z.string().max(32) };

/** A restore cannot bring these back, so it names them. */
export const NAMED_EVENTS = [
  'accepted',
  'confirmed',
  'authority_reviewed',
  'retried',
  'started',
  'reviewed',
  'finding_closed',
  'finding_reopened',
  'site_accepted',
] as const;
const MADE = ['operator', 'invitations', 'key', 'policy', 'dismissals'] as const;
type Made = (typeof MADE)[number];

/** The facts that a restore must not roll back. */
export const LASTING_FACTS = [
  'paused',
  'settings',
  'configured',
  'wordpress',
  'wordpress_sites',
  'evidence_keys',
  'recovery_key',
  'profile',
  'terms_version',
  'wordfence_key',
] as const;
export type LastingFact = (typeof LASTING_FACTS)[number];

/** Nothing in it can be read as a name, an address or a site: the journal outlives every erasure. */
export const entrySchema = z.discriminatedUnion('kind', [
  z.object({
    ...common,
    kind: z.literal('stopped'),
    // A revocation stops the series and the other holders of its proof, but withholds no report of theirs.
    detail: z.object({
      cause: z.enum(['customer_stopped', 'operator_revoked']).optional(),
      // Whatever else it ended has an entry of its own. That was not so in release 0.2.0.
      alone: z.literal(true).optional(),
    }),
  }),
  z.object({
    ...common,
    kind: z.literal('series_ended'),
    detail: z.object({ reason: z.enum(END_REASONS) }),
  }),
  z.object({
    ...common,
    kind: z.literal('review_suspended'),
    detail: z.object({ reason: z.enum(SUSPENSIONS) }),
  }),
  z.object({
    ...common,
    kind: z.literal('happened'),
    detail: z.object({ id: z.int(), event: z.enum(NAMED_EVENTS) }),
  }),
  z.object({
    ...common,
    identity: z.null(),
    kind: z.literal('owner_stopped'),
    detail: z.object({ trace: z.string() }),
  }),
  // The identity is the signed request's.
  z.object({ ...common, kind: z.literal('further_check'), detail: z.object({}) }),
  // The alerts of a message that is about to leave, by their keyed hashes. A lead has no mark.
  // One that has none says that this hand-off certainly failed.
  z.object({
    ...common,
    identity: z.null(),
    kind: z.literal('alerted'),
    detail: z.object({
      hand_off: z.string().max(64),
      told: z.array(z.tuple([hex32, z.int(), z.enum(['critical', 'high', 'over']).nullable()])),
    }),
  }),
  // Written before the mail leaves, so it may not have.
  z.object({
    ...common,
    kind: z.literal('report_mailed'),
    detail: z.object({ revision: z.int() }),
  }),
  // The same for a care report, by its identity.
  z.object({ ...common, kind: z.literal('care_mailed'), detail: z.object({}) }),
  // The identity is a recipient's. `asked` keeps the signer from naming them again.
  z.object({
    ...common,
    kind: z.literal('recipient_gone'),
    detail: z.object({ asked: z.string().max(64).nullable() }),
  }),
  z.object({
    ...common,
    identity: z.null(),
    kind: z.literal('made'),
    detail: z.object({ what: z.enum(MADE) }),
  }),
  // Sealed, since settings hold the addresses of staff. Null if the fact was taken away.
  z.object({
    ...common,
    identity: z.enum(LASTING_FACTS),
    kind: z.literal('fact'),
    detail: z.object({ sealed: z.string().nullable() }),
  }),
  // The identity is the `operatorKey`.
  z.object({ ...common, kind: z.literal('operator_removed'), detail: z.object({}) }),
  z.object({
    ...common,
    kind: z.literal('key_retired'),
    detail: z.object({ role: z.enum(CALLER_ROLES) }),
  }),
  // The steps of one erasure, when they are queued and when they are done.
  z.object({
    ...common,
    kind: z.literal('erasure_queued'),
    detail: erasureSteps,
  }),
  z.object({ ...common, kind: z.literal('erasure_done'), detail: erasureSteps }),
  // This file was begun after a restore without the journal, so it lacks what came before.
  z.object({ ...common, identity: z.null(), kind: z.literal('gap'), detail: z.object({}) }),
  z.object({
    ...common,
    kind: z.enum(['revoked', 'erased', 'cleared']),
    detail: z.object({}),
  }),
  z.object({
    ...common,
    kind: z.literal('deleted'),
    detail: z.object({
      id: z.int(),
      created_at: z.number(),
      reason: z.enum(DELETION_REASONS),
      post: z.boolean(),
    }),
  }),
  z.object({
    ...common,
    kind: z.enum(['held', 'released']),
    detail: z.object({ placed_at: z.int(), expires_at: z.int(), protected_until: z.int() }),
  }),
  // The identity is an invitation's. With `offer`, only that one of its sites was taken out.
  // With `signed`, only its reminders ended.
  z.object({
    ...common,
    kind: z.literal('uninvited'),
    detail: z.object({
      erased: z.boolean(),
      offer: z.int().optional(),
      signed: z.boolean().optional(),
    }),
  }),
  // By a keyed digest of the address, since the invitation that was declined may be newer than a backup.
  z.object({
    ...common,
    identity: z.null(),
    kind: z.literal('refusal'),
    detail: z.object({ contact_key: z.string().max(64), refused: z.boolean() }),
  }),
  // The newest event of any request, so that a restore shows even if nothing else was journaled.
  z.object({
    ...common,
    identity: z.null(),
    kind: z.literal('noted'),
    detail: z.object({ event: z.int() }),
  }),
]);

export type JournalEntry = z.infer<typeof entrySchema>;
export type EntryOf<Kind extends JournalEntry['kind']> = JournalEntry & { kind: Kind };

export const journalRows = table(
  'journal',
  {
    /** Ids rise in the order of commits. */
    id: integer.key,
    token: text,
    kind: text.of<JournalEntry['kind']>(),
    identity: text.orNull,
    at: instant,
    /** Its form depends on the kind, so `entryOf` reads it. */
    detail: json(z.looseObject({})),
  },
  {
    kind: 'not_personal',
    holds:
      'The random identifier and the time of whatever a restore must repeat or name, such as a Stop or an erasure.',
  },
);
export type JournalRow = RowOf<typeof journalRows>;

export type LossKind =
  | EntryOf<'happened'>['detail']['event']
  | Made
  | 'terms'
  | 'report_mailed'
  | 'care_mailed'
  | 'held'
  | 'series_ended'
  | 'erasure'
  | 'configured'
  | 'activity'
  | 'journal';

/** What a restore could not bring back, until an operator has taken note of it. */
export const losses = table(
  'losses',
  {
    id: integer.key,
    kind: text.of<LossKind>(),
    /** Of the request that it is about, which the database may lack. */
    identity: text.orNull,
    /** That request's number at the time. */
    former_id: integer.orNull,
    /** Names of settings or providers. */
    names: text.orNull,
    at: instant,
  },
  {
    kind: 'not_personal',
    holds: 'The kind, time and random identifier of what a restore could not bring back.',
  },
);
export type LossRow = RowOf<typeof losses>;

export const writtenLast = table(
  'written_last',
  { id: integer.key, journal_length: integer },
  {
    kind: 'not_personal',
    holds: 'How many entries the journal has.',
  },
);

export function entryOf({ id, token, kind, identity, at, detail }: JournalRow): JournalEntry {
  const safeParse = (value: unknown): z.ZodSafeParseResult<JournalEntry> =>
    entrySchema.safeParse({ token, kind, identity, at, detail: value });
  return parseStored({ safeParse }, detail, () => ({
    table: 'journal',
    column: 'detail',
    row: `id ${id}`,
  }));
}
