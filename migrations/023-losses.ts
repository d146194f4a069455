import { alterTable, createTable, type Step } from './steps';
import { instant } from './tables';

export const steps: Step[] = [
  createTable('losses', (table) => {
    table.increments('id');
    table.string('kind', 32).notNullable();
    table.string('identity', 32);
    table.integer('former_id').unsigned();
    table.text('names');
    instant(table, 'at').notNullable();
  }),
  alterTable('outbox', (table) => table.integer('revision_in_doubt')),
];
