import { dayOf } from '../../../core/day';
import { isLoopbackUrl } from '../../../runtime/config';
import { scrub } from '../../../runtime/log';
import type { Context } from '../../platform/context';
import { readFacts } from '../../platform/db/installation';
import { sound } from './copy';
import type { Source } from './sources/source';
import { readCopies, updatingAlone } from './store';

/** Long enough for a node without the feed's key to finish, so that one with it gets its turn. */
const WAIT_SECONDS = 20;

/** Fetches each source that no node has fetched today, one node at a time. */
export async function updateAdvisories(
  ctx: Context,
  signal: AbortSignal,
  given?: readonly Source[],
): Promise<void> {
  const { config, db, log } = ctx;
  const isProduction = config.url !== undefined && !isLoopbackUrl(config.url);
  // Whoever enters a key on the Settings screen expects it to be used.
  const isWanted = config.advisory_updates ?? (isProduction || (await readFacts(db)).wordfence_key);
  if (!isWanted) return;

  // Loaded only now: a trial never needs the parser.
  const { SOURCES } = await import('./sources');
  const { updateFromSources } = await import('./update');
  const results = await updatingAlone(ctx, WAIT_SECONDS, async () => {
    const nowMs = await ctx.clock.shared(db);
    const copies = await readCopies(ctx);
    const sources = (given ?? SOURCES).filter(
      ({ name }) => sound(copies[name])?.asOf !== dayOf(nowMs),
    );
    return updateFromSources(ctx, { nowMs, sources, signal });
  });
  if (signal.aborted) return;
  for (const { source, outcome, detail } of results ?? []) {
    const level = outcome === 'failed' ? 'warn' : 'info';
    log[level]({ source, outcome, detail: scrub(detail) }, 'advisory update');
  }
}
