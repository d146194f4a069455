import { sortName } from '../core/fold';
import { DAY } from '../runtime/time';
import { alterTable, changeRows, createTable, type Step } from './steps';
import { counter, instant } from './tables';

export const steps: Step[] = [
  createTable('clients', (table) => {
    table.increments('id');
    table.string('mailbox', 254).notNullable().unique();
    table.string('contact_email', 254).notNullable();
    table.string('contact_name', 190).notNullable();
    table.string('sort_name', 254).notNullable();
    table.string('language', 35);
    table.boolean('language_chosen').notNullable().defaultTo(false);
    instant(table, 'created_at').notNullable();
    instant(table, 'last_report_at');
    table.index(['sort_name', 'mailbox']);
  }),

  alterTable('invitations', (table) => {
    counter(table, 'reminders');
    instant(table, 'remind_at').index();
  }),

  // The first reminder is due 7 days after the mail, which is 23 days before the invitation expires.
  changeRows(async (db) => {
    await db('invitations')
      .where({ state: 'open' })
      .update({ remind_at: db.raw('expires_at - ?', [23 * DAY]) });
  }),

  changeRows(async (db) => {
    const named = ['mailbox', 'contact_email', 'contact_name'];
    const invited = await db('invitations').select<Mention[]>(...named, 'created_at');
    const confirmed = await db('requests')
      .where({ run_number: 1, erased_at: null })
      .whereNotNull('confirmed_at')
      .select<Mention[]>(...named, 'confirmed_at as created_at');
    const reported: { mailbox: string; at: number }[] = await db('outbox')
      .join('requests', 'requests.id', 'outbox.request_id')
      .where({ 'outbox.kind': 'report', 'outbox.state': 'accepted', erased_at: null })
      .groupBy('mailbox')
      .select('mailbox')
      .max('handed_at as at');
    const lastReports = new Map(reported.map(({ mailbox, at }) => [mailbox, at]));

    const found = new Map<string, Mention>();
    for (const each of [...invited, ...confirmed].sort((a, b) => a.created_at - b.created_at)) {
      const earlier = found.get(each.mailbox);
      // A request that was signed from a nameless invitation has the address for a name.
      const name =
        each.contact_email.startsWith(each.contact_name) && each.contact_name.includes('@')
          ? ''
          : each.contact_name;
      found.set(each.mailbox, {
        ...each,
        contact_name: name || (earlier?.contact_name ?? ''),
        created_at: earlier?.created_at ?? each.created_at,
      });
    }
    const rows = [...found.values()].map((row) => ({
      ...row,
      sort_name: sortName(row.contact_name || row.mailbox),
      last_report_at: lastReports.get(row.mailbox) ?? null,
    }));
    for (let at = 0; at < rows.length; at += 200)
      await db('clients').insert(rows.slice(at, at + 200));
  }),
];

interface Mention {
  mailbox: string;
  contact_email: string;
  contact_name: string;
  created_at: number;
}
