import { DAY } from '../../runtime/time';
import { ANOTHER_SITE, bakery as ownPage, DEFACED } from '../lab/broken-sites';
import { describeWith } from '../lab/requirements';
import { givenChecked, scanSeeing, WEEKLY } from '../service/results/sites/given';
import { givenConfirmed } from '../support/given';
import { look } from '../support/series';
import { givenClients, givenFeed, HARDENED } from './clients';
import {
  button,
  DESKTOP,
  downloaded,
  inspect,
  inspectBoth,
  panel,
  PHONE,
  retryFailedLoad,
  useBrowser,
} from './rig';
import { site, startService } from './sample-data';

const MARKUP = '<img src=x onerror=alert(1)> <b>bold</b>';

const forms = (version: string) => ({ plugins: { 'example-forms': version } });
const CLIENTS = [
  {
    name: 'bakery',
    owner: 'Ada Baker',
    conduct: (week) =>
      week === 1
        ? 'firewall'
        : {
            ...forms('2.3'),
            server: `nginx/1.2.3 ${MARKUP}`,
            headers: week === 2 ? HARDENED : {},
            certificateEnds: Date.now() + 5 * DAY,
          },
  },
  { name: 'florist', owner: 'Flo Rist', conduct: () => ({ ...forms(''), php: '' }) },
  { name: 'garage', owner: 'Gary Age', conduct: () => 'firewall' },
  {
    name: 'hotel',
    owner: 'Hope Tell',
    conduct: (week) => (week === 2 ? 'no proof' : { ...forms('2.4'), php: '8.4.28' }),
  },
];

