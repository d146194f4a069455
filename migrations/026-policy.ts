import type { Knex } from 'knex';
import { alterTable, changeRows, createTable, type Step } from './steps';
import { instant } from './tables';

const BATCH = 200;

interface StoredReview {
  request_id: number;
  decisions: string;
  saved_by: string;
  saved_at: number;
}

export const dismissalSteps: Step[] = [
  alterTable('dismissals', (table) => {
    table.string('severity', 16);
    table.string('batch', 16).index();
  }),
  changeRows(takeOverRatings),
];

export const siteSteps: Step[] = [
  alterTable('site_findings', (table) => {
    table.string('own_severity', 16).notNullable().defaultTo('info');
    table.string('policy', 16);
    table.index(['finding', 'own_severity', 'policy', 'site_id'], 'site_findings_by_policy');
    table.index(['state', 'finding', 'severity']);
  }),
  alterTable('sites', (table) => {
    table.boolean('needs_look').notNullable().defaultTo(false);
    table.index(['needs_look', 'request_id']);
  }),
  changeRows((db) => db.raw('insert into stale_sites (site) select site from sites')),
];

export const steps: Step[] = [
  createTable('policy_changes', (table) => {
    table.integer('revision').unsigned().notNullable().primary();
    table.string('check_id', 64).notNullable();
    table.index(['check_id', 'revision']);
    table.string('rating', 16).notNullable();
    table.text('reason').notNullable();
    table.string('changed_by', 190).notNullable();
    instant(table, 'changed_at').notNullable();
  }),
  ...dismissalSteps,
  ...siteSteps,
];

/** Only the ratings of a site's latest review were in force. They last while the evidence is the same to the letter. */
async function takeOverRatings(db: Knex): Promise<void> {
  const latest = await db('reviews')
    .join('requests', 'requests.id', 'request_id')
    .whereNull('erased_at')
    .groupBy('site')
    .max<{ id: number }[]>({ id: 'request_id' });
  const ids = latest.map(({ id }) => id).sort((a, b) => a - b);
  for (let from = 0; from < ids.length; from += BATCH) {
    const some = ids.slice(from, from + BATCH);
    const reviews = await db<StoredReview>('reviews').whereIn('request_id', some);
    await db.batchInsert('dismissals', reviews.flatMap(ratingsIn), BATCH);
  }
}

function ratingsIn({ request_id, decisions, saved_by, saved_at }: StoredReview): object[] {
  type Decision = { action: string; severity?: string; reason?: string };
  return Object.entries(JSON.parse(decisions) as Record<string, Decision>)
    .filter(([, { action }]) => action === 'rerate')
    .map(([finding_key, { severity, reason = '' }]) => ({
      request_id,
      made_in: request_id,
      finding_key,
      undone: 1,
      severity,
      reason,
      decided_by: saved_by,
      decided_at: saved_at,
    }));
}
