import type { Benchmark } from './benchmark';
import { clientList } from './client-list';
import { flood } from './flood';
import { har } from './har';
import { pdf } from './pdf';

/** What must neither exhaust the memory nor block the service. Each can also be run by its own name. */
export const LOADS: Record<string, Benchmark> = { 'client-list': clientList, flood, har, pdf };
