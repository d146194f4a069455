import type { Browser } from 'playwright-core';
import { launchChromium } from '../lab/chromium';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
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
    await page.click('button[value=dns_txt]');

    expect((await product.finished(owner)).state).toBe('completed');
    await page.reload();
    expect(await shownText()).not.toContain(value);
  });
});
