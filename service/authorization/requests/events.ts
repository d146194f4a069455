import type { Knex } from 'knex';
import { type EventDetail, type EventKind, events } from '../../platform/tables/requests';
import { toJson } from '../../platform/tables/columns';
import { PLANNED_STEPS, unfoldEvents } from './patterns';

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
  const stored = rows.map((row) => ({
    kind: row.kind,
    at: row.at,
    detail: events.read(row, 'detail'),
  }));
  return (await unfoldEvents(db, stored)).flat();
}

/** Whether anything has happened after this event, apart from the planned steps of regular runs. */
export async function hasUnplannedAfter(db: Knex, eventId: number): Promise<boolean> {
  const found = await events(db)
    .join('requests', 'requests.id', 'request_id')
    .where('events.id', '>', eventId)
    .where((any) => void any.where({ run_number: 1 }).orWhereNotIn('kind', PLANNED_STEPS))
    .first<object | undefined>('events.id');
  return found !== undefined;
}

/** Of any request; 0 when there is none. */
export async function newestEventId(db: Knex): Promise<number> {
  return (await events(db).orderBy('id', 'desc').first('id'))?.id ?? 0;
}
