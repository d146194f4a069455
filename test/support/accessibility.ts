import axe from 'axe-core';
import type { Page } from 'playwright-core';

/** What axe finds in `part`, frames apart: a report's frame runs no script, and has tests of its own. */
export async function violationsIn(page: Page, part = 'html'): Promise<axe.Result[]> {
  if (await page.evaluate('!window.axe')) await page.evaluate(`${axe.source}; null`);
  // Describing every element that passes would take most of the time.
  const options = JSON.stringify({ iframes: false, resultTypes: ['violations'] });
  return page.evaluate(`axe.run('${part}', ${options}).then(({ violations }) => violations)`);
}

/** The serious and critical ones, each as its rule and its first element. */
export async function seriousViolationsIn(page: Page, part?: string): Promise<string[]> {
  return (await violationsIn(page, part))
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
