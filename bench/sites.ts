import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createConnection } from 'mysql2/promise';
import { SITE_SORTS } from '../plugin/contract/sites';
import { DAY } from '../runtime/time';
import { updateFromFile } from '../service/results/advisories/update';
import type { Context } from '../service/platform/context';
import { catchUp } from '../service/results/sites/catch-up';
import { Installation } from '../test/lab/installation';
import { feedOf, feedRecord } from '../test/service/results/advisories/given';
import { resultOf } from '../test/service/results/sites/given';
import { type Benchmark, percentile, tenths } from './benchmark';
import { withService } from './load/seed';

const SITES = Number(process.env.CT_SCAN_BENCH_SITES ?? 10_000);
const WEEKS = 52;
const KINDS_OF_SITE = 1000;
const SAMPLES = 20;

const PHP = ['7.4.33', '8.1.30', '8.2.37', '8.3.20', '8.3.38', '8.4.29', undefined];
const WORDPRESS = ['5.9.3', '6.4.15', '6.8.2', '7.0.9', '7.1.5', '7.1.5', undefined];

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
    await seed(ctx, product.databaseUrl);
    const flaws = [feedRecord(400)];
    await timeUpdate(ctx, flaws);
    return timeUpdate(ctx, [...flaws, feedRecord(0)]);
  });

  const get = async (path: string, { mayBeBehind = false } = {}) => {
    const began = performance.now();
    const answer = await fetch(`${product.url}/ct-scan/v1/admin${path}`, {
      headers: { authorization: `Bearer ${token}` },
    });
    const body = await answer.json();
    if (!answer.ok || (body.behind > 0 && !mayBeBehind) || body.count === 0)
      throw new Error(`${path}: ${JSON.stringify(body)}`);
    return { ms: performance.now() - began, body };
  };
  const results = [];
  for (const path of QUERIES) {
    const cursor = (await get(path)).body.next_cursor;
    const times = [];
    for (let n = 0; n < SAMPLES; n += 1)
      times.push((await get(cursor && n % 2 ? `${path}&cursor=${cursor}` : path)).ms);
    results.push({ path, ms: Math.round(percentile(times, 95)) });
  }
  const policy = await timePolicy(product, get);
  const { all } = (await get(QUERIES[0])).body;
  const { history } = (await get(QUERIES[2])).body;
  if (all !== SITES || history.length !== WEEKS) throw new Error('The seed did not stay whole.');
  await product.stop();

  results.sort((a, b) => b.ms - a.ms);
  for (const { path, ms } of results.slice(0, 8)) console.error(`  ${ms} ms ${path}`);
  return [
    { name: 'sites', ours: results[0].ms, peer: null, unit: 'ms (p95)' },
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

/** Ten plugins out of 500, a few of them on most sites. */
function siteOfKind(kind: number): object {
  const plugins = Array.from({ length: 10 }, (_, n) => {
    const share = ((kind * 7919 + n * 104_729) % 1009) / 1009;
    const version = (kind + n) % 9;
    return [`plugin-${Math.floor(500 * share ** 3)}`, version === 8 ? null : `1.${version}.0`];
  });
  return resultOf('https://example.com/', {
    php: PHP[kind % PHP.length],
    wordpress: WORDPRESS[(kind >> 3) % WORDPRESS.length],
    plugins: Object.fromEntries(plugins),
    certificate: new Date(Date.now() + (kind % 90) * DAY).toISOString(),
  });
}

/**
 * The product makes each entry from the site's first and latest check. Those between are copies, without
 * their results, which no query of the screen reads. Nothing is due for retention or the scheduler.
 */
async function seed(ctx: Context, url: string): Promise<void> {
  const db = await createConnection(url);
  const began = performance.now();
  const now = Date.now();
  const later = now + 2 * DAY;
  const addRequests = (from: number, to: number) =>
    db.query(`
      insert into requests (
        id, identity, intake_key, state, stage, verdict, created_at, started_at, finished_at, closed_at, retention_at,
        series_id, run_number, routine, control_verified_at, confirmed_at, target, host, site, scope_hash, profile,
        contact_name, contact_email, mailbox, recipient, terms_version, terms_hash, summary_hash, evidence_hash,
        bound_required, control_required, accepted_at, expires_at, confirm_by)
      select seq, h, h, 'completed', 'routine', 'unknown', at, at, at, at, ${later},
        n, week + 1, 1, at, at, concat('https://', site, '/'), site, site, h, 'passive-site-v1',
        'Site Owner', mailbox, mailbox, mailbox, 'bench', h, h, h, 1, 1, at, at, at
      from (
        select *, concat(left(md5(n), 12), '.example.com') as site, concat(left(md5(n), 4), '@example.org') as mailbox
        from (
          select seq, lpad(seq, 32, '0') as h, (seq - 1) % ${SITES} + 1 as n, (seq - 1) div ${SITES} as week,
            ${now - WEEKS * 7 * DAY} + seq * ${Math.floor((7 * DAY) / SITES)} as at
          from seq_${from * SITES + 1}_to_${(to + 1) * SITES}
        ) as numbered
      ) as named`);
  const latest = (WEEKS - 1) * SITES;
  await addRequests(0, 0);
  await addRequests(WEEKS - 1, WEEKS - 1);
  await db.query(`
    insert into series (
      request_id, frequency, ends_on, ends_at, start_by, started_at, ended_at, runs, latest_id, last_scan_id,
      next_run_at, due_at, proof_lost_at)
    select seq, 'weekly', '${new Date(later).toJSON().slice(0, 10)}', ${later} + seq, ${now}, ${now},
      if(seq % 20 = 0, ${now}, null), ${WEEKS}, ${latest} + seq, ${latest} + seq,
      ${later} - seq, ${later} - seq, if(seq % 50 = 7, ${now}, null)
    from seq_1_to_${SITES}`);
  await db.query('create temporary table kinds (kind int primary key, result mediumtext)');
  await db.query('insert into kinds values ?', [
    Array.from({ length: KINDS_OF_SITE }, (_, kind) => [kind, JSON.stringify(siteOfKind(kind))]),
  ]);
  await db.query(`
    insert into results (request_id, result, obstacle, checker_revision)
    select id, if(id > ${SITES} and id % 25 = 3, 'null', result), 'null', 'bench'
    from requests join kinds on kind = series_id % ${KINDS_OF_SITE}`);
  await db.query(`
    insert into reviews (request_id, summary, decisions, saved_by, saved_at)
    select seq, '', '{}', 'bench', ${now} from seq_1_to_${SITES}_step_10`);
  await db.query('insert into stale_sites (site) select distinct site from requests');
  await catchUp(ctx);
  console.error(`  entries made after ${tenths((performance.now() - began) / 1000)} s`);

  await addRequests(1, WEEKS - 2);
  await db.query(`
    insert into site_runs (site_id, request_id, at, result, critical, high, medium, low, info)
    select straight_join site_id, request_id + seq * ${SITES}, at + seq * ${7 * DAY}, result, critical, high, medium, low, info
    from (select * from site_runs where request_id <= ${SITES} order by site_id limit ${SITES}) as first, seq_1_to_${WEEKS - 2}`);
  await db.query('analyze table requests, series, sites, site_runs, site_findings, site_software');
  await db.end();
  console.error(`  seeded after ${tenths((performance.now() - began) / 1000)} s`);
}
