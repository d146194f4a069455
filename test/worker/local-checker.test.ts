import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../runtime/package-files';
import { type CheckerOptions, LocalChecker } from '../../worker/local/checker';
import { waitFor } from '../lab/wait';
import { hang, page } from './rig/fake-internet';
import { type Rig, withRig } from './rig/rig';

async function withChecker(
  rig: Rig,
  options: Partial<CheckerOptions>,
  body: (checker: LocalChecker) => Promise<void>,
) {
  const checker = await LocalChecker.start({
    profile: 'passive-site-v1',
    config: rig.config,
    concurrency: 200,
    network: rig.internet,
    extraCertificates: readFileSync(rig.internet.authority.file, 'utf8'),
    ...options,
  });
  await body(checker).finally(() => checker.close());
}

test.concurrent(
  'sites that share sandboxes each get their own result',
  withRig((rig) =>
    withChecker(rig, {}, async (checker) => {
      const sites = Array.from({ length: 120 }, (_, index) =>
        rig.internet.site({ '/': page('<p>Bread', { server: `number-${index}` }) }),
      );
      const outcomes = await Promise.all(sites.map(({ target }) => checker.check(target)));
      expect(outcomes).toMatchObject(
        sites.map((_, index) => ({ obstacle: null, result: { server: `number-${index}` } })),
      );
    }),
  ),
);

test.concurrent(
  'a site that crashes a shared sandbox fails alone',
  withRig((rig) => {
    // The real scanner, made to die when it is sent a certain header.
    const scannerFile = join(rig.home, 'fragile.js');
    const flaw = `const { TLSSocket } = require('node:tls'), { push } = TLSSocket.prototype;
      TLSSocket.prototype.push = function (bytes) {
        if (bytes?.includes('x-fatal')) process.exit(1);
        return push.call(this, bytes);
      };`;
    writeFileSync(
      scannerFile,
      `{${flaw}}${readFileSync(packageFile('dist', 'scanner.js'), 'utf8')}`,
    );
    return withChecker(rig, { scannerFile }, async (checker) => {
      const sites = [
        rig.internet.site({ '/': page('', { 'x-fatal': '1' }) }),
        rig.internet.site(),
        rig.internet.site(),
      ];
      expect(await Promise.all(sites.map(({ target }) => checker.check(target)))).toMatchObject([
        { failure: 'scanner_failed' },
        { obstacle: null },
        { obstacle: null },
      ]);
      expect(sites[0]!.requests).toHaveLength(4);
    });
  }),
);

test.concurrent(
  'a resolver that is back by the time of a scan does not spoil it',
  withRig((rig) => {
    const { internet } = rig;
    let lookups = 0;
    const network = {
      dial: (address, port) => internet.dial(address, port),
      hasRoute: async () => true,
      resolver: {
        addresses: async (host) => (lookups++ === 0 ? [] : internet.resolver.addresses(host)),
        isWorking: async () => lookups > 1,
      },
    };
    return withChecker(rig, { network }, async (checker) => {
      expect(await checker.check(internet.site().target)).toMatchObject({ obstacle: null });
    });
  }),
);

test.concurrent(
  'a host and its twin are checked in turn, at one pace',
  withRig((rig) =>
    withChecker(rig, {}, async (checker) => {
      const apex = rig.internet.site();
      const www = await rig.internet.twinOf(apex);
      await Promise.all([checker.check(apex.target), checker.check(www.target)]);
      expect(www.hits[0]!.startedAt - apex.hits[2]!.startedAt).toBeGreaterThanOrEqual(1000);
    }),
  ),
);

test.concurrent(
  'an interruption ends running and waiting checks, and repeats none',
  withRig((rig) =>
    withChecker(rig, { concurrency: 1 }, async (checker) => {
      const sites = [rig.internet.site({ '/robots.txt': hang }), rig.internet.site()];
      const outcomes = Promise.all(sites.map(({ target }) => checker.check(target)));
      await waitFor('the first request', () => sites[0]!.hits.length > 0);
      checker.interrupt();
      expect(await outcomes).toMatchObject([
        { failure: 'interrupted' },
        { failure: 'interrupted' },
      ]);
      expect(sites.map(({ dialled }) => dialled.length)).toEqual([1, 0]);
    }),
  ),
);
