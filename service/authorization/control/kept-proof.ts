import { journal } from '../../platform/journal/record';
import { cancel } from '../requests/cancel';
import { type EventDetail, type RequestRow, requests } from '../../platform/tables/requests';
import { LockedRequest } from '../requests/locked-request';
import { canMove } from '../requests/states';
import { endSeries, isWithdrawal, type Withdrawal } from '../series/end';
import { lineageOf } from '../series/renewals';
import { seriesOf } from '../series/row';
import { challengesOf } from './challenge';

// A code that one contact has published for a site serves their later requests for it, until they or
// an operator withdraw. Only the code is kept: each request has to find it published for itself.

type KeptProof = Pick<RequestRow, 'id' | 'challenges' | 'control_method' | 'control_host'>;

/** The signed requests of this contact and site whose codes are still good. */
function holders({ tx, row }: LockedRequest): ReturnType<typeof requests> {
  return requests(tx.db)
    .where({ mailbox: row.mailbox, site: row.site, run_number: 1 })
    .whereNull('proof_voided_at')
    .whereNotNull('challenges');
}

export async function findKeptProof(request: LockedRequest): Promise<KeptProof | undefined> {
  const earlier = await holders(request)
    .whereNotNull('control_verified_at')
    .whereNull('revoked_at')
    .orderBy('id', 'desc')
    .first();
  if (earlier === undefined) return undefined;
  const series = await seriesOf(request.tx.db, earlier);
  return { ...earlier, control_method: series?.proof_method ?? earlier.control_method };
}

/** The code of a request that was signed before and never proven. Whoever signs twice publishes once. */
export async function findGivenCode(request: LockedRequest): Promise<KeptProof | undefined> {
  const earlier = await holders(request).whereNull('revoked_at').orderBy('id', 'desc').first();
  return (
    earlier && { ...earlier, challenges: challengesOf(earlier)[0] ?? null, control_method: null }
  );
}

export function keepsProof(row: RequestRow): boolean {
  return row.control_verified_at !== null && row.proof_voided_at === null;
}

/** Ends the request's series, voids its codes, and ends whatever else rests on them. */
export async function withdrawProof(
  request: LockedRequest,
  cause: Withdrawal,
  detail: EventDetail = {},
): Promise<void> {
  const { tx, row } = request;
  if (row.series_id !== null) await endSeries(tx, row.series_id, cause, detail);
  if (row.challenges === null) return;
  const all = await holders(request).orderBy('id');
  // A renewal may have a code of its own, and a restore may bring back the series that it replaced.
  const lineage = all.some(({ id }) => id !== row.id) ? await lineageOf(request) : [];
  const joined = all.filter(({ series_id }) => series_id !== null && lineage.includes(series_id));
  const codes = [row, ...joined].flatMap(challengesOf);
  for (const each of all) {
    if (!challengesOf(each).some((code) => codes.includes(code))) continue;
    const holder = await LockedRequest.lockOnce(tx, each.id);
    if (holder?.row.proof_voided_at !== null) continue;
    await holder.update({ proof_voided_at: holder.now });
    if (each.series_id !== null && each.series_id !== row.series_id)
      await endSeries(tx, each.series_id, cause, detail);
    if (canMove(holder.row.state, 'cancelled')) await cancel(holder, cause, detail);
    else if (!isWithdrawal(holder.row.error_code)) {
      await holder.record('proof_voided', detail);
      journal(holder, 'stopped', { cause, alone: true });
    }
  }
}
