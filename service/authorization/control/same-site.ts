import type { Knex } from 'knex';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { seriesRows } from '../../platform/tables/series';
import { awaitsProof } from '../requests/states';
import { stateOf } from '../series/row';
import { challengesOf } from './challenge';

// What the same contact's other requests for a site mean for this one's proof.

function sameSite(db: Knex, { mailbox, recipient, site }: RequestRow): ReturnType<typeof requests> {
  return requests(db).where({ recipient, run_number: 1, site, mailbox }).whereNull('revoked_at');
}

/** Another request whose proof was accepted while this one waited for its own. */
export function provenMeanwhile(db: Knex, row: RequestRow): Promise<RequestRow | undefined> {
  return sameSite(db, row)
    .whereNotIn('id', [row.id, row.retry_of ?? 0])
    .where('control_verified_at', '>=', row.confirmed_at ?? row.created_at)
    .orderBy('series_id', 'desc')
    .first();
}

/** One reminder serves all that wait. Once one is proven, only regular checks that have not begun need one. */
export async function needsReminder(db: Knex, row: RequestRow): Promise<boolean> {
  const coversThis = (other: RequestRow): boolean =>
    row.series_id === null || other.series_id !== null;
  const proven = await provenMeanwhile(db, row);
  if (proven) return !coversThis(proven);
  const later = await sameSite(db, row)
    .where({ state: 'awaiting_control' })
    .where('id', '>', row.id);
  return !later.some(coversThis);
}

/** `publish`: it has yet to be found. `keep`: regular checks look for it again. */
export type CodeUse = { need: 'publish' | 'keep'; row: RequestRow } | { need: 'none' };

/** What this request's codes are still needed for, by it or by any request that shares one. */
export async function useOfCodes(db: Knex, row: RequestRow, now: number): Promise<CodeUse> {
  const codes = challengesOf(row);
  const sharing = (await sameSite(db, row).orderBy('id', 'desc')).filter((each) =>
    challengesOf(each).some((code) => codes.includes(code)),
  );
  const waiting = sharing.filter((each) => awaitsProof(each, now));
  const own = waiting.find(({ id }) => id === row.id);
  if (own) return { need: 'publish', row: own };
  const series = await seriesRows(db).whereIn(
    'request_id',
    sharing.flatMap(({ series_id }) => series_id ?? []),
  );
  const live = series.find((each) => ['active', 'paused'].includes(stateOf(each, now)));
  if (live) {
    const isInPlace = live.proof_lost_at === null && live.review_until === null;
    return isInPlace
      ? { need: 'keep', row }
      : { need: 'publish', row: { ...row, challenges: live.challenges, proven_hosts: null } };
  }
  if (waiting[0] === undefined) return { need: 'none' };
  const wasFound = row.control_verified_at !== null && row.control_method !== 'manual_review';
  return { need: wasFound ? 'keep' : 'publish', row: waiting[0] };
}
