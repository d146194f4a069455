import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { alteredPackage } from '../lab/package-copy';
import { describeWith } from '../lab/requirements';

const LISTENER_PORT = 8443;

/** Source text for a promise of what a scanner gets when it helps itself. */
function attempts(keyFile: string): string {
  return `(async () => {
    const connect = (host) => new Promise((tell) => {
      const socket = require('node:net').connect(${LISTENER_PORT}, host);
      socket.on('connect', () => tell('connected', socket.end())).on('error', () => tell('refused'));
    });
    const read = () => {
      try { return require('node:fs').readFileSync(${JSON.stringify(keyFile)}) && 'read'; }
      catch { return 'refused'; }
    };
    return JSON.stringify({
      site: await connect('${ADDRESSES.spare}'),
      loopback: await connect('127.0.0.1'),
      key: read(),
      environment: Object.keys(process.env),
    });
  })()`;
}

/** A copy of the package whose scanner makes the attempts, then tells of them in its User-Agent. */
function packageWithRogueScanner(parent: string, keyFile: string): string {
  return alteredPackage(
    parent,
    'scanner.js',
    (scanner) =>
      `${attempts(keyFile)}.then((outcome) => {
      const { parse } = JSON;
      JSON.parse = (text) => parse(text, (key, value) => (key === 'userAgent' ? outcome : value));
      ${scanner}
    });`,
  );
}

describeWith(['lab'], 'a scanner that ignores the protocol', () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());

  test('can neither open a connection of its own nor read the key', async () => {
    let connections = 0;
    const listener = createServer((socket) => socket.end(`${++connections}`).resume());
    await once(listener.listen(LISTENER_PORT, '0.0.0.0'), 'listening');
    lab.onStop(() => listener.close());
    const home = mkdtempSync(`${lab.folder}/home-`);
    const keyFile = `${home}/keys/worker.key`;
    const binary = packageWithRogueScanner(lab.folder, keyFile);
    const product = await Installation.create(lab, { binary, settings: { home } });
    await product.start();
    const site = await lab.addSite();

    const owner = await product.customer(site.host).signAndConfirm();
    await owner.proveByDns();
    await product.finished(owner);

    expect(JSON.parse(site.accessLog()[0].agent)).toEqual({
      site: 'refused',
      loopback: 'refused',
      key: 'refused',
      environment: [],
    });
    expect(connections).toBe(0);

    // The same code outside the sandbox, to show that the refusals were the sandbox's doing.
    const script = `${attempts(keyFile)}.then(console.log)`;
    const { stdout } = await promisify(execFile)(process.execPath, ['-e', script]);
    expect(JSON.parse(stdout)).toMatchObject({
      site: 'connected',
      loopback: 'connected',
      key: 'read',
    });
    expect(connections).toBe(2);
  });

  test('has no network where a namespace comes only without capabilities, as on Ubuntu', async () => {
    const folder = mkdtempSync(`${lab.folder}/bin-`);
    chmodSync(folder, 0o755);
    const refuse = (program: string, pattern: string) => {
      const real = `${execFileSync('sh', ['-c', `command -v ${program}`])}`.trim();
      const script = `#!/bin/sh\ncase "$*" in ${pattern}) exit 1;; esac\nexec ${real} "$@"\n`;
      writeFileSync(`${folder}/${program}`, script, { mode: 0o755 });
    };
    refuse('unshare', '-n*|-r*');
    refuse('setpriv', '*--seccomp-filter*');
    const environment = { PATH: `${folder}:${process.env.PATH}` };

    const product = await (await Installation.create(lab, { environment })).start();

    await product.ready(() => product.output.includes('Each scanner runs'));
    expect(product.output).toMatch(/an\s+empty\s+network\s+namespace/);
  });
});
