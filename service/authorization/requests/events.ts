import type { Knex } from 'knex';
import { type EventDetail, type EventKind, events } from '../../platform/tables/requests';
import { unfolded } from '../../platform/tables/admission-gaps';
import { toJson } from '../../platform/tables/columns';

/** Fewer are not worth two more statements. */
const FOLDED_FROM = 10;

export interface RequestEvent {
  kind: EventKind;
  at: number;
  detail: EventDetail;
}

export async function appendEvents(
  db: Knex,
  added: (RequestEvent & { request_id: number })[],
): Promise<void> {
  await events(db).insert(added.map((event) => ({ ...event, detail: toJson(event.detail) })));
}

export async function appendEvent(db: Knex, requestId: number, event: RequestEvent): Promise<void> {
  await appendEvents(db, [{ ...event, request_id: requestId }]);
}

export async function eventsOf(db: Knex, requestId: number): Promise<RequestEvent[]> {
  const rows = await events(db).where({ request_id: requestId }).orderBy('id');
  return rows.flatMap((row) =>
    unfolded({ kind: row.kind, at: row.at, detail: events.read(row, 'detail') }),
  );
}

/**
 * Stores a finished scan's admissions as one row, which `eventsOf` reads as the same events. As 60
 * rows they would be most of the database.
 */
export async function foldAdmissions(db: Knex, requestId: number): Promise<void> {
  const all = await events(db).where({ request_id: requestId }).orderBy('id');
  const isAdmission = ({ kind }: { kind: EventKind }): boolean => kind === 'http_admitted';
  const rows = all.slice(all.findIndex(isAdmission), all.findLastIndex(isAdmission) + 1);
  // An event in between keeps its place.
  const admitted = rows.every(isAdmission)
    ? rows.map((row) => ({ kind: row.kind, at: row.at, detail: events.read(row, 'detail') }))
    : [];
  const [first, ...later] = admitted;
  const [keptId, ...others] = rows.map(({ id }) => id);
  if (first === undefined || later.length < FOLDED_FROM) return;
  const steps = later.map(({ at, detail: { host } }, index) => {
    const before = admitted[index] ?? first;
    return `${at - before.at}${host === before.detail.host ? '' : `@${String(host)}`}`;
  });
  const detail = { ...first.detail, gaps: steps.join(' ') };
  if (toJson(unfolded({ ...first, detail })) !== toJson(admitted)) return;
  await events(db)
    .where({ id: keptId })
    .update({ detail: toJson(detail) });
  await events(db).whereIn('id', others).delete();
}

/** Of any request; 0 when there is none. */
export async function newestEventId(db: Knex): Promise<number> {
  return (await events(db).orderBy('id', 'desc').first('id'))?.id ?? 0;
}
