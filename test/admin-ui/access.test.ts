import { readdirSync, readFileSync } from 'node:fs';
import { packageFile } from '../../runtime/package-files';
import { describeWith } from '../lab/requirements';
import { signIn } from '../support/admin';
import { givenConfirmed } from '../support/given';
import { button, inspect, useBrowser } from './rig';
import { givenScanned, site, startService } from './sample-data';

test('the bundle holds neither zod nor the signing code', () => {
  const folder = packageFile('plugin/build/admin');
  const scripts = readdirSync(folder).filter((name) => name.endsWith('.js'));
  const code = scripts.map((name) => readFileSync(`${folder}/${name}`, 'utf8')).join('');
  expect(code).toContain('/requests/{id}/revoke');
  expect(/ZodError|createHmac/.exec(code)?.[0]).toBeUndefined();
});

describeWith(['chromium'], 'who is offered what', () => {
  const open = useBrowser();

  test.each([
    [
      'view',
      ['Export CSV', 'View report', 'Download PDF', 'Download evidence', 'Download evidence'],
    ],
    [
      'review',
      [
        'Export CSV',
        'Resend link',
        'Add finding',
        'Save and send',
        'Save',
        'Preview',
        'Download evidence',
        'Assign',
        'Resend link',
        'Authority review',
        'Download evidence',
      ],
    ],
  ])('an operator who may %s sees only those actions', async (role, expected) => {
    const s = await startService();
    const scanned = await givenScanned(s);
    const proving = await givenConfirmed(s);
    const hold = { purpose: 'Kept for a dispute about the scan.', days: 5 };
    await (await signIn(s)).post(`/requests/${scanned.id}/hold`, hold).expect(200);
    const page = await open(s, '', { role });

    const offered: string[] = [];
    const screens = [
      ['', 'Workers'],
      ['queue&stage=all', '2 requests'],
      [`request&id=${scanned.id}`, role === 'view' ? 'View report' : 'Save and send'],
      [`request&id=${proving.id}`, 'Timeline'],
      ['holds', hold.purpose],
      ['settings', 'In use'],
    ];
    for (const [view, words] of screens) {
      await page.goto(`/admin?view=${view}`);
      await page.getByText(words, { exact: true }).waitFor();
      offered.push(
        ...(await page.locator('button.is-primary, button.is-secondary').allTextContents()),
      );
      expect(await page.getByRole('checkbox', { disabled: false }).count()).toBe(0);
    }
    expect(offered).toEqual(expected);
    expect(await page.locator('input:not([readonly])').count()).toBe(0);
  });

  test('an ended session says how to sign in again, and keeps what was typed', async () => {
    const s = await startService();
    const page = await open(s, '?view=settings');
    await page.getByLabel('Name', { exact: true }).fill('Example Agency');
    await page.context().clearCookies();
    await button(page, 'Save changes').click();
    expect(await page.getByRole('alert').textContent()).toContain('ct-scan operators link NAME');
    expect(await page.getByLabel('Name', { exact: true }).inputValue()).toBe('Example Agency');
  });

  test('signing out ends the session and drops the drafts', async () => {
    const page = await open(await startService(), '?view=settings');
    await page.getByLabel('Name', { exact: true }).fill('Example Agency');
    await button(page, 'Sign out').click();
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    expect(await page.evaluate('sessionStorage.length')).toBe(0);
  });

  test('a lost connection leaves the rows in place, says so, and mends itself', async () => {
    const s = await startService();
    await givenConfirmed(s, site('bakery'));
    const page = await open(s, '?view=queue&stage=all');
    await page.getByText('1 request', { exact: true }).waitFor();

    await page.context().setOffline(true);
    await page.getByRole('alert').getByText('may be out of date').waitFor();
    expect(await page.getByRole('link', { name: 'bakery' }).count()).toBe(1);
    await inspect(page, 'offline');
    await page.context().setOffline(false);
    await page.getByRole('alert').waitFor({ state: 'detached' });
  });
});
