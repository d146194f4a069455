import type { Context } from '../../platform/context';
import { readFacts } from '../../platform/db/installation';
import { schemaMismatch } from '../../platform/db/schema';
import { isCurrent } from '../../platform/journal/guard';
import { hasKeptStops } from '../../platform/journal/kept-stops';
import { homeRoom } from './disk';

export type Obstacle = 'database' | 'schema' | 'journal' | 'disk';

/** Why this node should get no traffic, or null. One that is paused or on standby is ready: Stop links must still work. */
export async function obstacleOf(ctx: Context): Promise<Obstacle | null> {
  try {
    const facts = await readFacts(ctx.db);
    if (schemaMismatch(facts)) return 'schema';
    if (!(await isCurrent(ctx, facts))) return 'journal';
    return hasKeptStops(ctx) || (await homeRoom(ctx.config)).state === 'full' ? 'disk' : null;
  } catch {
    return 'database';
  }
}
