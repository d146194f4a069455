import { sha256 } from '../../../plugin/contract/hashing';
import { BASIC_PROFILE } from '../../../plugin/contract/profiles';
import type { AcceptanceRow, Origin } from '../../platform/tables/intake';
import type { NewRequest } from '../../authorization/requests/create';
import { toJson } from '../../platform/tables/columns';
import { DOUBTFUL, timeOf } from './debris';
import type { Fields, Original, Post } from './source';

/** What was signed, as the job and its post have it. */
export interface Signing {
  columns: Omit<NewRequest, 'intake_key'>;
  /** What the original deletes the post by. */
  identity: string | null;
  evidence: AcceptanceRow;
  /** The terms, if they are the ones that the digest names. */
  terms: string | null;
  origin: Origin;
}

const MAX_TEXT_BYTES = 65_535;
const EVIDENCE_KEY = /^_ct_(terms_|summary_|scan_(target|email|name)$)/;

export function metaOf(post: Post | null, key: string): string | null {
  return post?.meta[key]?.[0] || null;
}

export function identityIn(text: string | null | undefined): string | null {
  return /^[0-9a-f]{32}$/.test(text ?? '') ? String(text) : null;
}

/** Ids are given out again after a restore, so the post at a job's id may be a stranger's. */
function isOwnPost(job: Fields, post: Post): boolean {
  const identity = metaOf(post, '_ct_scan_identity');
  if (identity !== null && identity === job.identity) return true;
  if (metaOf(post, '_ct_scan_email') === job.contact_email) return true;
  return metaOf(post, '_ct_scan_job_id') === job.job_id && !(identity && job.identity);
}

export function signingOf({ job, post: found }: Original, isRecoded: boolean): Signing {
  const post = job && found && !isOwnPost(job, found) ? null : found;
  const meta = (key: string): string | null => metaOf(post, key);
  const contract = meta('_ct_terms_contract');
  // Posts from before the plugin have the contract alone.
  const stated = (label: string): string | undefined =>
    linesOf(contract)
      .find((line) => line.startsWith(`${label}: `))
      ?.slice(label.length + 2);
  const accepted_at = timeOf(job?.terms_accepted_at) || timeOf(meta('_ct_terms_accepted_at'));
  const columns: Signing['columns'] = {
    target: job?.target_origin || (meta('_ct_scan_target') ?? stated('Website (scan scope)') ?? ''),
    twin: null,
    contact_name: job?.contact_name ?? meta('_ct_scan_name') ?? stated('Client contact') ?? '',
    contact_email: job?.contact_email ?? meta('_ct_scan_email') ?? stated('Client email') ?? '',
    referrer: (job ? job.referrer : meta('_ct_ref')) || null,
    profile: job?.profile_id || BASIC_PROFILE,
    terms_version: job?.terms_version ?? meta('_ct_terms_version') ?? '',
    terms_hash: job?.terms_hash ?? meta('_ct_terms_sha256') ?? '',
    summary_hash: (job ? job.summary_sha256 : meta('_ct_summary_sha256')) || null,
    bound_required: job?.bound_required === '1' ? 1 : 0,
    control_required: job?.control_required === '0' ? 0 : 1,
    accepted_at: accepted_at ?? DOUBTFUL,
    expires_at: (job ? timeOf(job.authorization_expires_at) : accepted_at) ?? DOUBTFUL,
    confirm_by: timeOf(job?.confirmation_expires_at) ?? DOUBTFUL,
    created_at: timeOf(job ? job.created_at : post?.created) ?? DOUBTFUL,
  };

  // What finds no column of its own stays in the origin, so that no signed byte is lost.
  const rest = new Map(Object.entries(post?.meta ?? {}).filter(([key]) => EVIDENCE_KEY.test(key)));
  const take = (key: string, fits = isShort): string | null => {
    const text = meta(key);
    if (text === null || !fits(text)) return null;
    if (rest.get(key)?.length === 1) rest.delete(key);
    return text;
  };
  const terms = take('_ct_terms_snapshot', (text) => sha256(text) === columns.terms_hash);
  const evidence = {
    summary: take('_ct_summary_text'),
    signature: take('_ct_terms_typed_signature'),
    statement: take('_ct_terms_statement'),
    terms_url: take('_ct_terms_url'),
    contract: take('_ct_terms_contract', () => true),
    language: null,
    summary_form: null,
  };
  const origin: Origin = {
    job: job && Number(job.job_id),
    post: Number(job?.request_id ?? post?.id),
    faults: post
      ? faultsOf(columns, job, post, terms)
      : [found ? 'its post is now another request’s' : 'its post is missing'],
    recoded: isRecoded,
    meta: Object.fromEntries(rest),
    ...(job?.closure_reason && { closure_reason: job.closure_reason }),
  };
  const names = !job || meta('_ct_scan_job_id') === job.job_id;
  const identity =
    identityIn(job?.identity) ?? (names ? identityIn(meta('_ct_scan_identity')) : null);
  return {
    columns,
    identity,
    evidence: { ...evidence, origin: toJson(origin) },
    terms,
    origin,
  };
}

export function isShort(text: string): boolean {
  return Buffer.byteLength(text) <= MAX_TEXT_BYTES;
}

function linesOf(text: string | null): string[] {
  return (text ?? '').split(/\r?\n/).map((line) => line.trim());
}

/** In words that hold no personal data, since they go into the request's history. */
function faultsOf(
  columns: Signing['columns'],
  job: Fields | null,
  post: Post,
  terms: string | null,
): string[] {
  const { target, contact_name, contact_email, terms_hash, summary_hash } = columns;
  const meta = (key: string): string | null => metaOf(post, key);
  const faults = Object.entries(post.meta).flatMap(([key, rows]) =>
    EVIDENCE_KEY.test(key) && rows.length > 1 ? `${key} has ${rows.length} rows` : [],
  );
  const copies = {
    ...(job && {
      _ct_scan_target: target,
      _ct_scan_name: contact_name,
      _ct_scan_email: contact_email,
      _ct_terms_version: columns.terms_version,
      _ct_terms_sha256: terms_hash,
    }),
    ...(summary_hash !== null && {
      _ct_terms_shown_digest: terms_hash,
      _ct_summary_sha256: summary_hash,
      _ct_summary_shown_digest: summary_hash,
    }),
  };
  for (const [key, value] of Object.entries(copies))
    if (meta(key) !== value) faults.push(`${key} is missing or differs`);
  if (job && job.scope_hash !== sha256(target)) faults.push('the target does not fit its digest');

  const names = (text: string | null): boolean =>
    [`Website (scan scope): ${target}`, `Client email: ${contact_email}`].every((line) =>
      linesOf(text).includes(line),
    );
  if (!names(meta('_ct_terms_contract'))) faults.push('the contract is missing or is another’s');
  const summary = meta('_ct_summary_text');
  if (summary === null && summary_hash === null && columns.bound_required === 0) return faults;
  if (terms === null) faults.push('the terms are missing or do not fit their digest');
  if (sha256(summary ?? '') !== summary_hash || !names(summary))
    faults.push('the Target Summary is missing or does not fit the job');
  return faults;
}
