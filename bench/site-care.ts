import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { Domains } from '../test/lab/domains';
import { inParallel } from '../test/lab/in-parallel';
import { Installation } from '../test/lab/installation';
import type { Lab } from '../test/lab/lab';
import type { Site } from '../test/lab/site';
import { waitFor } from '../test/lab/wait';
import type { Benchmark } from './benchmark';
import { cpuSeconds, ownCpuSeconds, sharedMib } from './load/processes';
import { withService } from './load/seed';
import { limited } from './load/watch';

const SCANS = Number(process.env.CT_SCAN_BENCH_CARE_SCANS ?? 8);
/** By then the worker has compiled the scanner, as it has within its first minutes. */
const WARM_UP_SCANS = 8;
const DAILY_SITES = 2000;
const DAY_SECONDS = 86_400;
const VPS_WORKER = readFileSync('deployment/vps/ct-scan-worker.service', 'utf8');
const WORDPRESS = process.env.TEST_WORDPRESS ?? '/usr/share/wordpress';
const PAGE_BYTES = 100_000;
const PLUGINS = 16;
const NGINX = `gzip on; gzip_types application/javascript text/javascript text/plain text/css;
  if ($scheme = http) { return 301 https://$host$request_uri; }`;

/** Real programs of 5 to 90 kB: jQuery and others that come with WordPress. */
function realScripts(): Buffer[] {
  const folder = `${WORDPRESS}/wp-includes/js`;
  const names = ['jquery/jquery.min.js', ...readdirSync(folder).sort()];
  return names
    .filter((name) => name.endsWith('.min.js') && existsSync(`${folder}/${name}`))
    .map((name) => readFileSync(`${folder}/${name}`))
    .filter(({ length }) => length > 5000 && length < 90_000);
}

/** More than one scan can read: 300 pages of 100 kB, a sitemap, and plugins with two scripts each. */
function furnish(site: Site, programs: Buffer[]): void {
  const paths = Array.from({ length: 300 }, (_, n) => `/bread-${n}/`);
  const plugins = Array.from({ length: PLUGINS }, (_, n) => `/wp-content/plugins/oven-${n}`);
  const scripts = [
    '/wp-includes/js/jquery/jquery.min.js',
    '/wp-content/themes/crumb/main.js',
    ...plugins.flatMap((folder) => [`${folder}/a.js`, `${folder}/b.js`]),
  ];
  const link = (path: string) => `<li class="menu-item"><a href="${path}">Bread</a></li>`;
  for (const [number, path] of ['/', ...paths].entries()) {
    let html = `<!doctype html><html lang="en"><head><title>Bakery ${number}</title>
      <meta name="generator" content="WordPress 6.8.2">
      <link rel="stylesheet" href="/wp-content/themes/crumb/style.css?ver=1.4">
      <style>${'.wp-block-loaf{margin:0 auto;color:#432}'.repeat(500)}</style>
      <script>window.oven = ${JSON.stringify({ page: number, paths: paths.slice(0, 100) })};</script>
      ${scripts.map((src) => `<script src="${src}?ver=2.1"></script>`).join('')}
      </head><body><nav><ul>${paths.slice(0, 40).map(link).join('')}</ul></nav>`;
    for (let post = 0; html.length < PAGE_BYTES; post += 1) {
      html += `<article class="post post-${post}"><div class="entry-header has-global-padding">
        <h2 class="entry-title"><a href="${paths[(number + post) % paths.length]}">Bread ${post}</a></h2></div>
        <figure class="wp-block-image size-large"><img src="/wp-content/uploads/${post}.jpg" alt="A loaf"></figure>
        <div class="entry-content"><p>${'Fresh every morning. '.repeat(20)}</p></div></article>`;
    }
    site.publishFile(`${path}index.html`, `${html}</body></html>`);
  }
  const listed = paths.map((path) => `<url><loc>https://${site.host}${path}</loc></url>`);
  site.publishFile('sitemap.xml', `<urlset>${listed.join('')}</urlset>`);
  site.publishFile('wp-content/themes/crumb/style.css', '/*\nTheme Name: Crumb\nVersion: 1.4\n*/');
  for (const [n, path] of scripts.entries()) site.publishFile(path, programs[n % programs.length]);
  const readme = `=== Oven ===\nStable tag: 2.1\n\n${'It bakes bread. '.repeat(1000)}`;
  for (const folder of plugins) site.publishFile(`${folder}/readme.txt`, readme);
}

