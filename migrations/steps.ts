import type { Knex } from 'knex';

/**
 * A migration is a list of steps. MySQL cannot roll back a change of schema, so the runner notes how
 * far it has come, and goes on from there after an interruption. No step needs to allow for a repeat.
 */
export type Step =
  { schema: (db: Knex) => Knex.SchemaBuilder } | { rows: (db: Knex) => PromiseLike<unknown> };

export const isMysql = (db: Knex): boolean => (db.client as Knex.Client).dialect === 'mysql';

export function createTable(name: string, define: (table: Knex.CreateTableBuilder) => void): Step {
  return { schema: (db) => newTable(db, name, define) };
}

/** For adding columns and indexes. To drop or alter a column on SQLite, knex would rebuild the table: use `sql`. */
export function alterTable(name: string, change: (table: Knex.AlterTableBuilder) => void): Step {
  return { schema: (db) => db.schema.alterTable(name, change) };
}

export function dropTable(name: string): Step {
  return { schema: (db) => db.schema.dropTable(name) };
}

/** One change of schema, in words that both databases take. */
export function sql(statement: string): Step {
  return { schema: (db) => db.schema.raw(statement) };
}

/** One that SQLite has no use for. */
export function onMysql(statement: string): Step {
  return { schema: (db) => (isMysql(db) ? db.schema.raw(statement) : db.schema) };
}

/** It runs in one transaction, which commits exactly once. It must not change the schema. */
export function changeRows(rows: (db: Knex) => PromiseLike<unknown>): Step {
  return { rows };
}

/** A table whose text compares byte for byte on every database. */
export function newTable(
  db: Knex,
  name: string,
  define: (table: Knex.CreateTableBuilder) => void,
): Knex.SchemaBuilder {
  return db.schema.createTable(name, (table) => {
    if (isMysql(db)) {
      table.engine('InnoDB');
      table.charset('utf8mb4');
      table.collate('utf8mb4_bin');
    }
    define(table);
  });
}
