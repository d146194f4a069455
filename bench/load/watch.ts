import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import type { Figure } from '../benchmark';
import { timeAndMemory } from './processes';

const MOST_MB = 400;
const LONGEST_WAIT_MS = 500;

/** A thread of its own asks, so that the work of making the load is not counted as the service's. */
const ASK_LIVEZ = `
  const { parentPort, workerData: url } = require('node:worker_threads');
  const { setTimeout: sleep } = require('node:timers/promises');
  let isOver = false;
  parentPort.once('message', () => (isOver = true));
  (async () => {
    await (await fetch(url)).text();
    parentPort.postMessage('ready');
    let longest = 0;
    while (!isOver) {
      const askedAt = performance.now();
      const answer = await fetch(url);
      await answer.text();
      if (!answer.ok) throw new Error('/livez answered ' + answer.status);
      longest = Math.max(longest, performance.now() - askedAt);
      await sleep(20);
    }
    parentPort.postMessage(longest);
  })();
`;

/** A figure that has a limit. Past it, the benchmark ends with a failure, after it has printed all. */
export function limited(name: string, value: number, limit: number, unit: string): Figure {
  if (value >= limit) {
    console.error(`${name} is past its limit.`);
    process.exitCode = 1;
  }
  return { name, ours: Math.ceil(value), peer: null, unit: `${unit} (limit ${limit})` };
}

/** The most memory that a process and its children hold until `run` ends, as the figure `NAME-memory`. */
export async function peakMemory(name: string, pid: number, run: Promise<unknown>) {
  const { peakMib } = await timeAndMemory(Object.assign(run, { pid }));
  return limited(`${name}-memory`, Math.max(peakMib, highWaterMib(pid)), MOST_MB, 'MB');
}

/** The kernel's own note of the peak, which no sampling can miss. A process that has ended has none. */
function highWaterMib(pid: number): number {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  } catch {
    return 0;
  }
}

/** Runs a load against a fresh service, and gives `NAME-memory` and `NAME-livez`, the longest wait. */
export async function underLoad(
  name: string,
  service: { url: string; pid: number },
  load: () => Promise<unknown>,
): Promise<Figure[]> {
  const asker = new Worker(ASK_LIVEZ, { eval: true, workerData: `${service.url}/livez` });
  try {
    await once(asker, 'message');
    const [memory, [longest]] = await Promise.all([
      peakMemory(name, service.pid, load()).finally(() => asker.postMessage('over')),
      once(asker, 'message'),
    ]);
    return [memory, limited(`${name}-livez`, longest, LONGEST_WAIT_MS, 'ms')];
  } finally {
    await asker.terminate();
  }
}
