import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assess } from '../../../../core/checks/assess';
import { updateFromFile } from '../../../../service/results/advisories/update';
import { callExtended, completed, refOf } from '../../../support/basic-worker';
import { givenConfirmed } from '../../../support/given';
import { admit, look, nextRun, startScan } from '../../../support/series';
import type { TestService } from '../../../support/service';
import { feedOf } from '../advisories/given';

export interface Shows {
  php?: string;
  wordpress?: string;
  plugins?: Record<string, string | null>;
  headers?: Record<string, string>;
  certificate?: string;
  /** In place of the page that shows the software. */
  html?: string;
  /** Under site-care-v1: the inner pages that were read, and all that the sitemap lists. */
  sample?: { pages: Record<string, string>; listed: string[] };
  unverified?: true;
  /** As release 0.2.0 stored it. */
  withoutMarks?: true;
  address?: string;
  /** As release 0.2.0 stored them, beside those that the page gives. */
  earlierFindings?: object[];
}

/** What the scanner makes of a page that shows this. */
export function resultOf(target: string, shows: Shows, now = Date.now()) {
  const { php, wordpress, plugins = {}, headers = {}, certificate = null } = shows;
  const scripts = Object.entries(plugins).map(
    ([slug, version]) =>
      `<script src="/wp-content/plugins/${slug}/main.js${version ? `?ver=${version}` : ''}"></script>`,
  );
  const generator = wordpress ? `<meta name="generator" content="WordPress ${wordpress}">` : '';
  const powered_by = php ? `PHP/${php}` : '';
  const page = {
    url: target,
    status: 200,
    headers: Object.entries({
      'content-type': 'text/html',
      ...(php && { 'x-powered-by': powered_by }),
      ...headers,
    }),
    body: Buffer.from(
      shows.html ?? `<!doctype html><title>Shop</title>${generator}${scripts.join('')}<p>Hello`,
    ),
  };
  const visitOf = (path: string, html: string) => {
    const url = new URL(path, target).href;
    const answer = { ...page, url, body: Buffer.from(html) };
    return { url, page: answer, redirects: [], stop: null, hops: [], foundOn: target };
  };
  const { sample } = shows;
  const urls = sample?.listed.map((path) => `<loc>${new URL(path, target)}</loc>`);
  const beyond = sample && {
    ...{ firstLook: null, twin: null, fromSearch: null, scripts: [], files: [], unread: [] },
    sitemaps: [visitOf('/sitemap.xml', `<urlset>${urls}</urlset>`)],
    pages: Object.entries(sample.pages).map(([path, html]) => visitOf(path, html)),
  };
  const assessment = assess({ page, beyond }, new Date(now));
  return {
    profile: sample ? 'site-care-v1' : 'passive-site-v1',
    input_url: target,
    final_url: target,
    http_status: 200,
    checked_at: new Date(now).toISOString(),
    server: '',
    powered_by,
    page_cut: false,
    certificate_expires_at: certificate,
    requests: [page, ...(beyond?.pages ?? [])].map(({ url }) => ({ url, status: 200 })),
    assessment: {
      ...assessment,
      findings: [...assessment.findings, ...(shows.earlierFindings ?? [])],
      ...(shows.unverified && { unverified: true, passed: [] }),
      ...(shows.withoutMarks && { marks: undefined }),
    },
  };
}

/** The waiting scan is made, and sees this. */
export async function scanSeeing(s: TestService, shows: Shows) {
  const job = await startScan(s);
  await admit(s, job).expect(200);
  for (let left = Object.keys(shows.sample?.pages ?? {}).length; left > 0; left -= 1) {
    s.advance(2000);
    await admit(s, job).expect(200);
  }
  return sendResult(s, job, shows);
}

export async function sendResult(s: TestService, job, shows: Shows, obstacle = null) {
  const result = resultOf((await s.row(job.id)).target, shows, s.now());
  const sighting = shows.address && {
    troubles: [],
    addresses: { [job.hosts[0]]: [shows.address] },
  };
  await callExtended(s, 'result', { ...completed(refOf(job), result), obstacle, sighting }).expect(
    200,
  );
  return job.id;
}

export const WEEKLY = { repeat: 'weekly', months: '12' };

export async function givenProven(s: TestService, details: object) {
  const signed = await givenConfirmed(s, details);
  const proof = [`ct-scan-verify=${signed.challenge}`];
  await s.post(signed.status, { method: 'dns_txt' }).expect(303);
  await look(s, proof);
  return { ...signed, proof };
}

export async function givenChecked(s: TestService, details: object, shows: Shows) {
  const proven = await givenProven(s, details);
  await scanSeeing(s, shows);
  return proven;
}

/** Moves to the series' next run, and lets it find its proof. */
export async function dueAgain(s: TestService, { id, proof }) {
  const run = await nextRun(s, id);
  await look(s, proof);
  return run;
}

/** The series' next run, which sees this. Gives its id. */
export async function checkAgain(s: TestService, owner, shows: Shows = {}) {
  await dueAgain(s, owner);
  return scanSeeing(s, shows);
}

export function feedFile(s: TestService, records: object[]) {
  const file = join(s.home, 'feed.json');
  writeFileSync(file, JSON.stringify(feedOf(records)));
  return file;
}

export async function givenFeed(s: TestService, records: object[]) {
  const options = { nowMs: s.now(), force: true, asOf: new Date(s.now()).toJSON().slice(0, 10) };
  const { outcome } = await updateFromFile(s.ctx, feedFile(s, records), options);
  expect(outcome).toBe('updated');
}
