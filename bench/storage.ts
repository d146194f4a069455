import { DATABASES } from '../test/lab/installation';
import { createDatabase } from '../test/lab/mariadb';
import type { Benchmark, Figure } from './benchmark';
import { type Profile, REQUESTS, startDailySites } from './load/daily-sites';
import { IS_FIRST_LAYOUT } from './load/in-process';
import { storedBytes } from './load/stored-bytes';
import { limited } from './load/watch';

const BYTES_A_RUN = 2000;
const BYTES_A_REQUEST = 100;
/** Multiplies the sites, and so the runs. Pages are large, so more runs give a finer figure. */
const SCALE = Number(process.env.CT_SCAN_BENCH_STORAGE_SCALE ?? 1);

/** How much an installation grows with each further run of sites that do not change. */
function growth(name: string, profile: Profile, size: { sites: number; days: number }): Benchmark {
  return async (lab, databaseServer) => {
    const figures: Figure[] = [];
    for (const database of DATABASES) {
      const url = database === 'MariaDB' ? await createDatabase(databaseServer) : undefined;
      const product = await startDailySites(lab, profile, url);
      try {
        const bytes = await bytesOfRun(product, Math.ceil(size.sites * SCALE), size.days);
        const limit = BYTES_A_RUN + BYTES_A_REQUEST * REQUESTS[profile];
        figures.push(limited(`${name}-${database.toLowerCase()}`, bytes, limit, 'bytes a run'));
      } finally {
        await product.stop();
      }
    }
    return figures;
  };
}

async function bytesOfRun(product, sites: number, days: number): Promise<number> {
  for (let n = 0; n < sites; n += 1) await product.add(`village-bakery-${n}.com`);
  await product.run(sites);
  const before = await storedBytes(product.db, product.home);
  const earlier = await product.finished();
  await product.run(sites * days);
  const runs = (await product.finished()) - earlier;
  const [{ n: others }] = await product
    .db('requests')
    .whereNot({ state: 'completed' })
    .count({ n: '*' });
  if (runs < sites * days || others > 0) throw new Error('Not every run was made.');

  const grown = Object.entries(await storedBytes(product.db, product.home))
    .map(([name, bytes]) => ({ name, bytes: (bytes - (before[name] ?? 0)) / runs }))
    .sort((a, b) => b.bytes - a.bytes);
  const listed = grown.filter(({ bytes }) => Math.abs(bytes) >= 5);
  console.error(
    `  ${runs} runs: ${listed.map(({ name, bytes }) => `${name} ${Math.round(bytes)}`).join(', ')}`,
  );
  return grown.reduce((sum, { bytes }) => sum + bytes, 0);
}

export const storage = growth('storage', 'passive-site-v1', { sites: 10, days: 30 });

/** Release 0.2.0 does not have this profile. */
export const storageCare: Benchmark = IS_FIRST_LAYOUT
  ? async () => []
  : growth('storage-care', 'site-care-v1', { sites: 4, days: 15 });
