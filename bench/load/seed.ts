import { randomHex, sha256 } from '../../plugin/contract/hashing';
import { loadConfig } from '../../runtime/config';
import { createLogger } from '../../runtime/log';
import { DAY, HOUR } from '../../runtime/time';
import { signingTexts } from '../../service/authorization/intake/signing-texts';
import { mintLink } from '../../service/authorization/links/links';
import type { Context } from '../../service/platform/context';
import { transact, type Transaction } from '../../service/platform/context/transaction';
import { targetSummary } from '../../plugin/contract/profiles';
import { createRequest } from '../../service/authorization/requests/create';
import { inParallel } from '../../test/lab/in-parallel';
import type { Installation } from '../../test/lab/installation';
import { openContext } from '../../service/entry/wiring/open-context';

const PROFILE = 'passive-site-v1';
const JOBS_A_TRANSACTION = 100;

export interface RunningJob {
  ref: { id: number; lease: string; scope_hash: string };
  host: string;
  stopPath: string;
}

/** Runs `work` beside a service that has been started once. */
export async function withService<T>(product: Installation, work: (ctx: Context) => Promise<T>) {
  const config = loadConfig({
    CT_SCAN_HOME: product.home,
    CT_SCAN_DATABASE_URL: product.databaseUrl,
    CT_SCAN_PROFILE: PROFILE,
  });
  const ctx = await openContext(config, createLogger('error'));
  return work(ctx).finally(() => ctx.db.destroy());
}

/** Signed, confirmed, proven and started, with whole evidence. Their hosts are never dialled. */
export function seedRunningJobs(product: Installation, count: number): Promise<RunningJob[]> {
  return withService(product, async (ctx) => {
    const terms = await signingTexts(ctx, ctx.languages.english);
    const groups = Array.from({ length: Math.ceil(count / JOBS_A_TRANSACTION) });
    const jobs = await inParallel(groups, 1, () =>
      transact(ctx, async (tx) => {
        const group = [];
        while (group.length < JOBS_A_TRANSACTION) group.push(await runningJob(tx, terms));
        return group;
      }),
    );
    return jobs.flat();
  });
}

async function runningJob(tx: Transaction, terms): Promise<RunningJob> {
  const host = `${randomHex(12)}.example.org`;
  const details = { target: `https://${host}/`, name: 'Site Owner', email: `owner@${host}` };
  const summary = targetSummary(details, PROFILE);
  const now = Date.now();
  const request = await createRequest(
    tx,
    {
      target: details.target,
      twin: null,
      contact_name: details.name,
      contact_email: details.email,
      terms_version: terms.version,
      terms_hash: terms.sha256,
      summary_hash: sha256(summary),
      bound_required: 1,
      control_required: 1,
      accepted_at: now,
      expires_at: now + 60 * DAY,
      intake_key: randomHex(64),
      profile: PROFILE,
      created_at: now,
      confirm_by: now + DAY,
    },
    { summary, signature: details.name, statement: null, terms_url: null, contract: null },
  );
  const lease = randomHex(64);
  const proven = { confirmed_at: now, control_verified_at: now, proven_hosts: host };
  await request.move('queued', 'control_verified', proven);
  await request.move('leased', 'claimed', { lease_hash: sha256(lease), lease_until: now + HOUR });
  await request.move('running', 'started', { started_at: now });
  const { id, scope_hash } = request.row;
  const stopPath = `/stop/${await mintLink(request, 'stop')}`;
  return { ref: { id, lease, scope_hash }, host, stopPath };
}
