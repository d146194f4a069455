import { setTimeout as sleep } from 'node:timers/promises';
import type { Software } from '../../../../core/assessment';
import { scrub } from '../../../../runtime/log';
import { oneForEach } from '../../../../runtime/one-for-each';
import { SECOND } from '../../../../runtime/time';
import { findingsOf } from '../../../authorization/queue/results';
import type { Context } from '../../../platform/context';
import { siteSoftware, softwareOf } from '../../../platform/tables/sites';
import { mayLookUp } from '../store';
import type { LookedUp, LookUpOptions } from './look-up';

// When a service looks software up: as soon as a scan has seen it, before a report, and every day.

/** How long a report waits. It then says what was not checked. */
const PATIENCE = 20 * SECOND;

interface Memory {
  /** The requests whose results have come in. */
  seen: Set<number>;
  turn: Promise<unknown>;
}

const memoryOf = oneForEach((): Memory => ({ seen: new Set(), turn: Promise.resolve() }));

/** If the process ends before `lookUpNew` has had its turn, `lookUpInventory` makes up for it. */
export function noteResult(ctx: Context, requestId: number): void {
  if (!mayLookUp(ctx.config)) return;
  memoryOf(ctx.db).seen.add(requestId);
  ctx.signals.emit('software');
}

export async function lookUpNew(ctx: Context, signal: AbortSignal): Promise<void> {
  const { seen } = memoryOf(ctx.db);
  const ids = [...seen];
  seen.clear();
  const software = [];
  for (const id of ids) software.push(...(await softwareIn(ctx, id)));
  await inTurn(ctx, software, signal);
}

/** Call it before a report is drafted, and outside any transaction. */
export async function lookUpForReport(ctx: Context, requestId: number): Promise<void> {
  if (!mayLookUp(ctx.config)) return;
  const signal = AbortSignal.timeout(PATIENCE);
  await inTurn(ctx, await softwareIn(ctx, requestId), signal).catch((err: unknown) =>
    ctx.log.error({ err }, 'the lookups for a report failed'),
  );
}

export async function lookUpInventory(
  ctx: Context,
  options: Omit<LookUpOptions, 'nowMs'>,
): Promise<LookedUp | null> {
  if (!mayLookUp(ctx.config)) return null;
  const rows = await siteSoftware(ctx.db)
    .whereNot({ kind: 'server' })
    .distinct('name', 'kind', 'version', 'about');
  return rows.length === 0 ? null : lookUpNow(ctx, rows.map(softwareOf), options);
}

async function softwareIn({ db }: Context, requestId: number): Promise<Software[]> {
  // Whatever reads the result next says that it is damaged.
  const result = (await findingsOf(db, requestId).catch(() => undefined))?.result;
  const software = result && 'assessment' in result ? result.assessment.software : [];
  return software.filter(({ kind }) => kind !== 'server');
}

/** Callers in one process take turns, so that none asks what another is just asking. */
async function inTurn(ctx: Context, software: Software[], signal: AbortSignal): Promise<void> {
  if (software.length === 0) return;
  const memory = memoryOf(ctx.db);
  const earlier = memory.turn;
  const done = Promise.race([earlier, sleep(PATIENCE, null, { ref: false })]).then(() =>
    lookUpNow(ctx, software, { signal }),
  );
  memory.turn = done.catch(() => undefined);
  await done;
}

async function lookUpNow(
  ctx: Context,
  software: Software[],
  options: Omit<LookUpOptions, 'nowMs'>,
): Promise<LookedUp> {
  // Loaded only now: a service that has seen no site never needs the parsers.
  const { lookUp } = await import('./look-up');
  const outcome = await lookUp(ctx, software, {
    ...options,
    nowMs: await ctx.clock.shared(ctx.db),
  });
  for (const [source, detail] of outcome.failures)
    ctx.log.warn({ source, outcome: 'failed', detail: scrub(detail) }, 'advisory update');
  return outcome;
}
