import type { Installation } from '../../test/lab/installation';
import { percentile } from '../benchmark';

const SAMPLES = 20;

/** Times one GET of the admin API. An answer that is stale or empty would flatter it, and is refused. */
export function adminReader(product: Installation, token: string) {
  return async (path: string, { mayBeBehind = false, mayBeEmpty = false } = {}) => {
    const began = performance.now();
    const answer = await fetch(`${product.url}/ct-scan/v1/admin${path}`, {
      headers: { authorization: `Bearer ${token}` },
    });
    const body = await answer.json();
    if (!answer.ok || (body.behind > 0 && !mayBeBehind) || (body.count === 0 && !mayBeEmpty))
      throw new Error(`${path}: ${JSON.stringify(body)}`);
    return { ms: performance.now() - began, body };
  };
}

/** The 95th percentile of the slowest query, over its first page and its second. */
export async function slowestOf(
  get: ReturnType<typeof adminReader>,
  paths: string[],
): Promise<number> {
  const results = [];
  for (const path of paths) {
    const cursor = (await get(path)).body.next_cursor;
    const second = `${path}${path.includes('?') ? '&' : '?'}cursor=${cursor}`;
    const times = [];
    for (let n = 0; n < SAMPLES; n += 1)
      times.push((await get(cursor && n % 2 ? second : path)).ms);
    results.push({
      path,
      ms: Math.round(percentile(times, 95)),
      median: Math.round(percentile(times, 50)),
    });
  }
  results.sort((a, b) => b.ms - a.ms);
  for (const { path, ms, median } of results.slice(0, 8))
    console.error(`  ${ms} ms (median ${median}) ${path}`);
  return results[0].ms;
}
