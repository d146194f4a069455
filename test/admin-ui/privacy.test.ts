import { once } from 'node:events';
import { createServer } from 'node:http';
import { MINUTE } from '../../runtime/time';
import { confirmErasure, previewErasure } from '../../service/compliance/privacy/erasure';
import { releaseReport } from '../../service/results/review/release';
import { describeWith } from '../lab/requirements';
import { signIn } from '../support/admin';
import { givenSigned } from '../support/given';
import { button, DESKTOP, downloaded, inspect, panel, PHONE, useBrowser } from './rig';
import { givenScanned, site, startService } from './sample-data';

describeWith(['chromium'], 'the Privacy screen', () => {
  const open = useBrowser();
  const crm = createServer((req, res) => {
    const sections = [{ name: 'Invoices', action: 'retain', reason: 'Tax law.', data: [] }];
    res.writeHead(req.url.endsWith('/apply') ? 503 : 200).end(JSON.stringify({ sections }));
  });
  beforeAll(() => once(crm.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => crm.close());

  test('an address is exported, previewed and erased, and its request then says so', async () => {
    const url = `http://127.0.0.1:${crm.address().port}`;
    const s = await startService({
      privacy_providers: [{ name: 'crm', url, secret_file: 'keys/worker.key' }],
    });
    const { id, email } = await givenScanned(s, site('bakery'));
    await releaseReport(s.ctx, id, { reviewer: 'rita' });
    await givenSigned(s, { email });
    const page = await open(s, '?view=privacy');
    const address = page.getByLabel('Email address');

    await address.fill('nobody');
    await button(page, 'Export data').click();
    await page.getByRole('alert').getByText('not an email address').waitFor();
    await address.fill(` ${email.toUpperCase()} `);
    expect(JSON.parse((await downloaded(page, 'Export data')).bytes).subject).toBe(email);
    await panel(page, 'Export').getByText('Requests (2)').waitFor();

    await address.press('Enter');
    expect(await panel(page, 'What erasure would do').textContent()).toMatch(
      /Erase.*Reports \(1\).*KeepRequests \(1\).*What stays.*bakery\.example\.com.*crm: InvoicesTax law/,
    );
    await inspect(page, 'privacy-preview');
    s.advance(16 * MINUTE);
    for (const name of ['Erase…', 'Erase']) await button(page, name).click();
    await page.getByRole('alert').getByText('nothing was erased').waitFor();
    await givenSigned(s, { email });
    for (const name of ['Erase…', 'Erase']) await button(page, name).click();
    await page.getByRole('alert').getByText('a request has come in').waitFor();
    await inspect(page, 'privacy-outdated');
    expect(await s.db('reports')).toHaveLength(1);

    for (const name of ['Erase…', 'Erase']) await button(page, name).click();
    await panel(page, 'What erasure did').getByText('The service keeps asking').waitFor();
    await panel(page, 'Unfinished erasures').getByText('crm').waitFor();
    expect(await s.db('reports')).toEqual([]);
    expect(page.url()).not.toContain('bakery');
    await page.setViewportSize(PHONE.viewport);
    await inspect(page, 'privacy-receipt');

    await page.setViewportSize(DESKTOP.viewport);
    await page.getByRole('link', { name: 'bakery.example.com' }).click();
    await page.getByText(/asked for erasure on .* reports were deleted on/).waitFor();
    expect(await panel(page, 'Retention').textContent()).toMatch(
      /kept as evidence.*Evidence until/,
    );
    expect(await panel(page, 'Result').count()).toBe(0);
    await inspect(page, 'request-erased');
  });

  test('under a hold it gives both dates, and a tab that was left open forgets its text', async () => {
    const s = await startService();
    const held = await givenScanned(s, site('dental'));
    const { id, email } = await givenScanned(s, site('bakery'));
    const admin = await signIn(s);
    await admin
      .post(`/requests/${held.id}/hold`, { purpose: 'A dispute about the invoice.', days: 90 })
      .expect(200);
    const page = await open(s, '?view=privacy', PHONE);
    await page.getByLabel('Email address').fill(held.email);
    await button(page, 'Preview erasure').click();
    const [, all, record] = /All of it until .*?(\d{4}).*signed record, until .*?(\d{4})/.exec(
      await panel(page, 'What erasure would do').textContent(),
    );
    expect(record - all).toBeGreaterThanOrEqual(5);
    await inspect(page, 'privacy-held');

    await page.goto(`/admin?view=request&id=${id}`);
    await page.getByLabel('Summary for the customer').waitFor();
    await page.context().setOffline(true);
    await page.getByLabel('Summary for the customer').fill('About the baker.');
    await confirmErasure(s.ctx, (await previewErasure(s.ctx, email)).confirm_token);
    await page.context().setOffline(false);
    await page.getByText(/asked for erasure on/).waitFor();
    await page.waitForFunction('sessionStorage.length === 0');
    expect(await s.db('drafts')).toEqual([]);
  });
});
