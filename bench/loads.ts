import type { Benchmark } from './benchmark';
import { pdf } from './pdf';

/** What must neither exhaust the memory nor block the service. Each can also be run by its own name. */
export const LOADS: Record<string, Benchmark> = { pdf };
