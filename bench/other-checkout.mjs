// With CT_SCAN_BENCH_PRODUCT=FOLDER, the benchmarks measure the build in that checkout.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Plugins for esbuild. Only a checkout's own seed knows its tables, so that replaces ours. */
export function otherCheckout() {
  if (!process.env.CT_SCAN_BENCH_PRODUCT) return [];
  const folder = resolve(process.env.CT_SCAN_BENCH_PRODUCT);
  if (!existsSync(join(folder, 'dist/cli.js')))
    throw new Error(`${folder} has no dist/cli.js. Run "npm ci" there first.`);
  const setup = (build) => {
    build.onResolve({ filter: /^\.+(\/load)?\/seed$/ }, () => ({
      path: join(folder, 'bench/load/seed.ts'),
    }));
    build.onResolve({ filter: /^ct-scan\/package\.json$/ }, () => ({
      path: join(folder, 'package.json'),
      external: true,
    }));
  };
  return [{ name: 'other-checkout', setup }];
}
