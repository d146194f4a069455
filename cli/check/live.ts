import type { Software } from '../../core/assessment';
import { withProgress } from '../../runtime/progress';
import { shutdownRequested } from '../../runtime/shutdown';
import type { Say } from '../../service/platform/language/wording';
import { currentData } from '../../service/results/advisories/current';
import { type CheckerOptions, LocalChecker } from '../../worker/local/checker';
import { lookUpSeen } from './look-up';
import { OutcomeFile } from './outcome-file';
import { warn } from './output';
import { reportOfScan, type SiteReport } from './site-report';

/** Sites under way or waiting for room at their address. Those behind them cost nothing yet. */
const SITES_IN_HAND = 1000;

/** Scans every site, and then gives their reports one by one, in the list's order. */
export async function* checkLive(
  targets: string[],
  options: CheckerOptions,
  say: Say,
): AsyncGenerator<SiteReport> {
  const { config } = options;
  const interrupted = new AbortController();
  void shutdownRequested().then(() => interrupted.abort());
  const outcomes = new OutcomeFile();
  try {
    const software = await scanAll(targets, options, outcomes, interrupted.signal);
    const notes = await withProgress((progress) => {
      progress.step('Looking up plugins and libraries');
      return lookUpSeen(config, software, interrupted.signal);
    });
    for (const note of notes) warn(note);
    const advisories = await currentData({ config });
    for (const target of targets)
      yield reportOfScan(advisories, target, outcomes.read(target), say);
  } finally {
    outcomes.close();
  }
}

/** Gives the software that was seen, each piece once. */
async function scanAll(
  targets: string[],
  options: CheckerOptions,
  outcomes: OutcomeFile,
  interrupted: AbortSignal,
): Promise<Software[]> {
  const checker = await LocalChecker.start(options);
  if (interrupted.aborted) checker.interrupt();
  interrupted.addEventListener('abort', () => checker.interrupt());
  if (checker.caveat !== null) warn(checker.caveat);
  const seen = new Map<string, Software>();
  const queue = targets.values();
  await withProgress((progress) => {
    progress.step('Checking', targets.length);
    async function checkInTurn(): Promise<void> {
      for (const target of queue) {
        const outcome = await checker.check(target);
        outcomes.write(target, outcome);
        for (const each of 'failure' in outcome ? [] : outcome.result.assessment.software)
          seen.set(JSON.stringify(each), each);
        progress.advance();
      }
    }
    return Promise.all(targets.slice(0, SITES_IN_HAND).map(checkInTurn));
  }).finally(() => checker.close());
  return [...seen.values()];
}
