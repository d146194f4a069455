import type { Knex } from 'knex';
import { recipientOf } from '../../../core/mailbox';
import { hmac } from '../../../plugin/contract/hashing';
import { groupBy } from '../../../runtime/lists';
import { notWithdrawn, seriesSince, SUMMARY_PROFILES } from '../../authorization/recipients/terms';
import type { Context } from '../../platform/context';
import { requests } from '../../platform/tables/requests';
import { monthBounds } from '../care/month';

export interface Covered {
  series_id: number;
  /** The series' latest check. */
  request_id: number;
  site: string;
}

/**
 * What one report is about. A client with sites under both terms has two: the sites under the newer
 * terms do not wait for a review, and those under the older never reach a recipient.
 */
export interface Scope {
  identity: string;
  mailbox: string;
  isJoint: boolean;
  covered: Covered[];
}

function seriesIn(db: Knex, month: string): Knex.QueryBuilder {
  const { from, to } = monthBounds(month);
  return seriesSince(db, from).where('series.started_at', '<', to);
}

/** The mailbox of each series that is to be reported on. Asked for distinct ones, SQLite would read every run. */
export async function mailboxesIn(db: Knex, month: string): Promise<string[]> {
  return (await seriesIn(db, month).modify(notWithdrawn).pluck('requests.mailbox')) as string[];
}

export async function scopesOf(
  { db, secret }: Context,
  month: string,
  mailboxes: string[],
): Promise<Scope[]> {
  type Row = Covered & { mailbox: string };
  // By the index that leaves out the scheduled runs.
  const signedByThem = (query: Knex.QueryBuilder): void =>
    void query
      .whereIn('recipient', mailboxes.map(recipientOf))
      .where({ run_number: 1 })
      .whereIn('mailbox', mailboxes);
  const theirs = (): Knex.QueryBuilder => seriesIn(db, month).modify(signedByThem);
  const standing = await theirs()
    .modify(notWithdrawn)
    .orderBy('series.request_id')
    .select('mailbox', 'site', 'series.request_id as series_id')
    .select<Row[]>(db.raw('coalesce(last_scan_id, latest_id) as request_id'));

  // A report tells of all the signer's checks of a site, so one under older terms decides.
  const { from, to } = monthBounds(month);
  const single = requests(db)
    .modify(signedByThem)
    .whereRaw('coalesce(series_id, 0) = 0')
    .whereBetween('started_at', [from, to - 1]);
  const keyOf = ({ mailbox, site }: Row): string => `${mailbox} ${site}`;
  const older = new Set<string>();
  for (const query of [theirs(), single]) {
    const rows = await query
      .whereNotIn('profile', SUMMARY_PROFILES)
      .select<Row[]>('mailbox', 'site');
    for (const row of rows) older.add(keyOf(row));
  }

  const groups = groupBy(standing, (row) => `${row.mailbox}|${String(older.has(keyOf(row)))}`);
  return [...groups].map(([key, rows]) => ({
    identity: hmac(secret, `care|${month}|${key}`).slice(0, 32),
    mailbox: rows[0]?.mailbox ?? '',
    isJoint: !rows.some((row) => older.has(keyOf(row))),
    covered: rows.map(({ series_id, request_id, site }) => ({ series_id, request_id, site })),
  }));
}
