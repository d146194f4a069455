import { hmac } from '../../../plugin/contract/hashing';
import { sealText, unsealText } from '../../../runtime/sealing';
import type { Context } from '../context';
import type { Transaction } from '../context/transaction';
import { dropFact, writeFact } from '../db/installation';
import type { LastingFact } from '../tables/journal';
import { journalNow } from './record';

/** Writes a fact, or with null takes it away, so that a restore does the same again. */
export async function writeLastingFact(
  tx: Transaction,
  name: LastingFact,
  value: string | null,
): Promise<void> {
  await (value === null ? dropFact(tx.db, name) : writeFact(tx.db, name, value));
  await journalNow(tx, 'fact', name, { sealed: value === null ? null : seal(tx.ctx, value) });
}

export function seal({ secret }: Context, text: string): string {
  return sealText(hmac(secret, 'journal'), text, 'tag_first').toString('base64');
}

/** Null if it is damaged, or another installation's. */
export function unseal({ secret }: Pick<Context, 'secret'>, sealed: string): string | null {
  return unsealText(hmac(secret, 'journal'), Buffer.from(sealed, 'base64'), 'tag_first');
}
