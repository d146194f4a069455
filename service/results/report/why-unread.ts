import {
  explainFinding,
  explainFirewall,
  isTrouble,
  sayEvidence,
} from '../../../core/checks/explain';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import { sayObstacle } from '../../authorization/control/obstacles';
import type { Findings } from '../../authorization/queue/results';
import { foreignText } from '../../platform/language/blocks';
import type { Say } from '../../platform/language/wording';
import type { RequestRow } from '../../platform/tables/requests';
import { checkedOf } from './checked';
import { onOneLine } from './reading';

/** Why the scan did not get an ordinary homepage, and what to do. Null if nothing stood in its way. */
export function sayWhyUnread(say: Say, row: RequestRow, scan: Findings | undefined): string | null {
  const checked = scan?.obstacle && checkedOf(say, scan, null);
  const trouble = checked?.findings.find(isTrouble);
  if (!checked || !trouble) return sayObstacleOf(say, row, scan);
  // The obstacle is then only a symptom: nobody should be told to mend the robots.txt of a site that is down.
  const { title, fix } = explainFinding(
    trouble,
    { host: row.host, platform: checked.platform },
    say,
  );
  return `${title}. ${onOneLine(sayEvidence(trouble.evidence, say))} ${fix}`;
}

/** What stopped the scan, whatever lay behind that. */
export function sayObstacleOf(
  say: Say,
  row: RequestRow,
  findings: Findings | undefined,
): string | null {
  if (row.state === 'failed_unknown') return say('obstacle.uncertain');
  const { obstacle, result } = findings ?? {};
  if (obstacle) {
    const what = sayObstacle(say, row.host, obstacle);
    if (obstacle.reason !== 'firewall_challenge') return what;
    return `${what} ${explainFirewall(foreignText(obstacle.detail), say)}`;
  }
  if (!result) return say('obstacle.our_side');
  if (isSiteResult(result)) return result.final_url === '' ? say('obstacle.unexplained') : null;
  // A worker on the basic protocol names no obstacle, so these are all that can be told.
  switch (result.fetch_status) {
    case 'ok':
      return null;
    case 'timeout':
      return say('network.timeout');
    case 'dns_error':
      return say('network.dns_failure', { host: row.host });
    case 'blocked':
      return say('obstacle.unexplained');
  }
}
