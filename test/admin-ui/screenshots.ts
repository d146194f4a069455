// Not a test: `npm run screenshots` runs it through jest, which the test service needs.
import { showOnce } from '../../service/entry/commands/recovery-key';
import { DAY, MINUTE } from '../../runtime/time';
import { PARKED } from '../lab/broken-sites';
import { givenConfirmed, givenSigned } from '../support/given';
import { type Client, givenClients, HARDENED } from './clients';
import { addFinding, giveFile } from './reviewer';
import { useBrowser } from './rig';
import { givenHistory, givenScanned, givenStuck, site, startService } from './sample-data';

const open = useBrowser();

test('the README’s screenshots', async () => {
  const s = await startService({ organization: 'Example Agency' });
  await showOnce(s.ctx, { isPrivate: true });
  await givenHistory(s);
  await givenStuck(s, site('garden-centre'));
  s.advance(41 * MINUTE);
  const { id } = await givenScanned(s, site('corner-bakery'));
  s.advance(37 * MINUTE);
  await givenScanned(s, site('bike-shop'), { php: '8.4.29' });
  const { status } = await givenConfirmed(s, site('bookshop'));
  await givenSigned(s, site('yoga-studio'));

  const page = await open(s, '', { name: 'admin', viewport: { width: 1200, height: 860 } });
  const shots = [
    ['overview', '/admin', 'Requests by day'],
    ['queue', '/admin?view=queue&stage=all', 'corner-bakery.example.com'],
    ['request', `/admin?view=request&id=${id}`, 'Save and send'],
    ['status', status, 'bookshop'],
  ];
  for (const [name, path, words] of shots) {
    await page.goto(path);
    await page.getByText(words).first().waitFor();
    await page.screenshot({ path: `docs/images/${name}.png` });
  }

  await page.goto('/admin?view=privacy');
  await page.getByLabel('Email address').fill(site('corner-bakery').email);
  await page.keyboard.press('Enter');
  await page.getByText('What stays').waitFor();
  await page.screenshot({ path: 'docs/images/privacy.png', fullPage: true });

  await page.goto(`/admin?view=request&id=${id}`);
  const finding = await addFinding(page, 'The contact form shows a database error');
  await finding.getByLabel('What we saw').fill('Sending it empty prints the failed query.');
  await finding.getByLabel('Why it matters').fill('It tells a stranger how your data is stored.');
  await finding.getByLabel('How to fix it').fill('Turn off WP_DEBUG_DISPLAY in wp-config.php.');
  await giveFile(finding, 'drop', 'contact-form.png', await page.screenshot());
  await finding.locator('.ct-thumbnail img').waitFor();
  await page.getByText('Draft kept').waitFor();
  await page.setViewportSize({ width: 1200, height: 1100 });
  await page
    .locator('.ct-review-bar')
    .locator('..')
    .evaluate((form) => form.scrollIntoView(false));
  await page.screenshot({ path: 'docs/images/review.png' });
});

const WEEKS = 18;
const current = (certificateDays: number, changes: object = {}) => ({
  php: '8.4.29',
  wordpress: '7.1.5',
  plugins: { 'example-forms': '2.4.1', 'example-seo': '11.2' },
  headers: HARDENED,
  certificateEnds: Date.now() + certificateDays * DAY,
  ...changes,
});

function bakery(week: number) {
  if (week === 7 || week === 8) return 'firewall';
  const neglected = {
    'x-frame-options': '',
    'x-content-type-options': '',
    'set-cookie': 'session=1',
  };
  const forms = week >= 2 && week < 5 ? '2.3.0' : '2.4.1';
  return current(48, {
    plugins: { 'example-forms': forms, 'example-gallery': '', 'example-seo': '11.2' },
    ...(week < 11 && { headers: week < 6 ? neglected : {} }),
    ...(week >= WEEKS - 2 && { php: '8.2.34' }),
  });
}

const CLIENTS: Client[] = [
  ['corner-bakery', 'Corner Bakery', bakery],
  ['bike-shop', 'Spoke & Chain', () => current(61)],
  [
    'bookshop',
    'The Bookshop',
    () => current(9, { php: '8.2.34', wordpress: '6.4.1', headers: {} }),
  ],
  [
    'dental',
    'Park Dental',
    (week) => (week < WEEKS - 1 ? current(35, { headers: {} }) : 'firewall'),
  ],
  ['florist', 'Oldtown Flowers', () => current(77, { php: '', plugins: { 'example-forms': '' } })],
  [
    'garage',
    'North Garage',
    (week) => (week < WEEKS - 2 ? current(28, { wordpress: '6.4.1' }) : 'no proof'),
  ],
  [
    'hotel',
    'Harbour Hotel',
    (week) => current(54, week < WEEKS - 1 ? { headers: {} } : { html: PARKED }),
  ],
  ['joinery', 'Oak Joinery', () => current(70, { php: '' })],
  ['museum', 'Town Museum', () => current(41, { php: '8.2.34' })],
  ['optician', 'Clear Sight', () => current(66)],
  ['pottery', 'The Pottery', () => current(83, { headers: {} })],
  ['vineyard', 'Hill Vineyard', () => current(39)],
].map(([name, owner, conduct]) => ({ name, owner, conduct }));

test('the screenshots of sites', async () => {
  const s = await startService({ organization: 'Example Agency', offer_standing: true });
  s.advance(-((WEEKS - 1) * 7 + 2) * DAY);
  await givenClients(s, CLIENTS, WEEKS);

  const page = await open(s, '', { name: 'admin', viewport: { width: 1200, height: 860 } });
  const shots = [
    ['sites', 'sites&sort=severity', 'corner-bakery.example.com'],
    ['site', 'site&site=corner-bakery.example.com', 'Inventory'],
  ];
  for (const [name, view, words] of shots) {
    await page.goto(`/admin?view=${view}`);
    await page.getByText(words).first().waitFor();
    await page.waitForLoadState('networkidle');
    await page.screenshot({ path: `docs/images/${name}.png` });
  }
});
