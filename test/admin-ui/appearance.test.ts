import { describeWith } from '../lab/requirements';
import { signIn } from '../support/admin';
import { givenSigned } from '../support/given';
import { button, inspect, panel, PHONE, useBrowser } from './rig';
import { givenScanned, givenStuck, site, startService } from './sample-data';

const MARKUP = '<img src=x onerror=alert(1)> &amp; <b>bold</b>';

describeWith(['chromium'], 'the look of the admin screens', () => {
  const open = useBrowser();

  test('with nothing to show, each screen says so', async () => {
    const page = await open(await startService());
    const screens = [
      ['', 'No requests in the last 30 days'],
      ['queue', 'No requests yet'],
      ['holds', 'No request is on hold'],
      ['request&id=7', 'There is no request with this number'],
      ['request&id=../settings', 'There is no request with this number'],
    ];
    for (const [index, [view, words]] of screens.entries()) {
      await page.goto(`/admin?view=${view}`);
      await page.getByText(words).waitFor();
      await inspect(page, `empty-${index}`);
    }
  });

  test.each([
    ['desktop', {}],
    ['phone', PHONE],
  ])('every screen and dialog is accessible, and fits a %s', async (_name, device) => {
    const s = await startService();
    const scanned = await givenScanned(s, site('bakery'));
    const stuck = await givenStuck(
      s,
      site('a-rather-long-name-for-the-site-of-a-small-garden-centre'),
    );
    await givenSigned(s, site('florist'));
    await s.service.tasks.run('mail');
    await s
      .db('outbox')
      .where({ request_id: stuck.id, kind: 'next_steps' })
      .update({ state: 'failed', fault: 'smtp_550' });
    const hold = { purpose: 'The customer disputes that they asked for this.', days: 30 };
    await (await signIn(s)).post(`/requests/${scanned.id}/hold`, hold).expect(200);

    const page = await open(s, '', device);
    const tour = [
      ['overview', '', 'Stuck at the proof', ['Pause all scanning']],
      ['queue', 'queue&stage=all', '3 requests', []],
      [
        'review',
        `request&id=${scanned.id}`,
        'Save and send',
        ['Save and send', 'Assign', 'Revoke', 'Release hold', /^Terms /],
      ],
      [
        'proof',
        `request&id=${stuck.id}`,
        'Timeline',
        ['Authority review', 'Resend link', 'Place hold'],
      ],
      ['holds', 'holds', hold.purpose, ['Place hold']],
      ['settings', 'settings', 'In use', ['New version']],
    ];
    for (const [name, view, words, dialogs] of tour) {
      await page.goto(`/admin?view=${view}`);
      await page.getByText(words, { exact: true }).waitFor();
      await inspect(page, name);
      for (const [index, opener] of dialogs.entries()) {
        await button(page, opener).click();
        await page.getByRole('dialog').waitFor();
        await inspect(page, `${name}-dialog-${index}`);
        await page.keyboard.press('Escape');
        await page.getByRole('dialog').waitFor({ state: 'detached' });
      }
    }

    await page.goto('/admin?view=queue&stage=all');
    await page.getByRole('checkbox', { name: 'Select all' }).check();
    await inspect(page, 'queue-selected');
    await button(page, 'Revoke').click();
    await page.getByRole('dialog', { name: 'Revoke 3 requests' }).waitFor();
    await inspect(page, 'queue-dialog');
  });

  test('what customers, sites and operators wrote stays text', async () => {
    const s = await startService();
    const { id } = await givenScanned(s, site('bakery'), { server: `nginx/1.2.3 ${MARKUP}` });
    await s.tamper(await givenSigned(s).then(({ id }) => id), { contact_name: MARKUP });
    await (await signIn(s)).post(`/requests/${id}/hold`, { purpose: MARKUP, days: 1 }).expect(200);
    const page = await open(s);

    for (const view of [
      'queue&stage=all',
      `queue&search=${encodeURIComponent(MARKUP)}`,
      'holds',
      `request&id=${id + 1}`,
      `request&id=${id}`,
    ]) {
      await page.goto(`/admin?view=${view}`);
      if (view.includes('search')) await page.getByText('No request matches').waitFor();
      else await page.getByText(MARKUP).first().waitFor();
      expect(await page.locator('img, b').count()).toBe(0);
    }
    await page.getByLabel('Summary for the customer').waitFor();
    expect(await panel(page, 'Review').textContent()).toContain(MARKUP);
    expect(await page.locator('img, b').count()).toBe(0);

    await page.getByLabel('Summary for the customer').fill(`Mind ${MARKUP}`);
    await button(page, 'Preview').click();
    const report = page.frameLocator('iframe');
    await report.getByText(`Mind ${MARKUP}`).waitFor();
    expect(await report.locator('img[src=x]').count()).toBe(0);
    expect(await page.locator('iframe').getAttribute('sandbox')).toBe(
      'allow-popups allow-popups-to-escape-sandbox',
    );
  });
});
