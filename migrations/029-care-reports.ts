import { alterTable, createTable, isMysql, type Step } from './steps';
import { counter, digest, instant, requestId } from './tables';

/** To add a foreign key on SQLite, knex would rebuild the table. A new column can bring its own. */
function addToOutbox(column: string, parent: string): Step {
  return {
    schema: (db) =>
      db.schema.raw(
        isMysql(db)
          ? `alter table outbox add column ${column} int unsigned, add index outbox_${column}_index (${column}),
             add constraint outbox_${column}_foreign foreign key (${column}) references ${parent} (id) on delete cascade`
          : `alter table outbox add column ${column} integer references ${parent} (id) on delete cascade`,
      ),
  };
}

function indexOnSqlite(column: string): Step {
  return {
    schema: (db) =>
      isMysql(db) ? db.schema : db.schema.alterTable('outbox', (table) => table.index([column])),
  };
}

export const steps: Step[] = [
  createTable('care_months', (table) => {
    table.string('month', 7).primary();
    instant(table, 'drafted_at');
    counter(table, 'revision');
    table.text('note');
    counter(table, 'note_revision');
    table.integer('previewed_revision');
  }),

  createTable('care_logos', (table) => {
    digest(table, 'hash').primary();
    table.string('type', 16).notNullable();
    table.text('base64', 'mediumtext').notNullable();
  }),

  createTable('care_reports', (table) => {
    table.increments('id');
    table.string('identity', 32).notNullable().unique();
    requestId(table).index();
    table.string('month', 7).notNullable();
    table.string('mailbox', 254).notNullable();
    table.string('status', 16).notNullable();
    table.boolean('is_joint').notNullable();
    table.integer('revision').notNullable();
    digest(table, 'hash').notNullable();
    digest(table, 'logo_hash').index();
    table.string('reviewer', 255);
    table.integer('opened_revision');
    table.string('released_by', 255);
    instant(table, 'released_at');
    table.text('note');
    for (const name of ['words', 'series', 'holds', 'glance'])
      table.text(name, 'mediumtext').notNullable();
    // Last, so that SQLite reads the other columns without it.
    table.text('body', 'longtext').notNullable();
    table.index(['month', 'status', 'mailbox']);
    table.index(['mailbox', 'month']);
  }),

  createTable('care_report_sites', (table) => {
    table.integer('care_report_id').unsigned().notNullable();
    table.foreign('care_report_id').references('care_reports.id').onDelete('CASCADE');
    table.integer('series_id').unsigned().notNullable().index();
    requestId(table).index();
    table.string('site', 253).notNullable();
    table.primary(['care_report_id', 'series_id']);
  }),

  createTable('care_recipients', (table) => {
    table.increments('id');
    table.string('identity', 32).notNullable().unique();
    table.integer('client_id').unsigned().notNullable().index();
    table.foreign('client_id').references('clients.id').onDelete('CASCADE');
    table.string('contact_email', 254).notNullable();
    table.string('mailbox', 254).notNullable().index();
    instant(table, 'named_at').notNullable();
    instant(table, 'confirmed_at');
  }),

  createTable('care_asks', (table) => {
    digest(table, 'key').primary();
    instant(table, 'at').notNullable().index();
  }),

  addToOutbox('care_report_id', 'care_reports'),
  indexOnSqlite('care_report_id'),
  addToOutbox('care_recipient_id', 'care_recipients'),
  indexOnSqlite('care_recipient_id'),
  // Finds a site's signatures, and its checks of one month, without reading a year of runs.
  alterTable('requests', (table) => table.index(['site', 'run_number', 'started_at'])),
  alterTable('journal', (table) => table.index(['kind', 'identity'])),
];
