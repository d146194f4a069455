import { hostOf } from '../../../core/target';
import { groupBy } from '../../../runtime/lists';
import type { Context } from '../../platform/context';
import { contactKey } from '../../platform/tables/invitations';
import { seriesRows } from '../../platform/tables/series';
import { keepsProof } from '../control/kept-proof';
import { offersTo } from '../invitations/rows';
import { stateOf } from '../series/row';
import { canMove, lapsesAt } from './states';
import { unstopped } from './stop';
import { recipientOf } from '../../../core/mailbox';
import { keptStops } from '../../platform/journal/kept-stops';

/** What a Stop would end at one site. */
export interface Stoppable {
  site: string;
  host: string;
  /** A request, a series or an invitation is under way. Otherwise only a proof is kept. */
  goesOn: boolean;
  /** Something that was confirmed is under way. */
  isAuthorized: boolean;
  hasSeries: boolean;
}

/** By site. It tells of all the mailbox's requests, so it is only for pages behind a mailed link. */
export async function findStoppable(
  ctx: Context,
  email: string,
  only: { site?: string } = {},
): Promise<Map<string, Stoppable>> {
  const { db } = ctx;
  const signed = unstopped(db, email).where(only);
  const [now, rows, series, offers] = await Promise.all([
    ctx.clock.shared(db),
    signed.clone().orderBy('id'),
    seriesRows(db).whereIn('request_id', signed.clone().select('id')),
    offersTo(db, contactKey(ctx, email)).where(only),
  ]);
  const standing = new Set(
    series.filter((each) => stateOf(each, now) !== 'ended').map(({ request_id }) => request_id),
  );
  const requested = rows.flatMap((row) => {
    const hasSeries = standing.has(row.id) && row.confirmed_at !== null;
    const goesOn = hasSeries || (canMove(row.state, 'cancelled') && lapsesAt(row) > now);
    const isAuthorized = goesOn && row.confirmed_at !== null;
    const { site, host } = row;
    return goesOn || keepsProof(row) ? { site, host, goesOn, isAuthorized, hasSeries } : [];
  });
  const offered = offers.map(({ site, target }) => ({
    site,
    host: hostOf(target),
    goesOn: true,
    isAuthorized: false,
    hasSeries: false,
  }));
  const kept = keptStops(ctx).filter((order) => recipientOf(order.email) === recipientOf(email));
  const isKept = ({ site }: Stoppable): boolean =>
    kept.some(({ ends }) => (typeof ends === 'object' ? ends.site === site : ends === 'all'));
  const left = [...requested, ...offered].filter((each) => !isKept(each));
  const bySite = groupBy(left, ({ site }) => site);
  return new Map([...bySite].map(([site, all]) => [site, all.reduce(together)]));
}

function together(a: Stoppable, b: Stoppable): Stoppable {
  return {
    ...a,
    goesOn: a.goesOn || b.goesOn,
    isAuthorized: a.isAuthorized || b.isAuthorized,
    hasSeries: a.hasSeries || b.hasSeries,
  };
}
