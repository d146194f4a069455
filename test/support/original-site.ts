import { type Connection, createConnection } from 'mysql2/promise';
import { sha256 } from '../../plugin/contract/hashing';
import { resultFor } from './basic-worker';

// The database that the original plugin leaves behind, from the published description of its tables.

const JOB_COLUMNS = {
  bigint: `attempts http_admitted last_admit_ms control_attempts control_last_attempt_ms
    control_leased_ms hold_set_by hold_released_by`,
  tinyint: 'bound_required control_required control_admitted',
  'char(64)': `scope_hash terms_hash summary_sha256 confirmation_token_hash stop_token_hash lease_hash
    receipt_hash control_token_hash control_page_hash control_lease_hash`,
  'varchar(320)': `target_origin terms_version contact_email contact_name referrer status profile_id
    outcome error_code checker_revision confirmation_email_status manual_remainder_status
    report_notification_status accepted_copy_status control_state control_requested_method
    control_method hold_reason identity`,
  longtext: 'manual_remainder_notes result_json control_evidence',
  datetime: `terms_accepted_at authorization_expires_at created_at confirmation_expires_at confirmed_at
    lease_until started_at finished_at manual_remainder_completed_at report_notification_at
    report_delivered_at revoked_at accepted_copy_at control_lease_until control_verified_at
    control_valid_until closed_at retain_until hold_until hold_set_at hold_released_at
    retention_checked_at`,
};
const V8_COLUMNS = `, report_access_token_hash char(64), report_access_expires_at datetime,
  report_access_used_at datetime, closure_source varchar(32), closed_by bigint, closure_reason text`;

export const TERMS = '\ufeffTerms — “as shown”\r\nWith a trailing space \\ and 😀 \r\n';
const TODAY = Math.floor(Date.now() / 1000) * 1000;

export const inDays = (days: number) => TODAY + days * 86_400_000;
export const sqlTime = (days: number) =>
  new Date(inDays(days)).toISOString().slice(0, 19).replace('T', ' ');

export function resultOf(target: string, changes = {}) {
  return resultFor(target, { title: 'A shop', checked_at: '2026-11-01T00:00:05Z', ...changes });
}

/** A scanned request that awaits its review. */
function originalRequest(id: number, { name = 'Zoë Ångström', v8 = false } = {}) {
  const [target, email] = [`https://shop-${id}.example.com/`, `Owner-${id}@example.org`];
  const identity = sha256(`identity ${id}`).slice(0, 32);
  const summary = [
    `Website (scan scope): ${target}`,
    v8
      ? `Client legal name: Shop Ltd\nSigner: ${name}\nSigner role: Director`
      : `Client contact: ${name}`,
    `Client email: ${email}`,
    'Profile: r2-header-v1',
    'Limits: this website only (HTTP 80 / HTTPS 443); at most 20 requests, one at a time, at most one per second, 10 seconds each',
    'Authorization: expires 60 days after acceptance (never after the published window end), or when the request closes\n',
  ].join('\n');
  const job = {
    job_id: id,
    request_id: 1000 + id,
    identity,
    status: 'completed',
    target_origin: target,
    scope_hash: sha256(target),
    contact_name: name,
    contact_email: email,
    referrer: 'partner',
    profile_id: 'r2-header-v1',
    terms_version: '2026-11-01-r3',
    terms_hash: sha256(TERMS),
    summary_sha256: sha256(summary),
    bound_required: 1,
    control_required: 1,
    terms_accepted_at: sqlTime(-10),
    created_at: sqlTime(-10),
    authorization_expires_at: sqlTime(50),
    confirmed_at: sqlTime(-9),
    control_method: 'dns_txt',
    control_attempts: 1,
    control_verified_at: sqlTime(-8),
    control_evidence: '{"method":"dns_txt","attempt":1}',
    started_at: sqlTime(-7),
    finished_at: sqlTime(-7),
    http_admitted: 2,
    result_json: JSON.stringify(resultOf(target)),
    checker_revision: 'c'.repeat(40),
    manual_remainder_status: 'pending',
    report_notification_status: 'not_sent',
    closed_at: sqlTime(-7),
    retain_until: sqlTime(3000),
  };
  const meta = {
    _ct_scan_target: target,
    _ct_scan_email: email,
    _ct_scan_name: name,
    _ct_scan_job_id: id,
    _ct_scan_identity: identity,
    _ct_ref: 'partner',
    _ct_terms_saved: '1',
    _ct_terms_version: job.terms_version,
    _ct_terms_url: 'https://agency.example.com/terms/',
    _ct_terms_sha256: job.terms_hash,
    _ct_terms_accepted_at: `${sqlTime(-10).replace(' ', 'T')}Z`,
    _ct_terms_contract: `Client contact: ${name}\r\nClient email: ${email}\r\nWebsite (scan scope): ${target}\r\nReferred by: partner\r\n`,
    _ct_terms_binding: '1',
    _ct_terms_snapshot: TERMS,
    _ct_terms_shown_digest: job.terms_hash,
    _ct_summary_text: summary,
    _ct_summary_sha256: job.summary_sha256,
    _ct_summary_shown_digest: job.summary_sha256,
    ...(v8 && {
      _ct_terms_client_legal_name: 'Shop Ltd',
      _ct_terms_signer_role: 'Director',
      _ct_terms_typed_signature: name,
      _ct_terms_statement: 'I may sign for Shop Ltd.',
    }),
  };
  return { job, meta };
}

