import { execFile } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { analyze } from '../core';
import { DAY } from '../runtime/time';
import { INJECTIONS } from '../test/core/troubles/injections';
import type { Lab } from '../test/lab/lab';
import { createDatabase } from '../test/lab/mariadb';
import { Page } from '../test/lab/page';
import { COMMAND } from '../test/lab/product';
import { madeUpPage } from './analyze';
import { type Benchmark, timed } from './benchmark';
import { startBrowser } from './load/browser';
import { careAgency, USUAL_SITES } from './load/care-agency';
import { reviewWith } from './load/review';
import { scanOneSite } from './load/sites';
import { siteNumbered } from './load/year';
import { screensOf } from './screens';

const USUAL = { findings: 10, pageParts: 15, recordedPages: 12 };
const SAMPLES = 3;

type Agency = Awaited<ReturnType<typeof careAgency>>;
type Work = Record<string, () => Promise<unknown>>;

/**
 * Each feature through each way to it, at the usual size and at ten times that: `NAME-x10`.
 * A name ends in its way: `api`, `page`, `command`, `screen` or `library`.
 */
export const features: Benchmark = async function* (lab, databaseServer) {
  for (const scale of [1, 10]) {
    const measure = async function* (work: Work, samples = SAMPLES) {
      for (const [name, run] of Object.entries(work))
        yield await timed(scale === 1 ? name : `${name}-x${scale}`, run, samples);
    };
    const agency = await careAgency(lab, databaseServer, USUAL_SITES * scale);
    const { product, id } = agency;
    await reviewWith(product, id, findings(USUAL.findings * scale));
    yield* measure({ 'care-drafts-command': () => product.command('care', 'preview') }, 1);
    yield* measure({
      ...offline(lab, scale),
      ...pages(lab, agency),
      ...api(agency),
      ...commands(lab, agency),
    });
    yield* measure(await firstPdfs(lab, agency, scale), 1);
    const browser = await startBrowser(lab);
    const session = await browser.signIn(product, 'bench');
    for (const [name, [query, content]] of Object.entries(screensOf(id))) {
      const paint = () => browser.paint(session, `${product.url}/admin?${query}`, content);
      // `screens` has them at the usual size.
      if (scale > 1) yield* measure({ [`${name}-screen`]: paint }, 1);
    }
    await browser.close();
    yield* measure(await doneOnce(lab, agency, databaseServer), 1);
    await product.stop();
  }
};

function command(env: NodeJS.ProcessEnv, ...args: string[]) {
  return promisify(execFile)(process.execPath, [COMMAND, ...args], { env, maxBuffer: 2 ** 26 });
}

/** The checks for troubles and of the whole site, with no service: one page, and a browser's recording. */
function offline(lab: Lab, scale: number): Work {
  const url = 'https://example.com/';
  const tampered = (seed: number) =>
    String(madeUpPage(seed)).replace('</body>', Object.values(INJECTIONS['hidden-links'])[0]);
  const body = Buffer.from(tampered((USUAL.pageParts + 10) * scale - 10));
  const entries = Array.from({ length: 1 + USUAL.recordedPages * scale }, (_, n) => ({
    pageref: `page_${n}`,
    startedDateTime: new Date().toJSON(),
    request: { method: 'GET', url: n === 0 ? url : `${url}post/${n}/`, headers: [] },
    response: {
      status: 200,
      headers: [{ name: 'content-type', value: 'text/html' }],
      content: { mimeType: 'text/html', text: tampered(n % 10) },
    },
  }));
  const home = mkdtempSync(`${lab.folder}/offline-`);
  writeFileSync(`${home}/site.har`, JSON.stringify({ log: { entries } }));
  const check =
    (...options: string[]) =>
    async () => {
      const env = { CT_SCAN_HOME: home, CT_SCAN_COMPONENT_LOOKUPS: 'false' };
      const { stdout } = await command(
        env,
        'check',
        '--har',
        `${home}/site.har`,
        '--json',
        ...options,
      );
      if (!stdout.includes('hidden-links')) throw new Error('The trouble was not found.');
    };
  return {
    'help-command': () => command({}, '--help'),
    'troubles-library': async () =>
      analyze({ url, status: 200, headers: [['content-type', 'text/html']], body }),
    'troubles-command': check(),
    'whole-site-command': check('--profile', 'site-care-v1'),
    'whole-site-de-command': check('--profile', 'site-care-v1', '--language', 'de'),
  };
}

function pages(lab: Lab, { product, owner }: Agency): Work {
  return {
    'form-page': () => Page.open(product.url),
    'form-de-page': () => Page.open(`${product.url}/?lang=de`),
    'signing-page': () => product.customer(lab.newHost()).sign(),
    'status-page': () => owner.statusPage(),
  };
}

