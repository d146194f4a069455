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
      obstacle: toJson(findings.obstacle),
      ...(await resultColumns(db, requestId, findings)),
    })
    .onConflict('request_id')
    .merge();
}

async function resultColumns(
  db: Knex,
  requestId: number,
  { result, checker_revision, sighting }: Findings,
): Promise<Omit<RowOf<typeof results>, 'request_id' | 'obstacle'>> {
  const own = { checker_revision, sighting: sighting ? toJson(sighting) : null };
  if (!isSiteResult(result))
    return { result: toJson(result), body_id: null, checked_at: null, ...own };
  const { checked_at, ...seen } = result;
  const body = await storeBody(db, requestId, seen, own);
  return {
    result: null,
    body_id: body.id,
    checked_at,
    checker_revision: checker_revision === body.checker_revision ? '' : checker_revision,
    sighting: own.sighting === body.sighting ? null : toJson(sighting ?? null),
  };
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

export interface StoredFindings {
  /** Parses them, and may throw a `DamagedValue`. */
  (): Findings;
  /** The same for results that differ only in their time. */
  likeness: string;
}

export async function findingsOfEach(
  db: Knex,
  requestIds: number[],
): Promise<Map<number, StoredFindings>> {
  const rows = await results(db)
    .leftJoin('result_bodies', 'result_bodies.id', 'body_id')
    .whereIn('results.request_id', requestIds)
    .select<ResultWithBody[]>(
      ...['results.request_id', 'result', 'obstacle', 'body_id', 'checked_at'],
      db.raw(`coalesce(body, '') as body,
        coalesce(nullif(results.checker_revision, ''), result_bodies.checker_revision, '') as checker_revision,
        coalesce(results.sighting, result_bodies.sighting) as sighting`),
    );
  return new Map(
    rows.map((row) => {
      const { request_id, body_id, obstacle, checker_revision, sighting } = row;
      const read = (): Findings => ({
        result: resultIn(row),
        obstacle: results.read(row, 'obstacle'),
        checker_revision,
        sighting: results.read(row, 'sighting'),
      });
      const likeness = toJson([body_id ?? { request_id }, obstacle, checker_revision, sighting]);
      return [request_id, Object.assign(read, { likeness })];
    }),
  );
}
