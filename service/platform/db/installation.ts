import type { Knex } from 'knex';
import { hmac } from '../../../plugin/contract/hashing';
import { type Fact, type FactValue, installation, JSON_FACTS, type JsonFact } from '../tables/db';
import { parseStored } from '../tables/damaged';

export type Facts = Partial<Record<Fact, string>>;

/** The fact by which a database knows its installation's secret, without holding it. */
export function secretFingerprint(secret: string): string {
  return hmac(secret, 'fingerprint');
}

export async function readFacts(db: Knex): Promise<Facts> {
  const rows = await installation(db).select();
  return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
}

/** Undefined if it was never written. */
export function jsonFact<Name extends JsonFact>(
  facts: Facts,
  name: Name,
): FactValue<Name> | undefined {
  const stored = facts[name];
  if (stored === undefined) return undefined;
  const place = { table: installation.table, column: 'value', row: `name "${name}"` };
  return parseStored<unknown>(JSON_FACTS[name], stored, () => place) as FactValue<Name>;
}

export async function writeFact(db: Knex, name: Fact, value: string): Promise<void> {
  await installation(db).insert({ name, value }).onConflict('name').merge();
}

export async function writeFactOnce(db: Knex, name: Fact, value: string): Promise<void> {
  await installation(db).insert({ name, value }).onConflict('name').ignore();
}

export async function dropFact(db: Knex, name: Fact): Promise<void> {
  await installation(db).where({ name }).delete();
}