async function scanAll(lab: Lab, product: Installation, sites: Site[]) {
  const owners = await inParallel(sites, 4, ({ host }) => product.customer(host).signAndConfirm());
  await lab.dns.publish(...owners.map((owner) => owner.record()));
  await inParallel(owners, 4, (owner) => owner.askForCheck('dns_txt'));
  return withService(product, ({ db }) => {
    const hosts = sites.map(({ host }) => host);
    const finished = async () => {
      const rows = await db('requests').whereIn('host', hosts).whereNotNull('finished_at');
      return rows.length === sites.length && rows;
    };
    return waitFor('the scans', finished, { everyMs: 1000, timeoutMs: 100_000 * sites.length });
  });
}

/** Whole scans of 60 requests under site-care-v1, with the settings of the VPS recipe. */
export const siteCare: Benchmark = async (lab) => {
  const concurrency = Number(/CT_SCAN_CONCURRENCY=(\d+)/.exec(VPS_WORKER)[1]);
  const workerLimit = Number(/MemoryMax=(\d+)M/.exec(VPS_WORKER)[1]);
  await (await Domains.start(lab)).register('example.com');
  const product = await Installation.create(lab, {
    settings: { profile: 'site-care-v1', component_lookups: 'false' },
  });
  const service = await product.serve();
  const worker = await product.worker({ concurrency });
  await scanAll(lab, product, await lab.addSites(WARM_UP_SCANS));

  const sites = await lab.addSites(SCANS, { nginx: NGINX });
  const programs = realScripts();
  for (const site of sites) furnish(site, programs);
  const before = {
    all: cpuSeconds(worker.pid),
    own: ownCpuSeconds(worker.pid),
    service: cpuSeconds(service.pid),
  };
  const peak = { worker: 0, both: 0 };
  const sampling = setInterval(() => {
    const held = sharedMib(worker.pid);
    peak.worker = Math.max(peak.worker, held);
    peak.both = Math.max(peak.both, held + sharedMib(service.pid));
  }, 200);
  const rows = await scanAll(lab, product, sites).finally(() => clearInterval(sampling));
  // The look at the twin, which has no address, spends a request that needs no admission.
  const short = rows.find((row) => row.state !== 'completed' || row.http_admitted < 59);
  if (short) throw new Error(`A scan made ${short.http_admitted} requests: ${short.error_code}`);

  const msEach = (seconds: number) => Math.round((seconds * 1000) / SCANS);
  const cpuMs = msEach(cpuSeconds(worker.pid) - before.all);
  console.error(
    `  CPU for each scan: ${msEach(ownCpuSeconds(worker.pid) - before.own)} of the worker's ${cpuMs} ms in the supervisor,`,
    `and ${msEach(cpuSeconds(service.pid) - before.service)} ms in the service, with the form and the proof`,
  );
  const seconds =
    rows.reduce((sum, row) => sum + row.finished_at - row.started_at, 0) / 1000 / SCANS;
  const hours = (DAILY_SITES * seconds * 24) / concurrency / DAY_SECONDS;
  await product.stop();
  return [
    limited('site-care-cpu', cpuMs, 600, 'ms a scan'),
    limited('site-care-worker', peak.worker, workerLimit, 'MB'),
    limited('site-care-memory', peak.both, 750, 'MB with the service'),
    limited('site-care-day', hours, 24, `hours for ${DAILY_SITES} sites`),
  ];
};
