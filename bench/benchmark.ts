import type { Lab } from '../test/lab/lab';

export interface Figure {
  name: string;
  ours: number;
  /** Null when no other tool does the same job. */
  peer: number | null;
  unit: string;
}

/** One with many figures yields them, so that each is printed as it comes. */
export type Benchmark = (lab: Lab, mariadbUrl: string) => Promise<Figure[]> | AsyncIterable<Figure>;

/** By nearest rank, so the answer is always one of the samples. */
export function percentile(samples: number[], rank: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * rank) / 100) - 1];
}

export function tenths(value: number): number {
  return Number(value.toFixed(1));
}

/** The median time of `run`, which may say how long its own part took. */
export async function timed(
  name: string,
  run: () => Promise<unknown>,
  samples = 7,
): Promise<Figure> {
  const times: number[] = [];
  while (times.length < samples) {
    const startedAt = performance.now();
    const own = (await run()) as { ms?: number } | undefined;
    times.push(own?.ms ?? performance.now() - startedAt);
  }
  return { name, ours: Math.round(percentile(times, 50)), peer: null, unit: 'ms (median)' };
}
