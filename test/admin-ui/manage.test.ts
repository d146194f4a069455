import { DAY } from '../../runtime/time';
import { setPendingAside } from '../../service/authorization/requests/set-aside';
import { outbox } from '../../service/platform/tables/mail';
import { isEnabled } from '../../service/authorization/queue/kill-switch';
import { sweepAllTimers } from '../../service/authorization/requests/timers';
import { switchProfile } from '../../service/authorization/intake/offer';
import { describeWith } from '../lab/requirements';
import { signIn } from '../support/admin';
import { givenQueued, givenSigned } from '../support/given';
import { givenSeries } from '../support/series';
import { button, inspect, panel, retryFailedLoad, toast, useBrowser } from './rig';
import { givenScanned, givenStuck, site, startService } from './sample-data';

const PURPOSE = 'The customer disputes that they asked for this.';

describeWith(['chromium'], 'the overview, holds and settings', () => {
  const open = useBrowser();

  test('the overview shows who waits, where requests drop out, and workers that fell silent', async () => {
    const s = await startService();
    await givenScanned(s, site('bakery'));
    await givenStuck(s, site('dental'));
    await givenSigned(s);
    s.advance(2 * DAY);
    const page = await open(s);

    expect(await panel(page, 'Stuck at the proof').textContent()).toMatch(
      /dental.*quotation marks/,
    );
    expect(await page.locator('.ct-funnel strong').allTextContents()).toEqual([
      '3',
      '2',
      '1',
      '1',
      '0',
    ]);
    expect(await panel(page, 'Workers').textContent()).toMatch(/worker-1.*Silent.*2 days ago/);
    expect(await panel(page, 'Advisory data').textContent()).toMatch(/\d+ days ago/);
    await page.getByText('No worker has asked for work lately').waitFor();
    expect(await page.getByText(/form is closed|set aside/).count()).toBe(0);

    // This scan is set aside, with the next look for the stuck request and one mail that is not due yet.
    await givenQueued(s);
    await sweepAllTimers(s.ctx);
    await s.service.tasks.run('mail');
    await outbox(s.ctx.db)
      .where({ id: 1 })
      .update({ state: 'pending', due_at: Number.MAX_SAFE_INTEGER });
    await setPendingAside(s.ctx);
    // A restore signs everyone out.
    const again = await open(s, '', { name: 'after' });
    // It only believes that strangers can reach it: the socket stays on loopback.
    s.ctx.config.listen = '0.0.0.0';
    await again.reload();
    await again.getByText('set aside after a restore (checks: 2, mails: 1)').waitFor();
    await again.getByText('Mail would only reach the local mailbox').waitFor();
    await inspect(again, 'overview-warnings');
  });

  test('the kill switch is thrown and released', async () => {
    const s = await startService();
    const page = await open(s);
    await button(page, 'Pause all scanning').click();
    await button(page, 'Pause').click();
    await page.getByText('Scanning is paused: the form is closed').waitFor();
    expect(await isEnabled(s.ctx)).toBe(false);
    await button(page, 'Resume scanning').click();
    await button(page, 'Resume').click();
    await toast(page, 'Scanning has resumed.');
    expect(await isEnabled(s.ctx)).toBe(true);
  });

  test('a hold is placed, never replaced, and released only if it is the one shown', async () => {
    const s = await startService();
    const { id } = await givenSigned(s, site('bakery'));
    await givenSigned(s, site('dental'));
    const other = await signIn(s);
    const holds = async () => (await other.get('/holds', { show: 'all' })).body.items;
    const page = await open(s, '?view=holds');
    async function place() {
      await button(page, 'Place hold').click();
      await page.getByLabel('Find the request').fill('bak');
      await page.getByRole('radio', { name: 'bakery' }).check();
      await page.getByLabel('Purpose').fill(PURPOSE);
      await page.getByLabel('Days').fill('30');
      await button(page, 'Place hold').click();
    }
    await place();
    await toast(page, 'The hold was placed.');
    const [first] = await holds();
    expect([
      first.id,
      first.purpose,
      Date.parse(first.expires_at) - Date.parse(first.placed_at),
    ]).toEqual([id, PURPOSE, 30 * DAY]);

    await place();
    await page.getByRole('alert').getByText('already has a hold').waitFor();
    expect(await page.getByLabel('Purpose').inputValue()).toBe(PURPOSE);
    await button(page, 'Cancel').click();

    await button(page, 'Release hold').click();
    await other.post(`/requests/${id}/hold/release`, { hold_id: first.hold_id }).expect(200);
    await other
      .post(`/requests/${id}/hold`, { purpose: 'A court has asked us to keep it.', days: 9 })
      .expect(200);
    await page.getByText('A court has asked').waitFor();
    await button(page, 'Release hold').click();
    await page.getByRole('alert').getByText('has changed since it was shown').waitFor();
    expect((await holds())[0].status).toBe('active');

    await button(page, 'Cancel').click();
    await button(page, 'Release hold').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Release hold' }).click();
    await toast(page, 'The hold was released.');
    expect((await holds())[0].status).toBe('grace');
  });

  test('settings: a Wordfence key is saved, and never comes back', async () => {
    const page = await open(await startService(), '?view=settings');
    await button(page, 'Enter a key').click();
    await page.getByLabel('Key', { exact: true }).fill('two words');
    await button(page, 'Save the key').click();
    await page.getByRole('dialog').getByText('without spaces').waitFor();
    await inspect(page, 'settings-key-refused');
    await page.getByLabel('Key', { exact: true }).fill('the-secret-key');
    await button(page, 'Save the key').click();
    await toast(page, 'The key is saved.');
    await page.reload();
    await page.getByText('A key is saved.').waitFor();
    await inspect(page, 'settings-key');
    const kept = await page.evaluate('JSON.stringify([sessionStorage, localStorage])');
    expect((await page.content()) + kept).not.toContain('the-secret-key');
  });

  test('settings: a bad value is named, and another admin’s save costs neither of them an edit', async () => {
    const s = await startService();
    const other = await signIn(s);
    const page = await open(s, '?view=settings');
    const perSite = page.getByLabel('Scans a day of one site');
    expect(await page.getByLabel('Forms an hour').isEditable()).toBe(false);

    // A refusal goes with the changes that are discarded.
    await perSite.fill('99');
    await button(page, 'Save changes').click();
    await page.getByRole('alert').waitFor();
    await button(page, 'Discard changes').click();
    await perSite.fill('4');
    await button(page, 'Discard changes').waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);

    await page.getByLabel('Name', { exact: true }).fill('Example Agency');
    await page.getByLabel('Proxies').fill('192.0.2.0/24,  198.51.100.7 ');
    await page.getByLabel('How often').selectOption('Weekly');
    await perSite.fill('99');
    await button(page, 'Save changes').click();
    await page.getByRole('alert').getByText('at most 10').waitFor();
    expect(await page.locator(':focus').getAttribute('name')).toBe('target_daily_limit');
    await inspect(page, 'settings-refused');

    await perSite.fill('3');
    const { revision } = (await other.get('/settings')).body;
    await other
      .post('/settings', { revision, values: { reply_to: 'help@example.com' } })
      .expect(200);
    await button(page, 'Save changes').click();
    await page.getByRole('alert').getByText('Someone else saved').waitFor();
    await page.locator('input[value="help@example.com"]').waitFor();
    await button(page, 'Save changes').click();
    await toast(page, 'The settings were saved.');
    expect((await other.get('/settings')).body.values).toMatchObject({
      organization: 'Example Agency',
      reply_to: 'help@example.com',
      site_proxies: ['192.0.2.0/24', '198.51.100.7'],
      target_daily_limit: 3,
      digest: 'weekly',
    });
  });

  test('a logo is checked, saved and removed', async () => {
    const s = await startService();
    const page = await open(s, '?view=settings');
    const upload = (buffer: Buffer) =>
      page
        .locator('input[type=file]')
        .setInputFiles({ name: 'logo.png', mimeType: 'image/png', buffer });
    await button(page, 'Choose a logo').waitFor();
    await upload(Buffer.alloc(21 * 1024 * 1024));
    await page.getByRole('alert').getByText('The limit is').waitFor();
    await upload(Buffer.from('<svg/>'));
    await page.getByRole('alert').filter({ hasNotText: 'The limit is' }).waitFor();

    const png = await page.screenshot({ clip: { x: 0, y: 0, width: 160, height: 48 } });
    await upload(png);
    await page.locator('.ct-thumbnail img').waitFor();
    expect((await (await signIn(s)).get('/settings')).body.logo).toBeNull();
    await page.locator('[name=review_days]').fill('9');
    await inspect(page, 'settings-logo');
    await button(page, 'Save changes').click();
    await page.getByAltText('The current logo').waitFor();
    expect((await (await signIn(s)).get('/settings')).body.logo).toMatch(
      /^data:image\/png;base64,/,
    );
    await button(page, 'Remove logo.png').click();
    await button(page, 'Save changes').click();
    await page.getByAltText('The current logo').waitFor({ state: 'detached' });
    expect((await (await signIn(s)).get('/settings')).body).toMatchObject({
      logo: null,
      values: { review_days: 9 },
    });
  });

  test('an admin switches the profile with its terms in sight, and invites clients to move', async () => {
    const s = await startService({ profile: undefined, offer_standing: true });
    await switchProfile(s.ctx, 'passive-site-v1', undefined);
    await givenSeries(s, site('bakery'));
    const page = await open(s, '?view=settings');
    await button(page, 'Switch').click();
    await page.getByRole('dialog').getByText('up to 12 more pages').waitFor();
    await inspect(page, 'profile-switch');
    await button(page, 'Switch').click();
    await panel(page, 'Terms')
      .getByRole('listitem')
      .filter({ hasText: '2027-01-02-r1In use' })
      .waitFor();
    await inspect(page, 'profile-switched');
    await button(page, 'Invite their owners').click();
    await button(page, 'Send 1 invitation').waitFor();
    await inspect(page, 'profile-move');

    // A preview that no longer holds is refused, and gives way to one that does.
    await s.db('series').update({ frequency: 'daily' });
    await button(page, 'Send 1 invitation').click();
    await page.getByRole('alert').getByText('none was sent').waitFor();
    await page.getByRole('dialog').getByText('Daily').waitFor();
    await button(page, 'Send 1 invitation').click();
    await toast(page, '1 invitation is queued.');
    expect(await s.db('invited_sites').pluck('site')).toEqual(['bakery.example.com']);
  });

  test('new terms are published, and an old version cannot be overwritten', async () => {
    const s = await startService();
    const page = await open(s, '?view=settings');
    const served = async () =>
      (await (await signIn(s)).get('/terms')).body.versions.find(({ served }) => served).version;
    await retryFailedLoad(page, 'languages', () => button(page, 'New version').click());
    await page.getByLabel('Version', { exact: true }).fill(await served());
    await button(page, 'Start from the terms in use').click();
    await button(page, 'Start from the terms in use').waitFor({ state: 'detached' });
    const field = page.getByRole('textbox', { name: 'Text' }).first();
    const text = `${await field.inputValue()}One more clause.\n`;
    await field.fill(text);
    await button(page, 'Publish').click();
    await page.getByRole('alert').waitFor();

    await page.getByLabel('Version', { exact: true }).fill('2027-03-01-r1');
    await page.getByLabel('The texts that I did not change still say the same').check();
    await button(page, 'Publish').click();
    await button(page, 'Terms 2027-03-01-r1').click();
    expect(await page.locator('.ct-verbatim').textContent()).toBe(text);
    expect(await served()).toBe('2027-03-01-r1');
  });
});
