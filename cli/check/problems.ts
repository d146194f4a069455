import { explainFirewall } from '../../core/checks/explain';
import { SEARCH_ENGINES } from '../../core/observation';
import type { ScanObstacle } from '../../plugin/contract/obstacles';
import type { RecordedPage } from './har';
import { isPhrase, type Phrase, type Say } from '../../service/platform/language/wording';

/** Why a site was not assessed. */
export interface Problem {
  reason: string;
  detail: string;
  message: string;
}

type Reason =
  ScanObstacle['reason'] | NonNullable<RecordedPage['gap']> | 'interrupted' | 'page_not_assessed';

/** Every reason that a scan or a recording can give has its phrase. */
const phraseOf = (reason: Reason): Phrase => `problem.${reason}`;

export function problemOf(say: Say, reason: string, detail = ''): Problem {
  if (reason === 'robots_disallowed' && detail === SEARCH_ENGINES)
    return { reason, detail, message: say('problem.search_engines') };
  const phrase = phraseOf(reason as Reason);
  const [known, aside] = isPhrase(phrase) ? [phrase, detail] : (['problem.other', reason] as const);
  const sentence = `${say(known)}${aside && ` (${aside})`}.`;
  const advice = reason === 'firewall_challenge' ? ` ${explainFirewall(detail, say)}` : '';
  return { reason, detail, message: sentence + advice };
}
