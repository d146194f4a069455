import { writeFileSync } from 'node:fs';
import type { Installation } from '../../test/lab/installation';

/** Saves a review of the request with these findings, in place of those that it had. */
export async function reviewWith(product: Installation, id: number, findings: object[]) {
  const file = `${product.home}/review.json`;
  writeFileSync(file, JSON.stringify({ ...(await product.command('review', `${id}`)), findings }));
  await product.command('review', `${id}`, file);
}
