import type { Page, PageScreenshotOptions } from 'playwright-core';

/** The pictures are for people, and nobody sees those of CI. */
export async function screenshot(page: Page, name: string, options: PageScreenshotOptions = {}) {
  if (!process.env.CI)
    await page.screenshot({ path: `.cache/screenshots/${name}.png`, ...options });
}
