import { HOUR, MINUTE, SECOND } from '../../../runtime/time';
import type { AlertRow } from '../../platform/tables/alerts';

// When the alerts that wait become one message.

const QUIET_MS = 10 * SECOND;
/** With a turn of the task before it and one after, that stays within a minute. */
const LONGEST_WAIT_MS = 35 * SECOND;
/** So many sites with the same finding are a wave, such as a host's outage. */
export const WAVE_SITES = 3;
export const WAVE_MINUTES = 15;
const WAVE_QUIET_MS = 5 * MINUTE;
const MESSAGES_AN_HOUR = 12;
const SLOW_GAP_MS = 10 * MINUTE;
const LEADS_GAP_MS = 15 * MINUTE;
/** How far back `told` must reach. */
export const PACE_LOOKS_BACK_MS = HOUR;

export type Waiting = Pick<AlertRow, 'kind' | 'identity' | 'due_at'>;
export type Told = Pick<AlertRow, 'kind' | 'identity'> & { batched_at: number; sites: number };
export type Pace = (waiting: Waiting[], told: Told[], now: number) => boolean;

/** The first of a wave are told at once. The rest follow together, or with any other news. */
export const paceOfSites: Pace = (waiting, told, now) => {
  const messages = new Set(told.map(({ batched_at }) => batched_at));
  if (messages.size >= MESSAGES_AN_HOUR && now - Math.max(...messages) < SLOW_GAP_MS) return false;
  const sites = new Map<string, number>();
  for (const each of told.filter(({ batched_at }) => now - batched_at < WAVE_MINUTES * MINUTE))
    sites.set(topicOf(each), (sites.get(topicOf(each)) ?? 0) + each.sites);
  const fresh = waiting.filter((each) => (sites.get(topicOf(each)) ?? 0) < WAVE_SITES);
  return fresh.length > 0 ? isGathered(fresh, now) : isQuiet(waiting, now, WAVE_QUIET_MS);
};

export const paceOfLeads: Pace = (waiting, told, now) =>
  isGathered(waiting, now) && told.every(({ batched_at }) => now - batched_at >= LEADS_GAP_MS);

function isGathered(waiting: Waiting[], now: number): boolean {
  const isOverdue = waiting.some(({ due_at }) => now - due_at >= LONGEST_WAIT_MS);
  return isOverdue || isQuiet(waiting, now, QUIET_MS);
}

function isQuiet(waiting: Waiting[], now: number, forMs: number): boolean {
  return waiting.every(({ due_at }) => now - due_at >= forMs);
}

export function topicOf({ kind, identity }: Pick<AlertRow, 'kind' | 'identity'>): string {
  return `${kind} ${identity ?? ''}`;
}
