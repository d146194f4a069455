import type { Knex } from 'knex';
import { CAPABILITIES, type Capability } from '../../../plugin/contract/bridge';
import { randomHex, sha256 } from '../../../plugin/contract/hashing';
import type { Context } from '../../platform/context';
import { isDuplicateKey } from '../../platform/db/faults';
import { ActionRefusal } from '../../platform/refusal';
import { type Operator, operatorKey, operators } from '../../platform/tables/operators';
import { transact } from '../../platform/context/transaction';
import { journalNow } from '../../platform/journal/record';

export function capabilitiesOf({ role }: Operator): Capability[] {
  return CAPABILITIES.slice(0, CAPABILITIES.indexOf(role) + 1);
}

/** Gives the Bearer token, which is stored only as a hash. */
export async function addOperator(ctx: Context, name: string, role: Capability): Promise<string> {
  const token = randomHex(64);
  try {
    await transact(ctx, async (tx) => {
      const created_at = await ctx.clock.shared(tx.db);
      await operators(tx.db).insert({ name, role, token_hash: sha256(token), created_at });
      await journalNow(tx, 'made', null, { what: 'operator' });
    });
  } catch (error) {
    if (!isDuplicateKey(error)) throw error;
    throw new ActionRefusal(
      'operator_exists',
      `There is already an operator named ${name}. For a new token, remove them first.`,
    );
  }
  return token;
}

export async function removeOperator(ctx: Context, name: string): Promise<void> {
  await transact(ctx, async (tx) => {
    const operator = await findOperator(tx.db, name);
    await operators(tx.db).where({ id: operator.id }).delete();
    await journalNow(tx, 'operator_removed', operatorKey(ctx, operator), {});
  });
}

export async function findOperator(db: Knex, name: string): Promise<Operator> {
  const operator = await operators(db).where({ name }).first();
  if (!operator)
    throw new ActionRefusal('operator_not_found', `There is no operator named ${name}.`);
  return operator;
}

/** Whoever starts the service owns its home already. They get a sign-in link, and no token. */
export async function localOperator(ctx: Context): Promise<Operator> {
  const row = {
    name: 'local',
    role: 'manage',
    created_at: await ctx.clock.shared(ctx.db),
  } as const;
  await operators(ctx.db).insert(row).onConflict('name').ignore();
  return findOperator(ctx.db, row.name);
}
