import { alterTable, type Step } from './steps';

export const steps: Step[] = [
  alterTable('site_software', (table) => {
    table.string('about', 600).notNullable().defaultTo('');
  }),
];
