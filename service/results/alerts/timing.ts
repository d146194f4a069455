import { MINUTE, SECOND } from '../../../runtime/time';
import type { AlertKind, AlertRow } from '../../platform/tables/alerts';

// When the alerts that wait become one message.

const QUIET_MS = 10 * SECOND;
/** With a turn of the task before it and one after, that stays within a minute. */
const LONGEST_WAIT_MS = 35 * SECOND;
export const LATELY_MS = 15 * MINUTE;
/** So many alerts of one kind lately are a wave, such as a host's outage or its end. */
const WAVE = 3;

type Waiting = Pick<AlertRow, 'kind' | 'due_at'>;
/** How many alerts of each kind. */
type ToldLately = Partial<Record<AlertKind, number>>;
export type IsDue = (waiting: Waiting[], told: ToldLately, now: number) => boolean;

/**
 * Bad news leaves within a minute, whatever went before: in a wave it only takes all of that time.
 * The rest of a wave of good news waits until the wave has passed, or goes with the next bad news.
 */
export const siteAlertsAreDue: IsDue = (waiting, { raised = 0, over = 0 }, now) => {
  const bad = waiting.filter(({ kind }) => kind === 'raised');
  if (bad.length === 0) return over < WAVE && isGathered(waiting, now);
  return raised < WAVE ? isGathered(bad, now) : isOverdue(bad, now);
};

export const leadAlertsAreDue: IsDue = (waiting, { lead = 0, lead_stuck = 0 }, now) =>
  lead + lead_stuck === 0 && isGathered(waiting, now);

function isGathered(waiting: Waiting[], now: number): boolean {
  return isOverdue(waiting, now) || waiting.every(({ due_at }) => now - due_at >= QUIET_MS);
}

function isOverdue(waiting: Waiting[], now: number): boolean {
  return waiting.some(({ due_at }) => now - due_at >= LONGEST_WAIT_MS);
}
