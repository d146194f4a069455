import { dayOf } from '../../../core/day';
import type { ALERT_ROUTES } from '../../../plugin/contract/alerts';
import type { SITE_ROUTES } from '../../../plugin/contract/sites';
import { SECOND } from '../../../runtime/time';
import type { Handlers } from './call';
import type { Context } from '../../platform/context';
import { ActionRefusal } from '../../platform/refusal';
import { recheckSite, showRecheck } from '../../results/alerts/recheck';
import { urgentSites } from '../../results/alerts/urgent';
import { affectedSites } from '../../results/sites/affected';
import { catchUp } from '../../results/sites/catch-up';
import { acceptSite, closeFinding } from '../../results/sites/decide';
import { showSite } from '../../results/sites/detail';
import { exportSites } from '../../results/sites/export';
import { countSites, listSites, siteChoices } from '../../results/sites/list';
import { phrased } from '../../platform/language/phrased';

/** The schedule works off a longer backlog, as there is after an upgrade. */
const PATIENCE_MS = 2 * SECOND;

export function settleSites(ctx: Context): Promise<number> {
  return catchUp(ctx, { signal: AbortSignal.timeout(PATIENCE_MS) });
}

export function siteHandlers(
  ctx: Context,
): Pick<Handlers, keyof typeof SITE_ROUTES | keyof typeof ALERT_ROUTES> {
  const settle = (): Promise<number> => settleSites(ctx);
  return {
    async listSites({ input }) {
      const behind = await settle();
      return { ...(await listSites(ctx, input)), behind };
    },
    countSites: () => settle().then(() => countSites(ctx)),
    siteChoices: () => settle().then(() => siteChoices(ctx)),
    showSite: ({ input }) => settle().then(() => showSite(ctx, input.site)),
    async urgentSites({ input: { limit = 5 } }) {
      const behind = await settle();
      return { ...(await urgentSites(ctx, limit)), behind };
    },
    showRecheck: ({ input }) => settle().then(() => showRecheck(ctx, input.site)),
    recheckSite: ({ input, actor }) =>
      settle().then(() => recheckSite(ctx, input.site, actor.name)),
    async closeFinding({ input, actor }) {
      await settle();
      await closeFinding(ctx, input, actor.name);
      return settle().then(() => showSite(ctx, input.site));
    },
    async acceptSite({ input, actor }) {
      await settle();
      await acceptSite(ctx, input, actor.name);
      return settle().then(() => showSite(ctx, input.site));
    },
    async exportSites({ input }) {
      const behind = await settle();
      // A file has no place to say that it is incomplete.
      if (behind > 0) {
        const message = phrased('refusal.sites_still_being', { behind });
        throw new ActionRefusal('sites_behind', message);
      }
      return { name: `sites-${dayOf(ctx.clock.local())}.csv`, body: await exportSites(ctx, input) };
    },
    async affectedSites({ input: { advisory, limit = 50 } }) {
      const behind = await settle();
      return { ...(await affectedSites(ctx, advisory, limit)), behind };
    },
  };
}
