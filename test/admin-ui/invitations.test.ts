import { INVITATION } from '../../plugin/contract/invitations';
import { HOUR } from '../../runtime/time';
import { describeWith } from '../lab/requirements';
import { button, DESKTOP, downloaded, inspect, panel, PHONE, toast, useBrowser } from './rig';
import { startService } from './sample-data';
import { givenConfirmed } from '../support/given';
import { invite, signedForm, signInvited } from '../support/invitations';
import { look } from '../support/series';
import { workbook } from '../support/workbook';

const MARKUP = '<img src=x onerror=alert(1)>';
const LIST = `Website;E-mail;Name
bakery.example.com;ada@example.com;Ada Baker
shop.example.com;ada@example.com;Ada Baker
${MARKUP};bob@example.com;Bob Builder
florist.example.com;flo at example.com;Flo Rist
hotel.example.com;hope@example.com;Hope Tell
`;

describeWith(['chromium'], 'importing clients', () => {
  const open = useBrowser();

  test('a list is previewed, sent as it was shown, and its invitations are managed', async () => {
    const s = await startService({ offer_standing: true });
    const page = await open(s, '?view=sites');
    const choose = (content: string | Buffer) =>
      page
        .locator('input[type=file]')
        .setInputFiles({ name: 'clients.csv', mimeType: 'text/csv', buffer: Buffer.from(content) });
    const recipients = async () => (await s.mails()).map(({ to }) => to![0].address).sort();

    await page.getByText('No sites yet').waitFor();
    await page.getByRole('link', { name: 'Import clients' }).click();
    await choose(Buffer.alloc(INVITATION.maxFileBytes + 1));
    await page.getByRole('alert').getByText('The limit is 5 MB').waitFor();
    await choose((await downloaded(page, 'Download an example')).bytes);
    await button(page, 'Send 1 invitation').waitFor();

    await choose(LIST);
    await button(page, 'Send 2 invitations').waitFor();
    await page.getByLabel('Length').selectOption('6');
    await page.getByText('Weekly · 6 months').first().waitFor();
    expect(await panel(page, 'Preview').locator('tbody tr').allInnerTexts()).toEqual([
      expect.stringMatching(/^<img src=x.*Line 4.*Needs mending\s+\S/s),
      expect.stringMatching(/Line 5.*Needs mending.*address/s),
      ...Array(3).fill(expect.stringContaining('Ready')),
    ]);
    expect(await page.locator('img').count()).toBe(0);
    await inspect(page, 'import');
    expect(await recipients()).toEqual([]);

    await button(page, 'Send 2 invitations').click();
    await toast(page, '2 invitations are queued.');
    const ada = page.getByRole('row', { name: 'ada@example.com' });
    expect(await ada.innerText()).toMatch(/bakery.*Invited.*shop.*Invited/s);
    expect(await recipients()).toEqual(['ada@example.com', 'hope@example.com']);

    await s.db('outbox').update({ state: 'failed', fault: '550 No such user' });
    await page.goto('/admin?view=overview');
    const failed = panel(page, 'Mail that failed').getByText('Mail to invited clients: 2');
    await failed.waitFor();
    await inspect(page, 'overview-invitations');
    await failed.click();
    await ada.getByRole('link', { name: 'Ada Baker' }).click();
    const invitation = panel(page, 'Invitations');
    await invitation.getByText('550 No such user').waitFor();

    s.advance(6 * HOUR);
    await button(page, 'Resend: 1').click();
    await button(page, 'Send').click();
    await toast(page, 'The mail is queued.');
    expect(await recipients()).toEqual(['ada@example.com', 'ada@example.com', 'hope@example.com']);

    const link = await s.mailedLink('invite', 'Ada');
    await s.post(link, { ...signedForm((await s.http.get(link)).text), site_2: '' }).expect(303);
    await page.reload();
    await button(page, 'Offer again: shop.example.com').waitFor();
    await inspect(page, 'client');
    await button(page, 'Offer again: shop.example.com').click();
    await button(page, 'Invite').click();
    await toast(page, 'The site is offered again.');
    await button(page, 'Withdraw: 3').click();
    await button(page, 'Withdraw').click();
    await invitation.getByText('Withdrawn').waitFor();
    await button(page, 'Offer again: shop.example.com').waitFor();
    expect(await invitation.getByRole('button').allInnerTexts()).toEqual(['Resend link']);

    await page.setViewportSize(PHONE.viewport);
    await inspect(page, 'client');
    await page.getByRole('link', { name: 'See clients' }).click();
    await page.getByRole('row', { name: 'hope@example.com' }).waitFor();
    await inspect(page, 'clients');
    await page.setViewportSize(DESKTOP.viewport);
    await inspect(page, 'clients');
    await page.getByLabel('Search by name, email or site').fill('TÉLL');
    await ada.waitFor({ state: 'detached' });
    await page.getByRole('row', { name: 'hope@example.com' }).waitFor();

    await page.setViewportSize(PHONE.viewport);
    await page.getByRole('link', { name: 'Import clients' }).click();
    await choose('website,email\nhotel.example.com,hope@example.com\n');
    await page.getByText('Left out: 1').waitFor();
    expect(await button(page, 'Send 0 invitations').isDisabled()).toBe(true);

    const headings = ['Website', 'Email', 'Language'];
    await choose(
      workbook(
        { name: '2026', rows: [headings, ['old.example.com', 'old@example.com', 'Klingon']] },
        { name: '2027', rows: [headings, ['spa.example.com', 'hope@example.com', 'French']] },
      ),
    );
    await page.getByText('“Klingon” is not a language on offer').waitFor();
    await page.getByLabel('Sheet').selectOption('2027');
    await page.getByText('It joins invitation 2').waitFor();
    await inspect(page, 'import');
    await button(page, 'Add to the open invitations').click();
    await page.getByRole('row', { name: /hope@example.com.*spa.*French/ }).waitFor();

    await page.getByRole('link', { name: 'Import clients' }).click();
    await choose('website,email,language\nhotel.example.com,hope@example.com,German\n');
    await button(page, 'Change the languages').click();
    await page.getByRole('row', { name: /hope@example.com.*German/ }).waitFor();
  });

  test('pending proofs are exported, looked for and reviewed, with a reason for each exception', async () => {
    const s = await startService({ profile: 'site-care-v1', offer_standing: true });
    await invite(s, 'bakery.com,ada@example.com,Ada Baker', 'bücher.de,ada@example.com,Ada Baker');
    await signInvited(s);
    await givenConfirmed(s, { website: 'bakery.com', email: 'stranger@example.org' });
    const page = await open(s, '?view=proofs');

    await page.getByText('1 site was signed for on the public form').waitFor();
    await page.getByLabel('Select all').check();
    await page.getByText('2 selected').waitFor();
    expect((await downloaded(page, 'Export CSV')).bytes.toString()).not.toContain('stranger');
    await page.getByText('You did not invite this signer').waitFor();
    await page.getByLabel('Select bakery.com #3').check();
    expect((await downloaded(page, 'Download files')).bytes.toString()).toContain(
      'www.xn--bcher-kva.de/.well-known/ct-scan-challenge.txt',
    );
    await page.getByText('Another signer’s file is for the same host').waitFor();
    await inspect(page, 'proofs');
    await button(page, 'Clear selection').click();
    await page.getByLabel('Signed').selectOption({ label: 'By invitation' });
    await page.getByText('2 pending proofs').waitFor();
    await button(page, 'Look for all records').click();
    await page.getByText('Looking for 2 proofs').waitFor();
    await look(s, { reason: 'no_record' });
    await look(s, ['ct-scan-verify=other']);
    await page.getByText('Still pending: 2 of 2').waitFor();
    await page.getByRole('row', { name: /bücher.*not the one that was issued/ }).waitFor();

    await page.setViewportSize(PHONE.viewport);
    await page.getByLabel('Signed').selectOption({ label: 'Anywhere' });
    await page.getByText('3 pending proofs').waitFor();
    await inspect(page, 'proofs');
    await button(page, 'Review all invited sites').click();
    await page.getByLabel('Evidence that you saw').fill('We host these under contract.');
    await inspect(page, 'proofs-review');
    await button(page, 'Authorize 2 sites').click();
    await toast(page, '2 sites are authorized.');
    expect(await s.db('requests').orderBy('id').pluck('state')).toEqual([
      'queued',
      'queued',
      'awaiting_control',
    ]);
  });
});
