// A large agency after a year: 10,000 sites under weekly checks, on either database.
import { createHash } from 'node:crypto';
import { inChunks } from '../../runtime/lists';
import { DAY } from '../../runtime/time';
import { noteClients } from '../../service/authorization/clients/record';
import type { Context } from '../../service/platform/context';
import { isMysql } from '../../service/platform/db/connect';
import { contactKey } from '../../service/platform/tables/invitations';
import { catchUp } from '../../service/results/sites/catch-up';
import { resultOf } from '../../test/service/results/sites/given';
import { tenths } from '../benchmark';

export const SITES = Number(process.env.CT_SCAN_BENCH_SITES ?? 10_000);
export const WEEKS = 52;
const WEEK = 7 * DAY;
const KINDS_OF_SITE = 1000;

const PHP = ['7.4.33', '8.1.30', '8.2.37', '8.3.20', '8.3.38', '8.4.29', undefined];
const WORDPRESS = ['5.9.3', '6.4.15', '6.8.2', '7.0.9', '7.1.5', '7.1.5', undefined];

/** Site `n`, from 1, which is also the id of its series and its invitation. Most clients have one site. */
export function siteNumbered(n: number) {
  const hash = createHash('md5').update(String(n)).digest('hex');
  const owner = hash.slice(0, 4);
  return {
    site: `${hash.slice(0, 12)}.example.com`,
    mailbox: `${owner}@example.org`,
    name: `Zoë Müller ${owner}`,
  };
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
 * Site `n` has the request `week * SITES + n` in each week from 0. One series in 20 was stopped, and one
 * in 50 is paused. The product makes each entry from the site's first and latest check. Those between
 * are copies without results. Nothing is due for retention or the scheduler.
 */
export async function seedYear(
  ctx: Context,
  profile = 'passive-site-v1',
  sites = SITES,
): Promise<void> {
  const { db } = ctx;
  const began = performance.now();
  const done = (what: string) =>
    console.error(`  ${what} after ${tenths((performance.now() - began) / 1000)} s`);
  const now = Date.now();
  const later = now + 2 * DAY;
  const latest = (WEEKS - 1) * sites;
  const all = Array.from({ length: sites }, (_, index) => {
    const id = index + 1;
    const at = now - WEEKS * WEEK + id * Math.floor(WEEK / sites);
    return { id, at, hash: String(id).padStart(32, '0'), ...siteNumbered(id) };
  });
  const insert = (table: string, rows: object[]) =>
    db.transaction(async (tx) => {
      for (const some of inChunks(rows, 200)) await tx(table).insert(some);
    });
  const each = (names: string, value: unknown) =>
    Object.fromEntries(names.split(' ').map((name) => [name, value]));

  const times =
    'created_at started_at finished_at closed_at control_verified_at confirmed_at accepted_at expires_at confirm_by';
  const signed = all.map(({ id, at, hash, site, mailbox, name }) => ({
    ...each('id series_id', id),
    ...each('identity intake_key scope_hash terms_hash summary_hash evidence_hash', hash),
    ...each(times, at),
    ...each('host site', site),
    ...each('contact_email mailbox recipient', mailbox),
    ...each('run_number routine invited bound_required control_required', 1),
    state: 'completed',
    stage: 'routine',
    verdict: 'unknown',
    retention_at: later,
    target: `https://${site}/`,
    contact_name: name,
    terms_version: 'bench',
    profile,
  }));
  await insert('requests', signed);
  const columns = Object.keys(signed[0]);
  function addWeek(week: number) {
    const moved = {
      ...Object.fromEntries(times.split(' ').map((name) => [name, `${name} + ${week * WEEK}`])),
      ...each('identity intake_key', `concat('${week}-', id)`),
      id: `id + ${week * sites}`,
      run_number: week + 1,
    };
    const values = columns.map((name) => moved[name] ?? name);
    return db.raw(
      `insert into requests (${columns}) select ${values} from requests where id <= ${sites}`,
    );
  }
  await addWeek(WEEKS - 1);

  await insert(
    'series',
    all.map(({ id, at }) => ({
      request_id: id,
      frequency: 'weekly',
      ends_on: new Date(later).toJSON().slice(0, 10),
      ends_at: later + id,
      ...each('start_by started_at', at),
      ended_at: id % 20 === 0 ? now : null,
      end_reason: id % 20 === 0 ? 'customer_stopped' : null,
      runs: WEEKS,
      ...each('latest_id last_scan_id', latest + id),
      ...each('next_run_at due_at', later - id),
      proof_lost_at: id % 50 === 7 ? now : null,
    })),
  );
  await db.transaction((tx) =>
    noteClients(
      tx,
      all.map(({ mailbox, name }) => ({ email: mailbox, name })),
      now,
    ),
  );
  await insert(
    'invitations',
    all.map(({ id, at, hash, mailbox, name }) => ({
      id,
      identity: hash,
      state: 'signed',
      contact_name: name,
      ...each('contact_email mailbox', mailbox),
      contact_key: contactKey(ctx, mailbox),
      invited_by: 'bench',
      ...each('created_at expires_at answered_at', at),
      kept_until: later,
    })),
  );
  await insert(
    'invited_sites',
    all.map(({ id, site }) => ({
      ...each('invitation_id request_id', id),
      target: `https://${site}/`,
      site,
      frequency: 'weekly',
      months: 12,
    })),
  );

  const kinds = Array.from({ length: KINDS_OF_SITE }, (_, kind) =>
    JSON.stringify(siteOfKind(kind)),
  );
  for (const week of [0, latest])
    await insert(
      'results',
      all.map(({ id }) => ({
        request_id: week + id,
        result: week > 0 && id % 25 === 3 ? 'null' : kinds[id % KINDS_OF_SITE],
        obstacle: 'null',
        checker_revision: 'bench',
      })),
    );
  await insert(
    'reviews',
    all
      .filter(({ id }) => id % 10 === 1)
      .map(({ id }) => ({
        request_id: id,
        summary: '',
        decisions: '{}',
        saved_by: 'bench',
        saved_at: now,
      })),
  );
  await db.raw('insert into stale_sites (site) select distinct site from requests');
  await catchUp(ctx);
  done('entries made');

  const kept = 'result, critical, high, medium, low, info';
  for (let week = 1; week < WEEKS - 1; week += 1) {
    await addWeek(week);
    await db.raw(`insert into site_runs (site_id, request_id, at, ${kept})
      select site_id, request_id + ${week * sites}, at + ${week * WEEK}, ${kept} from site_runs where request_id <= ${sites}`);
  }
  // MariaDB renews its statistics by itself, but later. SQLite has none in use.
  if (isMysql(db))
    await db.raw(
      'analyze table requests, series, clients, invitations, invited_sites, sites, site_runs, site_findings, site_software',
    );
  done('seeded');
}
