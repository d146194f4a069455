import type { Knex } from 'knex';
import { hmac } from '../../../plugin/contract/hashing';
import { DAY } from '../../../runtime/time';
import { alerts } from '../../platform/tables/alerts';
import { requests } from '../../platform/tables/requests';
import type { LockedRequest } from '../requests/locked-request';

// A lead has signed on the form, and is not renewing. An invited client is none.

const STUCK_AFTER_MS = DAY;

/** Staff hear of it now, and once more if it gets stuck. */
export async function noteLead({ tx, row, now }: LockedRequest): Promise<void> {
  if (row.routine === 1) return;
  await alerts(tx.db).insert(
    (['lead', 'lead_stuck'] as const).map((kind) => ({
      request_id: row.id,
      kind,
      key: hmac(tx.ctx.secret, `alert|${kind}|${row.identity}`).slice(0, 32),
      created_at: now,
      due_at: now,
    })),
  );
}

/** They have used up their looks for the proof, or have had a day for it. */
export function stuckLeads(db: Knex, now: number): ReturnType<typeof requests> {
  return requests(db)
    .where({ stage: 'proof', routine: 0, erased_at: null })
    .where(
      (any) =>
        void any.where({ state: 'blocked' }).orWhere('confirmed_at', '<=', now - STUCK_AFTER_MS),
    );
}
