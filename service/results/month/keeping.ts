import type { Knex } from 'knex';
import { sha256 } from '../../../plugin/contract/hashing';
import type { Context } from '../../platform/context';
import { careLogos, careReports, careReportSites } from '../../platform/tables/care';
import { readLogo } from '../report/logo';

// A care report is a finding of one request at a time, and goes when that of its last site does.

/** Before these requests' findings go: a report that is about another site too is handed to that. */
export async function passOnCareReports(db: Knex, leaving: number[]): Promise<void> {
  const covered = await careReportSites(db).whereIn('request_id', leaving).pluck('care_report_id');
  if (covered.length === 0) return;
  const reports = await careReports(db)
    .whereIn('id', covered)
    .orderBy('id')
    .forUpdate()
    .select('id', 'request_id');
  for (const { id, request_id } of reports) {
    if (!leaving.includes(request_id)) continue;
    const heir = await careReportSites(db)
      .where({ care_report_id: id })
      .whereNotIn('request_id', leaving)
      .orderBy('request_id', 'desc')
      .first('request_id');
    if (heir) await careReports(db).where({ id }).update({ request_id: heir.request_id });
  }
}

/** Hands a series' reports to it when it is held, so that an erasure counts them among what stays. */
export async function keepCareReportsWith(db: Knex, series_id: number | null): Promise<void> {
  if (series_id === null) return;
  for (const { care_report_id: id, request_id } of await careReportSites(db).where({ series_id }))
    await careReports(db).where({ id }).update({ request_id });
}

export interface StoredLogo {
  hash: string;
  type: 'image/png' | 'image/jpeg';
  base64: string;
}

export async function currentLogo(ctx: Context): Promise<StoredLogo | undefined> {
  const logo = await readLogo(ctx);
  return (
    logo && { hash: sha256(logo.bytes), type: logo.type, base64: logo.bytes.toString('base64') }
  );
}

/** Today's logo stays, since a draft may be about to use it. */
export async function purgeCareLogos(ctx: Context): Promise<void> {
  const { db } = ctx;
  const unused = await careLogos(db)
    .whereNotExists(careReports(db).whereRaw('logo_hash = care_logos.hash'))
    .pluck('hash');
  if (unused.length === 0) return;
  const current = await currentLogo(ctx);
  await careLogos(db)
    .whereIn('hash', unused)
    .whereNot({ hash: current?.hash ?? '' })
    .delete();
}
