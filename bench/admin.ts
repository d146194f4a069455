import { createConnection } from 'mysql2/promise';
import { Installation } from '../test/lab/installation';
import type { Benchmark } from './benchmark';
import { adminReader, slowestOf } from './load/queries';

const SIZES = [100_000, 1_000_000];
const YEAR_MS = 365 * 86_400_000;

const STAGES = ['confirming', 'proof', 'scanning', 'review', 'reported', 'ended'];
const monthsAgo = (months: number) => new Date(Date.now() - (months * YEAR_MS) / 12).toISOString();

/** What the admin screens ask for: every tab with every order, and filters and searches alone and combined. */
export const QUERIES = [
  '/overview',
  '/request-counts',
  '/holds',
  '/requests/4242',
  ...['', ...STAGES.map((stage) => `stage=${stage}&`)].flatMap((tab) =>
    [
      '',
      'sort=site',
      'sort=contact&order=desc',
      'search=a',
      'search=b7c',
      'search=4f2a@',
      'search=nothing',
      'state=failed_unknown',
      'state=completed',
      'verdict=potentially_affected',
      `created_from=${monthsAgo(7)}&created_before=${monthsAgo(6)}`,
      'state=failed&sort=site',
      'verdict=unknown&search=c',
    ].map((query) => `/requests?${tab}${query}`),
  ),
];

/** The slowest list, capped count or search over HTTP on MariaDB, first page and second. */
export const admin: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, { database: 'MariaDB', databaseServer });
  await product.serve();
  const { token } = await product.command('operators', 'add', 'bench');
  const read = adminReader(product, token);
  // Some of these filters match nothing.
  const get = (path: string) => read(path, { mayBeEmpty: true });

  const figures = [];
  for (const [index, size] of SIZES.entries()) {
    await seed(product.databaseUrl, (SIZES[index - 1] ?? 0) + 1, size);
    figures.push({
      name: size === SIZES.at(-1) ? 'admin' : `admin-at-${size}`,
      ours: await slowestOf(get, QUERIES),
      peer: null,
      unit: 'ms (p95)',
    });
  }
  await product.stop();
  return figures;
};

/** Three years of requests in the order they came. Most have ended, and every tab has over 1%. Retention passes them over. */
async function seed(url: string, from: number, to: number): Promise<void> {
  const db = await createConnection(url);
  const share = (...steps: [number, string | null][]) =>
    `case ${steps.map(([below, value]) => `when r < ${below} then ${db.escape(value)}`).join(' ')} end`;
  const state = share(
    [20, 'awaiting_confirmation'],
    [40, 'awaiting_control'],
    [45, 'blocked'],
    [60, 'queued'],
    [100, 'completed'],
    [101, 'failed_unknown'],
    [110, 'failed'],
    [650, 'completed'],
    [680, 'failed'],
    [900, 'expired'],
    [1000, 'cancelled'],
  );
  const stage = share(
    [20, 'confirming'],
    [45, 'proof'],
    [60, 'scanning'],
    [110, 'review'],
    [680, 'reported'],
    [1000, 'ended'],
  );
  const verdict = share(
    [60, null],
    [70, 'potentially_affected'],
    [110, 'unknown'],
    [200, 'potentially_affected'],
    [300, 'fixed_version_reported'],
    [680, 'unknown'],
    [1000, null],
  );
  await db.query(`
    insert into requests (
      id, identity, intake_key, state, stage, verdict, created_at, queued_at, target, host, site, scope_hash, profile,
      contact_name, contact_email, mailbox, recipient, terms_version, terms_hash, summary_hash, evidence_hash,
      bound_required, control_required, accepted_at, expires_at, confirm_by, retention_at)
    select seq, md5(seq), h, ${state}, ${stage}, ${verdict}, at, at, concat('https://', site, '/'), site, site, h,
      'passive-site-v1', 'Site Owner', mailbox, mailbox, mailbox, 'bench', h, h, h, 1, 1, at, at, at, null
    from (
      select seq, sha2(seq, 256) as h, crc32(seq) % 1000 as r,
        ${Date.now() - 3 * YEAR_MS} + seq * ${Math.floor((3 * YEAR_MS) / SIZES.at(-1))} as at,
        concat(left(md5(seq), 12), '.example.com') as site, concat(left(sha1(seq), 4), '@', left(md5(seq), 12), '.example.com') as mailbox
      from seq_${from}_to_${to}
    ) as numbered`);
  await db.query('analyze table requests');
  await db.end();
}
