import { UNKNOWN_PLATFORM } from '../../../core/assessment';
import { SITE_CHANGED } from '../../../core/changes';
import { explainFinding, type SayFinding, titleOf } from '../../../core/checks/explain';
import type { SiteSummary } from '../../../plugin/contract/sites';
import type { SiteRow } from '../../platform/tables/sites';
import type { Say } from '../../platform/language/wording';

/** What to do now about a trouble, in the report's words. */
export function adviceOn(id: string, host: string, say: Say): string {
  // The report asks the client to tell the agency, whose own step is another.
  if (id === SITE_CHANGED) return say('news.changed_site');
  return explainFinding({ id }, { host, platform: UNKNOWN_PLATFORM }, say).fix;
}

export function shownTrouble(
  { trouble: id }: Pick<SiteRow, 'trouble'>,
  say: SayFinding,
): SiteSummary['trouble'] {
  return id === null ? null : { id, title: titleOf({ id }, say) };
}
