import type { Assessment, Finding } from '../../../core/assessment';
import { checkOf } from '../../../core/checks/registry';
import type { Config } from '../../../runtime/config';
import type { SiteFacts } from '../../platform/tables/care-document';

type Actor = SiteFacts['open'][number]['actor'];
type Area = Exclude<Config['care_covers'], 'nothing'>;

/** Each choice of `care_covers` takes in the one before it. */
const COVERED: Record<Config['care_covers'], Area[]> = {
  nothing: [],
  website: ['website'],
  hosting: ['website', 'hosting'],
  domain: ['website', 'hosting', 'domain'],
};

/** Who has to act on a finding: the agency where it looks after that, or else whom a report names. */
export function actorOf(
  { id }: Finding,
  platform: Assessment['platform'],
  covers: Config['care_covers'],
): Actor {
  const { fixer = 'developer', section, group } = checkOf(id) ?? {};
  const named = typeof fixer === 'string' ? fixer : fixer(platform);
  const isDomain = section === 'domain' || id === 'address-changed';
  // Whoever keeps a site cleans it after a break-in. Only an outage begins with the host.
  const isHosting = named === 'host' && (group !== 'trouble' || id === 'site-down');
  const area = isDomain ? 'domain' : isHosting ? 'hosting' : 'website';
  return COVERED[covers].includes(area) ? 'we' : named;
}

/** What a reviewer has left to the client stays theirs. */
export function actorOfManual(fixer: Exclude<Actor, 'we'>, covers: Config['care_covers']): Actor {
  const area = fixer === 'host' ? 'hosting' : 'website';
  return fixer !== 'you' && COVERED[covers].includes(area) ? 'we' : fixer;
}
