import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createConnection } from 'mysql2/promise';
import type { Page } from 'playwright-core';
import { addFinding, giveFile, manualFinding, manualTitles } from '../admin-ui/reviewer';
import { button, inspect, panel, toast } from '../admin-ui/rig';
import { launchChromium } from '../lab/chromium';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { startMariaDb } from '../lab/mariadb';
import { describeWith } from '../lab/requirements';
import { Agency } from '../lab/wordpress-agency';
import { keepSample } from '../support/samples';

// At every moment, two of these three are on different days.
const ZONES = {
  service: 'Pacific/Kiritimati',
  database: 'Asia/Kathmandu',
  browser: 'Pacific/Pago_Pago',
};

describeWith(
  ['lab', 'chromium', 'pdftotext'],
  'a review inside WordPress, across three time zones',
  () => {
    let lab: Lab, product: Installation, page: Page, db, owner, id;

    const blobs = () =>
      readdirSync(`${product.home}/uploads`, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ name }) => name)
        .sort();
    const rows = async (sql: string) => (await db.query(sql))[0];
    const screenshot = (width: number) =>
      page.screenshot({ clip: { x: 0, y: 0, width, height: 300 } });

    beforeAll(async () => {
      lab = await Lab.start();
      const server = await startMariaDb({ TZ: ZONES.database });
      lab.onStop(server.stop);
      product = await Installation.create(lab, {
        database: 'MariaDB',
        databaseServer: server.url,
        environment: { TZ: ZONES.service },
        settings: { profile: 'passive-site-v1' },
      });
      const [agency, browser, site] = await Promise.all([
        Agency.create(lab),
        launchChromium(),
        lab.addSite(),
        product.start(),
      ]);
      lab.onStop(() => browser.close());
      db = await createConnection(product.databaseUrl);
      lab.onStop(() => db.end());

      owner = await product.customer(site.host).signAndConfirm();
      await owner.proveByDns();
      await agency.connect(product);
      page = await browser.newPage({
        baseURL: agency.url,
        timezoneId: ZONES.browser,
        reducedMotion: 'reduce',
      });
      await agency.signInBrowser(page);
      ({ id } = await product.finished(owner));
    });
    beforeEach(() => page.goto(`/wp-admin/admin.php?page=ct-scan&view=request&id=${id}`));
    afterAll(() => lab?.stop());

    test('“Approve and send” is whole beside WordPress’s menu at every width, and shows the report', async () => {
      await rows(
        `UPDATE requests SET reply_by = '2020-09-30', assignee = 'margarethe.oberhuber (WordPress)'`,
      );
      await page.goto('/wp-admin/admin.php?page=ct-scan&view=queue&stage=review');
      const approve = button(page, 'Approve and send');
      await approve.waitFor();
      const cut = [];
      for (const width of [360, 783, 961, 1001, 1024, 1100, 1181, 1280]) {
        await page.setViewportSize({ width, height: 720 });
        const [own, table] = [
          await approve.boundingBox(),
          await page.locator('.ct-table').boundingBox(),
        ];
        if (own.x + own.width > table.x + table.width) cut.push(width);
        if (width === 1024) await inspect(page, 'wordpress-to-review', '#ct-scan-admin');
      }
      expect(cut).toEqual([]);
      await approve.click();
      await page.frameLocator('.ct-preview').locator('h4 a').first().click();
      await page.frameLocator('.ct-preview').locator('.card:target').waitFor();
      await inspect(page, 'wordpress-approve', '.ct-dialog');
    });

    test('a date, an instant and a time of day come back as they were picked', async () => {
      expect(await rows('SELECT TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW()) AS ahead')).toEqual([
        { ahead: 345 },
      ]);
      const year = new Date().getUTCFullYear() + 1;
      await button(page, 'Assign').click();
      await page.getByLabel('Reply by').fill(`${year}-01-01`);
      await button(page, 'Save').click();
      await toast(page, 'The assignment was saved.');
      await button(page, 'Place hold').click();
      await page.getByLabel('Purpose').fill('The customer disputes the findings.');
      await page.getByLabel('At a set time').check();
      await page.getByLabel('Expiry').fill(`${year}-06-30T23:30`);
      await button(page, 'Attach files').waitFor();
      await inspect(page, 'wordpress-hold', '.ct-dialog');
      await button(page, 'Place hold').click();
      await toast(page, 'The hold was placed.');

      await page.reload();
      expect(await panel(page, 'Assignment').locator('time').textContent()).toBe(`Jan 1, ${year}`);
      expect(await panel(page, 'Hold').textContent()).toMatch(
        new RegExp(`ExpiryJun 30, ${year}, 11:30\\sPM`),
      );
      expect(await product.request(owner)).toMatchObject({
        reply_by: `${year}-01-01`,
        hold: { expires_at: expect.stringContaining(`${year}-07-01T10:30:00`) },
      });
      expect((await owner.statusPage()).text).toContain(`1 January ${year}`);

      await page.locator('.ct-masthead').getByRole('link', { name: 'Settings' }).click();
      const purgeAt = page.getByLabel('Daily purge, in UTC', { exact: true });
      await purgeAt.fill('23:45');
      await button(page, 'Save changes').click();
      await toast(page, 'The settings were saved.');
      await page.reload();
      expect(await purgeAt.inputValue()).toBe('23:45');
      expect(JSON.stringify(await product.command('schedule:list'))).toContain('T23:45:00');
    });

    test('two manual findings with screenshots outlive a reload, and are in the mailed PDF', async () => {
      const first = await addFinding(page, 'Backups are public');
      await first.getByLabel('Fix by').fill('2031-01-01');
      await giveFile(first, 'drop', 'Снимок экрана.PNG', await screenshot(640));
      await first.locator('.ct-thumbnail img').waitFor();
      const second = await addFinding(page, 'The login page names users');
      await giveFile(second, 'paste', 'image.png', await screenshot(500));
      await second.locator('.ct-thumbnail img').waitFor();

      await giveFile(second, 'drop', 'page.png', Buffer.from('<!doctype html><p>Hello'));
      await second
        .getByRole('alert')
        .getByText(/page\.png: .*PNG/i)
        .waitFor();
      await giveFile(second, 'drop', 'large.png', Buffer.alloc(1.5 * 2 ** 20));
      await second.getByRole('alert').getByText('its own upload limit is below 1.5 MB').waitFor();

      await second.getByLabel('What we saw').fill('Typed just before the reload.');
      await page.reload();
      expect(await manualTitles(page)).toEqual([
        'Backups are public',
        'The login page names users',
      ]);
      expect(await second.getByLabel('What we saw').inputValue()).toBe(
        'Typed just before the reload.',
      );
      await button(page, 'Save').click();
      await toast(page, 'The review was saved.');
      expect(await first.getByLabel('Fix by').inputValue()).toBe('2031-01-01');
      await inspect(page, 'wordpress-review', '#ct-scan-admin');
      await button(page, 'Save and send').click();
      await button(page, 'Send report').click();

      const { attachments } = await owner.report();
      const input = Buffer.from(
        attachments.find(({ mimeType }) => mimeType === 'application/pdf').content,
      );
      keepSample('screenshots/reviewed-report.pdf', input);
      const text = execFileSync('pdftotext', ['-', '-'], { input }).toString();
      for (const words of [
        'Backups are public',
        '1 January 2031',
        'The login page names users',
        'Typed just before the reload.',
      ])
        expect(text).toContain(words);
      const images = execFileSync('pdfimages', ['-list', '-'], { input }).toString();
      expect([...images.matchAll(/ image +(\d+) +300 /g)].map(([, width]) => width)).toEqual([
        '640',
        '500',
      ]);
    });

    test('a cancelled form and an abandoned one leave no row or blob after a purge', async () => {
      const kept = async () => ({
        blobs: blobs(),
        files: await rows('SELECT * FROM files'),
        findings: await rows('SELECT * FROM manual_findings'),
      });
      const before = await kept();
      await button(page, 'Start a correction').click();
      await button(page, 'Open the review').click();
      const finding = await addFinding(page, 'Never saved');
      await giveFile(finding, 'drop', 'draft.png', await screenshot(400));
      await finding.locator('.ct-thumbnail img').waitFor();
      await button(page, 'Remove image.png').click();
      expect(blobs().length).toBeGreaterThan(before.blobs.length);
      await button(page, 'Cancel').click();
      await button(page, 'Discard changes').click();
      await manualFinding(page, 3).waitFor({ state: 'detached' });
      await button(page, 'Remove image.png').waitFor();

      await page.locator('.ct-masthead').getByRole('link', { name: 'Settings' }).click();
      await button(page, 'Choose a logo').waitFor();
      const logo = { name: 'logo.png', mimeType: 'image/png', buffer: await screenshot(300) };
      await page.locator('input[type=file]').setInputFiles(logo);
      await button(page, 'Remove logo.png').waitFor();

      expect(await product.command('deferred:purge', '--days', '0')).toMatchObject({ files: 1 });
      expect(await kept()).toEqual(before);
      expect([
        await rows('SELECT * FROM drafts'),
        await rows('SELECT * FROM deferred_bindings'),
      ]).toEqual([[], []]);
    });
  },
);
