import { OperatorError } from '../../../runtime/errors';
import type { Phrased } from '../language/phrased';
import { type Say, sayEnglish } from '../language/wording';

/**
 * Every way in which a command, or an admin, bridge or privacy route, says no. A route sends the
 * reason as `code`. The worker routes have their own list in the contract.
 */
const STATUS_BY_REASON = {
  // The call itself
  json_invalid: 400,
  request_invalid: 400,
  auth_invalid: 401,
  clock_skew: 401,
  'privacy-provider-unverified': 401,
  sign_in_required: 401,
  forbidden: 403,
  other_site: 403,
  route_not_found: 404,
  contract_mismatch: 409,
  replay: 409,
  too_large: 413,
  encoding_unsupported: 415,
  input_invalid: 422,
  language_unknown: 422,

  // The service
  evidence_key_unusable: 409,
  journal_ahead: 409,
  no_test_mail: 409,
  not_live: 409,
  internal_error: 500,
  needs_operator: 500,
  busy: 503,
  disabled: 503,
  not_ready: 503,
  schema_mismatch: 503,
  signature_reused: 503,

  // Lists and sites
  finding_present: 409,
  further_checks_spent: 409,
  further_checks_unsigned: 409,
  no_standing_authorization: 409,
  restore_unsettled: 409,
  scanning_paused: 409,
  site_unchanged: 409,
  sites_behind: 409,
  stale: 409,
  too_many_rows: 409,
  site_not_found: 404,
  advisory_unknown: 422,
  component_missing: 422,
  cursor_invalid: 422,
  version_invalid: 422,

  // Acceptances. WordPress takes a 422 as final, and hands the post over again after any other status.
  acceptance_incomplete: 422,
  binding_mismatch: 422,
  binding_required: 422,
  client_quota: 422,
  details_invalid: 422,
  erased: 422,
  evidence_duplicate: 422,
  terms_outdated: 422,
  time_invalid: 422,
  window_closed: 422,

  // Requests and invitations
  client_not_found: 404,
  invitation_not_found: 404,
  request_not_found: 404,
  authorization_changed: 409,
  check_in_flight: 409,
  not_awaiting_control: 409,
  not_resent: 409,
  not_withdrawn: 409,
  profile_unsuitable: 409,
  evidence_invalid: 422,
  file_invalid: 422,

  // Reviews and their drafts
  draft_not_found: 404,
  finding_not_found: 404,
  check_unknown: 422,
  check_locked: 422,
  correction_unchanged: 409,
  draft_unsaved: 409,
  findings_changed: 409,
  not_in_review: 409,
  too_many_templates: 409,
  date_past: 422,
  decision_invalid: 422,
  draft_invalid: 422,
  finding_invalid: 422,
  title_invalid: 422,
  too_many: 422,
  values_invalid: 422,

  // Reports
  revision_not_found: 404,
  control_unproven: 409,
  findings_cleared: 409,
  not_finished: 409,
  recipient_unconfirmed: 409,
  report_frozen: 409,
  report_maybe_sent: 409,
  report_not_sent: 409,
  report_sent: 409,
  retried: 409,
  revoked: 409,
  notes_invalid: 422,

  // Care reports
  care_report_not_found: 404,
  month_not_found: 404,
  not_opened: 409,
  not_previewed: 409,
  month_invalid: 422,

  // Uploads
  file_not_found: 404,
  thumbnail_not_found: 404,
  file_content_mismatch: 422,
  file_empty: 422,
  file_name_invalid: 422,
  file_too_large: 422,
  file_type_not_allowed: 422,
  image_damaged: 422,
  image_too_large: 422,
  upload_corrupted: 422,
  upload_interrupted: 422,

  // Holds and erasures
  already_held: 409,
  not_held: 409,
  preview_outdated: 409,
  days_invalid: 422,
  expiry_invalid: 422,
  purpose_invalid: 422,
  subject_invalid: 422,
  token_expired: 422,
  token_invalid: 422,

  // Settings, terms and operators
  operator_not_found: 404,
  terms_not_found: 404,
  operator_exists: 409,
  terms_locked: 409,
  setting_invalid: 422,
  setting_locked: 422,
  terms_invalid: 422,
  texts_unchanged: 422,
  version_taken: 422,
} as const;

export type ActionReason = keyof typeof STATUS_BY_REASON;

export class ActionRefusal extends OperatorError {
  readonly status: number;

  constructor(
    readonly reason: ActionReason,
    /** A plain text is for programs' authors, and is not translated. */
    private readonly words: Phrased | string,
    /** The input that is at fault. */
    readonly field?: string,
  ) {
    super(typeof words === 'string' ? words : words(sayEnglish));
    this.status = STATUS_BY_REASON[reason];
  }

  /** `message` is the same in English. */
  said(say: Say): string {
    return typeof this.words === 'string' ? this.words : this.words(say);
  }
}
