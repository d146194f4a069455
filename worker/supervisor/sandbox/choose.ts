import { join } from 'node:path';
import { writeDurably } from '../../../runtime/durable-file';
import { errorMessage, OperatorError } from '../../../runtime/errors';
import { packageFile } from '../../../runtime/package-files';
import { blameAppArmor } from './apparmor';
import { type Launcher, listLaunchers, NOBODY } from './launchers';
import type { SandboxRecipe } from './sandbox';
import { noNetworkFilter } from './seccomp';
import { type Breaches, findBreaches } from './self-test';

export interface SandboxNeeds extends Omit<SandboxRecipe, 'command'> {
  /** Files that a scanner must not be able to read. */
  secrets: string[];
  /** A private folder that the worker can write to. */
  folder: string;
  /** Whether something other than the sandbox answers for the scanner's network. */
  networkMayStayOpen: boolean;
  /** Each scanner ends after one task. */
  oneTask?: boolean;
}

/** Finds the strongest sandbox that works here, by testing each. */
export async function chooseSandbox(
  needs: SandboxNeeds,
): Promise<{ recipe: SandboxRecipe; isolation: string; network: Launcher['network'] }> {
  const { bundle, extraCertificates, secrets } = needs;
  const faults = new Set<string>();
  let couldConnect = false;

  for (const launcher of listLaunchers(await writeFilter(needs.folder), needs.oneTask ?? false)) {
    const recipe = { command: launcher.command, bundle, extraCertificates };
    let breaches: Breaches;
    try {
      // Anyone may read the last file, so only the permission model can refuse it.
      breaches = await findBreaches(recipe, [...secrets, packageFile('package.json')]);
    } catch (error) {
      faults.add(`${launcher.network}: ${errorMessage(error).split('\n', 1).join('')}`);
      continue;
    }
    if (breaches.readable.length > 0) {
      throw new OperatorError(
        `The sandbox failed its self-test: the scanner could read ${breaches.readable.join(' and ')}. ` +
          'Run the worker with an official build of Node 20.19 or later, whose permission model forbids that.',
      );
    }
    const mayUse = launcher.network === 'open' ? needs.networkMayStayOpen : !breaches.connected;
    if (mayUse) {
      const cause = launcher.network === 'open' ? blameAppArmor(faults) : null;
      const isolation = [describe(launcher), cause].filter(Boolean).join(' ');
      return { recipe, isolation, network: launcher.network };
    }
    couldConnect = true;
    if (launcher.network !== 'open') faults.add(`${launcher.network}: the scanner still connected`);
  }

  if (process.platform !== 'linux') {
    throw new OperatorError(
      couldConnect
        ? 'Only Linux can keep a scanner off the network, so on this system ct-scan runs only as a trial: on loopback, with SQLite and no mail server.'
        : `The scanner does not start on this system (${[...faults].join('; ')}), so run ct-scan on Linux, such as in WSL or a container.`,
    );
  }
  const summary = couldConnect
    ? 'The sandbox failed its self-test: the scanner can open connections of its own. ' +
      (blameAppArmor(faults) ??
        'Allow network namespaces (unshare), or install util-linux 2.41 or later (setpriv --seccomp-filter), ' +
          'or restrict the worker with a firewall and then set egress_enforced.')
    : 'The scanner could not be started. A worker that runs as root needs the capabilities SETUID, SETGID and KILL.';
  throw new OperatorError([summary, ...faults].join('\n  '));
}

async function writeFilter(folder: string): Promise<string | null> {
  const filter = process.platform === 'linux' ? noNetworkFilter(process.arch) : null;
  if (filter === null) return null;
  const file = join(folder, `no-network-${process.arch}.bpf`);
  await writeDurably(file, filter);
  return file;
}

function describe({ network, asNobody, limited }: Launcher): string {
  const user = asNobody ? `as user ${NOBODY}` : "as the worker's own user";
  const limits = limited ? 'resource limits' : 'a heap limit';
  const reach = {
    namespace: 'and no network (an empty network namespace)',
    seccomp: 'and no network (a seccomp filter)',
    open: 'but nothing here stops it from opening connections of its own',
  }[network];
  return `Each scanner runs ${user}, with no file access, ${limits}, ${reach}.`;
}
