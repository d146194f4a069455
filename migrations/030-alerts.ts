import { alterTable, changeRows, createTable, type Step } from './steps';
import { instant, requestId } from './tables';

export const steps: Step[] = [
  alterTable('requests', (table) => {
    table.boolean('further').notNullable().defaultTo(false);
  }),
  alterTable('series', (table) => {
    instant(table, 'regular_at');
  }),

  createTable('alerts', (table) => {
    table.increments('id');
    requestId(table).index();
    table.string('kind', 16).notNullable();
    table.string('key', 32).notNullable().index();
    table.text('identity');
    table.string('severity', 16);
    table.text('found', 'mediumtext');
    table.boolean('recurs').notNullable().defaultTo(false);
    instant(table, 'created_at').notNullable();
    instant(table, 'due_at').notNullable();
    table.string('batch', 24).index();
    instant(table, 'batched_at').index();
    table.integer('mail_id').unsigned().index();
  }),

  createTable('alert_marks', (table) => {
    table.string('key', 32).primary();
    table.string('state', 16).notNullable();
    table.boolean('recurs').notNullable().defaultTo(false);
    table.string('site_key', 16).notNullable().index();
    instant(table, 'at').notNullable();
  }),

  // What earlier checks found is no news.
  changeRows((db) =>
    db.raw(`insert into installation (name, value)
      select 'alerts_after', last from (select max(finished_at) as last from requests) as checks
      where last is not null`),
  ),
];