async function ask({ product, token }: Agency, path: string, input?: object) {
  const answer = await fetch(
    product.url + (path.startsWith('/v1') ? '' : '/ct-scan/v1/admin') + path,
    {
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      ...(input && { method: 'POST', body: JSON.stringify(input) }),
    },
  );
  const text = await answer.text();
  if (!answer.ok) throw new Error(`${path}: ${text}`);
  return text;
}

function api(agency: Agency): Work {
  const { site, mailbox } = siteNumbered(1);
  const paths = {
    overview: '/overview',
    alerts: '/urgent-sites',
    clients: '/clients',
    client: '/clients/1',
    sites: '/sites',
    site: `/site?site=${site}`,
    findings: '/finding-counts',
    finding: '/findings?finding=csp-missing',
    policy: '/policy',
    proofs: '/proofs',
    care: '/care',
    // The last quarter: at ten times the size, the year has more rows than one export holds.
    'requests-csv': `/requests.csv?created_from=${new Date(Date.now() - 91 * DAY).toJSON()}`,
    'privacy-export': `/v1/privacy/export?subject=${mailbox}`,
  };
  return {
    ...Object.fromEntries(
      Object.entries(paths).map(([name, path]) => [`${name}-api`, () => ask(agency, path)]),
    ),
    'proofs-export-api': () => ask(agency, '/proof-export', { format: 'zone' }),
    'proofs-export-zip-api': () => ask(agency, '/proof-export', { format: 'files' }),
    'report-api': () => ask(agency, `/requests/${agency.id}/report/preview`, {}),
    'care-refresh-api': () => ask(agency, '/care/refresh', {}),
  };
}

function commands(lab: Lab, { product, id }: Agency): Work {
  const lines = {
    requests: 'requests list',
    alerts: 'sites urgent',
    clients: 'clients list',
    sites: 'sites list',
    finding: 'findings list csp-missing',
    policy: 'policy list',
    'proofs-export': 'proofs export',
    'care-preview': 'care preview',
    'care-pdf': `care preview --report 1 --pdf ${lab.folder}/care.pdf`,
    'report-pdf': `report preview ${id} --pdf ${lab.folder}/report.pdf`,
  };
  return Object.fromEntries(
    Object.entries(lines).map(([name, line]) => [
      `${name}-command`,
      () => product.printed(...line.split(' ')),
    ]),
  );
}

/** A PDF is kept once it is made, so each is timed once. Only the first has to open the fonts. */
async function firstPdfs(lab: Lab, agency: Agency, scale: number): Promise<Work> {
  const { product } = agency;
  const worker = await product.worker();
  const { id } = await scanOneSite(lab, product, `${product.url}/?lang=de`);
  await worker.stop();
  await reviewWith(product, id, findings(USUAL.findings * scale));
  return {
    'report-pdf-api': () => ask(agency, `/requests/${agency.id}/report.pdf`),
    'report-de-api': async () => {
      if (!(await ask(agency, `/requests/${id}/report/preview`, {})).includes('lang=\\"de'))
        throw new Error('The report is not in German.');
    },
    'report-de-pdf-api': () => ask(agency, `/requests/${id}/report.pdf`),
  };
}

/** These change the installation, so each is timed once, in this order. */
async function doneOnce(lab: Lab, agency: Agency, databaseServer: string): Promise<Work> {
  const { product } = agency;
  const folder = mkdtempSync(`${lab.folder}/backup-`);
  const { key } = await product.command('keys', 'recovery');
  const other = {
    CT_SCAN_HOME: `${folder}/home`,
    CT_SCAN_DATABASE_URL: await createDatabase(databaseServer),
  };
  const rate = { checks: ['csp-missing'], rating: 'high', reason: 'We hold it to be important.' };
  return {
    'backup-command': () => product.command('backup', `${folder}/backup.tar`),
    'restore-command': () =>
      command(other, 'restore', `${folder}/backup.tar`, '--recovery-key', key),
    // Exit code 3 says that some reports are held back.
    'care-send-command': () =>
      product.command('care', 'send').catch((error) => {
        if (error.code !== 3) throw error;
      }),
    'policy-change-api': () => ask(agency, '/policy', rate),
    'policy-change-command': () => product.command('policy', 'reset', '--all'),
  };
}

function findings(length: number): object[] {
  const text = 'The backup of the database can be fetched by anyone who guesses its name. '.repeat(
    4,
  );
  return Array.from({ length }, (_, n) => ({
    title: `Finding ${n + 1}`,
    severity: 'medium',
    fixer: 'host',
    evidence: text,
    why: text,
    fix: text,
  }));
}
