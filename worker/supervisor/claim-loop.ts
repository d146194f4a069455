import { hostOf, isNormalizedTarget } from '../../core/target';
import { sha256 } from '../../plugin/contract/hashing';
import { PROFILE_IDS } from '../../plugin/contract/profiles';
import { type ControlTask, type Job, MAX_WAIT_S } from '../../plugin/contract/worker-routes';
import type { Logger } from '../../runtime/log';
import type { Pacer } from './pacer';
import type { Reply, ServiceClient } from './service-client';
import { backoffMs, pause } from './timing';

/** Keeps a service that says it waited, but did not, from being called in a tight loop. */
const MIN_EMPTY_CLAIM_MS = 250;

export interface WorkKind<Work> {
  route: 'claim' | 'control/claim';
  /** Resolves when one more piece of work could begin at once. */
  ready(): Promise<void>;
  run(work: Work): Promise<void>;
  /** Told of the outcome of each claim. */
  heard?(reply: Reply<WorkKind<Work>['route']>): void;
}

export interface ClaimSettings {
  client: ServiceClient;
  log: Logger;
  pacer: Pacer;
  concurrency: number;
  pollMs: number;
  stopping: AbortSignal;
}

/** Claims and runs one kind of work until `stopping` aborts, then waits for what is running. */
export async function claimLoop<Work extends Job | ControlTask>(
  kind: WorkKind<Work>,
  { client, log, pacer, concurrency, pollMs, stopping }: ClaimSettings,
): Promise<void> {
  const running = new Set<Promise<void>>();
  let slotFreed = (): void => undefined;
  let claimFailures = 0;
  // A worker that cannot run jobs, with a full disk for one, must not lease the whole queue.
  let runFailures = 0;

  function begin(work: Work): void {
    const run = kind
      .run(work)
      .then(() => void (runFailures = 0))
      .catch((error: unknown) => {
        runFailures += 1;
        log.error({ job: work.id, err: error }, 'claimed work could not be run');
      })
      .finally(() => {
        running.delete(run);
        slotFreed();
      });
    running.add(run);
  }

  /** Gives the pause before the next claim. */
  async function claim(): Promise<number> {
    await kind.ready();
    const askedAt = performance.now();
    const reply = await client.call(
      kind.route,
      {
        profiles: [...PROFILE_IDS],
        pauses: true,
        ...(kind.route === 'claim' ? { name_servers: true } : { sightings: true, records: true }),
      },
      { signal: stopping, waitS: MAX_WAIT_S },
    );
    const elapsedMs = performance.now() - askedAt;
    kind.heard?.(reply);
    if (reply.kind !== 'answered') {
      throw new Error(reply.kind === 'refused' ? reply.reason : reply.detail);
    }
    const work = ('job' in reply.answer ? reply.answer.job : reply.answer.task) as Work | null;
    if (work === null) return (reply.waited ? MIN_EMPTY_CLAIM_MS : pollMs) - elapsedMs;
    if (!isNormalizedTarget(work.target) || sha256(work.target) !== work.scope_hash) {
      throw new Error(`the target of job ${work.id} is not the one that was authorized`);
    }
    if (work.traffic_tail_ms !== undefined)
      pacer.noteEnd(hostOf(work.target), work.traffic_tail_ms);
    begin(work);
    return 0;
  }

  const isStopping = (): boolean => stopping.aborted;
  while (!isStopping()) {
    if (running.size >= concurrency) await new Promise<void>((resolve) => (slotFreed = resolve));
    if (runFailures > 0) await pause(backoffMs(runFailures, pollMs), stopping);
    if (isStopping()) break;
    try {
      const pauseMs = await claim();
      if (claimFailures > 0) log.info({ route: kind.route }, 'claims work again');
      claimFailures = 0;
      if (pauseMs > 0) await pause(pauseMs, stopping);
    } catch (error) {
      if (isStopping()) break;
      claimFailures += 1;
      // At the 1st, 2nd, 4th, 8th… failure, so that a long outage does not fill the log.
      if (Number.isInteger(Math.log2(claimFailures))) {
        log.warn({ route: kind.route, failures: claimFailures, err: error }, 'cannot claim work');
      }
      await pause(backoffMs(claimFailures, pollMs), stopping);
    }
  }
  await Promise.all(running);
}
