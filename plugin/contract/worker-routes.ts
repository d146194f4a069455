import { z } from 'zod';
import { RECORD_TYPES } from '../../core/domain/observed';
import { BASIC_METHODS, CONTROL, CONTROL_METHODS } from './control';
import { controlObstacle, OWN_FAULTS, scanObstacle } from './obstacles';
import { PROFILE_IDS } from './profiles';
import { sighting } from './sighting';
import { SITE_RESULT_LIMITS } from './site-result-limits';

export const MAX_BODY_BYTES = 65_536;
/** An extended receipt may carry a result of 1 MiB. */
export const MAX_EXTENDED_RECEIPT_BYTES = SITE_RESULT_LIMITS.bytes + MAX_BODY_BYTES;
/** The longest that `Prefer: wait=N` holds a claim open; proxies commonly give up at 30 s. */
export const MAX_WAIT_S = 25;
export const GRANT_VALID_MS = 1000;
export const FAILURE_CATEGORY = /^[a-z][a-z0-9_]{0,63}$/;

const hex64 = z.string().regex(/^[0-9a-f]{64}$/);
const seconds = z.int().positive();
const nothing = z.strictObject({});
const ok = z.strictObject({ ok: z.literal(true) });

const jobRef = z.strictObject({ id: z.int().min(1), lease: hex64, scope_hash: hex64 });
const leased = jobRef.extend({
  target: z.string(),
  expires_at: seconds,
  lease_until: seconds,
  /**
   * An earlier run may still connect up to this long after the claim. The worker times the
   * pause after it, because the database's clock may step forward. Sent only to a claim with `pauses`.
   */
  traffic_tail_ms: z.int().min(0).optional(),
});

const admission = jobRef.extend({ kind: z.enum(['http', 'control', 'probe', 'control_probe']) });

const question = z.string().regex(new RegExp(`^(${RECORD_TYPES.join('|')}) [!-~]{1,253}$`));
/** DNS questions that are asked together, or one request to a registry. */
const lookup = z.union([
  z.strictObject({ questions: z.array(question).min(1).max(60) }),
  z.strictObject({ registry: z.url({ protocol: /^https$/ }).max(1024) }),
]);
export type Lookup = z.infer<typeof lookup>;

const receipt = jobRef.extend({
  outcome: z.enum(['completed', 'failed']),
  // Its shape depends on the outcome and the job's profile, and has refusals of its own.
  result: z.unknown().refine((value) => value !== undefined),
  error: z.string(),
  checker_revision: z.string().regex(/^[0-9a-f]{40}$/),
});

const controlResult = jobRef
  .extend({
    method: z.enum(CONTROL_METHODS),
    outcome: z.enum(['observed', 'not_found', 'error']),
    observed: z.array(z.string()).max(CONTROL.maxObservations),
  })
  .refine(({ outcome, observed }) =>
    outcome === 'observed'
      ? Buffer.byteLength(observed.join('')) <= CONTROL.maxObservedBytes
      : observed.length === 0,
  );

export const nameServerList = z.array(z.string().regex(/^[a-z0-9_.-]{1,253}$/)).max(32);

const nameServersSeen = jobRef.extend({
  /** Empty if the domain has none. Null if the lookup failed. */
  found: nameServerList.nullable(),
  fault: z.enum(OWN_FAULTS).optional(),
  sighting: sighting.optional(),
});

const extendedClaim = z.strictObject({
  /** The profiles that the worker knows. It may name some that this release does not. */
  profiles: z.array(z.string().max(64)).max(32).optional(),
  pauses: z.literal(true).optional(),
});

const extendedJob = leased.extend({
  terms_hash: hex64,
  profile: z.enum(PROFILE_IDS),
  /** The hosts that are both signed for and proven. */
  hosts: z.array(z.string()).min(1),
  /** The operator's page about the scanner, for the User-Agent. */
  scanner_url: z.url(),
  /** It cannot be started before `name-servers` has said `same`. Only if the claim offered that. */
  wants_name_servers: z.literal(true).optional(),
});

