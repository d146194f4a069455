import type { Knex } from 'knex';
import { predatesLostJournal } from '../../authorization/requests/set-aside';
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
  const facts = await readFacts(db);
  if (Number(facts.journal_lost_at ?? 0) >= monthBounds(month).to) return () => 'maybe_sent';
  const identities = scopes.map(({ identity }) => identity);
  const mailed = await journalRows(db)
    .where({ kind: 'care_mailed' })
    .whereIn('identity', identities)
    .pluck('identity');
  // A site is checked again only after an operator has said that it may be.
  const latest = scopes.flatMap(({ covered }) => covered.map(({ request_id }) => request_id));
  const runs =
    facts.journal_lost_at === undefined
      ? []
      : await requests(db).whereIn('id', latest).select('id', 'created_at');
  const unsettled = runs.filter((run) => predatesLostJournal(facts, run)).map(({ id }) => id);
  return ({ identity, covered }) => {
    if (mailed.includes(identity)) return 'maybe_sent';
    return covered.some(({ request_id }) => unsettled.includes(request_id))
      ? 'maybe_stopped'
      : null;
  };
}
