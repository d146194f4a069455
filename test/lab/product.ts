import { resolve } from 'node:path';

/** The checkout whose build is run: this one, unless a benchmark is to measure another. */
export const PRODUCT = resolve(process.env.CT_SCAN_BENCH_PRODUCT ?? '.');

export const COMMAND = `${PRODUCT}/dist/cli.js`;

/** What every run of the product takes from the environment of the suite or benchmark that starts it. */
export function inherited(): NodeJS.ProcessEnv {
  const { PATH, TMPDIR, CT_SCAN_LOW_PRIORITY } = process.env;
  return { PATH, TMPDIR, CT_SCAN_LOW_PRIORITY };
}
