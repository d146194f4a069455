import { alterTable, createTable, onMysql, type Step } from './steps';
import { digest, requestId } from './tables';

export const steps: Step[] = [
  createTable('run_patterns', (table) => {
    table.increments('id');
    requestId(table).index();
    digest(table, 'hash').notNullable();
    table.text('steps', 'mediumtext').notNullable();
    digest(table, 'scope_hash').notNullable();
    digest(table, 'terms_hash').notNullable();
    digest(table, 'summary_hash');
    table.text('challenges');
    table.text('control_host');
    table.text('control_record');
    table.text('proven_hosts');
    table.text('control_evidence');
  }),
  alterTable('requests', (table) => table.integer('pattern_id').unsigned()),
  alterTable('result_bodies', (table) => {
    table.string('checker_revision', 40);
    table.text('sighting');
  }),
  // Every run had an entry in each of these, and others serve their queries.
  alterTable('requests', (table) => {
    table.dropIndex(['recipient']);
    table.dropIndex(['site']);
    table.dropIndex(['state', 'created_at']);
    table.dropIndex(['state', 'queued_at']);
    table.dropIndex([], 'requests_by_expiry');
  }),
  // Six indexes repeat these words for every run, and InnoDB leaves a third of their pages empty.
  onMysql(`alter table requests
    modify state enum('awaiting_confirmation', 'awaiting_control', 'blocked', 'queued', 'leased',
      'running', 'completed', 'failed', 'failed_unknown', 'expired', 'cancelled') not null,
    modify stage enum('confirming', 'proof', 'scanning', 'review', 'reported', 'routine', 'ended') not null,
    modify verdict enum('potentially_affected', 'fixed_version_reported', 'unknown')`),
];
