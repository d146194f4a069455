import { alterTable, changeRows, type Step } from './steps';
import { instant } from './tables';

export const steps: Step[] = [
  alterTable('requests', (table) => {
    table.string('staff_look', 16).index();
    instant(table, 'servers_compared_at');
    table.boolean('invited').notNullable().defaultTo(false);
    // Pending proofs are counted, searched and sorted without reading a row.
    table.index(['stage', 'expires_at', 'invited', 'site', 'mailbox'], 'requests_by_expiry');
  }),
  changeRows((db) =>
    db('requests').whereIn('id', db('invited_sites').select('request_id')).update({ invited: 1 }),
  ),
  alterTable('series', (table) => {
    table.text('review_servers');
    table.integer('review_site_id').unsigned();
    table.string('suspension', 32);
    table.text('changed_servers');
    instant(table, 'earliest_at');
    table.index(['proof_lost_at']);
  }),
];
