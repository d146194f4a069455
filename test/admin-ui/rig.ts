import type { Browser, Page } from 'playwright-core';
import { addOperator, findOperator } from '../../service/ops/operators/operators';
import { signInUrl } from '../../service/ops/operators/passes';
import { launchChromium } from '../lab/chromium';
import type { TestService } from '../support/service';
import { seriousViolationsIn } from '../support/accessibility';
import { screenshot } from '../support/samples';

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 } };

/** Call it inside a `describe`. The function that it gives opens the screens as a new operator. */
export function useBrowser() {
  let browser: Browser;
  let faults: string[] = [];
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    const seen = faults;
    faults = [];
    expect(seen).toEqual([]);
  });

  return async (s: TestService, query = '', { role = 'manage', name = role, ...options } = {}) => {
    await addOperator(s.ctx, name, role);
    const context = await browser.newContext({
      baseURL: s.ctx.url,
      locale: 'en-GB',
      timezoneId: 'UTC',
      reducedMotion: 'reduce',
      ...DESKTOP,
      ...options,
    });
    const page = await context.newPage();
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => {
      if (/Content Security Policy|deprecated/i.test(line.text())) faults.push(line.text());
    });
    await context.request.post(await signInUrl(s.ctx, await findOperator(s.db, name)));
    await page.goto(`/admin${query}`);
    return page;
  };
}

/** A button of the open dialog, if there is one: what lies behind it is hidden from roles. */
export function button(page: Page, name: string) {
  return page.getByRole('button', { name, exact: true });
}

export function panel(page: Page, name: string) {
  return page.getByRole('region', { name, exact: true });
}

export function toast(page: Page, text: string) {
  return page.locator('.ct-toast', { hasText: text }).waitFor();
}

export async function downloaded(page: Page, buttonName: string) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, buttonName).click(),
  ]);
  const chunks = await (await download.createReadStream()).toArray();
  return { name: download.suggestedFilename(), bytes: Buffer.concat(chunks) };
}

/** The server is out of reach for `route` while `act` runs. The screen says so, and tries again. */
export async function retryFailedLoad(page: Page, route: string, act: () => Promise<unknown>) {
  const failure = page.getByRole('alert').filter({ hasText: 'The server did not answer' });
  await page.route(`**/admin/${route}*`, (request) => request.abort());
  await act();
  await failure.waitFor();
  await page.unrouteAll();
  await failure.getByRole('button', { name: 'Try again' }).click();
  await failure.waitFor({ state: 'detached' });
}

/** Holds back the live refresh, so that the screen goes stale as it would between two of them. */
export async function freeze(page: Page) {
  await page.evaluate("Object.defineProperty(document, 'hidden', { value: true })");
}

/** The screen as it stands has no serious accessibility fault, and does not scroll sideways. */
export async function inspect(page: Page, name: string, part = 'html') {
  await page.waitForFunction(() => !document.querySelector('.components-spinner'));
  await page.evaluate(() =>
    Promise.allSettled(document.getAnimations().map(({ finished }) => finished)),
  );
  const { width } = page.viewportSize()!;
  const fullPage = (await page.getByRole('dialog').count()) === 0;
  await screenshot(page, `admin/${name}-${width}`, { fullPage });
  const serious = await seriousViolationsIn(page, part);
  const scrollWidth = await page.evaluate('document.documentElement.scrollWidth');
  expect({ name, serious, scrollWidth }).toEqual({ name, serious: [], scrollWidth: width });
}

/** Inspects a wide screen, and the same at a phone's width. */
export async function inspectBoth(page: Page, name: string) {
  await inspect(page, name);
  await page.setViewportSize(PHONE.viewport);
  await inspect(page, name);
  await page.setViewportSize(DESKTOP.viewport);
}
