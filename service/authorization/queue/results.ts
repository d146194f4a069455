import type { Knex } from 'knex';
import type { PhpVerdict } from '../../../core/php-verdict';
import type { HeaderResult } from '../../../plugin/contract/header-result';
import type { ScanObstacle } from '../../../plugin/contract/obstacles';
import type { SiteResult } from '../../../plugin/contract/site-result';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import type { Logger } from '../../../runtime/log';
import { unlessDamaged } from '../../platform/tables/damaged';
import { resultBodies, results, type StoredSighting } from '../../platform/tables/queue';
import { toJson } from '../../platform/tables/columns';
import type { RowOf } from '../../platform/tables/table';
import { storeBody } from './result-bodies';

type ResultWithBody = RowOf<typeof results> & Pick<RowOf<typeof resultBodies>, 'body'>;

/** What a worker reported of a scan. */
export interface Findings {
  result: HeaderResult | SiteResult | null;
  obstacle: ScanObstacle | null;
  checker_revision: string;
  sighting?: StoredSighting | null;
}

export function verdictOf(result: Findings['result']): PhpVerdict {
  if (result === null) return 'unknown';
  return isSiteResult(result) ? result.assessment.php.verdict : result.php2shell_status;
}

export async function saveFindings(db: Knex, requestId: number, findings: Findings): Promise<void> {
  await results(db)
    .insert({
      request_id: requestId,
      ...(await resultColumns(db, requestId, findings.result)),
      obstacle: toJson(findings.obstacle),
      checker_revision: findings.checker_revision,
      sighting: findings.sighting ? toJson(findings.sighting) : null,
    })
    .onConflict('request_id')
    .merge();
}

type ResultColumns = Pick<RowOf<typeof results>, 'result' | 'body_id' | 'checked_at'>;

async function resultColumns(
  db: Knex,
  requestId: number,
  result: Findings['result'],
): Promise<ResultColumns> {
  if (!isSiteResult(result)) return { result: toJson(result), body_id: null, checked_at: null };
  const { checked_at, ...seen } = result;
  return { result: null, body_id: await storeBody(db, requestId, seen), checked_at };
}

function resultIn(row: ResultWithBody): Findings['result'] {
  const { body_id: id, body, checked_at } = row;
  if (id === null || checked_at === null) return results.read(row, 'result');
  return { ...resultBodies.read({ id, body }, 'body'), checked_at };
}

export async function findingsOf(db: Knex, requestId: number): Promise<Findings | undefined> {
  return (await findingsOfEach(db, [requestId])).get(requestId)?.();
}

/** Undefined too if they are damaged, which is logged. */
export async function findingsIfSound(
  log: Logger,
  db: Knex,
  requestId: number,
): Promise<Findings | undefined> {
  const read = (await findingsOfEach(db, [requestId])).get(requestId);
  return read && unlessDamaged(log, read);
}

/** Each is parsed when it is called for, and may throw a `DamagedValue` then. */
export async function findingsOfEach(
  db: Knex,
  requestIds: number[],
): Promise<Map<number, () => Findings>> {
  const rows = await results(db)
    .leftJoin('result_bodies', 'result_bodies.id', 'body_id')
    .whereIn('results.request_id', requestIds)
    .select<ResultWithBody[]>('results.*', db.raw("coalesce(body, '') as body"));
  return new Map(
    rows.map((row) => [
      row.request_id,
      () => ({
        result: resultIn(row),
        obstacle: results.read(row, 'obstacle'),
        checker_revision: row.checker_revision,
        sighting: results.read(row, 'sighting'),
      }),
    ]),
  );
}
