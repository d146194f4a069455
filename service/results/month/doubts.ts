import type { Knex } from 'knex';
import { readFacts } from '../../platform/db/installation';
import { journalRows } from '../../platform/tables/journal';
import { requests } from '../../platform/tables/requests';
import { monthBounds } from '../care/month';
import type { Scope } from './scopes';

type Doubt = 'maybe_sent' | 'maybe_stopped';

/** What a restore may have forgotten about a report: its mail or, without the journal, a Stop. */
export async function doubtsOf(
  db: Knex,
  month: string,
  scopes: Scope[],
): Promise<(scope: Scope) => Doubt | null> {
  const lostAt = Number((await readFacts(db)).journal_lost_at ?? 0);
  if (lostAt >= monthBounds(month).to) return () => 'maybe_sent';
  const identities = scopes.map(({ identity }) => identity);
  const mailed = await journalRows(db)
    .where({ kind: 'care_mailed' })
    .whereIn('identity', identities)
    .pluck('identity');
  // A site is checked again only after an operator has said that it may be.
  const latest = scopes.flatMap(({ covered }) => covered.map(({ request_id }) => request_id));
  const unsettled =
    lostAt === 0
      ? []
      : await requests(db).whereIn('id', latest).where('created_at', '<=', lostAt).pluck('id');
  return ({ identity, covered }) => {
    if (mailed.includes(identity)) return 'maybe_sent';
    return covered.some(({ request_id }) => unsettled.includes(request_id))
      ? 'maybe_stopped'
      : null;
  };
}