export class OriginalSite {
  private constructor(
    readonly url: string,
    readonly db: Connection,
    readonly prefix: string,
    private readonly v8: boolean,
    private readonly talks: string,
  ) {}

  /** `charset` is the tables', and `talks` that of PHP's connection. WordPress's own tables are kept. */
  static async create(
    url: string,
    { prefix = 'wp_', v8 = false, charset = 'utf8mb4', talks = 'utf8mb4' } = {},
  ) {
    const db = await createConnection({ uri: url, charset: 'utf8mb4' });
    await db.query("set sql_mode = ''");
    const columns = Object.entries(JOB_COLUMNS).flatMap(([type, names]) =>
      names.split(/\s+/).map((name) => `${name} ${type}`),
    );
    const tables = {
      ct_scan_jobs: `job_id bigint primary key, request_id bigint unique, ${columns}${v8 ? V8_COLUMNS : ''}`,
      ct_scan_tombstones: `tombstone_id bigint primary key auto_increment, job_id bigint, request_id bigint,
        scope_mac char(64), created_at datetime, deleted_at datetime, reason varchar(32), identity char(32)`,
      posts: `ID bigint primary key, post_type varchar(20), post_status varchar(20),
        post_date_gmt datetime, post_content longtext`,
      postmeta: `meta_id bigint primary key auto_increment, post_id bigint, meta_key varchar(255),
        meta_value longtext, key (post_id), key (meta_key(191))`,
    };
    for (const [name, body] of Object.entries(tables))
      await db.query(`create table if not exists ${prefix}${name} (${body}) charset ${charset}`);
    return new OriginalSite(url, db, prefix, v8, talks);
  }

  /** `job: null` leaves the post alone, and `meta: null` the job. A list is several rows of a key. */
  async add(
    id: number,
    changes: { job?: object | null; meta?: object | null; name?: string } = {},
  ) {
    const usual = originalRequest(id, { v8: this.v8, name: changes.name });
    const [job, meta] = [
      { ...usual.job, ...changes.job },
      { ...usual.meta, ...changes.meta },
    ];
    if (changes.job !== null) await this.insert('ct_scan_jobs', job);
    if (changes.meta === null) return { job, meta };
    await this.insert('posts', {
      ID: job.request_id,
      post_type: 'ct_promo_request',
      post_status: 'private',
      post_date_gmt: job.created_at,
      post_content: meta._ct_terms_contract ?? '',
    });
    const rows = Object.entries(meta).flatMap(([key, values]) =>
      [values ?? []].flat().map((value) => [job.request_id, key, this.sent(value)]),
    );
    await this.db.query('insert into ?? (post_id, meta_key, meta_value) values ?', [
      `${this.prefix}postmeta`,
      rows,
    ]);
    return { job, meta };
  }

  insert(table: string, row: object) {
    const values = Object.values(row).map((value) => this.sent(value));
    return this.db.query('insert into ?? (??) values (?)', [
      this.prefix + table,
      Object.keys(row),
      values,
    ]);
  }

  /** PHP sends UTF-8, whatever its connection tells the server that the bytes are. */
  private sent(value: unknown) {
    if (typeof value !== 'string') return value;
    return { toSqlString: () => `_${this.talks} x'${Buffer.from(value).toString('hex')}'` };
  }

  changeJob(id: number, changes: object) {
    return this.db.query('update ?? set ? where job_id = ?', [
      `${this.prefix}ct_scan_jobs`,
      changes,
      id,
    ]);
  }

  bury(id: number, changes = {}) {
    const { request_id, created_at, identity } = originalRequest(id).job;
    const stone = { job_id: id, request_id, created_at, identity, deleted_at: sqlTime(-1) };
    return this.insert('ct_scan_tombstones', { ...stone, reason: 'retention', ...changes });
  }
}
