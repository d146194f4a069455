import { z } from 'zod';
import { BASIC_METHODS } from '../control';
import { time } from '../dates';
import { paging } from '../paging';
import { SUSPENSIONS } from '../series';

/** The most proofs on a page, and so in one review or one call for looks. */
export const PROOFS_AT_ONCE = 200;
export const PROOF_FORMATS = ['zone', 'csv', 'files'] as const;
export type ProofFormat = (typeof PROOF_FORMATS)[number];

const proofFilter = z.strictObject({
  /** Any part of a site's name or of its signer's address. */
  search: z.string().max(300).optional(),
  /** `invitation`: the agency invited this mailbox for this site. Renewals count. */
  source: z.enum(['invitation', 'form']).optional(),
});
export type ProofFilter = z.infer<typeof proofFilter>;

const proofChoice = proofFilter.extend({
  /** Requests from the public form to take as well, each because staff know its signer. */
  also: z.array(z.int().min(1)).max(PROOFS_AT_ONCE).optional(),
});
export type ProofChoice = z.infer<typeof proofChoice>;

const pendingProof = z.object({
  /** The request that was signed. */
  id: z.int(),
  site: z.string(),
  hosts: z.array(z.string()),
  contact_name: z.string(),
  contact_email: z.string(),
  source: z.enum(['invitation', 'form']),
  /** `lost`: its series is paused. */
  kind: z.enum(['first', 'lost']),
  since: time,
  record: z.object({ zone: z.string(), name: z.string(), value: z.string() }),
  /** Whether a look that staff or the signer asked for is waiting or under way. */
  looking: z.boolean(),
  /** Why the last look missed. `detail` may be a site's own text. */
  miss: z.object({ reason: z.string(), host: z.string(), detail: z.string() }).nullable(),
  suspension: z.enum(SUSPENSIONS).nullable(),
  changed_name_servers: z.array(z.string()),
  /** Whether a review of it can last longer than 60 days. */
  keeps_review: z.boolean(),
});
export type PendingProof = z.infer<typeof pendingProof>;

/** A site that an action on many passed over, and why. */
const leftOut = z.object({ id: z.int(), site: z.string(), code: z.string(), message: z.string() });
export type LeftOut = z.infer<typeof leftOut>;

export const PROOF_ROUTES = {
  listProofs: {
    method: 'GET',
    path: '/proofs',
    capability: 'view',
    summary: 'A page of the proofs that confirmed signers have yet to give, or have lost',
    input: proofFilter.extend(paging),
    answer: z.object({
      items: z.array(pendingProof),
      next_cursor: z.string().nullable(),
      count: z.int(),
      looking: z.int(),
      from_form: z.int(),
    }),
  },
  exportProofs: {
    method: 'POST',
    path: '/proof-export',
    capability: 'view',
    summary:
      'The pending proofs of invited signers, as zone lines, a spreadsheet or a zip of files',
    input: proofChoice.extend({ format: z.enum(PROOF_FORMATS) }),
    answer: z.object({
      name: z.string(),
      /** Text, or base64 for the zip. */
      content: z.string(),
      count: z.int(),
      left_out: z.array(leftOut),
    }),
  },
  lookForProofs: {
    method: 'POST',
    path: '/proof-looks',
    capability: 'review',
    summary: 'Have the next 200 pending proofs looked for; repeat with `next_cursor` for all',
    input: proofChoice.extend({ method: z.enum(BASIC_METHODS), cursor: paging.cursor }),
    answer: z.object({
      asked: z.array(z.int()),
      left_out: z.array(leftOut),
      next_cursor: z.string().nullable(),
    }),
  },
  reviewSites: {
    method: 'POST',
    path: '/authority-reviews',
    capability: 'review',
    summary: 'Record one authority review for several; each succeeds or fails alone',
    input: z.strictObject({
      ids: z.array(z.int().min(1)).min(1).max(PROOFS_AT_ONCE),
      evidence: z.string(),
    }),
    answer: z.object({ reviewed: z.array(z.int()), left_out: z.array(leftOut) }),
  },
} as const;
