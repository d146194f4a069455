import { Installation } from '../test/lab/installation';
import { Agency } from '../test/lab/wordpress-agency';
import { type Benchmark, type Figure, timed } from './benchmark';
import { type SignedIn, startBrowser } from './load/browser';
import { careAgency, USUAL_SITES } from './load/care-agency';
import { seedRunningJobs } from './load/seed';
import { siteNumbered } from './load/year';

const ROW = '#ct-scan-admin tbody tr';
const PANEL = '#ct-scan-admin .ct-panel';
const SAMPLES = 3;

/** Every screen of a `careAgency`: its query, and what is there once it has its content. */
export function screensOf(request: number): Record<string, [query: string, content: string]> {
  return {
    overview: ['', PANEL],
    clients: ['view=clients', ROW],
    client: ['view=client&id=1', PANEL],
    import: ['view=import', '#ct-scan-admin input[type=file]'],
    proofs: ['view=proofs', ROW],
    sites: ['view=sites', ROW],
    site: [`view=site&site=${siteNumbered(1).site}`, PANEL],
    findings: ['view=findings', ROW],
    advisories: ['view=advisories', '#ct-scan-admin h1'],
    queue: ['view=queue&stage=all', ROW],
    request: [`view=request&id=${request}`, PANEL],
    care: ['view=care', ROW],
    policy: ['view=policy', ROW],
    holds: ['view=holds', '#ct-scan-admin a[href*="view=request"]'],
    privacy: ['view=privacy', PANEL],
    settings: ['view=settings', PANEL],
  };
}

/** The queue with 500 requests. It needs nothing that an earlier release lacks. */
export const queuePaint: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, {
    database: 'MariaDB',
    databaseServer,
    settings: { profile: 'passive-site-v1' },
  });
  await product.serve();
  await seedRunningJobs(product, 500);
  await product.command('operators', 'add', 'bench');
  const browser = await startBrowser(lab);
  const session = await browser.signIn(product, 'bench');
  const url = `${product.url}/admin?view=queue&stage=all`;
  const figure = await timed('queue-paint', () => browser.paint(session, url, ROW));
  await Promise.all([browser.close(), product.stop()]);
  return [figure];
};

/** Every stand-alone screen of an agency of the usual size. */
export const screens: Benchmark = async (lab, databaseServer) => {
  const { product, id } = await agencyAtMonthEnd(lab, databaseServer);
  const browser = await startBrowser(lab);
  const session = await browser.signIn(product, 'bench');
  const figures = await paintEach('paint', id, (query, content) =>
    browser.paint(session, `${product.url}/admin?${query}`, content),
  );
  await Promise.all([browser.close(), product.stop()]);
  return figures;
};

/** The same in wp-admin, beside a page of WordPress's own that has nothing in it. */
export const wordPressScreens: Benchmark = async (lab, databaseServer) => {
  const { product, id } = await agencyAtMonthEnd(lab, databaseServer);
  const php = { 'opcache.enable': '1' };
  const agency = await Agency.create(lab, { databaseServer, php });
  await agency.connect(product);
  agency.addSnippet(
    'empty-page',
    `add_action('admin_menu', fn() => add_menu_page('Empty', 'Empty', 'read', 'empty', fn() => null));`,
  );
  const session = cookiesOf(agency, (await agency.signIn()).cookie);
  const browser = await startBrowser(lab);
  const paint = (query: string, content: string) =>
    browser.paint(session, `${agency.url}/wp-admin/admin.php?${query}`, content);
  // The last thing in the page, after WordPress's own scripts.
  const empty = await timed('wp-paint-empty', () => paint('page=empty', '#wpwrap > .clear'));
  const figures = await paintEach('wp-paint', id, (query, content) =>
    paint(`page=ct-scan&${query}`, content),
  );
  await Promise.all([browser.close(), product.stop()]);
  return figures.map((figure) => ({ ...figure, peer: empty.ours }));
};

async function agencyAtMonthEnd(...[lab, databaseServer]: Parameters<Benchmark>) {
  const agency = await careAgency(lab, databaseServer, USUAL_SITES);
  await agency.product.command('care', 'preview');
  return agency;
}

async function paintEach(
  name: string,
  request: number,
  paint: (query: string, content: string) => Promise<{ ms: number }>,
): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [screen, [query, content]] of Object.entries(screensOf(request)))
    figures.push(await timed(`${name}-${screen}`, () => paint(query, content), SAMPLES));
  const ours = Math.max(...figures.map((figure) => figure.ours));
  return [...figures, { name, ours, peer: null, unit: 'ms (the slowest screen)' }];
}

function cookiesOf({ site }: Agency, header: string): SignedIn {
  const rest = { domain: site.host, path: '/', expires: -1, httpOnly: true, secure: false };
  const cookies = header.split('; ').map((pair) => {
    const [name, value] = pair.split('=');
    return { name, value, ...rest, sameSite: 'Lax' as const };
  });
  return { cookies, origins: [] };
}
