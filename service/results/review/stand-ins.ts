import { type Assessment, isOwnPage } from '../../../core/assessment';
import { checkOf } from '../../../core/checks/registry';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import { inChunks } from '../../../runtime/lists';
import { findingsOfEach } from '../../authorization/queue/results';
import type { Context } from '../../platform/context';
import { unlessDamaged } from '../../platform/tables/damaged';
import { type RequestRow, requests } from '../../platform/tables/requests';

// Each outage has the same evidence as the last, so a decision on one must end when it does.

const RESULTS_AT_A_TIME = 20;

/** Whether a finding's key is that of something which answered in the site's place. */
export function isOfStandIn(key: string): boolean {
  const check = checkOf(key.split(':', 1).join());
  return check?.group === 'trouble' && check.needs === 'observation';
}

/** Whether the decision on a stand-in that the check `madeIn` saw has ended before this check. */
export async function hasLapsed(
  { db, log }: Pick<Context, 'db' | 'log'>,
  key: string,
  madeIn: number,
  { id, site }: Pick<RequestRow, 'id' | 'site'>,
): Promise<boolean> {
  if (!isOfStandIn(key)) return false;
  const between = await requests(db)
    .where({ site })
    .whereBetween('id', [madeIn + 1, id - 1])
    .orderBy('id')
    .pluck('id');
  for (const some of inChunks(between, RESULTS_AT_A_TIME)) {
    for (const read of (await findingsOfEach(db, some)).values()) {
      const result = unlessDamaged(log, read)?.result;
      if (isSiteResult(result) && isBack(result.assessment, key)) return true;
    }
  }
  return false;
}

/** An inner page or a script can go on showing it while the homepage is the site's own. */
function isBack(assessment: Assessment, key: string): boolean {
  return isOwnPage(assessment) && !assessment.findings.some(({ id }) => key.startsWith(`${id}:`));
}
