import type { Knex } from 'knex';
import { sha256 } from '../../../plugin/contract/hashing';
import type { SiteResult } from '../../../plugin/contract/site-result';
import { toJson } from '../../platform/tables/columns';
import { resultBodies, results } from '../../platform/tables/queue';
import { requests } from '../../platform/tables/requests';
import type { RowOf } from '../../platform/tables/table';

// Most runs of a series see what an earlier one saw, and share its body. Whoever starts or stops
// using a body locks it first, so that it never goes while a result needs it.

type Beside = Pick<RowOf<typeof resultBodies>, 'checker_revision' | 'sighting'>;

/** Gives the body that holds this, which is a new one only if the series has none. */
export async function storeBody(
  db: Knex,
  requestId: number,
  seen: Omit<SiteResult, 'checked_at'>,
  beside: Beside,
): Promise<Beside & { id: number }> {
  const request = await requests(db).where({ id: requestId }).first('series_id');
  const body = toJson(seen);
  const hash = sha256(`${request?.series_id ?? requestId} ${body}`);
  const same = await resultBodies(db)
    .where({ hash })
    .forUpdate()
    .first('id', 'checker_revision', 'sighting');
  if (same) return same;
  const [id = 0] = await resultBodies(db).insert({ request_id: requestId, hash, body, ...beside });
  return { id, ...beside };
}

/** Before these requests' findings go: a body that other runs use is handed to the last of those. */
export async function passOnBodies(db: Knex, leaving: number[]): Promise<void> {
  const used = await results(db).whereIn('request_id', leaving).pluck('body_id');
  const owned = await resultBodies(db).whereIn('request_id', leaving).pluck('id');
  const ids = [...new Set([...used, ...owned])].filter((id) => id !== null);
  if (ids.length === 0) return;
  const bodies = await resultBodies(db)
    .whereIn('id', ids)
    .orderBy('id')
    .forUpdate()
    .select('id', 'request_id');
  for (const { id, request_id } of bodies) {
    const staying = (): ReturnType<typeof results> =>
      results(db).where({ body_id: id }).whereNotIn('request_id', leaving);
    // What only these runs saw goes with them.
    if (!(await staying().whereNull('sighting').first('request_id')))
      await resultBodies(db).where({ id }).update({ sighting: null });
    if (!leaving.includes(request_id)) continue;
    const heir = await staying().orderBy('request_id', 'desc').first('request_id');
    if (heir) await resultBodies(db).where({ id }).update({ request_id: heir.request_id });
  }
}
