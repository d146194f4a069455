import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SITE_SORTS } from '../plugin/contract/sites';
import { updateFromFile } from '../service/results/advisories/update';
import type { Context } from '../service/platform/context';
import { catchUp } from '../service/results/sites/catch-up';
import { Installation } from '../test/lab/installation';
import { feedOf, feedRecord } from '../test/service/results/advisories/given';
import { type Benchmark, percentile, tenths } from './benchmark';
import { withService } from './load/seed';
import { adminReader, slowestOf } from './load/queries';
import { seedYear, SITES, WEEKS } from './load/year';

/** All that the Sites screen asks for: each filter in each order, and some filters together. Then its neighbours. */
const QUERIES = [
  '/site-counts',
  '/site-choices',
  '/site?site=c4ca4238a0b9.example.com',
  '/affected-sites',
  '/affected-sites?advisory=plugin-0',
  ...[
    '',
    'search=a',
    'search=c4ca@',
    'authorization=active',
    'authorization=paused',
    'result=unassessed',
    'severity=high',
    'finding=csp-missing',
    'finding=component-vulnerable',
    'component=plugin-0',
    'component=plugin-90&version=<1.4',
    'php=<8.2',
    'wordpress=unknown',
    'authorization=active&finding=csp-missing&component=plugin-0&php=8',
  ].flatMap((filter) => SITE_SORTS.map((sort) => `/sites?sort=${sort}&${filter}`)),
  '/policy',
  '/finding-counts',
  '/findings?finding=csp-missing',
  '/findings?finding=component-vulnerable',
  '/findings?finding=csp-missing&component=plugin-0&php=8',
  '/request-counts',
  ...['created', 'site', 'contact'].map((sort) => `/requests?needs=person&sort=${sort}`),
  '/overview',
];

/** The slowest query over HTTP on MariaDB, first page and second, and the time that an advisory takes to show. */
export const sites: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, { database: 'MariaDB', databaseServer });
  await product.serve();
  const { token } = await product.command('operators', 'add', 'bench');
  const rematch = await withService(product, async (ctx) => {
    await seedYear(ctx);
    const flaws = [feedRecord(400)];
    await timeUpdate(ctx, flaws);
    return timeUpdate(ctx, [...flaws, feedRecord(0)]);
  });

  const get = adminReader(product, token);
  const slowest = await slowestOf(get, QUERIES);
  const policy = await timePolicy(product, get);
  const { all } = (await get(QUERIES[0])).body;
  const { history } = (await get(QUERIES[2])).body;
  if (all !== SITES || history.length !== WEEKS) throw new Error('The seed did not stay whole.');
  await product.stop();

  return [
    { name: 'sites', ours: slowest, peer: null, unit: 'ms (p95)' },
    { name: 'sites-rematch', ours: tenths(rematch), peer: null, unit: 's' },
    { name: 'sites-policy', ours: tenths(policy.seconds), peer: null, unit: 's' },
    { name: 'sites-policy-meanwhile', ours: policy.meanwhile, peer: null, unit: 'ms (p95)' },
  ];
};

/** How long a change of policy takes to reach every site, and how quickly the service answers meanwhile. */
async function timePolicy(product: Installation, get) {
  await product.command('policy', 'set', 'csp-missing', '--rating', 'off', '--reason', 'Bench.');
  const began = performance.now();
  let isDone = false;
  const times: number[] = [];
  const asking = (async () => {
    while (!isDone) {
      times.push((await get('/policy')).ms);
      await sleep(100);
    }
  })();
  for (let left = 300; !isDone && left > 0; left -= 1)
    isDone = (await get('/finding-counts', { mayBeBehind: true })).body.behind === 0;
  const seconds = (performance.now() - began) / 1000;
  isDone = true;
  await asking;
  if ((await get('/finding-counts')).body.open.some(({ id }) => id === 'csp-missing'))
    throw new Error('The policy did not reach every site.');
  return { seconds, meanwhile: Math.round(percentile(times, 95)) };
}

async function timeUpdate(ctx: Context, records: object[]): Promise<number> {
  const file = join(ctx.config.home, 'feed.json');
  writeFileSync(file, JSON.stringify(feedOf(records)));
  await updateFromFile(ctx, file, { nowMs: Date.now() });
  const began = performance.now();
  await catchUp(ctx);
  const seconds = (performance.now() - began) / 1000;
  const [{ n }] = await ctx
    .db('site_findings')
    .where({ finding: 'component-vulnerable' })
    .count({ n: '*' });
  console.error(`  ${n} vulnerable plugins after ${tenths(seconds)} s`);
  return seconds;
}
