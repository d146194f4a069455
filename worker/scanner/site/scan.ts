import type { ScanObstacle } from '../../../plugin/contract/obstacles';
import type { SiteResult } from '../../../plugin/contract/site-result';
import type { SiteTask } from '../../channel';
import type { Connect } from '../link';
import type { Trust } from '../tls';
import { visitWholeSite } from './beyond';
import { buildSiteResult } from './result';
import { Session } from './session';
import { Visitor } from './visit';

export async function scanSite(
  task: SiteTask,
  connect: Connect,
  trust: Trust,
): Promise<{ result: SiteResult; obstacle: ScanObstacle | null }> {
  const session = new Session(task, connect, trust);
  const { profile, reach } = task;
  const observation = await (reach === null
    ? new Visitor(session).homepage()
    : visitWholeSite(session, reach));
  const { stop } = observation;
  return {
    result: buildSiteResult(task.target, { ...observation, domain: task.domain }, new Date(), {
      profile,
      hops: session.hops,
    }),
    obstacle: stop ? { reason: stop.reason, detail: stop.detail } : null,
  };
}
