import type { Knex } from 'knex';
import { hostOf } from '../../../core/target';
import { sha256 } from '../../../plugin/contract/hashing';
import { isProfileId, targetSummary } from '../../../plugin/contract/profiles';
import { type RequestRow, requests } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { TERMS_HASH } from '../requests/patterns';
import { endOfDay } from '../series/term';
import {
  type AcceptanceRow,
  acceptances,
  type Origin,
  termsTexts,
} from '../../platform/tables/intake';
import type { RowOf } from '../../platform/tables/table';
import { SIGNED_ENGLISH } from './translations';

export function originOf(evidence: Evidence): Origin | null {
  return acceptances.read(evidence, 'origin');
}

/** Null if there was no Target Summary, or if the language of a translated one was not recorded. */
export function summaryLanguageOf({
  summary,
  summary_form,
  language,
}: AcceptanceRow): string | null {
  if (summary === null) return null;
  return summary_form === null ? SIGNED_ENGLISH : language;
}

export interface Evidence extends RowOf<typeof acceptances> {
  terms: string | null;
  /** Of `terms` as it was read. */
  termsHash: string;
  /** Of the standing authorization, if the request is one of its runs. */
  series: SeriesTerms | null;
}

type SeriesTerms = Pick<SeriesRow, 'frequency' | 'ends_on' | 'ends_at' | 'ended_at'>;

const NO_TERMS = { terms: null, termsHash: sha256('') };

const SIGNED_COLUMNS = [
  'identity',
  'target',
  'twin',
  'contact_name',
  'contact_email',
  'terms_version',
  'terms_hash',
  'summary_hash',
  'bound_required',
  'control_required',
  'accepted_at',
  'expires_at',
] as const;

export type SignedColumns = Pick<RequestRow, (typeof SIGNED_COLUMNS)[number]>;

export function signedColumnsOf(row: RequestRow): SignedColumns {
  return Object.fromEntries(SIGNED_COLUMNS.map((column) => [column, row[column]])) as SignedColumns;
}

/** One digest over all that was agreed, so that an edit to any of it shows. */
export function evidenceHash(row: SignedColumns, evidence: AcceptanceRow): string {
  const { summary, signature, statement, terms_url, contract, origin } = evidence;
  const { language, summary_form } = evidence;
  const signed = SIGNED_COLUMNS.map((column) => row[column]);
  const texts = [summary, signature, statement, terms_url, contract, ...(origin ? [origin] : [])];
  // What was signed before languages were recorded keeps its digest.
  const shownIn = language || summary_form ? [{ language, summary_form }] : [];
  return sha256(JSON.stringify([...signed, ...texts, ...shownIn]));
}

/** By request id. */
export async function evidenceOfEach(db: Knex, ids: number[]): Promise<Map<number, Evidence>> {
  const rows = await requests(db)
    .joinRaw('join acceptances on acceptances.request_id = coalesce(series_id, requests.id)')
    .leftJoin('series', 'series.request_id', 'series_id')
    .whereIn('requests.id', ids)
    .select<
      (RowOf<typeof acceptances> &
        SeriesTerms &
        Pick<RequestRow, 'id' | 'series_id' | 'terms_hash'>)[]
    >(
      ...[
        'requests.id',
        'acceptances.request_id',
        'summary',
        'signature',
        'statement',
        'terms_url',
        'contract',
        'acceptances.language',
        'summary_form',
        'origin',
      ],
      ...['series.request_id as series_id', 'frequency', 'ends_on', 'ends_at', 'ended_at'],
      db.raw(`${TERMS_HASH} as terms_hash`),
    );
  // Most have signed the same long text, which is read and hashed once for them all.
  const texts = await termsTexts(db).whereIn('sha256', [
    ...new Set(rows.map((row) => row.terms_hash)),
  ]);
  const read = new Map(
    texts.map((text) => [text.sha256, { terms: text.body, termsHash: sha256(text.body) }]),
  );
  return new Map(
    rows.map(({ id, terms_hash, series_id, frequency, ends_on, ends_at, ended_at, ...signed }) => {
      const series = series_id === null ? null : { frequency, ends_on, ends_at, ended_at };
      return [id, Object.assign(signed, read.get(terms_hash) ?? NO_TERMS, { series })];
    }),
  );
}

export async function evidenceOf(db: Knex, row: RequestRow): Promise<Evidence | undefined> {
  return (await evidenceOfEach(db, [row.id])).get(row.id);
}

export async function evidenceReadsBack(
  db: Knex,
  row: RequestRow,
  read?: Evidence,
): Promise<boolean> {
  const evidence = read ?? (await evidenceOf(db, row));
  if (evidence === undefined || evidenceHash(row, evidence) !== row.evidence_hash) return false;
  if (sha256(row.target) !== row.scope_hash || hostOf(row.target) !== row.host) return false;
  const origin = originOf(evidence);
  if (origin?.faults.length) return false;
  if (evidence.summary === null) return row.bound_required === 0;

  const { series, summary_form: form } = evidence;
  // A translation is frozen with the signature, and holds only for the profile that it names.
  if (form !== null && !form.includes(row.profile)) return false;
  if (series && series.ends_at > endOfDay(series.ends_on)) return false;
  const details = {
    target: row.target,
    name: row.contact_name,
    email: row.contact_email,
    twin: row.twin,
    term: series ? { frequency: series.frequency, endsOn: series.ends_on } : undefined,
  };
  return (
    evidence.termsHash === row.terms_hash &&
    // The original's summaries vary, and were checked as they were imported. A profile from a later
    // release has a refusal of its own, and is no reason to cancel.
    (origin !== null ||
      !isProfileId(row.profile) ||
      evidence.summary === targetSummary(details, row.profile, form))
  );
}
