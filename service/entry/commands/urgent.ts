import { setTimeout as sleep } from 'node:timers/promises';
import type { Recheck } from '../../../plugin/contract/alerts';
import { EXIT, output, type OutputOptions, table } from '../../../runtime/terminal';
import { MINUTE, SECOND } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { recheckSite, showRecheck } from '../../results/alerts/recheck';
import { urgentSites } from '../../results/alerts/urgent';
import { catchUp } from '../../results/sites/catch-up';
import { type ActorOptions, operatorName } from './context';
import { withCurrentSites } from './sites';

const DEFAULT_LIMIT = 200;
/** Longer than any scan takes. Past it, no worker is at it. */
const PATIENCE_MS = 15 * MINUTE;

export function urgent(options: OutputOptions & { limit?: number }): Promise<void> {
  return withCurrentSites(async (ctx) => {
    const found = await urgentSites(ctx, options.limit ?? DEFAULT_LIMIT);
    output(options, found, () => {
      if (found.items.length === 0) return 'No site needs someone now.';
      const more = Object.values(found.counts).reduce(
        (sum, count) => sum + count,
        -found.items.length,
      );
      const lines = table([
        ['SITE', 'NEED', 'SINCE', 'NEXT STEP'],
        ...found.items.map(({ site, need, finding, since, next_step }) => [
          site,
          finding?.id ?? need,
          since.slice(0, 10),
          next_step,
        ]),
      ]);
      return more > 0 ? `${lines}\nThere are ${more} more: raise --limit to see them.` : lines;
    });
  });
}

export function recheck(
  site: string,
  options: OutputOptions & ActorOptions & { wait?: boolean },
): Promise<void> {
  return withCurrentSites(async (ctx) => {
    const asked = await recheckSite(ctx, site, operatorName(options));
    const answer = options.wait ? { ...asked, ...(await outcomeOf(ctx, asked)) } : asked;
    output(options, answer, () => describe(answer));
    if (options.wait && answer.check?.step !== 'read') process.exitCode = EXIT.failed;
  });
}

async function outcomeOf(ctx: Context, asked: Recheck): Promise<Recheck> {
  const until = performance.now() + PATIENCE_MS;
  let now = asked;
  while (now.check?.finished_at === null && performance.now() < until) {
    await sleep(SECOND);
    await catchUp(ctx);
    now = await showRecheck(ctx, asked.site);
  }
  return now;
}

function describe({ site, check, left, started }: Recheck & { started: boolean }): string {
  const remaining = `Further checks left for now: ${left}.`;
  if (check === null) return `The check of ${site} is over. See "ct-scan sites show ${site}".`;
  const { request_id, step, reason, fixed, serious } = check;
  if (check.finished_at === null) {
    const state = started ? 'is on its way' : 'was under way already';
    return `A check of ${site} ${state} (request ${request_id}). ${remaining}`;
  }
  const outcome =
    step === 'read'
      ? `${site} was checked`
      : `${site} ${step === 'unread' ? 'could not be read' : 'was not checked'}: ${reason ?? ''}`;
  return [
    `${outcome} (request ${request_id}). ${remaining}`,
    ...fixed.map(({ title }) => `Repaired: ${title}`),
    ...serious.map(({ title, severity }) => `Still open (${severity}): ${title}`),
  ].join('\n');
}
