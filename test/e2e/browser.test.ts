import { Resolver } from 'node:dns/promises';
import type { Browser } from 'playwright-core';
import { launchChromium, untilSettled } from '../lab/chromium';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { describeWith } from '../lab/requirements';

describeWith(['lab', 'chromium'], 'in Chromium with JavaScript off', () => {
  let lab: Lab;
  let browser: Browser;

  beforeAll(async () => {
    lab = await Lab.start();
    browser = await launchChromium();
    lab.onStop(() => browser.close());
  });
  afterAll(() => lab?.stop());

  test('an owner signs, confirms and proves control by what the pages show', async () => {
    const product = await Installation.create(lab);
    await product.start();
    const site = await lab.addSite();
    const owner = product.customer(site.host);
    const page = await browser.newPage({ javaScriptEnabled: false });
    const shownText = () => page.locator('body').innerText();

    await page.goto(product.url);
    await page.fill('[name=website]', ` ${site.host.toUpperCase()}/about?x=1 `);
    await page.fill('[name=name]', 'Zoë O’Neil');
    await page.fill('[name=email]', owner.email);
    await page.press('[name=email]', 'Enter');

    await page.fill('[name=signature]', 'Zoë O’Neil');
    expect(await shownText()).toContain(`Website (scan scope): ${site.url}`);
    await page.check('[name=accept]');
    await page.press('[name=signature]', 'Enter');

    await page.goto(await owner.mailedLink('confirm'));
    await page.locator('form button').first().click();
    await page.waitForURL(/\/status\//);

    const instructions = await shownText();
    const [name] = /_ct-scan-challenge[.-]\S+\.example\.com/.exec(instructions);
    const [value] = /ct-scan-verify=[0-9a-f]{64}/.exec(instructions);
    await lab.dns.publish({ name, type: 'TXT', value });
    await page.click('form:has([value=dns_txt]) button');

    expect((await product.finished(owner)).state).toBe('completed');
    await untilSettled(page);
    expect(await shownText()).not.toContain(value);
  });

  test('a site that exists only through a wildcard stays online with the record that it is shown', async () => {
    const product = await Installation.create(lab, { settings: { profile: 'passive-site-v1' } });
    await product.start();
    const site = await lab.addSite();
    await lab.dns.withdraw(site.host);
    await lab.dns.publish({ name: '*.example.com', type: 'A', value: ADDRESSES.web });
    const owner = await product.customer(site.host).signAndConfirm();
    const { text } = await owner.statusPage();
    const [name] = /_ct-scan-challenge\S+\.example\.com/.exec(text);
    await lab.dns.publish({ ...owner.record(), name });
    await owner.askForCheck('dns_txt');

    expect((await product.finished(owner)).state).toBe('completed');
    expect(site.requestLines()).toContain('GET /');
    // The name below the host is the one that does the harm.
    await owner.publishRecord();
    const resolver = new Resolver();
    resolver.setServers([ADDRESSES.dns]);
    await expect(resolver.resolve4(site.host)).rejects.toThrow('ENODATA');
  });
});
