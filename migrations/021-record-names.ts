import { alterTable, type Step } from './steps';

export const steps: Step[] = [
  alterTable('requests', (table) => {
    table.text('control_record');
    table.text('control_first_miss');
  }),
];
