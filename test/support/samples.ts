// What tests leave in .cache/ for a person to look at. Nobody sees those of CI.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Page, PageScreenshotOptions } from 'playwright-core';

export function keepSample(name: string, content: string | Buffer): void {
  if (process.env.CI) return;
  mkdirSync(dirname(`.cache/${name}`), { recursive: true });
  writeFileSync(`.cache/${name}`, content);
}

export async function screenshot(page: Page, name: string, options: PageScreenshotOptions = {}) {
  if (!process.env.CI) keepSample(`screenshots/${name}.png`, await page.screenshot(options));
}
