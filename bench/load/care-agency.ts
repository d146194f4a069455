import { Installation } from '../../test/lab/installation';
import type { Lab } from '../../test/lab/lab';
import { seedPendingProofs } from './proofs';
import { withService } from './seed';
import { scanOneSite } from './sites';
import { seedResults } from './year-of-results';
import { seedYear } from './year';

/** How many sites an agency usually has under care. */
export const USUAL_SITES = 150;

/**
 * A running service on MariaDB with a year of weekly checks of so many sites, as many again that
 * wait for their proof, and one real scan, on hold, that waits for its review.
 * It has the operator `bench`.
 */
export async function careAgency(lab: Lab, databaseServer: string, sites: number) {
  const product = await Installation.create(lab, {
    database: 'MariaDB',
    databaseServer,
    settings: { profile: 'passive-site-v1', operator_email: 'staff@example.org' },
  });
  await product.serve();
  await withService(product, async (ctx) => {
    await seedYear(ctx, 'site-care-v1', sites);
    await seedResults(ctx, sites);
    await seedPendingProofs(ctx, sites);
  });
  const worker = await product.worker();
  const scanned = await scanOneSite(lab, product);
  await worker.stop();
  const purpose = 'Kept for a dispute about the scan.';
  await product.command('holds', 'place', `${scanned.id}`, '--purpose', purpose, '--days', '5');
  const { token } = await product.command('operators', 'add', 'bench');
  return { product, token, ...scanned };
}
