import { DAY } from '../../runtime/time';
import { describeWith } from '../lab/requirements';
import { givenConfirmed, givenSigned } from '../support/given';
import { button, downloaded, freeze, inspect, toast, useBrowser } from './rig';
import { givenScanned, site, startService } from './sample-data';

async function expectRows(page, names: string[]) {
  const read = async () =>
    (await page.locator('tbody .ct-request-link').allTextContents()).map(
      (host) => host.split('.')[0],
    );
  for (let tries = 0; tries < 200 && String(await read()) !== String(names); tries += 1)
    await page.waitForTimeout(100);
  expect(await read()).toEqual(names);
}

describeWith(['chromium'], 'the queue screen', () => {
  const open = useBrowser();

  test('tabs, filters, sorting and search narrow the list and the export, and live in the URL', async () => {
    const s = await startService();
    await givenScanned(s, site('bakery'));
    await givenScanned(s, site('dental'), { php: '' });
    await givenSigned(s, site('bar'));
    const page = await open(s, '?view=queue&stage=all&state=nonsense&from=2027-02-31');
    await expectRows(page, ['bar', 'dental', 'bakery']);

    await page.getByRole('link', { name: 'To review 2' }).click();
    await expectRows(page, ['dental', 'bakery']);
    await page.getByRole('link', { name: 'Site', exact: true }).click();
    await expectRows(page, ['bakery', 'dental']);
    await inspect(page, 'queue-sort');
    await page.getByLabel('PHP2Shell').selectOption('Unknown');
    await expectRows(page, ['dental']);
    expect(new URL(page.url()).search).toBe('?view=queue&stage=review&verdict=unknown&sort=site');

    await page.reload();
    await expectRows(page, ['dental']);
    const csv = (await downloaded(page, 'Export CSV')).bytes.toString();
    expect(csv.match(/https:\/\/\w+/g)).toEqual(['https://dental']);
    await page.goBack();
    await expectRows(page, ['bakery', 'dental']);

    await page.getByRole('link', { name: 'All 3' }).click();
    await page.getByRole('searchbox').fill(' BA');
    await expectRows(page, ['bakery', 'bar']);
    await page.getByText('2 matches, in alphabetical order').waitFor();
    expect(await page.locator('th[aria-sort], thead a').count()).toBe(0);
    await page.getByRole('searchbox').fill('akery');
    await page.getByRole('link', { name: 'Clear the search and filters' }).click();
    await expectRows(page, ['bar', 'dental', 'bakery']);
    expect(await page.getByRole('searchbox').inputValue()).toBe('');
  });

  test('times and date filters are in the viewer’s zone', async () => {
    const s = await startService();
    await s.tamper((await givenSigned(s, site('early'))).id, {
      created_at: Date.parse('2026-06-10T14:59Z'),
    });
    await s.tamper((await givenSigned(s, site('late'))).id, {
      created_at: Date.parse('2026-06-10T15:00Z'),
    });
    const page = await open(s, '?view=queue&to=2026-06-10', { timezoneId: 'Asia/Tokyo' });
    await expectRows(page, ['early']);
    expect(await page.locator('tbody time').textContent()).toBe('10 Jun 2026, 23:59');

    await page.getByLabel('Until').fill('');
    await page.getByLabel('Signed from').pressSequentially('06062026');
    await expectRows(page, ['late', 'early']);
    expect(page.url()).toMatch(/&from=2026-06-06$/);
    await page.getByLabel('Signed from').fill('2026-06-11');
    await expectRows(page, ['late']);
  });

  test('pages keep their place while new requests arrive, and the first one refreshes itself', async () => {
    const s = await startService();
    const names = Array.from({ length: 27 }, (_, index) => `site${27 - index}`);
    for (const name of names.toReversed()) await givenSigned(s, site(name));
    const page = await open(s, '?view=queue&stage=all');
    await expectRows(page, names.slice(0, 25));

    await button(page, 'Next').click();
    await expectRows(page, ['site2', 'site1']);
    await givenSigned(s, site('newer'));
    await page.reload();
    await expectRows(page, ['site2', 'site1']);
    expect(await button(page, 'Next').isDisabled()).toBe(true);

    await button(page, 'Previous').click();
    await expectRows(page, ['newer', ...names.slice(0, 24)]);
    await givenSigned(s, site('newest'));
    await expectRows(page, ['newest', 'newer', ...names.slice(0, 23)]);
    await page.getByLabel('Rows').selectOption('50');
    await expectRows(page, ['newest', 'newer', ...names]);
  });

  test('a count past the cap reads 10,000+', async () => {
    const s = await startService();
    const { id, ...row } = await s.row((await givenSigned(s)).id);
    const copies = Array.from({ length: 10_000 }, (_, n) => ({
      ...row,
      created_at: row.created_at - DAY,
      id: id + 1 + n,
      intake_key: `copy${n}`,
      identity: `copy${n}`,
    }));
    await s.db.batchInsert('requests', copies, 200);
    const page = await open(s, '?view=queue&stage=all');
    await page.getByText('10,000+ requests').waitFor();
    // The tabs' counts come with a call of their own.
    expect(await page.getByRole('link', { name: /^All \d/ }).textContent()).toBe('All 10,000+');
  });

  test('a bulk revocation spares a request that moved on, and says why', async () => {
    const s = await startService();
    const first = await givenConfirmed(s, site('bakery'));
    const untouched = await givenSigned(s, site('florist'));
    const moved = await givenSigned(s, site('dental'));
    const page = await open(s, '?view=queue&stage=all');
    await page.getByRole('checkbox', { name: 'Select all' }).check();
    await page.getByRole('checkbox', { name: 'florist' }).uncheck();
    await freeze(page);
    await button(page, 'Revoke').click();
    await s.post(await s.mailedLink('confirm', moved.host)).expect(303);
    await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();

    await toast(page, '1 request was revoked.');
    expect(await page.getByRole('alert').textContent()).toMatch(
      /1 request was not revoked.*dental.*has moved/,
    );
    const states = await Promise.all(
      [first, untouched, moved].map(async ({ id }) => (await s.row(id)).state),
    );
    expect(states).toEqual(['cancelled', 'awaiting_confirmation', 'awaiting_control']);
    await page.getByText('Revoked by an operator').waitFor();
  });
});
