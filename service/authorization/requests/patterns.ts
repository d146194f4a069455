import type { Knex } from 'knex';
import { sha256 } from '../../../plugin/contract/hashing';
import { inChunks } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import { toJson } from '../../platform/tables/columns';
import {
  type EventDetail,
  type EventKind,
  events,
  type RequestRow,
  requests,
} from '../../platform/tables/requests';
import { type RunPattern, runPatterns } from '../../platform/tables/run-patterns';

// One regular run is much like the next, and there are hundreds a year. So a finished one is folded:
// what it repeats goes into a pattern that its series stores once. It keeps its times, in one event
// whose `gaps` are the milliseconds from each step to the next. It is read back as it was.

/** All that happens in a run that goes as planned. */
export const PLANNED_STEPS: EventKind[] = [
  'run_scheduled',
  'confirmed',
  'control_claimed',
  'control_admitted',
  'control_verified',
  'claimed',
  'name_servers_compared',
  'started',
  'http_admitted',
  'lookup_admitted',
  'finished',
];

/** How each shared column stands in a folded row. */
const BLANKS = {
  scope_hash: '',
  terms_hash: '',
  summary_hash: null,
  challenges: null,
  control_host: null,
  control_record: null,
  proven_hosts: null,
} as const;
const SHARED = Object.keys(BLANKS) as (keyof typeof BLANKS)[];

/** Once its receipt is stored, a run answers to no lease. */
const SPENT = {
  lease_hash: null,
  lease_until: null,
  control_lease_hash: null,
  control_lease_until: null,
  control_result_hash: null,
};

/** For a query on `requests`. */
export const TERMS_HASH = `coalesce(nullif(requests.terms_hash, ''),
  (select terms_hash from run_patterns where run_patterns.id = pattern_id))`;

type Proof = RequestRow['control_evidence'];
type Event = { kind: EventKind; at: number; detail: EventDetail };

const NO_TIME = '"at":""';
const timeIn = (row: RequestRow): string => `"at":"${isoTime(row.control_verified_at) ?? ''}"`;

/** Folds a locked run that has its receipt, unless something unplanned happened. Gives it as it now reads. */
export async function foldRun(db: Knex, row: RequestRow): Promise<RequestRow> {
  const { id, series_id, run_number, further } = row;
  if (series_id === null || run_number === 1 || further === 1) return row;
  const all = await events(db).where({ request_id: id }).orderBy('id');
  const last = all.at(-1);
  if (last === undefined || !all.every(({ kind }) => PLANNED_STEPS.includes(kind))) return row;

  const timeless = (row.control_evidence?.replace(timeIn(row), NO_TIME) ?? null) as Proof;
  // A proof on both twins has a time of its own.
  const proof = /"at":"\d/.test(timeless ?? '') ? null : timeless;
  const pattern_id = await storePattern(db, series_id, {
    steps: toJson(all.map((event) => ({ kind: event.kind, detail: events.read(event, 'detail') }))),
    ...(Object.fromEntries(SHARED.map((name) => [name, row[name]])) as typeof BLANKS),
    control_evidence: proof,
  });
  await requests(db)
    .where({ id })
    .update({ ...BLANKS, ...SPENT, pattern_id, ...(proof && { control_evidence: null }) });

  // The last row stays, since the newest event's number must never go back.
  const gaps = all.slice(1).map(({ at }, index) => at - (all[index]?.at ?? at));
  await events(db)
    .where({ id: last.id })
    .update({ detail: toJson({ pattern: pattern_id, gaps: gaps.join(' ') }) });
  await events(db).where({ request_id: id }).where('id', '<', last.id).delete();
  return { ...row, ...SPENT, pattern_id };
}

async function storePattern(
  db: Knex,
  request_id: number,
  pattern: Omit<RunPattern, 'id' | 'request_id' | 'hash'>,
): Promise<number> {
  const hash = sha256(toJson(pattern));
  const same = await runPatterns(db).where({ request_id, hash }).first('id');
  if (same) return same.id;
  const [id = 0] = await runPatterns(db).insert({ request_id, hash, ...pattern });
  return id;
}

async function patternsOf(db: Knex, ids: unknown[]): Promise<Map<unknown, RunPattern>> {
  const patterns = new Map<unknown, RunPattern>();
  const numbers = [...new Set(ids)].filter((id) => typeof id === 'number');
  for (const some of inChunks(numbers, 500))
    for (const each of await runPatterns(db).whereIn('id', some)) patterns.set(each.id, each);
  return patterns;
}

/** Whoever reads a shared column of a request that may be a finished run passes its row through here. */
export async function unfoldRows<Row extends RequestRow>(db: Knex, rows: Row[]): Promise<Row[]> {
  const patterns = await patternsOf(
    db,
    rows.map(({ pattern_id }) => pattern_id),
  );
  return rows.map((row) => {
    const pattern = patterns.get(row.pattern_id);
    if (pattern === undefined) return row;
    const blank = SHARED.filter((name) => row[name] === BLANKS[name]);
    const proof = (pattern.control_evidence?.replace(NO_TIME, timeIn(row)) ?? null) as Proof;
    return {
      ...row,
      ...Object.fromEntries(blank.map((name) => [name, pattern[name]])),
      control_evidence: row.control_evidence ?? proof,
    };
  });
}

/** For each stored event, the events that it stands for. */
export async function unfoldEvents<Stored extends Event>(
  db: Knex,
  stored: Stored[],
): Promise<Stored[][]> {
  // An export hands in a damaged detail as it is stored.
  const patternOf = ({ kind, detail }: Event): unknown =>
    kind === 'finished' && (Object(detail) as EventDetail).pattern;
  const patterns = await patternsOf(db, stored.map(patternOf));
  const stepsOf = new Map([...patterns].map(([id, each]) => [id, runPatterns.read(each, 'steps')]));
  return stored.map((event) => {
    const steps = stepsOf.get(patternOf(event));
    if (steps === undefined) return [event];
    const gaps = String(event.detail.gaps).split(' ').map(Number);
    let at = gaps.reduce((time, gap) => time - gap, event.at);
    return steps.map((step, index) => ({ ...event, ...step, at: (at += gaps[index - 1] ?? 0) }));
  });
}

/** Before these requests are deleted: their patterns go to the last run of their series that stays. */
export async function passOnPatterns(db: Knex, leaving: RequestRow[]): Promise<void> {
  const ids = leaving.map(({ id }) => id);
  const owners = await runPatterns(db).whereIn('request_id', ids).distinct().pluck('request_id');
  for (const { id, series_id } of leaving.filter(({ id }) => owners.includes(id))) {
    const heir = await requests(db)
      .where({ series_id })
      .whereNotIn('id', ids)
      .orderBy('id', 'desc')
      .first('id');
    if (heir) await runPatterns(db).where({ request_id: id }).update({ request_id: heir.id });
  }
}
