import { z } from 'zod';
import { type Finding, SEVERITIES, SOFTWARE_KINDS } from '../../core/assessment';
import type { Evidence } from '../../core/findings/evidence';
import { fromFirstFormat } from '../../core/findings/first-format';
import { SITE_RESULT_LIMITS } from './site-result-limits';

export const slug = z.string().regex(/^[a-z][a-z0-9_-]{0,63}$/);
export const text = z.string().max(SITE_RESULT_LIMITS.text);
export const url = z.string().max(SITE_RESULT_LIMITS.url);
export const name = z.string().max(SITE_RESULT_LIMITS.name);

const evidence: z.ZodType<Evidence, Evidence> = z
  .object({ code: slug, notes: z.array(slug).max(8).optional(), more: z.int().min(1).optional() })
  .catchall(z.union([text, z.number(), z.array(text).max(SITE_RESULT_LIMITS.values)]))
  // Evidence that has no wording is shown with the names of its values.
  .refine((values) => Object.keys(values).every((key) => /^\w{1,64}$/.test(key)));

/** As a worker reports one. Only the advisories may add a link or a release to move to. */
export const reportedFinding = z.strictObject({
  id: slug,
  severity: z.enum(SEVERITIES),
  evidence,
  subject: name.optional(),
  resources: z.array(url).min(1).max(SITE_RESULT_LIMITS.items).optional(),
  sightings: z
    .array(z.string().regex(/^[\da-f]{64}$/))
    .min(2)
    .max(SITE_RESULT_LIMITS.items)
    .optional(),
});

const storedEvidence: z.ZodType<Evidence, Evidence> = z
  .object({ code: z.string() })
  .catchall(z.union([z.string(), z.number(), z.array(z.string())]));

/** As the service has stored one, in any release. It has no limits, so that all of them open. */
export const storedFinding = z
  .object({
    id: z.string(),
    severity: z.enum(SEVERITIES),
    evidence: z.union([z.string(), storedEvidence]),
    subject: z.string().optional(),
    kind: z.enum(SOFTWARE_KINDS).optional(),
    resources: z.array(z.string()).optional(),
    sightings: z.array(z.string()).optional(),
    fixedIn: z.string().optional(),
    references: z.array(z.object({ label: z.string(), url: z.string() })).optional(),
  })
  .transform(({ evidence, ...rest }): Finding =>
    typeof evidence === 'string' ? fromFirstFormat({ ...rest, evidence }) : { ...rest, evidence },
  );
