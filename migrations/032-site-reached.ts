import { alterTable, type Step } from './steps';

export const steps: Step[] = [
  alterTable('site_locks', (table) => table.boolean('was_reached').notNullable().defaultTo(false)),
];
