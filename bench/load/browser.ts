import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContextOptions } from 'playwright-core';
import { launchChromium } from '../../test/lab/chromium';
import type { Installation } from '../../test/lab/installation';
import type { Lab } from '../../test/lab/lab';

const SETTLE_MS = 400;

export type SignedIn = Exclude<BrowserContextOptions['storageState'], string>;

/** Runs in the page. It tells when the frame has been drawn in which `selector` is there and nothing spins. */
function reportPaint(selector: string): void {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(selector) || document.querySelector('.components-spinner')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => console.log(`painted ${performance.now()}`)));
  });
  observer.observe(document, { childList: true, subtree: true });
}

export async function startBrowser(lab: Lab) {
  const browser = await launchChromium();
  lab.onStop(() => browser.close());
  return {
    close: () => browser.close(),

    async signIn(product: Installation, operator: string): Promise<SignedIn> {
      const context = await browser.newContext();
      await context.request.post((await product.command('operators', 'link', operator)).url);
      return context.storageState().finally(() => context.close());
    },

    /** With an empty cache, by the page's own clock, which starts when its address is asked for. */
    async paint(storageState: SignedIn, url: string, selector: string, locale = 'en-GB') {
      const context = await browser.newContext({ storageState, locale });
      try {
        const page = await context.newPage();
        // A new window keeps the browser busy with pages of its own, which is no part of ours.
        await sleep(SETTLE_MS);
        await page.addInitScript(reportPaint, selector);
        const [line] = await Promise.all([
          page.waitForEvent('console', (each) => each.text().startsWith('painted ')),
          page.goto(url, { waitUntil: 'commit' }),
        ]);
        // What this page has set going must not slow the next.
        await page.waitForLoadState('networkidle');
        return { ms: Number(line.text().split(' ')[1]) };
      } finally {
        await context.close();
      }
    },
  };
}
