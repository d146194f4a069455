import type { Software } from '../../core/assessment';
import type { Config } from '../../runtime/config';
import { errorMessage } from '../../runtime/errors';
import { mayLookUp } from '../../service/results/advisories/store';

/** Looks up what the scans have seen, into the home's folder. Gives what the user should be told. */
export async function lookUpSeen(
  config: Config,
  software: Software[],
  signal: AbortSignal,
): Promise<string[]> {
  if (!mayLookUp(config) || software.every(({ kind }) => kind === 'server')) return [];
  const { lookUp } = await import('../../service/results/advisories/lookups/look-up');
  try {
    const { failures, left } = await lookUp({ config }, software, { nowMs: Date.now(), signal });
    return [
      ...Array.from(failures, ([host, why]) => `${host} could not be asked: ${why}.`),
      ...(left > 0 ? [`${left} more plugins and themes will be looked up at the next run.`] : []),
    ];
  } catch (error) {
    // The scans are made, and their results are worth having without it.
    return [`What was looked up could not be kept in ${config.home}: ${errorMessage(error)}`];
  }
}
