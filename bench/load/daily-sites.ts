// Sites under daily checks that never change. The service is real, and this file plays its worker.
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { parseKey, signCall } from '../../plugin/contract/signing';
import { DAY, SECOND } from '../../runtime/time';
import { hopOf, movedTo, pageOf } from '../../test/core/pages';
import { refOf } from '../../test/support/basic-worker';
import { Customer } from '../../test/lab/customer';
import type { Lab } from '../../test/lab/lab';
import { waitFor } from '../../test/lab/wait';
import { IS_FIRST_LAYOUT, loadParts } from './in-process';

export const REQUESTS = { 'passive-site-v1': 3, 'site-care-v1': 60 };
export type Profile = keyof typeof REQUESTS;

/** How often a busy service has its turn at the journal. */
const UPKEEP_MS = 2 * SECOND;
const REVISION = '3f9c1e7a5b2d4c6e8f0a1b3c5d7e9f2a4b6c8d0e';

/** An ordinary WordPress site with ten plugins, which has several findings. */
function observationOf(host: string, requests: number) {
  const url = `https://${host}/`;
  const scripts = Array.from({ length: 10 }, (_, n) => `/wp-content/plugins/oven-${n}/main.js`);
  const homepage = {
    head: `<title>Bakery</title><meta name="generator" content="WordPress 6.8.2">
      <link rel="stylesheet" href="/wp-content/themes/crumb/style.css?ver=1.4">
      ${scripts.map((src) => `<script src="${src}?ver=2.1"></script>`).join('')}`,
    headers: { Server: 'nginx/1.22.1', 'X-Powered-By': 'PHP/8.2.37', 'Set-Cookie': 'basket=1' },
  };
  const hops = [
    hopOf(`${url}robots.txt`, { status: 404 }, { purpose: 'robots' }),
    hopOf(url, homepage),
    hopOf(`http://${host}/`, movedTo(url), { purpose: 'plain_http' }),
  ];
  while (hops.length < requests)
    hops.push(hopOf(`${url}our-bread-${hops.length}/`, {}, { purpose: 'page' }));
  return { page: pageOf({ url, ...homepage }), hops };
}

function lookupsOf(domain: string) {
  const asked = ['NS ', 'MX ', 'TXT ', 'TXT _dmarc.', 'CAA ', 'CAA www.'];
  return [
    { questions: asked.map((start) => start + domain) },
    { questions: [`A mail.${domain}`, `AAAA mail.${domain}`, 'TXT _spf.mail.example.net'] },
    { registry: `https://rdap.example.net/domain/${domain}` },
  ];
}

