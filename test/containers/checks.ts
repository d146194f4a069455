import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { Customer } from '../lab/customer';
import { isOpen } from '../lab/installation';
import type { Lab } from '../lab/lab';
import { waitFor } from '../lab/wait';
import { command, inspect, PATIENCE, podman, statusOf, waitForLog } from './podman';

/** KILL, SETGID and SETUID. */
const WORKER_CAPABILITIES = '00000000000000e0';

export function expectThat(claim: string, actual: unknown, expected: unknown): void {
  deepStrictEqual({ [claim]: actual }, { [claim]: expected });
  console.log(`ok  ${claim}`);
}

export function initArguments(lab: Lab): string[] {
  return [
    ...['init', '--organization', 'Example Agency', '--operator-email', 'staff@example.org'],
    ...['--mail-from', 'checks@example.org', '--smtp-url', lab.mail.url],
  ];
}

/** Asks the kernel, and not the worker. */
export async function checkSandbox(worker: string): Promise<void> {
  console.log(`ok  ${JSON.parse(await waitForLog(worker, 'worker started')).isolation}`);
  const { State, HostConfig } = await inspect(worker);
  const container = statusOf(State.Pid);
  expectThat(
    'the worker has three capabilities, a read-only root and the runtime’s seccomp filter',
    [container.CapBnd, container.NoNewPrivs, HostConfig.ReadonlyRootfs, container.Seccomp],
    [WORKER_CAPABILITIES, '1', true, '2'],
  );

  const processes = (await podman('top', worker, 'hpid', 'args')).split('\n');
  const pid = parseInt(processes.find((line) => line.includes('permission')));
  const scanner = statusOf(pid);
  expectThat(
    'a scanner is user 65534, with no capability, no environment, its limits and a filter of its own',
    [
      scanner.Uid,
      scanner.CapPrm,
      readFileSync(`/proc/${pid}/environ`, 'utf8'),
      /open files +(\d+)/.exec(readFileSync(`/proc/${pid}/limits`, 'utf8'))[1],
      Number(scanner.Seccomp_filters) - Number(container.Seccomp_filters),
    ],
    ['65534', '0'.repeat(16), '', '64', 1],
  );
}

export async function scanASite(lab: Lab, url: string, service: string): Promise<void> {
  const site = await lab.addSite();
  const owner = new Customer(lab, url, site.host);
  await waitFor('the form to open', async () => (await fetch(url)).ok, PATIENCE);
  await owner.signAndConfirm();
  await owner.proveByDns();
  const finished = async () =>
    (await command(service, 'requests', 'list')).find((each) => !isOpen(each));
  const { state } = await waitFor('the scan to finish', finished, { ...PATIENCE, everyMs: 5000 });
  const read = site
    .accessLog()
    .filter(({ scheme }) => scheme === 'https')
    .map(({ path }) => path);
  expectThat(
    'a site is signed for, proven by DNS and scanned',
    [state, read.slice(0, 2)],
    ['completed', ['/robots.txt', '/']],
  );
}

export async function checkStop(...containers: string[]): Promise<void> {
  for (const container of containers) {
    await podman('stop', container);
    expectThat(
      `${container} ends by itself when told to`,
      (await inspect(container)).State.ExitCode,
      0,
    );
  }
}
