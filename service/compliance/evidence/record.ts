import type { Knex } from 'knex';
import { asksTheSite, proofUrl } from '../../../plugin/contract/control';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import { isoTime } from '../../../runtime/time';
import { filesOf } from '../../results/drafts/files';
import type { FileRow } from '../../platform/tables/drafts';
import {
  type Evidence,
  evidenceOf,
  evidenceReadsBack,
  originOf,
  summaryLanguageOf,
} from '../../authorization/intake/evidence';
import { findingsOf } from '../../authorization/queue/results';
import { findReport, listRevisions, type Report } from '../../results/report/reports';
import { eventsOf, type RequestEvent } from '../../authorization/requests/events';
import { type EventDetail, type RequestRow, requests } from '../../platform/tables/requests';
import { provenHosts, signedHosts } from '../../authorization/requests/hosts';
import { seriesOf } from '../../authorization/series/row';
import type { SeriesRow } from '../../platform/tables/series';
import { type ReleasedCare, releasedCareReports } from '../../results/month/reports';

export interface Admission {
  at: string;
  kind: 'scan' | 'proof_file' | 'proof_tag' | 'proof_dns';
  host: string;
  /** For a scan these two are the worker's word, and go when the findings do. */
  url: string | null;
  status: number | null;
}

/** All that is stored of one try. */
export interface TryRecord {
  row: RequestRow;
  evidence: Evidence | undefined;
  /** Only on the request that was signed. */
  series: SeriesRow | undefined;
  intact: boolean;
  proof: EventDetail | null;
  events: RequestEvent[];
  admissions: Admission[];
  reports: Report[];
  /** Only on the request that was signed. */
  careReports: ReleasedCare[];
  files: FileRow[];
}

export async function readTry(db: Knex, row: RequestRow): Promise<TryRecord> {
  const events = await eventsOf(db, row.id);
  const result = (await findingsOf(db, row.id))?.result;
  const reports: Report[] = [];
  for (const { revision } of await listRevisions(db, row.id)) {
    const report = await findReport(db, row.id, revision);
    if (report) reports.push(report);
  }
  return {
    row,
    evidence: await evidenceOf(db, row),
    series: row.series_id === row.id ? await seriesOf(db, row) : undefined,
    intact: await evidenceReadsBack(db, row),
    proof: requests.read(row, 'control_evidence'),
    events,
    admissions: admissionsOf(events, isSiteResult(result) ? result.requests : []),
    reports,
    careReports: row.series_id === row.id ? await releasedCareReports(db, row.id) : [],
    files: await filesOf(db, [`authority:${row.id}`]),
  };
}

function admissionsOf(
  events: RequestEvent[],
  reported: { url: string; status: number | null }[],
): Admission[] {
  // If the two lists differ in length, nothing says which admission was for which address.
  const matches = events.filter(({ kind }) => kind === 'http_admitted').length === reported.length;
  const unmatched = matches ? [...reported] : [];
  return events.flatMap(({ kind, at, detail }): Admission[] => {
    const host = String(detail.host);
    const base = { at: isoTime(at), host, url: null, status: null };
    if (kind === 'http_admitted') {
      const { url = null, status = null } = unmatched.shift() ?? {};
      return [{ ...base, kind: 'scan', url, status }];
    }
    if (kind !== 'control_admitted') return [];
    const { method } = detail;
    if (!asksTheSite(method)) return [{ ...base, kind: 'proof_dns' }];
    const url = proofUrl(method, host);
    return [{ ...base, kind: method === 'meta_tag' ? 'proof_tag' : 'proof_file', url }];
  });
}

/** The try's `record.json`. It holds no token, and nothing that depends on settings or the time. */
export function recordJson(record: TryRecord): object {
  const { row, evidence, series } = record;
  return {
    id: row.id,
    identity: row.identity,
    try: row.try_number,
    retry_of: row.retry_of,
    retried_as: row.retried_as,
    series_id: row.series_id,
    run: row.run_number,
    ...(series && {
      standing: {
        frequency: series.frequency,
        ends_at: isoTime(series.ends_at),
        ended_at: isoTime(series.ended_at),
        end_reason: series.end_reason,
        renewed_as: series.renewed_as,
        runs: series.runs,
      },
    }),
    state: row.state,
    target: row.target,
    hosts: signedHosts(row),
    profile: row.profile,
    acceptance: {
      name: row.contact_name,
      email: row.contact_email,
      signature: evidence?.signature ?? null,
      statement: evidence?.statement ?? null,
      accepted_at: isoTime(row.accepted_at),
      expires_at: isoTime(row.expires_at),
      terms_version: row.terms_version,
      terms_language: evidence?.language ?? null,
      summary_language: evidence ? summaryLanguageOf(evidence) : null,
      terms_url: evidence?.terms_url ?? null,
      terms_sha256: row.terms_hash,
      summary_sha256: row.summary_hash,
      evidence_sha256: row.evidence_hash,
      intact: record.intact,
    },
    imported: row.imported_at && {
      at: isoTime(row.imported_at),
      scan_admissions: row.http_admitted,
      proof_checks: row.control_attempts,
      origin: evidence ? originOf(evidence) : null,
    },
    confirmed_at: isoTime(row.confirmed_at),
    proof: {
      required: row.control_required === 1,
      verified_at: isoTime(row.control_verified_at),
      hosts: provenHosts(row),
      evidence: record.proof,
      files: record.files.map(({ name, type, size, sha256 }) => ({ name, type, size, sha256 })),
    },
    revoked_at: isoTime(row.revoked_at),
    started_at: isoTime(row.started_at),
    finished_at: isoTime(row.finished_at),
    scan_requests_admitted: row.http_admitted,
    admissions: record.admissions,
    reports: record.reports.map(({ revision, reviewer, reviewed_at, delivered_at }) => ({
      revision,
      reviewer,
      reviewed_at: isoTime(reviewed_at),
      delivered_at: isoTime(delivered_at),
    })),
    ...(record.careReports.length > 0 && {
      care_reports: record.careReports.map(({ month, released_by, released_at }) => ({
        month,
        released_by,
        released_at: isoTime(released_at),
      })),
    }),
    findings_cleared_at: isoTime(row.findings_cleared_at),
    erasure_asked_at: isoTime(row.erased_at),
    imported_at: isoTime(row.imported_at),
    events: record.events.map(({ kind, at, detail }) => ({ at: isoTime(at), kind, detail })),
  };
}
