import type { Context } from '../../platform/context';
import type { Transaction } from '../../platform/context/transaction';
import type { Correspondence } from '../../platform/outbox/kinds';

/** Mail to one of the agency's own addresses. There is nothing to lock: the claim alone settles who sends. */
export function toAgency(
  addressOf: (ctx: Context) => string | undefined,
  kinds: Correspondence<Transaction>['kinds'],
): Correspondence<Transaction> {
  return {
    kinds,
    room: (ctx) => (addressOf(ctx) === undefined ? 0 : Infinity),
    lock(tx) {
      const address = addressOf(tx.ctx);
      const language = tx.ctx.languages.operator;
      return Promise.resolve(
        address === undefined ? undefined : { locked: tx, to: { address, language } },
      );
    },
  };
}
