import { alterTable, type Step } from './steps';

export const steps: Step[] = [
  alterTable('site_locks', (table) => table.integer('traffic_tail_ms')),
];
