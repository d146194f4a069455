import { z } from 'zod';
import { NETWORK_FAILURES, STOP_REASONS } from '../../core/observation';

/** The worker's own network is at fault, so nothing was learnt of the site. */
export const OWN_FAULTS = [
  'resolver_failed', // no connection was tried for the name that failed
  'uplink_failed',
] as const;
export type OwnFault = (typeof OWN_FAULTS)[number];

export function isOwnFault(reason: unknown): reason is OwnFault {
  return OWN_FAULTS.some((fault) => fault === reason);
}

/** Known reasons why a control check observed nothing. */
export const CONTROL_OBSTACLES = [
  ...NETWORK_FAILURES,
  ...OWN_FAULTS,
  'no_record',
  'cname', // its target
  'too_many_records',
  'file_missing',
  'file_redirect', // the destination
  'file_refused', // the HTTP status
  'file_html',
  'file_utf16',
  'file_not_text',
  'file_too_large',
  'tag_missing',
  'tag_misplaced', // it is in the page, but no element of the head
  'tag_redirect', // the destination
  'tag_disallowed', // by robots.txt
  'tag_refused', // the HTTP status
  'check_failed',
] as const;

/** Ways in which what a control check observed is not the proof. */
export const MISMATCHES = [
  'no_record',
  'record_unrelated',
  'record_split',
  'record_token_only',
  'file_empty',
  'file_html',
  'file_rich_text',
  'file_has_prefix',
  'file_several_lines',
  'file_text_added',
  'value_quoted',
  'value_text_before',
  'value_text_after',
  'value_incomplete',
  'value_different',
] as const;
export type Mismatch = (typeof MISMATCHES)[number];

export const MAX_OBSTACLE_DETAIL = 300;
const detail = z.string().max(MAX_OBSTACLE_DETAIL);

export const scanObstacle = z.strictObject({
  reason: z.enum([...STOP_REASONS, ...OWN_FAULTS]),
  detail,
});
export const controlObstacle = z.strictObject({ reason: z.enum(CONTROL_OBSTACLES), detail });

export type ScanObstacle = z.infer<typeof scanObstacle>;
export type ControlObstacle = z.infer<typeof controlObstacle>;

/** The failure category of a scan whose worker died: what reached the site is not known. */
export const INTERRUPTED = 'scanner_interrupted';
