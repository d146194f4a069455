import { execFileSync } from 'node:child_process';
import { dayOf } from '../../core/day';
import { DAY, HOUR } from '../../runtime/time';
import { AdvisorySources } from '../lab/advisory-sources';
import { DEFACED } from '../lab/broken-sites';
import { Calendar } from '../lab/calendar';
import { launchChromium } from '../lab/chromium';
import { Domains } from '../lab/domains';
import type { Installation } from '../lab/installation';
import { acceptInvitation, inviteClients } from '../lab/invitation';
import { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { describeWith } from '../lab/requirements';
import { keepSample } from '../support/samples';

// Three weekly rounds fill the last nineteen days of a month. Each request to a site takes a second.
const CLIENTS = ['updated@example.net', 'outage@example.net', 'tampered@example.net'];
const OLD = { wordpress: '7.1.4', php: '8.5.14', shop: '1.2' };
const NEW = { wordpress: '7.1.5', php: '8.6.1', shop: '1.3' };
const NOTE = 'Thank you for another month with us.';

const pageOf = ({ wordpress, shop }) => `<!doctype html><html lang="en"><title>Corner Bakery</title>
  <meta name="generator" content="WordPress ${wordpress}">
  <link rel="stylesheet" href="/wp-content/plugins/shop/shop.css?ver=${shop}">
  <h1>Corner Bakery</h1><p>We bake sourdough, rye and seeded loaves every morning.</p></html>`;

/** From the overview until every report is released, with a note. Gives the clicks and the fields typed in. */
async function monthEndInChromium(lab: Lab, product: Installation): Promise<number> {
  const browser = await launchChromium();
  lab.onStop(() => browser.close());
  const page = await browser.newPage();
  await product.command('operators', 'add', 'pat');
  await page.goto((await product.command('operators', 'link', 'pat')).url);
  await page.getByRole('button', { name: 'Sign in as pat' }).click();
  const link = page.getByRole('link', { name: /^3 care reports for .* are waiting/ });
  await link.waitFor();
  await page.evaluate(() => {
    globalThis.actions = 0;
    for (const type of ['click', 'change'])
      addEventListener(type, ({ isTrusted }) => (globalThis.actions += Number(isTrusted)), true);
  });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();

  await link.click();
  await press('Note to all');
  await page.getByRole('textbox', { name: 'Note' }).fill(NOTE);
  await press('Save note');
  await page.locator('.ct-banner', { hasText: NOTE }).waitFor();
  await press('Release 2 ready reports');
  await page.getByRole('link', { name: 'Released 2' }).waitFor();
  await press('Release');
  await page.getByRole('link', { name: 'Released 3' }).waitFor();
  return page.evaluate(() => globalThis.actions);
}

describeWith(['lab', 'faketime', 'pdftotext', 'chromium'], 'a month of care', () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());

  test('three reports say what their sites served, and month-end takes five actions and one for the held', async () => {
    const sources = await AdvisorySources.start(lab);
    sources.plugins.shop = { version: '1.3', flaws: [{ cve: 'CVE-2099-1', below: '1.3' }] };
    await (await Domains.start(lab)).register('example.com', { daysLeft: 300 });
    const registeredUntil = dayOf(Date.now() + 300 * DAY);
    const calendar = await Calendar.start(lab, {
      profile: 'site-care-v1',
      organization: 'Example Agency',
      poll_seconds: 1,
      digest: 'off',
    });
    const { product } = calendar;
    const today = new Date();
    const end = Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 2);
    const month = dayOf(end - 1).slice(0, 7);
    await calendar.passTo(end - 19 * DAY + 6 * HOUR, DAY);

    const serves = new Map<string, typeof OLD & { html?: string }>();
    const sites = await lab.addSites(4, {
      nginx: 'if ($scheme = http) { return 301 https://$host$request_uri; }',
      respond: ({ headers: { host }, url }, response) => {
        const shown = serves.get(host) ?? NEW;
        const headers = { 'content-type': 'text/html', 'x-powered-by': `PHP/${shown.php}` };
        response.writeHead(url === '/' ? 200 : 404, headers);
        response.end(url === '/' ? (shown.html ?? pageOf(shown)) : '');
      },
    });
    const [updated, out, mended, defaced] = sites;
    serves.set(updated.host, OLD);
    const rows = sites.map(({ host }, n) => ({ host, email: CLIENTS[Math.min(n, 2)] }));
    await inviteClients(product, rows);
    const proofs = await Promise.all(CLIENTS.map((email) => acceptInvitation(lab, email)));
    await calendar.settle();
    const start = calendar.now();
    await product.command('advisories', 'update', '--force');

    serves.set(updated.host, { ...OLD, shop: NEW.shop });
    serves.set(mended.host, { ...NEW, html: DEFACED });
    await lab.dns.withdraw(out.host);
    await lab.dns.withdraw(proofs[1][0].name);
    await calendar.passTo(start + 7 * DAY + HOUR, Number.MAX_SAFE_INTEGER);

    serves.delete(updated.host);
    serves.delete(mended.host);
    serves.set(defaced.host, { ...NEW, html: DEFACED });
    await lab.dns.publish({ name: out.host, type: 'A', value: ADDRESSES.web }, ...proofs[1]);
    await calendar.passTo(start + 14 * DAY + 2 * HOUR, Number.MAX_SAFE_INTEGER);
    await calendar.passTo(end + HOUR, Number.MAX_SAFE_INTEGER);
    await product.command('advisories', 'update', '--force');

    // It makes the drafts, for which the service would take its next turn within a minute.
    const { reports } = await product.command('care', 'preview');
    const [first, second, third] = CLIENTS.map((to) => reports.find((it) => it.mailbox === to));
    expect([first.status, second.status, third.status]).toEqual(['ready', 'ready', 'held']);
    expect(third.holds).toMatchObject([{ site: defaced.host, reason: 'serious_finding' }]);
    expect(await monthEndInChromium(lab, product)).toBe(5 + 1);

    // The days on which the sites' own logs saw a check.
    const visits = ({ host }) =>
      lab.nginx
        .accessLog()
        .filter((line) => line.host === host && line.path === '/robots.txt')
        .map(({ arrivedAt }) => dayOf(calendar.timeOf(arrivedAt)));
    const days = visits(updated);
    expect(sites.map(visits)).toEqual([days, [days[0], days[2]], days, days]);
    const marks = (...each: string[]) =>
      Array.from({ length: Number(dayOf(end - 1).slice(8)) }, (_, n) => {
        return each[days.findIndex((day) => Number(day.slice(8)) === n + 1)] ?? 'none';
      });
    const certificate = execFileSync(
      'sh',
      ['-c', `openssl s_client -connect ${updated.host}:443 | openssl x509 -noout -enddate`],
      { input: '', stdio: 'pipe' },
    );
    const usual = {
      ...{ began: days[0], ended: null, checks: 3, read: 2, cleared: 0, blips: 0, endsRead: true },
      ...{ gaps: [], troubles: [], versions: [], closed: [], open: [], noLongerSeen: [] },
      certificateEnds: dayOf(Date.parse(`${certificate}`.replace('notAfter=', ''))),
      domainEnds: registeredUntil,
    };
    const daysTo = (round: number) => (Date.parse(days[round]) - Date.parse(days[0])) / DAY;
    const over = { since: days[1], end: 'fixed', on: days[2] };
    const change = (name: string) => ({ name, from: OLD[name], to: NEW[name] });
    const expected = [
      {
        figures: ['3', '3', '3', '2'],
        says: [
          new RegExp(`flaw in shop.*${daysTo(1)} days after`),
          /PHP.*from 8\.5\.14 to 8\.6\.1/,
        ],
        sites: [
          {
            ...{ ...usual, site: updated.host, read: 3, days: marks('read', 'read', 'read') },
            versions: [change('wordpress'), change('shop'), change('php')],
            closed: [
              { id: 'wordpress-outdated', on: days[2], days: daysTo(2) },
              { id: 'component-vulnerable', subject: 'shop', on: days[1], days: daysTo(1) },
            ],
          },
        ],
      },
      {
        figures: ['3', '2', '0', '1'],
        says: [/and it is over/, /seemed to be down/],
        sites: [
          {
            ...{ ...usual, site: out.host, days: marks('read', 'trouble', 'read') },
            troubles: [{ id: 'site-down', ...over }],
          },
        ],
      },
      {
        figures: ['6', '4', '0', '1'],
        says: [/One serious problem needs attention/, /Critical\. This is ours to do/],
        sites: [
          {
            ...{ ...usual, site: mended.host, days: marks('read', 'trouble', 'read') },
            troubles: [{ id: 'site-defaced', ...over }],
          },
          {
            ...{ ...usual, site: defaced.host, days: marks('read', 'read', 'trouble') },
            endsRead: false,
            troubles: [{ id: 'site-defaced', since: days[2], end: 'open' }],
            open: [{ id: 'site-defaced', actor: 'we' }],
          },
        ],
      },
    ];

    for (const [n, { id }] of [first, second, third].entries()) {
      const { figures, says, sites: facts } = expected[n];
      const { document } = await product.command('care', 'preview', '--report', `${id}`);
      expect(document).toMatchObject({ month, sites: facts });
      expect(document.figures.map(({ value }) => value)).toEqual(figures);

      const isReport = ({ subject }) => subject === document.subject;
      const { text, html, attachments } = await lab.mail.waitForMail(CLIENTS[n], isReport);
      const input = Buffer.from(attachments[0].content as ArrayBuffer);
      const printed = `${execFileSync('pdftotext', ['-layout', '-', '-'], { input })}`;
      keepSample(`care/${n + 1}.html`, html);
      keepSample(`care/${n + 1}.pdf`, input);
      expect(printed.match(/\f/g)).toHaveLength(1);
      for (const words of [text, html, printed])
        for (const pattern of [...says, NOTE]) expect(words).toMatch(pattern);
      expect(lab.mail.mailTo(CLIENTS[n]).filter(isReport)).toHaveLength(1);
    }
  });
});
