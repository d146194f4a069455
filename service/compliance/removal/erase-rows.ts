import type { Knex } from 'knex';
import { OperatorError } from '../../../runtime/errors';
import type { Transaction } from '../../platform/context/transaction';
import { eraseInvitations } from '../../authorization/invitations/end';
import { discardDrafts } from '../../results/drafts/discard';
import { deleteFiles } from '../../results/drafts/files';
import type { FileRow } from '../../platform/tables/drafts';
import {
  blanksOf,
  type Erasure,
  type PersonalTable,
  type Remover,
} from '../../platform/tables/declaration';
import { pinnedRowsOf, type Whose } from './reach';
import { countOf } from '../../platform/db/count';
import { removeRecipients } from '../../authorization/recipients/recipients';

const REMOVERS: Record<Remover, (tx: Transaction, rows: Knex.QueryBuilder) => Promise<void>> = {
  invitations: eraseInvitations,
  recipients: (tx, rows) => removeRecipients(tx, rows, 'recipient'),
  files: async (tx, rows) => deleteFiles(tx, (await rows) as FileRow[]),
  async drafts(tx, rows) {
    const keys = (await rows.forUpdate().pluck('key')) as string[];
    if (keys.length > 0) await discardDrafts(tx, keys);
  },
};

/**
 * Does what each table declares, children first, and then counts again: it throws if a row is left.
 * `first` is the step that deletes the rows which are declared to go with something else.
 */
export async function eraseRows(
  tx: Transaction,
  tables: PersonalTable[],
  whose: Whose,
  first?: () => Promise<void>,
): Promise<void> {
  const found = [];
  for (const table of tables.toReversed())
    for (const rows of await pinnedRowsOf(tx, table, whose)) found.push({ ...table, rows });
  await first?.();
  for (const { erasure, rows } of found) await carryOut(tx, erasure, rows.clone());
  for (const { table, erasure, rows } of found) {
    const left = await countUnerased(erasure, rows.clone());
    if (left === 0) continue;
    throw new OperatorError(
      `The erasure failed its re-count, and was rolled back: ${left} rows of ${table} were left.`,
    );
  }
}

async function carryOut(tx: Transaction, erasure: Erasure, rows: Knex.QueryBuilder): Promise<void> {
  if (erasure.action !== 'erase') {
    if (erasure.set) await rows.update(erasure.set);
  } else if (erasure.as) await REMOVERS[erasure.as](tx, rows);
  else if (!erasure.withParent) await rows.delete();
}

async function countUnerased(erasure: Erasure, rows: Knex.QueryBuilder): Promise<number> {
  const blanks = Object.entries(blanksOf(erasure));
  if (erasure.action !== 'erase' && blanks.length === 0) return 0;
  return countOf(
    rows.where((any) => {
      for (const [column, blank] of blanks) void any.orWhereNot(column, blank);
    }),
  );
}
