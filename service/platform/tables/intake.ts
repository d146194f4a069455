import { z } from 'zod';
import { asStored, instant, integer, json, text } from './columns';
import { AS_EVIDENCE, KEPT_AS_EVIDENCE, OF_REQUEST } from './requests';
import { type RowOf, table } from './table';

/** Where an imported request came from, and the evidence that has no column here. */
const origin = z.object({
  job: z.number().nullable(),
  post: z.number(),
  /** How the original's evidence contradicted itself when it was imported. */
  faults: z.array(z.string()),
  /** Its text was UTF-8 that had been stored as latin1. */
  recoded: z.boolean(),
  meta: z.record(z.string(), z.array(z.string())),
  closure_reason: z.string().optional(),
});
export type Origin = z.infer<typeof origin>;

export const acceptances = table(
  'acceptances',
  {
    request_id: integer.key,
    summary: text.orNull,
    signature: text.orNull,
    statement: text.orNull,
    terms_url: text.orNull,
    contract: text.orNull,
    /** Of the terms that were shown. Null where that was not recorded. */
    language: text.orNull,
    /** What a translated Target Summary was filled in from, so that no later translation changes it. */
    summary_form: text.orNull,
    /** On an imported request only. */
    origin: json(asStored(origin)).orNull,
  },
  {
    title: 'What you signed',
    kind: 'evidence',
    holds: 'The Target Summary, which has your name and email address, and your signature.',
    kept: KEPT_AS_EVIDENCE,
    ...OF_REQUEST,
    erasure: AS_EVIDENCE,
    // It may hold an admin's reason for closing the request.
    customer: { without: ['origin', 'summary_form'] },
  },
);
export type AcceptanceRow = Omit<RowOf<typeof acceptances>, 'request_id'>;

export const termsTexts = table(
  'terms_texts',
  { sha256: text.key, body: text },
  {
    kind: 'not_personal',
    holds: 'Each text of the terms.',
  },
);

export const termsVersions = table(
  'terms_versions',
  {
    version: text.key,
    sha256: text,
    published_at: instant,
    /** Null for shipped terms, and for own ones whose language nobody has stated. */
    language: text.orNull,
  },
  {
    kind: 'not_personal',
    holds: 'When each version of the terms was published.',
  },
);

export const termsTranslations = table(
  'terms_translations',
  { version: text.key, language: text.key, sha256: text, published_at: instant },
  {
    kind: 'not_personal',
    holds: 'The further languages of each version of the agency’s own terms.',
  },
);
