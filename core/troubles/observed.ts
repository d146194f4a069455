import { CIRCLE, lastAnswer, type Observation } from '../observation';
import { type Answer, judgeAnswer, type Trouble } from './answer';
import { down } from './breakdowns';
import { type Reading, readingOf } from './reading';

/** The site's trouble behind a request that got no answer. Null where the fault may be elsewhere. */
export function troubleOfFailure(host: string, reason: string): Trouble | null {
  if (reason === 'dns_no_address') return down({ code: 'no_address', host });
  if (reason === 'dns_failure') return down({ code: 'no_dns_answer', host });
  if (reason === 'address_not_public') return down({ code: 'private_address', host });
  if (reason === 'tls_failed') return down({ code: 'no_handshake', host });
  const isSilent = ['connection_refused', 'connection_failed', 'timeout'].includes(reason);
  return isSilent ? down({ code: 'no_connection', host }) : null;
}

/** What answered a whole scan. `own` means that `reading` is of the site's own homepage. */
export function judgeObservation(observation: Observation): {
  answer: Answer;
  reading: Reading | null;
} {
  const { page, stop, hops } = observation;
  const unknown: Answer = { kind: 'unknown', title: null };
  const last = lastAnswer(observation);
  if (last !== null) {
    const reading = readingOf(last);
    const answer = judgeAnswer(reading);
    if (answer.kind === 'forward' && stop?.reason === 'redirect_loop' && stop.detail === CIRCLE) {
      const url = answer.url.origin + answer.url.pathname;
      return { answer: { kind: 'trouble', ...down({ code: 'redirect_circle', url }) }, reading };
    }
    return { answer: answer.kind === 'own' && page === null ? unknown : answer, reading };
  }
  // An answer that broke off has such a reason too, though its server was reached.
  const hasFailed = hops?.some(({ failure }) => failure === stop?.reason) ?? true;
  const trouble =
    stop && hasFailed ? troubleOfFailure(URL.parse(stop.url)?.hostname ?? '', stop.reason) : null;
  return { answer: trouble === null ? unknown : { kind: 'trouble', ...trouble }, reading: null };
}
