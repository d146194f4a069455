import { STATES } from '../../../plugin/contract/requests';
import { MINUTE } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { requests } from '../../platform/tables/requests';
import { TRUSTED } from '../../authorization/requests/periods';

const TOLERANCE_MS = 5 * MINUTE;

/** Why the time cannot be trusted, or null. A forward jump of every clock at once cannot be seen. */
export async function clockFault({ clock, db }: Context): Promise<string | null> {
  const now = await clock.shared(db);
  if (Math.abs(now - clock.local()) > TOLERANCE_MS)
    return 'The clocks of this machine and of the database are more than five minutes apart.';
  for (const column of ['created_at', 'finished_at', 'closed_at']) {
    const query = requests(db).whereBetween(column, [now + TOLERANCE_MS + 1, TRUSTED.until - 1]);
    // The index on this one begins with these two.
    if (column === 'created_at') void query.whereIn('state', STATES).whereIn('routine', [0, 1]);
    const ahead = await query.first('id');
    if (ahead)
      return `The ${column} of request ${ahead.id} is in the future: either the clock went back, or that date needs correcting.`;
  }
  return null;
}
