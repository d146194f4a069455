import type { Hop, Observation } from '../observation';
import type { Answered, CheckOutcome } from './check';

/** Where Google's guidance on the first byte puts "poor". */
const SLOW_MS = 1800;

/** One slow answer may be a cold cache. The result holds no time, which would differ in every run. */
export function checkSpeed({ hops, beyond }: Observation): CheckOutcome {
  const times = [hops, beyond?.fromSearch?.hops].flatMap((each) => firstByteOf(each) ?? []);
  const slow = times.filter((ms) => ms > SLOW_MS);
  if (slow.length > 1)
    return { severity: 'low', evidence: { code: 'slow_twice', seconds: SLOW_MS / 1000 } };
  if (times.length === 0) return { reason: 'not_recorded' };
  return slow.length === 0 ? 'passed' : { reason: 'slow_once' };
}

/** The site seemed down, and a minute later it was there. */
export function checkBlip({ beyond }: Observation, { site }: Answered): CheckOutcome | null {
  return site && beyond?.firstLook ? { severity: 'info', evidence: { code: 'blip' } } : null;
}

function firstByteOf(hops: readonly Hop[] = []): number | undefined {
  return hops.findLast(
    ({ purpose, answer }) =>
      (purpose === 'homepage' || purpose === 'from_search') &&
      answer !== null &&
      answer.status < 300,
  )?.firstByteMs;
}
