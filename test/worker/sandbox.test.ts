import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs, { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import fsPromises from 'node:fs/promises';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from '../../runtime/config';
import { flushFile, writeDurably } from '../../runtime/durable-file';
import { OperatorError } from '../../runtime/errors';
import { packageFile } from '../../runtime/package-files';
import { LocalChecker } from '../../worker/local/checker';
import { loadScanner } from '../../worker/set-up';
import { blameAppArmor } from '../../worker/supervisor/sandbox/apparmor';
import { listLaunchers } from '../../worker/supervisor/sandbox/launchers';
import { precompile } from '../../worker/supervisor/sandbox/precompile';
import { lowerPriority } from '../../worker/supervisor/sandbox/priority';
import { noNetworkFilter } from '../../worker/supervisor/sandbox/seccomp';
import { findBreaches } from '../../worker/supervisor/sandbox/self-test';
import { waitFor } from '../lab/wait';
import { answer } from './rig/fake-internet';
import { livingProcesses } from './rig/processes';
import { Rig } from './rig/rig';

const { PATH, NODE_EXTRA_CA_CERTS = '' } = process.env;

let rig: Rig;
beforeEach(async () => {
  rig = await Rig.create();
});
afterEach(async () => {
  jest.restoreAllMocks();
  Object.assign(process.env, { PATH, NODE_EXTRA_CA_CERTS });
  await rig.close();
});

/** Leaves the worker no programs but these shell scripts. */
function provideOnly(scripts: Record<string, string>): void {
  const folder = join(rig.home, 'bin');
  mkdirSync(folder);
  for (const [name, script] of Object.entries(scripts)) {
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  process.env.PATH = folder;
}

test('a worker whose scanner can connect does not start, and says what would mend that', async () => {
  provideOnly({ unshare: 'echo "unshare: Operation not permitted" >&2; exit 1' });
  const starting = rig.startWorker({ trial: false });
  await expect(starting).rejects.toBeInstanceOf(OperatorError);
  await expect(starting).rejects.toThrow(/connections of its own.*egress_enforced.*not permitted/s);
  expect(rig.service.claims).toEqual([]);
});

describe('with the platform given as Windows, and none of Linux’s tools', () => {
  // The property is read-only, so jest could replace it but not put it back.
  const { platform } = process;
  const givePlatform = (value: string) => Object.defineProperty(process, 'platform', { value });
  beforeEach(() => {
    givePlatform('win32');
    provideOnly({});
  });
  afterEach(() => void givePlatform(platform));

  test('a worker that is no trial refuses in one sentence', async () => {
    await expect(rig.startWorker({ trial: false })).rejects.toThrow(/^Only Linux [^.\n]+\.$/);
  });

  test('a check says how little confines it, and ends its scanners without process groups', async () => {
    const kill = jest.spyOn(process, 'kill');
    const checker = await LocalChecker.start({
      profile: 'passive-site-v1',
      config: rig.config,
      concurrency: 1,
      network: rig.internet,
    });
    await checker.close();
    expect(checker.caveat).toMatch(/nothing here stops it from opening connections/);
    expect(new Set(kill.mock.calls.map(([pid]) => Math.sign(pid)))).toEqual(new Set([1]));
  });

  test('nothing is flushed that was opened only for reading', async () => {
    const open = jest.spyOn(fsPromises, 'open');
    const file = join(rig.home, 'file');
    await writeDurably(file, 'text');
    await flushFile(file);
    expect(open.mock.calls).toEqual([[file, 'r+']]);
  });
});

describe('where unshare is denied', () => {
  /** Stands in for Ubuntu's kernel. */
  function restrictNamespaces(value: string, complaint: string): void {
    provideOnly({ unshare: `echo "unshare: unshare failed: ${complaint}" >&2; exit 1` });
    const setting = join(rig.home, 'setting');
    writeFileSync(setting, `${value}\n`);
    const redirect = (path) =>
      /apparmor_restrict_unprivileged_userns$/.test(path) ? setting : path;
    for (const name of ['existsSync', 'readFileSync'] as const) {
      const real = fs[name];
      jest.spyOn(fs, name).mockImplementation((path, ...rest) => real(redirect(path), ...rest));
    }
  }

  test('by AppArmor, a worker’s refusal and a trial both name it, and a profile that ships', async () => {
    restrictNamespaces('1', 'Permission denied');
    const refusal = await rig.startWorker({ trial: false }).catch(({ message }) => message);
    const { isolation } = await rig.startWorker({ trial: true });
    for (const text of [refusal, isolation]) {
      const [, file, profile] = /AppArmor denies.* copy (.+) to .*aa-exec -p (\S+)/.exec(text);
      expect(readFileSync(file, 'utf8')).toContain(`\nprofile ${profile} `);
    }
  });

  test('for another reason, AppArmor is not blamed', () => {
    restrictNamespaces('1', '');
    expect(
      blameAppArmor(['namespace: unshare: unshare failed: No space left on device']),
    ).toBeNull();
    writeFileSync(join(rig.home, 'setting'), '0\n');
    expect(blameAppArmor(['namespace: unshare: unshare failed: Permission denied'])).toBeNull();
  });
});

test('a worker that may not kill its scanners does not start', async () => {
  provideOnly({});
  jest.spyOn(process, 'kill').mockImplementation(() => {
    throw Object.assign(new Error('kill EPERM'), { code: 'EPERM' });
  });
  await expect(rig.startWorker({ trial: true })).rejects.toThrow(/and KILL.*kill EPERM/s);
});

test('isolation is tested, not taken on trust', async () => {
  provideOnly({ unshare: 'shift; exec "$@"' });
  await expect(rig.startWorker({ trial: false })).rejects.toThrow('the scanner still connected');
});

test.each([
  ['a trial', true, false],
  ['a worker behind a firewall', false, true],
])('%s runs with an open network, and says so', async (_name, trial, egress_enforced) => {
  provideOnly({});
  const { isolation } = await rig.startWorker({
    trial,
    config: { ...rig.config, egress_enforced },
  });
  expect(isolation).toContain('nothing here stops it from opening connections');
  const site = rig.internet.site({ '/robots.txt': answer(403) });
  expect((await rig.service.offerJob(site.target).receipt()).outcome).toBe('completed');
});

test('a scanner that can read files stops even a trial', async () => {
  // Stands in for a Node without the permission model.
  provideOnly({
    prlimit:
      'for a; do shift; case $a in --*permission|--cpu*|--data*|--nofile*|--fsize*|--core*) ;; *) set -- "$@" "$a";; esac; done; exec "$@"',
  });
  await expect(rig.startWorker({ trial: true })).rejects.toThrow(/could read .*package\.json/);
});

test.each([
  ['is missing', null, /npm run build/],
  ['crashes', 'console.error("out of order"); process.exit(1)', /not be started.*out of order/s],
])('a scanner that %s is named as the cause', async (_name, source, message) => {
  const scannerFile = join(rig.home, 'scanner.js');
  if (source !== null) writeFileSync(scannerFile, source);
  await expect(rig.startWorker({ scannerFile })).rejects.toThrow(message);
});

test('later scanners take the code that one has compiled, and are as confined', async () => {
  const { bundle, extraCertificates } = await loadScanner({});
  const tell = Buffer.from(
    "if (script.cachedDataRejected) { console.error('rejected'); process.exit(1); }",
  );
  const [{ command }] = listLaunchers(null, true)
    .filter(({ network }) => network === 'open')
    .reverse();
  const recipe = await precompile({
    command,
    bundle: Buffer.concat([tell, bundle]),
    extraCertificates,
  });
  expect(recipe.compiled.length).toBeGreaterThan(100_000);
  expect((await findBreaches(recipe, [packageFile('package.json')])).readable).toEqual([]);
  const damaged = { ...recipe, compiled: recipe.compiled.subarray(8) };
  await expect(findBreaches(damaged, [])).rejects.toThrow('rejected');
});

test('the more scanners there are, the further each gives way', async () => {
  const children = Array.from({ length: 15 }, () => spawn('cat', { detached: true }));
  try {
    for (const child of children) lowerPriority(child, child.pid, children);
    const own = getPriority();
    expect(children.map(({ pid }) => getPriority(pid))).toEqual(
      [0, 5, 8, 10, 12, 13, 14, 15, 16, 17, 17, 18, 19, 19, 19].map((nice) => Math.max(own, nice)),
    );
    const group = `/proc/${children[12].pid}/autogroup`;
    if (existsSync(group))
      await waitFor('its session', () => readFileSync(group, 'utf8').includes(`nice ${19}`));
  } finally {
    await Promise.all(children.map((child) => child.kill() && once(child, 'exit')));
  }
});

test.each([
  ['by default', undefined, 5],
  ['not with low_priority off', 'false', 0],
])('a worker’s second scanner gives way %s', async (_when, CT_SCAN_LOW_PRIORITY, nice) => {
  await rig.startWorker({ config: loadConfig({ CT_SCAN_HOME: rig.home, CT_SCAN_LOW_PRIORITY }) });
  const children = livingProcesses().filter(({ parent }) => parent === process.pid);
  expect(Math.max(...children.map((child) => child.nice))).toBe(Math.max(getPriority(), nice));
});

test('the scanner does not run without a supervisor', () => {
  const { status, stderr } = spawnSync(process.execPath, [packageFile('dist', 'scanner.js')]);
  expect(status).not.toBe(0);
  expect(String(stderr)).toContain('ERR_INVALID_FD_TYPE');
});

test("the scanner trusts the supervisor's NODE_EXTRA_CA_CERTS", async () => {
  process.env.NODE_EXTRA_CA_CERTS = rig.internet.authority.file;
  await rig.startWorker({ extraCertificates: undefined });
  const site = rig.internet.site({ '/robots.txt': answer(403) });
  await rig.service.offerJob(site.target).receipt();
  expect(site.requests).toEqual(['https /robots.txt']);
});

describe('the seccomp filter', () => {
  const [X64, ARM64, I386] = [0xc000003e, 0xc00000b7, 0x40000003];

  /** Runs the four instructions of classic BPF that the filter uses. */
  function permits(filter: Buffer, architecture: number, call: number): boolean {
    for (let at = 0, value = 0; ; at += 8) {
      const [op, operand] = [filter.readUInt16LE(at), filter.readUInt32LE(at + 4)];
      if (op === 0x06) return operand === 0x7fff0000;
      if (op === 0x20) value = operand === 0 ? call : architecture;
      else at += 8 * filter[at + ((op === 0x15 ? value === operand : value >= operand) ? 2 : 3)]!;
    }
  }

  test.each([
    ['x64', X64, [41, 42, 425]],
    ['arm64', ARM64, [198, 203, 425]],
  ])('on %s refuses the calls that make connections, by any numbering', (arch, audit, refused) => {
    const filter = noNetworkFilter(arch)!;
    expect([...Array(500).keys()].filter((call) => !permits(filter, audit, call))).toEqual(refused);
    expect(permits(filter, audit, 0x40000000 + 41)).toBe(false);
    expect(permits(filter, I386, 102)).toBe(false);
  });
});
