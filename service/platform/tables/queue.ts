import { z } from 'zod';
import { SOURCES } from '../../../core/changes';
import { storedFinding } from '../../../plugin/contract/finding';
import { type OwnFault, scanObstacle } from '../../../plugin/contract/obstacles';
import { headerResult } from '../../../plugin/contract/header-result';
import { anySiteResult, siteResult } from '../../../plugin/contract/site-result';
import { instant, integer, json, text } from './columns';
import { AS_FINDINGS } from './requests';
import { type RowOf, table } from './table';

const storedResult = z.union([anySiteResult, headerResult]);

/** What a run saw of its site apart from any result. A run that was left out has nothing else. */
const storedSighting = z.object({
  troubles: z.array(storedFinding),
  addresses: z.record(z.string(), z.array(z.string())),
  sources: z.array(z.enum(SOURCES)),
});
export type StoredSighting = z.output<typeof storedSighting>;

export const results = table(
  'results',
  {
    request_id: integer.key,
    /** Null where `body_id` is set: then it is that body, with `checked_at`. */
    result: json(storedResult.nullable()).orNull,
    obstacle: json(scanObstacle.nullable()).orNull,
    /** Empty if it is the body's. */
    checker_revision: text,
    body_id: integer.orNull,
    checked_at: text.orNull,
    /** Without one of its own it has the body's. */
    sighting: json(storedSighting.nullable()).orNull,
  },
  {
    title: 'Results',
    holds: 'What the check saw on the website, and the addresses that the DNS gave for it.',
    ...AS_FINDINGS,
  },
);

export const resultBodies = table(
  'result_bodies',
  {
    id: integer.key,
    /** One of the runs that use it, with whose findings it is kept. */
    request_id: integer,
    hash: text,
    body: json(siteResult.omit({ checked_at: true })),
    /** These two are as the first run had them. Only a run that differs stores its own. */
    checker_revision: text.orNull,
    sighting: json(storedSighting.nullable()).orNull,
  },
  {
    title: 'What was seen',
    holds: 'The detail of a result. Regular checks that saw the same share one.',
    ...AS_FINDINGS,
  },
);

export const siteLocks = table(
  'site_locks',
  {
    site: text.key,
    holder: integer,
    held_until: instant,
    quiet_until: instant,
    /** How long after the site is free a connection may still begin. Null while none can have. */
    traffic_tail_ms: integer.orNull,
  },
  {
    title: 'Pacing',
    kind: 'activity',
    holds: 'The name of each website that is being checked, or just was.',
    kept: 'One day after the check.',
    unreachable: 'It is kept by website, not by person, and keeps two checks from running at once.',
  },
);
export type SiteLock = RowOf<typeof siteLocks>;

export const workers = table(
  'workers',
  {
    name: text.key,
    last_seen_at: instant,
    /** The latest fault of its own network. It lasts while `fault_until` is null. */
    fault: text.of<OwnFault>().orNull,
    fault_since: instant.orNull,
    fault_until: instant.orNull,
  },
  {
    kind: 'not_personal',
    holds: 'When each worker last called, and when its resolver or uplink last failed.',
  },
);
export type WorkerRow = RowOf<typeof workers>;
