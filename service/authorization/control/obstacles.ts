import { type NetworkFailure, SEARCH_ENGINES } from '../../../core/observation';
import type { OwnFault, ScanObstacle } from '../../../plugin/contract/obstacles';
import type { Suspension } from '../../../plugin/contract/series';
import type { StoredHint } from '../../platform/tables/requests';
import { foreignText } from '../../platform/language/blocks';
import { isPhrase, type Say } from '../../platform/language/wording';

/** How a look for the file ends at a site that works, but only over plain HTTP. */
const NO_HTTPS: (OwnFault | NetworkFailure)[] = [
  'connection_refused',
  'connection_failed',
  'timeout',
  'tls_failed',
];

export function sayHint(say: Say, { reason, detail, host }: StoredHint): string {
  const values = { host, detail: foreignText(detail) };
  if (!isNetworkReason(reason)) return say(`hint.${reason}`, values);
  if (NO_HTTPS.includes(reason)) return say('hint.no_https', values);
  const text = say(`network.${reason}`, values);
  return reason.startsWith('certificate_') ? `${text} ${say('hint.use_record')}` : text;
}

export function sayObstacle(say: Say, host: string, { reason, detail }: ScanObstacle): string {
  if (reason === 'robots_disallowed' && detail === SEARCH_ENGINES) {
    return say('obstacle.robots_blocks_search');
  }
  const cause = `obstacle.robots_${detail}`;
  const isNamed = reason === 'robots_unreadable' && isPhrase(cause);
  const values = { host, detail: isNamed ? say(cause) : foreignText(detail) };
  return isNetworkReason(reason)
    ? say(`network.${reason}`, values)
    : say(`obstacle.${reason}`, values);
}

/** For the agency. `servers` are separated by spaces. */
export function saySuspension(say: Say, reason: Suspension, servers: string | null): string {
  return say(`proofs.${reason}`, { servers: foreignText(servers?.replaceAll(' ', ', ') ?? '') });
}

function isNetworkReason(reason: string): reason is OwnFault | NetworkFailure {
  return isPhrase(`network.${reason}`);
}
