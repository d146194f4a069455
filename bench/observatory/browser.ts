import { createHash, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { chromium, type Page } from 'playwright-core';
import { CHROMIUM, findProgram } from '../../test/lab/programs';
import type { Served } from './serve';
import { OTHER_SITE, STRANGER } from './sites';
import type { Subject, Verdict } from './subjects';

/** Whether the harm that a subject guards against happens in a real browser. */
const HARMS: Partial<Record<Subject, (page: Page, host: string) => Promise<boolean>>> = {
  CSP: (page, host) => runsScript(page, () => page.goto(`https://${host}/planted.html`)),

  async SRI(page, host) {
    // No variant's hash fits the file, so a script from the other site that runs was not checked.
    const ran: string[] = [];
    page.on('console', (message) => message.text() === 'ran' && ran.push(message.location().url));
    await page.goto(`https://${host}/`);
    return ran.some((url) => url.includes(OTHER_SITE));
  },

  async Nosniff(page, host) {
    await page.goto(`https://${host}/`);
    return runsScript(page, () => page.addScriptTag({ url: '/a.txt' }).catch(() => {}));
  },

  async Framing(page, host) {
    await page.goto(`https://${OTHER_SITE}/`);
    await page.setContent(`<iframe src="https://${host}/"></iframe>`);
    return (await page.frames()[1].content()).includes('Fresh bread');
  },

  async Referrer(page, host) {
    await page.goto(`https://${host}/?private`);
    await page.evaluate((url) => void (location.href = url), `https://${OTHER_SITE}/`);
    await page.waitForURL(`https://${OTHER_SITE}/`);
    return (await page.evaluate(() => document.referrer)).includes('private');
  },

  async HSTS(page, host) {
    await page.goto(`https://${host}/`);
    const response = await page.goto(`http://${host}/en/`);
    const redirect = await response.request().redirectedFrom().response();
    return redirect.headers()['non-authoritative-reason'] !== 'HSTS';
  },

  async CORS(page, host) {
    await page.goto(`https://${STRANGER}/`);
    // From the stranger's page, and from a sandboxed frame in it, whose origin is "null".
    await page.setContent('<iframe sandbox="allow-scripts" srcdoc="<p>"></iframe>');
    const read = (url: string) => fetch(url, { credentials: 'include' }).then(Boolean, () => false);
    const reads = page.frames().map((frame) => frame.evaluate(read, `https://${host}/`));
    return (await Promise.all(reads)).includes(true);
  },

  async CORP(page, host) {
    await page.goto(`https://${OTHER_SITE}/`);
    const url = `https://${host}/a.js`;
    return runsScript(page, () => page.addScriptTag({ url }).catch(() => {}));
  },
};

/** Chromium's verdict on each site's own subject, where one can be had by trying. */
export async function askChromium(
  sites: Served[],
  certificateFile: string,
): Promise<Map<Served, Verdict>> {
  const { publicKey } = new X509Certificate(readFileSync(certificateFile));
  const key = createHash('sha256').update(publicKey.export({ type: 'spki', format: 'der' }));
  const browser = await chromium.launch({
    executablePath: findProgram(CHROMIUM),
    // Trusting the key, unlike ignoring errors, leaves HSTS working.
    args: ['--no-proxy-server', `--ignore-certificate-errors-spki-list=${key.digest('base64')}`],
  });
  try {
    const verdicts = new Map<Served, Verdict>();
    const page = await browser.newPage();
    for (const site of sites) {
      const harm = HARMS[site.subject];
      if (harm === undefined) continue;
      verdicts.set(site, (await harm(page, site.host)) ? 'fault' : 'fine');
      page.removeAllListeners('console');
    }
    return verdicts;
  } finally {
    await browser.close();
  }
}

async function runsScript(page: Page, action: () => Promise<unknown>): Promise<boolean> {
  let ran = false;
  page.on('console', (message) => (ran ||= message.text() === 'ran'));
  await action();
  // A round trip, so that every message before it has arrived.
  await page.evaluate(() => 0);
  return ran;
}
