import type { ScanObstacle } from '../../../plugin/contract/obstacles';
import type { SiteResult } from '../../../plugin/contract/site-result';
import type { SiteTask } from '../../channel';
import type { Connect } from '../link';
import type { Trust } from '../tls';
import { buildSiteResult } from './result';
import { Session } from './session';
import { visitSite } from './visit';

/** The passive-site-v1 profile. */
export async function scanSite(
  task: SiteTask,
  connect: Connect,
  trust: Trust,
): Promise<{ result: SiteResult; obstacle: ScanObstacle | null }> {
  const session = new Session(task, connect, trust);
  const observation = await visitSite(session);
  const { stop } = observation;
  return {
    result: buildSiteResult(task.target, { ...observation, domain: task.domain }, new Date()),
    obstacle: stop ? { reason: stop.reason, detail: stop.detail } : null,
  };
}
