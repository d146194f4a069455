import { z } from 'zod';
import { time } from './dates';

/** A table that has more rows for one subject is cut short in an export, and says so. */
export const MAX_EXPORT_ROWS = 10_000;

const subject = z.string().max(1000);
const action = z.enum(['erase', 'anonymise', 'retain']);

export const PROVIDER_ERRORS = [
  'unavailable',
  'rejected',
  'invalid_response',
  'not_configured',
] as const;
export type ProviderError = (typeof PROVIDER_ERRORS)[number];
const providerError = z.enum(PROVIDER_ERRORS);

export const exportSection = z.object({
  name: z.string(),
  description: z.string().nullish(),
  data: z.unknown(),
});
export type ExportSection = z.infer<typeof exportSection>;

export const planSection = z
  .object({
    name: z.string(),
    action: z.enum(['delete', 'anonymise', 'retain']),
    reason: z.string().nullish(),
  })
  .refine(({ action, reason }) => action !== 'retain' || Boolean(reason?.trim()));
export type PlanSection = z.infer<typeof planSection>;

export type ProviderAnswer<Section> =
  | { provider: string; status: 'ok'; sections: Section[] }
  | { provider: string; status: 'failed'; error: ProviderError };

function providerAnswers<Section>(
  section: z.ZodType<Section>,
): z.ZodType<ProviderAnswer<Section>[]> {
  return z.array(
    z.discriminatedUnion('status', [
      z.object({ provider: z.string(), status: z.literal('ok'), sections: z.array(section) }),
      z.object({ provider: z.string(), status: z.literal('failed'), error: providerError }),
    ]),
  );
}

const named = {
  table: z.string(),
  /** Set where a table's rows fare differently, and it is listed once for each part. */
  part: z.string().optional(),
  title: z.string(),
};
const described = { ...named, kind: z.string(), description: z.string() };

const manifest = z.object({
  tables: z.array(
    z.object({
      ...described,
      kept: z.string(),
      /** The table through which the address leads here, or null if it is in this one. */
      via: z.string().nullable(),
      action,
      reason: z.string().optional(),
      /** The columns that erasure blanks. */
      blanked: z.array(z.string()),
      redacted: z.array(z.string()),
    }),
  ),
  unreachable: z.array(z.object({ ...described, kept: z.string(), reason: z.string() })),
  not_personal: z.array(z.object({ table: z.string(), description: z.string() })),
});
export type Manifest = z.infer<typeof manifest>;

const exportedTable = z.object({
  ...described,
  rows: z.array(z.record(z.string(), z.unknown())),
  truncated: z.boolean(),
});
export type ExportedTable = z.infer<typeof exportedTable>;

const subjectExport = z.object({
  subject: z.string(),
  tables: z.array(exportedTable),
  providers: providerAnswers(exportSection),
  /** False if a provider failed. */
  complete: z.boolean(),
});
export type SubjectExport = z.infer<typeof subjectExport>;

/** A field that runs over several lines has its name on the first. */
const readableField = z.object({ name: z.string(), value: z.string() });
export type ReadableField = z.infer<typeof readableField>;

const readableExport = z.object({
  subject: z.string(),
  groups: z.array(
    z.object({
      title: z.string(),
      description: z.string(),
      items: z.array(z.array(readableField)),
    }),
  ),
});
export type ReadableExport = z.infer<typeof readableExport>;

const plannedTable = z.object({
  ...named,
  /** Set for the rows of requests that do not fare as the manifest says. */
  of: z.enum(['unconfirmed', 'held']).optional(),
  action,
  rows: z.int(),
  reason: z.string().optional(),
});
export type PlannedTable = z.infer<typeof plannedTable>;

const keptRequest = z.object({
  id: z.int(),
  target: z.string(),
  /** `evidence`: only what was signed and done stays. `held`: all of it, until the hold ends. */
  as: z.enum(['evidence', 'held']),
  reason: z.string(),
  held_until: time.nullable(),
  /** When the last of it goes. Null if its dates are doubtful, so that a person has to decide. */
  until: time.nullable(),
});
export type KeptRequest = z.infer<typeof keptRequest>;

const plan = z.object({
  subject: z.string(),
  tables: z.array(plannedTable),
  /** How many requests are stopped on their way to a scan, and how many go altogether. */
  requests: z.object({ total: z.int(), stopped: z.int(), deleted: z.int() }),
  kept: z.array(keptRequest),
});
export type ErasurePlan = z.infer<typeof plan>;

const preview = plan.extend({
  /** Other addresses that Gmail delivers to the same inbox. Each is a subject of its own. */
  other_spellings: z.array(z.string()),
  confirm_token: z.string(),
  expires_at: time,
  request_id: z.string(),
  providers: providerAnswers(planSection),
});
export type ErasurePreview = z.infer<typeof preview>;

const applied = z.discriminatedUnion('status', [
  z.object({ provider: z.string(), status: z.literal('applied') }),
  z.object({
    provider: z.string(),
    status: z.literal('pending'),
    error: providerError,
    /** The account provider is not asked before this one has applied. The error is this one's. */
    waiting_for: z.string().optional(),
  }),
]);
export type Applied = z.infer<typeof applied>;

const receipt = plan.extend({
  request_id: z.string(),
  providers: z.array(applied),
  /** False while a provider is pending. The service keeps trying. */
  complete: z.boolean(),
});
export type ErasureReceipt = z.infer<typeof receipt>;

const pendingErasure = z.object({
  request_id: z.string(),
  /** Null for this installation's own part, after a crash or a fault in it. */
  provider: z.string().nullable(),
  error: providerError.nullable(),
  attempts: z.int(),
  confirmed_at: time,
  next_try_at: time,
});
export type PendingErasure = z.infer<typeof pendingErasure>;

export const subjectInput = z.object({ subject });
export const confirmInput = z.object({ confirm_token: z.string().max(50_000) });
export const providerCall = z.object({
  subject: subject.min(1),
  request_id: z.string().min(1).max(1000),
});
export type ProviderCall = z.infer<typeof providerCall>;

export const PRIVACY_ROUTES = {
  privacyManifest: {
    method: 'GET',
    path: '/privacy/manifest',
    capability: 'manage',
    summary: 'What each table holds, and what erasure does to it',
    answer: manifest,
  },
  // A POST keeps the address out of access logs.
  exportSubject: {
    method: 'POST',
    path: '/privacy/export',
    capability: 'manage',
    summary: 'Everything that is held about one email address',
    input: subjectInput,
    answer: subjectExport,
  },
  exportReadable: {
    method: 'POST',
    path: '/privacy/export/readable',
    capability: 'manage',
    summary: 'The same as plain text for the person to read, without images and the names of staff',
    input: subjectInput,
    answer: readableExport,
  },
  previewErasure: {
    method: 'POST',
    path: '/privacy/erase',
    capability: 'manage',
    summary: 'What erasing an address would remove and keep, with a token for 15 minutes',
    input: subjectInput,
    answer: preview,
  },
  confirmErasure: {
    method: 'POST',
    path: '/privacy/erase/confirm',
    capability: 'manage',
    summary: 'Erase the subject of that token',
    input: confirmInput,
    answer: receipt,
  },
  pendingErasures: {
    method: 'GET',
    path: '/privacy/pending',
    capability: 'manage',
    summary: 'Confirmed erasures that a provider has not applied yet',
    answer: z.object({ items: z.array(pendingErasure) }),
  },
} as const;
