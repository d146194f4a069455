import type { Knex } from 'knex';
import { createTable, instant, requestId } from './tables';

export async function up(db: Knex): Promise<void> {
  await createTable(db, 'digests', (table) => {
    table.integer('id').unsigned().primary();
    instant(table, 'made_at').notNullable();
    table.string('state', 16).notNullable();
    table.integer('items').notNullable();
    table.string('fault', 300);
    table.index(['state', 'id']);
  });

  await createTable(db, 'digest_entries', (table) => {
    table.string('site', 253).notNullable();
    table.integer('digest_id').unsigned().notNullable().index();
    table.primary(['site', 'digest_id']);
    requestId(table).index();
    table.text('told', 'mediumtext').notNullable();
    table.text('item', 'mediumtext');
  });
}
