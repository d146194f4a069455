import { alterTable, createTable, type Step } from './steps';
import { digest, instant, requestId } from './tables';

export const steps: Step[] = [
  createTable('report_previews', (table) => {
    requestId(table);
    table.string('viewer', 255).notNullable();
    digest(table, 'findings_hash').notNullable();
    table.integer('review_version').notNullable();
    instant(table, 'previewed_at').notNullable();
    table.primary(['request_id', 'viewer']);
  }),
  alterTable('deferred_bindings', (table) => table.text('base', 'mediumtext')),
];
