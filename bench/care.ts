import type { Context } from '../service/platform/context';
import { Installation } from '../test/lab/installation';
import type { Benchmark, Figure } from './benchmark';
import { adminReader, slowestOf } from './load/queries';
import { seedPendingProofs } from './load/proofs';
import { withService } from './load/seed';
import { seedYear } from './load/year';
import { MONTH_END } from './month';

interface Screen {
  /** Adds to the year what only this screen needs. It may time that, and give the figures. */
  prepare?: (ctx: Context) => Promise<Figure[] | undefined>;
  /** Paths of the admin API. */
  queries: string[];
}

const SCREENS: Record<string, Screen> = {
  urgent: { queries: ['/urgent-sites', '/site/recheck?site=c4ca4238a0b9.example.com'] },
  'month-end': MONTH_END,
  clients: {
    queries: [
      '/clients',
      '/clients?state=active',
      '/clients?state=stopped',
      '/clients?search=a',
      '/clients?search=zoe+muller',
      '/clients?search=4238a0&state=active',
      '/clients/1',
    ],
  },
  proofs: {
    prepare: (ctx) => seedPendingProofs(ctx).then(() => undefined),
    queries: [
      '/proofs',
      '/proofs?source=invitation',
      '/proofs?source=form',
      '/proofs?search=4238a0',
    ],
  },
};

/** The slowest query of each screen of the care plan, with 10,000 sites and a year of runs. */
export const care: Benchmark = async (lab, databaseServer) => {
  const figures: Figure[] = [];
  for (const database of ['SQLite', 'MariaDB'] as const) {
    const product = await Installation.create(lab, { database, databaseServer });
    await product.serve();
    const { token } = await product.command('operators', 'add', 'bench');
    const own: Figure[] = [];
    await withService(product, async (ctx) => {
      await seedYear(ctx, 'site-care-v1');
      for (const { prepare } of Object.values(SCREENS)) own.push(...((await prepare?.(ctx)) ?? []));
    });
    for (const [name, { queries }] of Object.entries(SCREENS)) {
      const ours = await slowestOf(adminReader(product, token), queries);
      own.push({ name, ours, peer: null, unit: 'ms (p95)' });
    }
    await product.stop();
    figures.push(
      ...own.map((each) => ({ ...each, name: `care-${each.name}-${database.toLowerCase()}` })),
    );
  }
  return figures;
};
