import { resolve } from 'node:path';

/** The checkout whose build is run: this one, unless a benchmark is to measure another. */
export const PRODUCT = resolve(process.env.CT_SCAN_BENCH_PRODUCT ?? '.');

export const COMMAND = `${PRODUCT}/dist/cli.js`;
