import { DAY } from '../../runtime/time';
import { describeWith } from '../lab/requirements';
import { signIn } from '../support/admin';
import { openForm } from '../support/drafts';
import { checkPage, sentReport } from '../support/site-checks';
import { addFinding, giveFile, manualFinding, manualTitles } from './reviewer';
import {
  button,
  freeze,
  inspect,
  inspectBoth,
  panel,
  PHONE,
  retryFailedLoad,
  toast,
  useBrowser,
} from './rig';
import { givenScanned, homepage, site, startService } from './sample-data';

const summary = (page) => page.getByLabel('Summary for the customer');

describeWith(['chromium'], 'the review workspace', () => {
  const open = useBrowser();

  async function givenReview() {
    const s = await startService();
    const { id } = await givenScanned(s, site('bakery'));
    const admin = await signIn(s);
    const saved = async () => (await admin.get(`/requests/${id}/review`)).body;
    const openAs = (name: string) => open(s, `?view=request&id=${id}`, { role: 'review', name });
    return { s, id, admin, saved, openAs };
  }

  test('decisions and findings are refused at their field, then saved, sent and corrected', async () => {
    const { s, admin, saved, openAs } = await givenReview();
    await admin
      .post('/settings', { revision: 0, values: { fix_url: `${s.ctx.url}/livez` } })
      .expect(200);
    const page = await openAs('first');
    const [worst, next] = (await saved()).automated;
    const [dismissed, rerated] = [worst, next].map(({ title }) =>
      page.getByRole('group', { name: title, exact: true }),
    );
    const refusedAt = async (field: string) => {
      await button(page, 'Save').click();
      await page.locator(`[name="${field}"][aria-invalid=true]:focus`).waitFor();
    };

    // A date that is then hidden must not refuse the save.
    await dismissed.getByLabel('Confirm').check();
    await dismissed.getByLabel('Fix by').fill('0027-01-01');
    await dismissed.getByLabel('Dismiss').check();
    await rerated.getByLabel('Re-rate').check();
    await rerated.getByLabel('New severity').selectOption('info');
    await rerated.getByLabel('Reason').fill('Only the staging copy.');
    await refusedAt(`decisions.${worst.key}.reason`);
    await page.keyboard.type('The host has patched it.');

    const finding = await addFinding(page, 'x'.repeat(201));
    await refusedAt(await finding.getByLabel('Title').getAttribute('name'));
    await finding.getByLabel('Title').fill('Backups are public');
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await finding.getByLabel('Fix by').pressSequentially('02302027');
    await button(page, 'Save').click();
    await finding.locator('input[type=date]:invalid:focus').waitFor();
    await finding.getByLabel('Fix by').fill('2027-02-28');
    await giveFile(finding, 'drop', 'page.png', Buffer.from('<!doctype html><p>Hello'));
    await finding.getByRole('alert').getByText('page.png').waitFor();
    await giveFile(finding, 'paste', 'shot.png', await page.screenshot());
    await finding.locator('.ct-thumbnail img').waitFor();

    // Without the list, nothing would warn that a template is replaced.
    await retryFailedLoad(page, 'templates', () =>
      finding.getByRole('button', { name: 'Save as template' }).click(),
    );
    await page.getByRole('dialog').getByLabel('Title').fill('Logs are public');
    await button(page, 'Save template').click();
    await button(page, 'Add from a template').click();
    await button(page, 'Logs are public').waitFor();
    await inspect(page, 'templates');
    await button(page, 'Logs are public').click();
    await manualFinding(page, 2).locator('[name$=".title"]:focus').waitFor();
    await manualFinding(page, 2).getByRole('button', { name: 'Move up' }).press('Enter');
    await manualFinding(page, 1).locator('button:focus', { hasText: 'Move up' }).waitFor();
    await inspectBoth(page, 'review-form');
    expect((await saved()).version).toBe(0);

    await button(page, 'Save and send').click();
    const report = page.frameLocator('iframe').locator('body');
    await report.getByText('Backups are public').first().waitFor();
    expect(await report.textContent()).not.toContain(worst.title);
    await report.locator('h4 a').first().click();
    await report.locator('.card:target').waitFor();
    const [help] = await Promise.all([
      page.context().waitForEvent('page'),
      report.locator(`a[href="${s.ctx.url}/livez"]`).first().click(),
    ]);
    await help.waitForURL(/livez/);
    await help.close();
    await button(page, 'Send report').click();
    await page.getByText('Sent and frozen').waitFor();
    const sent = await saved();
    expect(sent.automated.slice(0, 2).map(({ decision }) => decision)).toMatchObject([
      { action: 'dismiss', reason: 'The host has patched it.' },
      { action: 'rerate', severity: 'info' },
    ]);
    expect(sent.findings).toMatchObject([
      { title: 'Logs are public', fix_by: null, images: [] },
      { title: 'Backups are public', fix_by: '2027-02-28', images: [{ name: 'shot.png' }] },
    ]);

    await button(page, 'Start a correction').click();
    await button(page, 'Open the review').click();
    await manualFinding(page, 1).getByRole('button', { name: 'Delete' }).click();
    await button(page, 'Delete').click();
    await button(page, 'Add from a template').click();
    await button(page, 'Delete').click();
    await button(page, 'Delete for everyone').click();
    await page.getByText('No templates found').waitFor();
    await page.keyboard.press('Escape');
    await button(page, 'Save and send').click();
    await button(page, 'Send report').click();
    await panel(page, 'Report').getByText('Revision 2').waitFor();
    expect((await saved()).findings).toMatchObject([{ title: 'Backups are public' }]);
    await inspect(page, 'review-sent');
    await button(page, 'View report').last().click();
    await report.getByText('Logs are public').first().waitFor();
  });

  test('a later check shows what changed and what was dismissed; that is undone, and a correction cancelled', async () => {
    const { s, id, admin, saved } = await givenReview();
    const { key, title } = (await saved()).automated.find((each) => each.id === 'csp-missing');
    const decisions = { [key]: { action: 'dismiss', reason: 'Planned for the spring.' } };
    await (await openForm(admin, 'review', id)).save(0, { decisions }, true).expect(200);
    s.advance(DAY);
    const later = await checkPage(s, site('bakery'), {
      html: homepage({ wordpress: '' }),
      headers: { 'X-Content-Type-Options': 'nosniff', 'Set-Cookie': 'lang=en' },
    });
    const page = await open(s, `?view=request&id=${later}`, { role: 'review' });
    const finding = page.getByRole('group', { name: title, exact: true });
    await finding.getByText(/Dismissed earlier by .* Planned for the spring/).waitFor();
    await page.getByLabel('WordPress is out of date').uncheck();
    await inspect(page, 'review-changes');

    await finding.getByRole('button', { name: 'Undo' }).click();
    await finding.getByText('New', { exact: true }).waitFor();
    await button(page, 'Save and send').click();
    await button(page, 'Send report').click();
    await page.getByText('Sent and frozen').waitFor();
    const { findings, changes } = await sentReport(s, later);
    expect(changes!.notAssessed.map((each) => each.id)).toEqual(['php-cve', 'php-end-of-life']);
    expect(findings).toContainEqual(expect.objectContaining({ title, mark: 'new' }));

    await button(page, 'Start a correction').click();
    await button(page, 'Open the review').click();
    await summary(page).fill('An afterthought.');
    await button(page, 'Save').click();
    await toast(page, 'The review was saved.');
    await button(page, 'Cancel the correction').click();
    await button(page, 'Close the review').click();
    await page.getByText('saved in a correction that was cancelled').waitFor();
    await inspect(page, 'review-cancelled');
  });

  test('the second of two reviewers is told who saved, keeps their text, and saves over it on purpose', async () => {
    const { saved, openAs } = await givenReview();
    const [first, second] = [await openAs('first'), await openAs('second')];
    await addFinding(second, 'Seen by the second');
    await summary(second).fill('The second’s words.');
    await freeze(second);
    await addFinding(first, 'Seen by the first');
    await summary(first).fill('The first’s words.');
    await first.getByLabel('Dismiss').first().check();
    await first.getByLabel('Reason').fill('Patched.');
    await button(first, 'Save').click();
    await toast(first, 'The review was saved.');

    const told = second.getByRole('alert').getByText('first saved this review');
    await button(second, 'Save').click();
    await told.waitFor();
    await second.reload();
    await told.waitFor();
    expect(await summary(second).inputValue()).toBe('The second’s words.');
    expect((await saved()).summary).toBe('The first’s words.');

    await button(second, 'See their version').click();
    await second.getByRole('dialog').getByText('The first’s words.').waitFor();
    await inspect(second, 'review-conflict');
    await button(second, 'Save mine over it').click();
    await toast(second, 'The review was saved.');
    expect(await saved()).toMatchObject({ saved_by: 'second', summary: 'The second’s words.' });
    expect((await saved()).automated[0].decision).toMatchObject({ reason: 'Patched.' });

    // The first has nothing unsaved, so their form follows.
    await manualFinding(first, 2).waitFor();
    expect(await manualTitles(first)).toEqual(['Seen by the first', 'Seen by the second']);
    expect(await summary(first).inputValue()).toBe('The second’s words.');
  });

  test('two tabs share one draft, closing one offline asks first, and what one discards stays gone', async () => {
    const { saved, openAs } = await givenReview();
    const first = await openAs('rita');
    const second = await first.context().newPage();
    await second.goto(first.url());
    const type = async (page, text) => {
      await summary(page).fill(text);
      await page.getByText('Draft kept').waitFor();
    };
    await summary(second).waitFor();
    await type(first, 'From the first.');
    await type(second, 'From the second.');
    expect(await summary(second).inputValue()).toBe('From the first. From the second.');
    await second.getByText('also changed in another tab').waitFor();
    await inspect(second, 'review-two-tabs');
    await button(first, 'Save').click();
    await toast(first, 'The review was saved.');
    expect((await saved()).summary).toBe('From the first. From the second.');

    await second.getByText('Draft kept').waitFor({ state: 'detached' });
    await type(second, 'A bad idea.');
    await first.evaluate("dispatchEvent(new Event('focus'))");
    await button(first, 'Cancel').click();
    await button(first, 'Discard changes').click();
    await toast(first, 'discarded');
    await second.evaluate("dispatchEvent(new Event('focus'))");
    await second.getByText('Draft kept').waitFor({ state: 'detached' });
    expect(await summary(second).inputValue()).toBe('From the first. From the second.');

    await second.setViewportSize(PHONE.viewport);
    await second.context().setOffline(true);
    await summary(second).click();
    await summary(second).fill('On the train.');
    await second.getByText('only in this tab').waitFor();
    await second.getByRole('alert').getByText('sent as soon as it does').waitFor();
    expect(await second.getByText('also changed in another tab').count()).toBe(0);
    await inspect(second, 'review-offline');
    const [question] = await Promise.all([
      second.waitForEvent('dialog'),
      second.close({ runBeforeUnload: true }),
    ]);
    expect(question.type()).toBe('beforeunload');
    await question.dismiss();
    await second.context().setOffline(false);
    await second.getByText('Draft kept').waitFor();
  });

  test('the queue shows my overdue review, and sends only the report that it showed', async () => {
    const { s, id, admin, saved, openAs } = await givenReview();
    await givenScanned(s, site('dental'));
    const page = await openAs('first');
    await button(page, 'Assign').click();
    await button(page, 'Assign to me').click();
    await page.getByLabel('Reply by').fill('2020-03-01');
    await button(page, 'Save').click();
    await page.locator('input[type=date]:invalid:focus').waitFor();
    await page.getByLabel('Reply by').fill((await s.row(id)).reply_by);
    await button(page, 'Save').click();
    await toast(page, 'The assignment was saved.');
    await s.db('requests').where({ id }).update({ reply_by: '2020-03-01' });
    await summary(page).fill('Half done');
    await page.getByText('Draft kept').waitFor();

    await page.goto('/admin?view=queue&stage=review');
    await page.getByText('2 requests').waitFor();
    await inspect(page, 'queue-review');
    await page.getByLabel('Assigned to').selectOption('Me');
    await page.getByText('1 request', { exact: true }).waitFor();
    expect(await page.locator('tbody tr').textContent()).toMatch(/bakery.*first1 Mar 2020Overdue/);

    await button(page, 'Approve and send').click();
    await page.getByText('that are not saved').waitFor();
    await inspect(page, 'queue-unsaved');
    await page.getByRole('link', { name: 'Open the review' }).click();
    for (const name of ['Cancel', 'Discard changes']) await button(page, name).click();
    await toast(page, 'discarded');
    await page.goBack();

    await page.setViewportSize(PHONE.viewport);
    await button(page, 'Approve and send').click();
    await page.frameLocator('iframe').locator('h1').waitFor();
    const { key } = (await admin.post('/drafts/open', { form: 'review', request_id: id })).body;
    const values = { summary: 'Not ready.', decisions: {}, order: [] };
    await admin.post(`/requests/${id}/review`, { draft: key, version: 0, values }).expect(200);
    await button(page, 'Send report').click();
    await page.getByRole('alert').getByText('nothing was sent').waitFor();
    expect((await saved()).frozen).toBe(false);
    await page.frameLocator('iframe').getByText('Not ready.').waitFor();
    await inspect(page, 'queue-approve');
    await button(page, 'Send report').click();
    await toast(page, 'is queued for mailing');
    expect((await saved()).frozen).toBe(true);
  });
});
