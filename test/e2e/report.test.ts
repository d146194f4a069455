import { mkdtempSync, writeFileSync } from 'node:fs';
import { DATABASES, Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { type Php, startPhpCgi } from '../lab/php';
import { describeWith } from '../lab/requirements';
import type { WordPress } from '../lab/wordpress';

// Restated from the advisory, so that the product's own table is not its own judge.
const FIRST_FIXED_PATCH = { '8.2': 35, '8.3': 36, '8.4': 27, '8.5': 12 };

const HEADLINES = {
  potentially_affected: /may have a serious flaw/i,
  fixed_version_reported: /version that has the PHP2Shell fix/i,
  unknown: /could not tell whether/i,
};

function verdictFor(version: string): string {
  const [, branch, patch] = /^(\d+\.\d+)\.(\d+)$/.exec(version) ?? [];
  if (!(branch in FIRST_FIXED_PATCH)) return 'unknown';
  const isFixed = Number(patch) >= FIRST_FIXED_PATCH[branch];
  return isFixed ? 'fixed_version_reported' : 'potentially_affected';
}

describeWith(['lab'], 'from the form to the report', () => {
  let lab: Lab;
  let wordpress: WordPress;
  let php: Php;

  beforeAll(async () => {
    lab = await Lab.start();
    wordpress = await lab.installWordPress();
    php = await lab.startPhp({ expose_php: 'On' });
  });
  afterAll(() => lab?.stop());

  describe.each(DATABASES)('on %s', (database) => {
    let product: Installation;

    beforeAll(async () => {
      product = await Installation.create(lab, { database });
      await product.start();
    });
    afterAll(() => product?.stop());

    async function check(application, method: 'dns_txt' | 'https_file') {
      const site = await lab.addSite({ application });
      const owner = await product.customer(site.host).signAndConfirm();
      if (method === 'dns_txt') await owner.publishRecord();
      else owner.publishFile(site);
      await owner.askForCheck(method);
      const request = await product.finished(owner);
      await product.command('report', 'send', `${request.id}`);
      return { owner, request, report: await owner.report() };
    }

    test.each(['dns_txt', 'https_file'] as const)(
      'the owner of a WordPress site, proven by %s, is mailed its verdict',
      async (method) => {
        const { owner, request, report } = await check({ root: wordpress.root, php }, method);

        expect(request).toMatchObject({
          state: 'completed',
          obstacle: null,
          result: {
            input_url: owner.target,
            status: 'wordpress',
            title: wordpress.title,
            wordpress_version: wordpress.version,
            php_version: php.version,
            php2shell_status: verdictFor(php.version),
          },
        });
        expect(report.recipients).toEqual([owner.email]);
        for (const part of [report.text, report.html]) {
          expect(part).toContain(owner.host);
          expect(part).toContain(php.version);
          expect(part).toMatch(HEADLINES[verdictFor(php.version)]);
        }
      },
    );

    test('the verdict is unknown when PHP hides its version', async () => {
      const silent = await lab.startPhp({ expose_php: 'Off' });

      const { request, report } = await check({ root: wordpress.root, php: silent }, 'dns_txt');

      expect(request.result).toMatchObject({
        status: 'wordpress',
        php_version: '',
        php2shell_status: 'unknown',
        php2shell_version_status: 'version_not_disclosed',
      });
      expect(report.text).toMatch(HEADLINES.unknown);
      expect(report.text).not.toContain(silent.version);
    });

    // A machine has one PHP, so one verdict. TEST_PHP_CGI names a second build.
    if (process.env.TEST_PHP_CGI) {
      test('the verdict follows another build of PHP', async () => {
        const other = await startPhpCgi(lab.folder, process.env.TEST_PHP_CGI);
        lab.onStop(other.stop);
        const root = mkdtempSync(`${lab.folder}/php-site-`);
        writeFileSync(
          `${root}/index.php`,
          `<?php http_response_code($_SERVER['REQUEST_URI'] === '/' ? 200 : 404);`,
        );

        const { request, report } = await check({ root, php: other }, 'dns_txt');

        expect(other.version).not.toBe(php.version);
        expect(request.result).toMatchObject({
          php_version: other.version,
          php2shell_status: verdictFor(other.version),
        });
        expect(report.text).toContain(other.version);
        expect(report.text).toMatch(HEADLINES[verdictFor(other.version)]);
      });
    }
  });
});
