import { randomInt } from 'node:crypto';
import { createChallenge, verifySolution, type VerifySolutionOptions } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/pbkdf2';
import { hmac } from '../../../plugin/contract/hashing';
import type { Context } from '../../platform/context';

// Proof of work, which assets/pages/pages.js solves. It involves no third party, and asks nothing of the person.

const ROUNDS_A_TRY = 5000;
/** A second or two on a laptop. Making or checking one costs us a single try. */
const TRIES = [500, 1500] as const;

/** A puzzle counts only for the `purpose` that it was made for. */
export async function newPuzzle(ctx: Context, purpose: string): Promise<string> {
  const challenge = await createChallenge({
    algorithm: 'PBKDF2/SHA-256',
    cost: ROUNDS_A_TRY,
    counter: randomInt(...TRIES),
    ...keysFor(ctx, purpose),
  });
  return JSON.stringify(challenge);
}

export async function isSolved(ctx: Context, purpose: string, answer: string): Promise<boolean> {
  try {
    const { challenge, solution } = JSON.parse(answer) as VerifySolutionOptions;
    return (await verifySolution({ challenge, solution, ...keysFor(ctx, purpose) })).verified;
  } catch {
    // It is not even an answer.
    return false;
  }
}

function keysFor(
  ctx: Context,
  purpose: string,
): Pick<VerifySolutionOptions, 'deriveKey' | 'hmacSignatureSecret'> {
  return { deriveKey, hmacSignatureSecret: hmac(ctx.secret, `puzzle|${purpose}`) };
}
