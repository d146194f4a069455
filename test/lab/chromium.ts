import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { type Browser, chromium, type Page } from 'playwright-core';
import { CHROMIUM, findProgram } from './programs';

/** It trusts the root certificate in `rootFile` too, if one is given. */
export function launchChromium(rootFile?: string): Promise<Browser> {
  return chromium.launch({
    ...(rootFile && { env: { ...process.env, HOME: homeTrusting(rootFile) } }),
    executablePath: findProgram(CHROMIUM),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-gpu',
      '--disable-quic',
      '--disable-site-isolation-trials',
      '--disable-sync',
      '--no-first-run',
      '--no-proxy-server',
      // Whatever the flags above miss, no name leaves the machine. The lab has its own DNS server.
      ...(process.env.TEST_LAB
        ? []
        : ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost']),
    ],
  });
}

/** Without JavaScript a busy status page reloads itself, which would abort a navigation of the test's. */
export async function untilSettled(statusPage: Page): Promise<void> {
  await statusPage.locator('main.ct-scan:not([data-pace=busy])').waitFor();
}

function homeTrusting(rootFile: string): string {
  const home = `${rootFile}.home`;
  const store = `${home}/.pki/nssdb`;
  mkdirSync(store, { recursive: true });
  execFileSync('certutil', ['-d', `sql:${store}`, '-N', '--empty-password']);
  execFileSync('certutil', ['-d', `sql:${store}`, '-A', '-n', 'lab', '-t', 'C,,', '-i', rootFile]);
  return home;
}