const extendedTask = leased.extend({
  method: z.enum(CONTROL_METHODS),
  /** The host whose proof is looked for: the target's, or its twin. */
  host: z.string(),
  scanner_url: z.url(),
  /** It is a scheduled look, and a miss should come with a sighting. Only if the claim offered one. */
  wants_sighting: z.literal(true).optional(),
  /** The sighting should tell of the domain's registration, within this many registry requests. */
  registry_requests: z.int().min(1).optional(),
  /** Which of the host's record names to ask for. Only if the claim offered to take one. */
  record: z.string().optional(),
});

const grant = ok.extend({
  admitted: z.literal(true),
  sequence: z.int().min(1),
  valid_ms: z.int().positive(),
  timeout_ms: z.int().positive(),
  http_remaining: z.int().min(0),
});

export const MAX_IDS_ASKED = 1000;
const jobIds = z.strictObject({ ids: z.array(z.int().min(1)).max(MAX_IDS_ASKED) });

/** Each route's basic and extended request, and its answer to an extended call. */
export const WORKER_ROUTES = {
  claim: {
    basic: nothing,
    extended: extendedClaim.extend({ name_servers: z.literal(true).optional() }),
    answer: z.strictObject({ job: extendedJob.nullable() }),
  },
  start: { basic: jobRef, extended: jobRef, answer: ok },
  admit: {
    basic: admission,
    extended: z.union([
      admission.extend({ host: z.string().max(253) }),
      jobRef.extend({ kind: z.literal('lookup'), host: z.string().max(253), lookup }),
    ]),
    answer: z.union([grant, ok.extend({ live: z.literal(true) })]),
  },
  result: {
    basic: receipt,
    extended: receipt.extend({ obstacle: scanObstacle.nullable(), sighting: sighting.optional() }),
    answer: ok,
  },
  'control/claim': {
    basic: nothing,
    extended: extendedClaim.extend({
      sightings: z.literal(true).optional(),
      records: z.literal(true).optional(),
    }),
    answer: z.strictObject({ task: extendedTask.nullable() }),
  },
  'control/result': {
    basic: controlResult.safeExtend({ method: z.enum(BASIC_METHODS) }),
    extended: controlResult.safeExtend({
      obstacle: controlObstacle.nullable(),
      sighting: sighting.optional(),
    }),
    answer: ok.extend({ verified: z.boolean() }),
  },
  /** Compares a claimed job's name servers with those of its review. Unless they are the same, the lease ends. */
  'name-servers': {
    basic: nameServersSeen,
    extended: nameServersSeen,
    answer: ok.extend({ same: z.boolean() }),
  },
  /** Gives those of these jobs whose findings have been deleted, so that their receipts go too. */
  erased: { basic: jobIds, extended: jobIds, answer: jobIds },
} as const;

/** `admit` uses the second form from its lock check on; everything else uses the first. */
export const refusalBody = z.union([
  z.strictObject({ error: z.string() }),
  z.strictObject({ ok: z.literal(false), reason: z.string(), retry_after_ms: z.int().optional() }),
]);

type Routes = typeof WORKER_ROUTES;
export type WorkerRoute = keyof Routes;
export type BasicRequest<Route extends WorkerRoute> = z.infer<Routes[Route]['basic']>;
export type ExtendedRequest<Route extends WorkerRoute> = z.infer<Routes[Route]['extended']>;
export type Answer<Route extends WorkerRoute> = z.infer<Routes[Route]['answer']>;

export type JobRef = z.infer<typeof jobRef>;
export type Job = z.infer<typeof extendedJob>;
export type ControlTask = z.infer<typeof extendedTask>;
export type Grant = z.infer<typeof grant>;
export type Receipt = ExtendedRequest<'result'>;
