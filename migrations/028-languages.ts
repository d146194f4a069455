import { alterTable, createTable, type Step } from './steps';
import { digest, instant } from './tables';

export const steps: Step[] = [
  alterTable('requests', (table) => {
    table.string('language', 35);
  }),
  alterTable('acceptances', (table) => {
    table.string('language', 35);
  }),
  alterTable('acceptances', (table) => {
    table.text('summary_form');
  }),
  alterTable('terms_versions', (table) => {
    table.string('language', 35);
  }),
  createTable('terms_translations', (table) => {
    table.string('version', 64).notNullable();
    table.string('language', 35).notNullable();
    digest(table, 'sha256').notNullable();
    instant(table, 'published_at').notNullable();
    table.primary(['version', 'language']);
  }),
];
