import { linkSync, rmSync, writeFileSync } from 'node:fs';
import { inParallel } from '../../test/lab/in-parallel';
import type { Installation } from '../../test/lab/installation';
import type { Lab } from '../../test/lab/lab';
import { furtherAddress } from '../../test/lab/network';
import type { Site } from '../../test/lab/site';
import { waitFor } from '../../test/lab/wait';
import { withService } from './seed';

const PAGE_BYTES = 135_000;
/** On one address, the limit for each address is all that would be measured. */
const SERVERS = 40;

/** Each has a host of its own, redirects HTTP to HTTPS, and serves a WordPress page of 135 kB. */
export async function addUsualSites(lab: Lab, count: number): Promise<Site[]> {
  const sites = await lab.addSites(count, {
    nginx: 'if ($scheme = http) { return 301 https://$host$request_uri; }',
    addresses: Array.from({ length: SERVERS }, (_, index) => furtherAddress(index)),
  });
  // One file under every name: ten thousand copies would take over a gigabyte.
  const page = `${lab.folder}/usual-page.html`;
  writeFileSync(page, samplePage());
  for (const { host } of sites) {
    const file = `${lab.folder}/sites/${host}/index.html`;
    rmSync(file);
    linkSync(page, file);
  }
  return sites;
}

/** Every owner signs, confirms, publishes the DNS record and asks for it to be checked. */
export async function requestScans(lab: Lab, product: Installation, count: number): Promise<void> {
  const sites = await addUsualSites(lab, count);
  const owners = await inParallel(sites, 8, ({ host }) => product.customer(host).signAndConfirm());
  await lab.dns.publish(...owners.map((owner) => owner.record()));
  await inParallel(owners, 8, (owner) => owner.askForCheck('dns_txt'));
}

/** One request, from the form to its result. A service and a worker must be running. */
export async function scanOneSite(lab: Lab, product: Installation, form = product.url) {
  const [site] = await addUsualSites(lab, 1);
  const owner = await product.customer(site.host, form).signAndConfirm();
  await owner.proveByDns();
  // Not by `requests list`, which would judge every run of a seeded year.
  const { id } = await withService(product, ({ db }) => {
    const completed = () =>
      db('requests').where({ host: site.host, state: 'completed' }).first('id');
    return waitFor('the scan', completed, { everyMs: 500 });
  });
  return { owner, id: id as number };
}

function samplePage(): string {
  let html = `<!doctype html><html><head><title>Bakery</title>
    <meta name="generator" content="WordPress 6.8.2">
    <link rel="stylesheet" href="/wp-content/themes/crumb/style.css?ver=1.4">
    <script src="/wp-content/plugins/oven/oven.js?ver=2.1.0"></script></head><body>`;
  for (let post = 1; html.length < PAGE_BYTES; post += 1) {
    html += `<article class="post post-${post}"><h2><a href="/bread-${post}/">Bread ${post}</a></h2>
      <img src="/wp-content/uploads/${post}.jpg" alt="A loaf"><p>${'Fresh every morning. '.repeat(8)}</p></article>`;
  }
  return `${html}</body></html>`;
}