describeWith(['chromium'], 'the Sites screens', () => {
  const open = useBrowser();

  test('from the list, by filters and advisories, to a site and its runs', async () => {
    const s = await startService({ offer_standing: true });
    s.advance(-17 * DAY);
    const { bakery, hotel } = await givenClients(s, CLIENTS, 3);
    await s.tamper(bakery.id, { contact_name: MARKUP });
    await givenFeed(s, { title: MARKUP, url: 'javascript:alert(1)' });
    const page = await open(s, '?view=sites', { role: 'view' });
    const row = (name: string) => page.getByRole('row', { name: `${name}.example.com` });
    const names = async (within = page) =>
      (await within.locator('tbody th a').allTextContents()).map((name) => name.split('.')[0]);
    const listed = async (address: string, expected: string[]) => {
      await page.waitForURL((url) => url.search === `?view=sites${address}`);
      await page.getByRole('status').getByText(`${expected.length} site`).waitFor();
      await page.locator('.ct-steady[aria-busy=false]').waitFor();
      expect(await names()).toEqual(expected);
    };
    const inspectScreen = async (name: string) => {
      expect(await page.locator('img, b, a[href^=javascript]').count()).toBe(0);
      await page.getByRole('link', { name: 'https://licence.example/' }).waitFor();
      await inspectBoth(page, name);
    };

    // What was not seen is unknown, and never "none found".
    await listed('', ['bakery', 'hotel', 'florist', 'garage']);
    expect(await row('garage').getByRole('cell').allInnerTexts()).toEqual([
      'Unknown',
      expect.stringMatching(/Not assessed\s+A firewall is in the way$/),
      'Unknown',
      'Unknown',
      'Unknown',
      expect.stringMatching(/^Active\s+Weekly to /),
    ]);
    expect(await row('bakery').innerText()).toMatch(/1 Critical.*Soon\s+8\.2\.34\s+6\.4\.1/s);
    expect(await row('hotel').innerText()).toMatch(/Paused\s+The proof is gone/);
    expect(await page.getByRole('link', { name: 'Import clients' }).count()).toBe(0);
    await inspectScreen('sites');

    // Filters live in the address, and the export follows them.
    await page.getByLabel('Plugin or theme').fill('example-forms');
    await listed('&component=example-forms', ['bakery', 'hotel', 'florist']);
    await page.getByLabel('Version', { exact: true }).fill('<2.4');
    await listed('&component=example-forms&version=%3C2.4', ['bakery']);
    const csv = (await downloaded(page, 'Export CSV')).bytes.toString().trim().split('\n');
    expect(csv.slice(1)).toEqual([expect.stringContaining('bakery.example.com')]);
    await page.reload();
    expect(await page.getByLabel('Version', { exact: true }).inputValue()).toBe('<2.4');
    await page.getByRole('link', { name: 'Clear filters' }).click();
    await page.getByLabel('PHP', { exact: true }).fill('newest');
    await page.getByRole('alert').waitFor();
    expect(await page.locator('[aria-invalid=true]').inputValue()).toBe('newest');
    await page.getByLabel('PHP', { exact: true }).fill('unknown');
    await listed('&php=unknown', ['florist', 'garage']);
    await page.getByRole('link', { name: 'Site', exact: true }).press('Enter');
    await listed('&php=unknown&sort=site', ['florist', 'garage']);
    expect(await page.locator('th[aria-sort=ascending] a:focus').count()).toBe(1);
    await page.getByRole('link', { name: '1 paused' }).click();
    await listed('&authorization=paused', ['hotel']);
    await page.goto('/admin?view=sites&finding=hsts-missing&sort=nonsense');
    await listed('&finding=hsts-missing&sort=nonsense', ['hotel', 'florist']);

    await page.getByRole('link', { name: 'Advisories' }).click();
    await page.getByRole('searchbox', { name: /^CVE/ }).fill('example-forms');
    await page.waitForURL(/advisory=example-forms/);
    await panel(page, 'Seen with an affected version').getByText('2.3').waitFor();
    await page.getByText('6.4.1').first().waitFor({ state: 'detached' });
    await panel(page, 'Seen with an affected version').waitFor();
    expect(await names(panel(page, 'Seen with an affected version'))).toEqual(['bakery']);
    expect(await names(panel(page, 'Version unknown: may be affected'))).toEqual(['florist']);
    await inspectScreen('advisories');

    // The second of three checks is a gap of full height, with no figure.
    await page.getByRole('link', { name: 'bakery.example.com' }).click();
    const chart = page.getByRole('img', { name: 'Checks: 3, of which not assessed: 1' });
    await chart.waitFor();
    const gap = chart.locator('svg svg').nth(1).locator('rect');
    expect(await gap.getAttribute('fill')).toBe('url(#ct-hatch)');
    expect(await gap.getAttribute('height')).toBe('100%');
    const checks = panel(page, 'Checks').locator('tbody tr');
    expect(await checks.nth(1).innerText()).toMatch(/Not assessed.*Unknown$/s);
    expect(await panel(page, 'Open findings').innerText()).toContain(MARKUP);
    await page.getByText('Fixed (2)').click();
    expect(await panel(page, 'Inventory').innerText()).toMatch(/example-forms · Plugin\s+2\.3/);
    await inspectScreen('site');

    await checks.first().getByRole('link').click();
    const series = panel(page, 'Standing authorization');
    expect(await series.innerText()).toMatch(/Active.*Weekly.*Next run.*DNS record/s);
    expect(await series.getByRole('listitem').count()).toBe(3);
    expect(await panel(page, 'Details').innerText()).toContain('Earlier check');
    await page.getByRole('link', { name: 'https://licence.example/' }).waitFor();
    await inspect(page, 'run');
    await page.getByRole('link', { name: 'Site history' }).click();
    await chart.waitFor();

    await page.goto(`/admin?view=request&id=${hotel.id}`);
    expect(await series.innerText()).toMatch(/Paused.*Gone since.*The proof was gone/s);
    await page.goto('/admin?view=site&site=garage.example.com');
    await page.getByText('No check has read its page').waitFor();
    expect(await panel(page, 'Open findings').innerText()).toContain('Unknown');
    await page.goto('/admin?view=site&site=nobody.example.com');
    await page.getByText('There is no site of this name').waitFor();

    // A failed load is no empty list.
    await page.route('**/admin/sites?*', (route) => route.abort(), { times: 1 });
    await page.getByRole('link', { name: 'See all sites' }).click();
    await page.getByRole('alert').getByText('The server did not answer').waitFor();
    expect(await page.getByText(/No sites? /).count()).toBe(0);
    await button(page, 'Try again').click();
    await listed('', ['bakery', 'hotel', 'florist', 'garage']);

    await givenFeed(s, {}, s.now() - 30 * DAY);
    // Nor does it hide that the advisories are old.
    await retryFailedLoad(page, 'overview', () => page.reload());
    await page.getByText('so newer flaws are missing here').waitFor();
    // Nor that a check may be under way.
    await retryFailedLoad(page, 'site/recheck', () =>
      page.goto('/admin?view=site&site=garage.example.com'),
    );
  });

  test('a finding is dismissed on the sites that are ticked, and a check is turned off for all', async () => {
    const s = await startService({ offer_standing: true });
    const conduct = () => ({ ...forms('2.4'), headers: { 'x-robots-tag': 'noindex' } });
    const clients = ['bakery', 'florist', 'hotel'].map((name) => ({ name, owner: name, conduct }));
    await givenClients(s, clients, 1);
    const page = await open(s, '?view=sites&finding=search-blocked&component=example-forms');
    await page.getByRole('cell', { name: '2.4 example-forms' }).first().waitFor();
    await inspect(page, 'sites-version');
    await page.getByRole('link', { name: 'Dismiss on these sites' }).click();
    await page.getByLabel('Select hotel.example.com').uncheck();
    await page.getByLabel('Reason').fill(MARKUP);
    await inspectBoth(page, 'one-finding');
    await button(page, 'Dismiss 2 findings').click();
    await page.getByText('2 findings were dismissed.').waitFor();
    await page.getByLabel('Select bakery.example.com').waitFor({ state: 'detached' });
    await page.getByRole('link', { name: 'Findings', exact: true }).click();
    await panel(page, 'Dismissed on many sites').getByText(MARKUP).waitFor();
    await inspectBoth(page, 'findings');
    await button(page, 'Undo').click();
    await button(page, 'Undo').click();
    await page.getByRole('row', { name: 'search-blocked Medium 3' }).waitFor();

    await page.getByRole('link', { name: 'Policy', exact: true }).click();
    await page.getByRole('searchbox').fill('search-blocked');
    await page.getByRole('row', { name: 'search-blocked' }).getByRole('button').click();
    await page.getByLabel('Rating').selectOption('off');
    await page.getByLabel('Reason').fill('These sites are test copies.');
    await inspect(page, 'policy-dialog');
    await button(page, 'Change for every site').click();
    await page.getByRole('link', { name: 'In the policy' }).click();
    await page.getByRole('row', { name: /search-blocked Off These sites .* manage/ }).waitFor();
    await inspectBoth(page, 'policy');
    await page.goto('/admin?view=site&site=hotel.example.com');
    await page.getByText('Turned off by the policy').waitFor();
  });

  test('the overview opens with a defaced site, and Check now shows its repair without a reload', async () => {
    const s = await startService({ offer_standing: true, profile: 'site-care-v1' });
    const sample = { pages: {}, listed: [] };
    const owner = await givenChecked(
      s,
      { ...site('garage'), ...WEEKLY },
      { html: DEFACED, sample },
    );
    await givenChecked(s, { ...site('bakery'), ...WEEKLY }, { html: ownPage(), sample });
    await givenConfirmed(s, site('florist'));
    s.advance(DAY);
    const page = await open(s, '', { role: 'review' });
    const urgent = panel(page, 'Needs someone now');
    await urgent.getByText('Serious findings').waitFor();
    expect(await urgent.getByRole('link').allTextContents()).toEqual(
      ['garage', 'bakery'].map((name) => `${name}.example.com`),
    );
    expect(await page.getByRole('link', { name: 'florist.example.com' }).count()).toBe(1);
    await inspect(page, 'urgent');
    await page.setViewportSize(PHONE.viewport);
    await inspect(page, 'urgent');

    await urgent.getByRole('button', { name: 'Check now' }).first().click();
    await page.getByText('Looking for the proof').waitFor();
    await look(s, owner.proof);
    await scanSeeing(s, { sample });
    await page
      .getByText(/^Repaired: /)
      .first()
      .waitFor();
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await inspect(page, 'check-now');
    await page.setViewportSize(DESKTOP.viewport);
    await s.post(owner.stop);
    await button(page, 'Check now').click();
    await page.getByRole('alert').getByText('no standing authorization').waitFor();
    await inspect(page, 'check-now');
  });

  test('troubles lead the list, and a reviewer closes a finding and accepts a site', async () => {
    const s = await startService({ offer_standing: true });
    s.advance(-10 * DAY);
    const turning = (name: string, before: object, after: object) => ({
      name,
      owner: 'Pat Doe',
      conduct: (week) => (week === 0 ? before : after),
    });
    const own = { html: ownPage(), php: '' };
    const clients = [
      turning('bakery', forms('2.3'), {}),
      turning('florist', own, { html: ANOTHER_SITE, php: '', headers: HARDENED }),
      turning('garage', own, { html: DEFACED }),
    ];
    await givenClients(s, clients, 2);
    const page = await open(s, '?view=sites', { role: 'review' });
    await page.getByText('1 no longer seen').waitFor();
    expect(await page.locator('tbody th a').allTextContents()).toEqual(
      ['garage', 'florist', 'bakery'].map((name) => `${name}.example.com`),
    );
    await inspect(page, 'sites-troubles');

    await page.getByRole('link', { name: 'florist.example.com' }).click();
    await page.getByRole('alert').getByText('Waldsee').waitFor();
    await inspect(page, 'site-changed');
    await button(page, 'Accept the new site').click();
    await page.getByText('accepted the changed site').waitFor();
    await page.getByText(/^Fixed \(/).waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);

    await page.goto('/admin?view=site&site=bakery.example.com');
    await button(page, 'Close').waitFor();
    await inspect(page, 'site-no-longer-seen');
    await button(page, 'Close').click();
    await page.getByText('Dismissed by a reviewer (1)').click();
    await button(page, 'Open again').click();
    await page.getByText('No longer seen (1)').waitFor();

    await page.goto('/admin?view=site&site=garage.example.com');
    await page.getByRole('alert').getByText('LabCrew').waitFor();
    expect(await button(page, 'Close').count()).toBe(0);
    await inspect(page, 'site-defaced');
    await page.goto('/admin?view=queue');
    await page.getByRole('row', { name: 'garage' }).getByText('Critical').waitFor();
    await inspect(page, 'queue-worst');
  });
});
