/** Every way in which a worker route says no. */
export const STATUS_BY_REASON = {
  ct_scan_disabled: 503,
  ct_scan_body_too_large: 413,
  ct_scan_auth_invalid: 401,
  ct_scan_replay: 409,
  request_invalid: 400,
  queue_busy: 503,
  internal_error: 500,

  lease_invalid_or_expired: 410,
  authorization_revoked_or_expired: 410,

  job_not_found: 410,
  job_expired: 410,
  job_cancelled: 410,
  job_not_running: 410,
  job_not_awaiting_control: 410,
  recipient_unconfirmed: 410,
  profile_unknown: 410,
  host_not_authorized: 410,
  clock_anomaly: 410,
  rate_wait: 429,
  budget_exhausted: 409,
  already_admitted: 409,
  name_servers_unchecked: 409,
  admission_write_failed: 503,
  admission_error: 503,

  checker_revision_mismatch: 422,
  result_invalid: 400,
  failure_receipt_invalid: 400,
  receipt_conflict: 409,
  job_permanently_rejected: 410,
  no_admission: 409,
  result_schema_mismatch: 422,
  result_semantics_invalid: 422,
  result_scope_mismatch: 422,
  result_http_status_invalid: 422,
  result_text_invalid: 422,
  result_list_invalid: 422,
  result_list_item_invalid: 422,
  result_cves_invalid: 422,
  result_too_large: 422,
} as const;

export type RefusalReason = keyof typeof STATUS_BY_REASON;

export class WorkerCallRefusal extends Error {
  readonly status: number;
  readonly retryAfterMs: number | undefined;

  constructor(
    readonly reason: RefusalReason,
    options: { status?: number; retryAfterMs?: number } = {},
  ) {
    super(reason);
    this.status = options.status ?? STATUS_BY_REASON[reason];
    this.retryAfterMs = options.retryAfterMs;
  }
}