export async function startDailySites(lab: Lab, profile: Profile, databaseUrl = '') {
  const parts = await loadParts();
  const home = mkdtempSync(`${lab.folder}/home-`);
  const config = parts.loadConfig({
    CT_SCAN_HOME: home,
    CT_SCAN_PORT: '0',
    CT_SCAN_PROFILE: profile,
    CT_SCAN_OFFER_STANDING: 'true',
    CT_SCAN_GLOBAL_DAILY_LIMIT: '10000',
    CT_SCAN_CLIENT_HOURLY_LIMIT: '10000',
    ...(databaseUrl && { CT_SCAN_DATABASE_URL: databaseUrl }),
  });
  Object.assign(config, { component_lookups: false, advisory_updates: false });
  let aheadMs = 0;
  const now = () => Date.now() + aheadMs;
  const clock = { local: now, shared: async () => now() };
  const service = await parts.startService(config, parts.createLogger('error'), clock);
  const { ctx, localUrl } = service;
  const stopping = new AbortController();
  const keepJournal = parts.journalKeeper(ctx, stopping.signal);
  const keepRetention = parts.retentionKeeper(ctx, stopping.signal);
  const key = parseKey(readFileSync(`${home}/keys/worker.key`, 'utf8').trim());
  const agent = new Agent({ keepAlive: true });
  const records = new Map<string, string>();
  const results = new Map<string, object>();
  const claim = IS_FIRST_LAYOUT ? {} : { profiles: [profile] };
  let upkeepAt = 0;

  async function pass(ms: number): Promise<void> {
    aheadMs += ms;
    if (aheadMs < upkeepAt) return;
    upkeepAt = aheadMs + UPKEEP_MS;
    await keepJournal(stopping.signal);
  }

  async function call(route: string, value: object) {
    const body = JSON.stringify(value);
    const { headers } = signCall(key, route, body, now());
    const options = { method: 'POST', headers, agent };
    const response = await new Promise((resolve, reject) =>
      request(`${localUrl}/ct-scan/v1/${route}`, options, resolve).on('error', reject).end(body),
    );
    const answer = await json(response);
    if (response.statusCode !== 200) throw new Error(`${route}: ${JSON.stringify(answer)}`);
    return answer;
  }

  function resultOf(host: string) {
    const { page, hops } = observationOf(host, REQUESTS[profile]);
    const asOf = new Date(now());
    if (!IS_FIRST_LAYOUT)
      return parts.buildSiteResult(page.url, { page, hops: hops.slice(0, 3) }, asOf, {
        profile,
        hops,
      });
    const requests = hops.map(({ url, answer }) => ({ url, status: answer.status }));
    return parts.buildSiteResult(page.url, { page }, requests, asOf);
  }

  /** The look for the proof and the scan. False if no run waits. */
  async function work(): Promise<boolean> {
    const { task } = await call('control/claim', claim);
    if (!task) return false;
    const { host, method } = task;
    await call('admit', { ...refOf(task), kind: 'control', host });
    const seen = { method, outcome: 'observed', observed: [records.get(host)], obstacle: null };
    await call('control/result', { ...refOf(task), ...seen });

    const ref = refOf((await call('claim', claim)).job);
    await call('start', ref);
    for (let made = 0; made < REQUESTS[profile]; made += 1) {
      await call('admit', { ...ref, kind: 'http', host });
      await pass(SECOND);
    }
    for (const lookup of profile === 'site-care-v1' ? lookupsOf(host) : [])
      await call('admit', { ...ref, kind: 'lookup', host, lookup });
    const addresses = { [host]: ['93.184.215.14'], [`www.${host}`]: ['93.184.215.14'] };
    await call('result', {
      ...ref,
      outcome: 'completed',
      result: { ...results.get(host), checked_at: new Date(now()).toJSON() },
      error: '',
      checker_revision: REVISION,
      obstacle: null,
      ...(!IS_FIRST_LAYOUT && { sighting: { troubles: [], addresses } }),
    });
    await pass(UPKEEP_MS);
    return true;
  }

  async function mailTo(address: string, fits) {
    const folder = `${home}/mail`;
    for (const name of readdirSync(folder).filter((each) => each.endsWith('.eml'))) {
      const text = readFileSync(`${folder}/${name}`, 'utf8');
      const mail = text.includes(address) && (await PostalMime.parse(text));
      if (mail && fits(mail)) return mail;
    }
  }
  const mail = {
    waitForMail: (address: string, fits) =>
      waitFor('a mail', () => mailTo(address, fits).catch(() => false)),
  };

  return {
    home,
    db: ctx.db,
    /** Its owner signs, confirms and publishes the record, and it has its first check. */
    async add(host: string): Promise<void> {
      const wishes = { repeat: 'daily', months: '12' };
      const owner = await new Customer({ mail }, localUrl, host, wishes).signAndConfirm();
      records.set(host, owner.record().value);
      results.set(host, resultOf(host));
      await owner.askForCheck('dns_txt');
      await work();
    },
    /** Makes so many further runs, each when it falls due. */
    async run(count: number): Promise<void> {
      const before = await finished();
      for (let left = count * 2; left > 0 && (await finished()) < before + count; left -= 1) {
        const { due } = await ctx.db('series').min({ due: 'next_run_at' }).first();
        await pass(Math.min(Math.max(0, due - now()) + SECOND, 2 * DAY));
        await parts.advanceSeries(ctx);
        while (await work());
        await keepRetention(stopping.signal);
      }
      await parts.catchUp(ctx);
    },
    finished,
    async stop(): Promise<void> {
      stopping.abort();
      agent.destroy();
      await service.stop();
    },
  };

  async function finished(): Promise<number> {
    return (await ctx.db('requests').where({ state: 'completed' }).count({ n: '*' }).first()).n;
  }
}
