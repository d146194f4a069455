import { z } from 'zod';
import type { EditableSetting } from '../../../plugin/contract/admin-routes';
import type { Settings } from '../../../runtime/settings';
import { integer, text } from './columns';
import { table } from './table';

/** What all nodes of one installation must agree on, or need to know of each other. */
export type Fact =
  | 'schema'
  | 'migration_progress'
  | 'secret_fingerprint'
  | 'evidence_keys'
  | 'paused'
  | 'worker_proven'
  /** Which running service wrote this last. */
  | 'last_node'
  | 'url'
  | 'mail_transport'
  | 'settings'
  | 'terms_version'
  /** The one on offer, unless the configuration names one. */
  | 'profile'
  | 'webhooks'
  /** Until when an endpoint has asked to be left alone. */
  | `webhook_${string}_not_before`
  | 'wordpress'
  | 'wordpress_sites'
  /** The site language of the WordPress to which customers' links lead. */
  | 'wordpress_locale'
  | 'upload_store'
  | 'created_at'
  | 'journal_mark'
  | 'journal_awaits'
  | 'journal_noted'
  | 'restored_at'
  | 'standby'
  | 'place'
  | 'configured'
  | 'earlier_stops_finished'
  | 'journal_lost_at'
  /** What was found until then, before there were alerts, raises none. */
  | 'alerts_after'
  | 'retention_run'
  | 'backed_up_at'
  | 'backup_tried_at'
  | 'recovery_key'
  | 'wordfence_not_before'
  /** What an admin has entered, sealed. Empty once it has been removed. */
  | 'wordfence_key'
  | 'wordfence_failure'
  /** When a task with a time of day last ran. A new one needs no name here. */
  | `${string}_ran_at`
  | 'purged_at';

const savedValues: z.ZodType<Partial<Pick<Settings, EditableSetting>>> = z.looseObject({});

/** The facts whose value is JSON. */
export const JSON_FACTS = {
  /** What admins have saved. A value was checked then, against that release's limits. */
  settings: z.object({
    revision: z.int(),
    values: savedValues,
  }),
  /** The site that is connected, if any. */
  wordpress: z.object({ pagesUrl: z.string(), mailUrl: z.string().nullable() }).nullable(),
  /** The sites that may act, by `siteName`. Absent until a plugin has named its site. */
  wordpress_sites: z.array(z.string()),
  /** The one that signs, whose `retired_at` is null, then those that did, newest first. */
  evidence_keys: z.array(
    z.object({ fingerprint: z.string(), pem: z.string(), retired_at: z.string().nullable() }),
  ),
  /** Its public half, null until it is made. An upgraded home has no such fact until then. */
  recovery_key: z.object({ recipient: z.string().nullable(), shown: z.boolean() }),
  /** Present until an operator says that this is the live installation. */
  standby: z.object({ cause: z.enum(['restored', 'copied']), since: z.int() }),
  /** What a copy does not share with its original: see `noticeCopy`. */
  place: z.object({
    database: z.string(),
    made: z.string().nullable(),
    inode: z.string(),
    nodes: z.array(z.string()),
  }),
  /** A keyed digest of each setting from the file or the environment, as of the last start. */
  configured: z.record(z.string(), z.string()),
  /** The latest run that saw every closed request. Null if the clocks have been in doubt since. */
  retention_run: z.number().nullable(),
} satisfies Partial<Record<Fact, z.ZodType>>;
export type JsonFact = keyof typeof JSON_FACTS;
export type FactValue<Name extends JsonFact> = z.output<(typeof JSON_FACTS)[Name]>;

export const installation = table(
  'installation',
  { name: text.of<Fact>().key, value: text },
  { kind: 'not_personal', holds: 'The installation’s own settings.' },
);

export const appliedMigrations = table(
  'knex_migrations',
  { id: integer.key, name: text.orNull, batch: integer.orNull, migration_time: text.orNull },
  {
    kind: 'not_personal',
    holds: 'Which upgrades the database has had.',
  },
);

export const migrationsLock = table(
  'knex_migrations_lock',
  { index: integer.key, is_locked: integer.orNull },
  {
    kind: 'not_personal',
    holds: 'Whether an upgrade is under way.',
  },
);
