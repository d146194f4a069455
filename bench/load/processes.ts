import { readFileSync } from 'node:fs';

const SAMPLE_EVERY_MS = 200;
const TICKS_A_SECOND = 100;

/** Of a process and all its descendants. */
export function residentMib(pid: number): number {
  return sumOverTree(pid, 'status', (text) => Number(/VmRSS:\s+(\d+)/.exec(text)?.[1] ?? 0) / 1024);
}

/** The same, but what they share, such as Node itself, counts once. */
export function sharedMib(pid: number): number {
  return sumOverTree(
    pid,
    'smaps_rollup',
    (text) => Number(/Pss:\s+(\d+)/.exec(text)?.[1] ?? 0) / 1024,
  );
}

/** Of a process and all its descendants, living or reaped. */
export function cpuSeconds(pid: number): number {
  return sumOverTree(pid, 'stat', (text) => secondsIn(text, 4));
}

export function ownCpuSeconds(pid: number): number {
  return secondsIn(readFileSync(`/proc/${pid}/stat`, 'utf8'), 2);
}

/** The fields are user and system time, and then the same of reaped children. */
function secondsIn(stat: string, fields: number): number {
  const ticks = stat
    .split(') ')[1]
    .split(' ')
    .slice(11, 11 + fields);
  return ticks.reduce((sum, each) => sum + Number(each), 0) / TICKS_A_SECOND;
}

/** How long `run` takes, and the most memory that its processes held together. */
export async function timeAndMemory<T>(run: Promise<T> & { pid: number }, mib = residentMib) {
  const startedAt = performance.now();
  let peakMib = 0;
  const sample = () => (peakMib = Math.max(peakMib, Math.round(mib(run.pid))));
  const sampling = setInterval(sample, SAMPLE_EVERY_MS);
  const outcome = await run.finally(() => clearInterval(sampling));
  return { outcome, peakMib, seconds: (performance.now() - startedAt) / 1000 };
}

function sumOverTree(pid: number, file: string, read: (text: string) => number): number {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return [...children].reduce(
      (sum, child) => sum + sumOverTree(Number(child), file, read),
      read(readFileSync(`/proc/${pid}/${file}`, 'utf8')),
    );
  } catch {
    // It has just exited.
    return 0;
  }
}
