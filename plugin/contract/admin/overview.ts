import { z } from 'zod';
import { time } from '../dates';
import { mailHealth, testMailResult } from '../mail';
import { OWN_FAULTS } from '../obstacles';
import { queueItem, requestSummary } from '../requests';
import { ok } from './fields';

const sample = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ count: z.ZodInt; items: z.ZodArray<Item> }> =>
  z.object({ count: z.int(), items: z.array(item) });

const overview = z.object({
  now: time,
  paused: z.boolean(),
  /** False if the setting `enabled` or a schema mismatch keeps this node from working. */
  enabled: z.boolean(),
  mail_transport: z.enum(['smtp', 'wordpress', 'local']),
  mail: mailHealth,
  /** While there is one, a public service keeps its form closed. */
  unmet_requirements: z.array(z.object({ problem: z.string(), fix: z.string() })),
  /** What has waited for `ct-scan reconcile` since a restore. */
  set_aside: z.object({ scans: z.int(), mail: z.int() }),
  /** Why it scans and sends nothing until `ct-scan go-live`. Null if it is the live installation. */
  standby: z.enum(['restored', 'copied']).nullable(),
  /** A restore has lost something, and nobody has accepted that in `ct-scan reconcile`. */
  has_losses: z.boolean(),
  /** Of the node that answers. */
  disk: z.object({ state: z.enum(['enough', 'low', 'full']), free_mb: z.int() }),
  /** Whether a recovery key for the backups has yet to be made, or to be saved elsewhere. */
  recovery_step: z.enum(['make', 'save']).nullable(),
  /** Each has a capped count and its oldest few. */
  awaiting_review: sample(queueItem),
  stuck_at_proof: sample(requestSummary.extend({ last_miss: z.string().nullable() })),
  failed_mail: sample(
    requestSummary.extend({
      kind: z.string(),
      mail_state: z.string(),
      fault: z.string().nullable(),
    }),
  ),
  /** A capped count. It belongs to no request, so `failed_mail` leaves it out. */
  failed_invitation_mail: z.int(),
  queue: z.object({
    count: z.int(),
    oldest_at: time.nullable(),
    over_quota_until: time.nullable(),
  }),
  workers: z.array(z.object({ name: z.string(), last_seen_at: time })),
  /** Those whose own resolver or uplink fails, the longest first. */
  failing_workers: z.array(z.object({ name: z.string(), fault: z.enum(OWN_FAULTS), since: time })),
  /** The last 30 days in UTC: how far the requests signed on each day have come. */
  days: z.array(
    z.object({
      date: z.iso.date(),
      signed: z.int(),
      confirmed: z.int(),
      proven: z.int(),
      scanned: z.int(),
      reported: z.int(),
    }),
  ),
  advisories: z.object({
    asOf: z.string(),
    stale: z.boolean(),
    components: z
      .object({ asOf: z.string(), stale: z.boolean(), attribution: z.string() })
      .nullable(),
  }),
});

export const OVERVIEW_ROUTES = {
  overview: {
    method: 'GET',
    path: '/overview',
    capability: 'view',
    summary: 'What needs a person, and how the service is doing',
    answer: overview,
  },
  testMail: {
    method: 'POST',
    path: '/mail/test',
    capability: 'manage',
    summary: 'Send a test mail to operator_email, and wait up to 20 seconds for the answer',
    answer: testMailResult,
  },
  pause: {
    method: 'POST',
    path: '/pause',
    capability: 'manage',
    summary: 'Throw or release the kill switch',
    input: z.strictObject({ paused: z.boolean() }),
    answer: ok,
  },
} as const;
