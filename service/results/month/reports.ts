import type { Knex } from 'knex';
import { ActionRefusal } from '../../platform/refusal';
import {
  careLogos,
  type CareReportRow,
  careReports,
  careReportSites,
} from '../../platform/tables/care';
import type { CareDocument } from '../../platform/tables/care-document';
import { withLogo, withNote } from '../care/document';
import { findMonth } from './months';
import { phrased } from '../../platform/language/phrased';

export async function careReportById(
  db: Knex,
  id: number,
  { lock = false } = {},
): Promise<CareReportRow> {
  const query = careReports(db).where({ id });
  const row = await (lock ? query.forUpdate() : query).first();
  if (row) return row;
  throw new ActionRefusal('care_report_not_found', phrased('refusal.no_care_report', { id }));
}

/** A draft with its notes, the one for this client first. */
export function noted(row: CareReportRow, forAll: string | null): CareDocument {
  const notes = [row.note, forAll].filter((note) => note !== null);
  return withNote(careReports.read(row, 'body'), notes.join('\n\n'));
}

/** The report as its client gets it. Nothing that happens after its release touches it. */
export async function documentOf(db: Knex, row: CareReportRow): Promise<CareDocument> {
  const document =
    row.status === 'released'
      ? careReports.read(row, 'body')
      : noted(row, (await findMonth(db, row.month))?.note ?? null);
  const logo = await careLogos(db)
    .where({ hash: row.logo_hash ?? '' })
    .first();
  return withLogo(document, logo && { type: logo.type, bytes: Buffer.from(logo.base64, 'base64') });
}

export type ReleasedCare = Pick<CareReportRow, 'month' | 'released_by' | 'released_at'> & {
  document: CareDocument;
};

/** Oldest first. */
export function releasedAbout(db: Knex, series_id: number): ReturnType<typeof careReports> {
  return careReports(db)
    .whereIn('id', careReportSites(db).where({ series_id }).select('care_report_id'))
    .where({ status: 'released' })
    .orderBy(['month', 'id']);
}

export async function releasedCareReports(db: Knex, series_id: number): Promise<ReleasedCare[]> {
  const released = [];
  for (const row of await releasedAbout(db, series_id)) {
    const { month, released_by, released_at } = row;
    released.push({ month, released_by, released_at, document: await documentOf(db, row) });
  }
  return released;
}
