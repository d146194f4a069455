import { setImmediate as breathe } from 'node:timers/promises';
import { SECOND } from '../../../runtime/time';
import type { Context } from '../context';
import { mayAct } from '../journal/guard';
import { claim } from './deliver';
import { type DueMail, nextDueMail } from './due';
import type { MailRegistry } from './kinds';

const AT_ONCE = 4;
/** So a customer's mail finds a free place, however slowly strangers' and invitations are taken. */
const LOW_AT_ONCE = AT_ONCE - 1;
/** Mail that another node writes, or that time makes due, raises no signal here. */
const LOOK_AGAIN_MS = SECOND;

/**
 * Works through the outbox, and fills each place as soon as it is free. Any number may run, since
 * each mail is claimed by compare-and-set. Hand-offs that have begun finish even once `stopped`,
 * so that they do not end as `unknown`.
 */
export async function sendDueMail(
  ctx: Context,
  registry: MailRegistry,
  stopped?: AbortSignal,
): Promise<void> {
  const underWay = new Map<DueMail, Promise<void>>();
  const faults: unknown[] = [];
  let wake = (): void => undefined;
  const onChange = (): void => wake();
  const timer = setInterval(onChange, LOOK_AGAIN_MS);
  ctx.signals.on('mail', onChange);
  try {
    while (!stopped?.aborted && faults.length === 0) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const wasIdle = underWay.size === 0;
      const takesLow = [...underWay.keys()].filter(({ isLow }) => isLow).length < LOW_AT_ONCE;
      const due = underWay.size < AT_ONCE ? await nextDueMail(ctx, registry) : undefined;
      if (due === undefined || (due.isLow && !takesLow)) {
        if (wasIdle) break;
        await changed;
        continue;
      }
      // A mail cannot be taken back, so the journal is asked before each.
      if (!(await mayAct(ctx))) break;
      // One claim at a time, so that each counts against the room that the next one finds.
      const handingOver = (await claim(ctx, registry, due.mail))?.()
        .catch((fault: unknown) => void faults.push(fault))
        .finally(() => underWay.delete(due) && wake());
      if (handingOver) underWay.set(due, handingOver);
      await breathe();
    }
  } finally {
    clearInterval(timer);
    ctx.signals.off('mail', onChange);
    await Promise.all(underWay.values());
  }
  if (faults.length > 0) throw faults[0];
}
