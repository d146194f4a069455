import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { launchChromium } from '../test/lab/chromium';
import { Installation } from '../test/lab/installation';
import { Page } from '../test/lab/page';
import { COMMAND } from '../test/lab/product';
import { type Benchmark, type Figure, percentile } from './benchmark';
import { seedRunningJobs, withService } from './load/seed';
import { addUsualSites } from './load/sites';

const USUAL = { requests: 500, ofOneContact: 100, findings: 10 };
const SAMPLES = 7;
const CONTACT = 'many@example.org';

/** The median time of each everyday feature on MariaDB, at its usual size and at ten times that. */
export const features: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, {
    database: 'MariaDB',
    databaseServer,
    settings: { profile: 'passive-site-v1' },
  });
  await product.start();
  const [site] = await addUsualSites(lab, 1);
  const owner = await product.customer(site.host).signAndConfirm();
  await owner.proveByDns();
  const { id } = await product.finished(owner);
  const { token } = await product.command('operators', 'add', 'bench');
  const get = async (path: string) => {
    const answer = await fetch(product.url + path, {
      headers: { authorization: `Bearer ${token}` },
    });
    if (!answer.ok) throw new Error(`${path}: ${await answer.text()}`);
    return answer.arrayBuffer();
  };

  const browser = await launchChromium();
  lab.onStop(() => browser.close());
  const session = await browser.newContext();
  await session.request.post((await product.command('operators', 'link', 'bench')).url);
  const signedIn = await session.storageState();
  /** With an empty cache, until the screen shows what it was opened for. */
  const paint = async (query: string, text: string) => {
    const context = await browser.newContext({ storageState: signedIn });
    const page = await context.newPage();
    const startedAt = performance.now();
    await page.goto(`${product.url}/admin?${query}`, { waitUntil: 'commit' });
    await page.getByText(text).first().waitFor();
    const ms = performance.now() - startedAt;
    await context.close();
    return { ms };
  };

  const work = {
    form: () => Page.open(product.url),
    'form-signing': () => product.customer(lab.newHost()).sign(),
    'status-page': () => owner.statusPage(),
    'queue-first-paint': () => paint('view=queue&stage=all', '.example.'),
    'request-first-paint': () => paint(`view=request&id=${id}`, site.host),
    pdf: () => get(`/ct-scan/v1/admin/requests/${id}/report.pdf`),
    'pdf-command': () =>
      product.command('report', 'preview', `${id}`, '--pdf', `${lab.folder}/a.pdf`),
    csv: () => get('/ct-scan/v1/admin/requests.csv'),
    'list-command': () => product.command('requests', 'list'),
    'privacy-export': () => get(`/v1/privacy/export?subject=${CONTACT}`),
  };
  const figures = [
    await timed('help', () =>
      promisify(execFile)(process.execPath, [COMMAND, '--help'], { env: {} }),
    ),
  ];
  for (const [scale, added] of [
    [1, 1],
    [10, 9],
  ]) {
    await seedRunningJobs(product, USUAL.requests * added);
    await withService(product, ({ db }) =>
      db('requests')
        .whereBetween('id', [id + 1, id + USUAL.ofOneContact * scale])
        .update({ mailbox: CONTACT, contact_email: CONTACT, recipient: CONTACT }),
    );
    await review(product, id, `${lab.folder}/review.json`, USUAL.findings * scale);
    for (const [name, run] of Object.entries(work))
      figures.push(await timed(scale === 1 ? name : `${name}-x${scale}`, run));
  }
  await product.stop();
  return figures.sort((a, b) => a.name.localeCompare(b.name));
};

/** `run` may say how long its own part took. */
async function timed(name: string, run: () => Promise<unknown>): Promise<Figure> {
  const times: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample += 1) {
    const startedAt = performance.now();
    const own = (await run()) as { ms?: number } | undefined;
    times.push(own?.ms ?? performance.now() - startedAt);
  }
  return { name, ours: Math.round(percentile(times, 50)), peer: null, unit: 'ms (median)' };
}

async function review(product: Installation, id: number, file: string, count: number) {
  const text = 'The backup of the database can be fetched by anyone who guesses its name. '.repeat(
    4,
  );
  const findings = Array.from({ length: count }, (_, n) => ({
    title: `Finding ${n + 1}`,
    severity: 'medium',
    fixer: 'host',
    evidence: text,
    why: text,
    fix: text,
  }));
  const saved = await product.command('review', `${id}`);
  writeFileSync(file, JSON.stringify({ ...saved, findings }));
  await product.command('review', `${id}`, file);
}
