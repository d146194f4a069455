import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Config, homePath } from '../../runtime/config';
import { errorMessage } from '../../runtime/errors';
import { INSTALLATION_KEY } from '../../runtime/home';
import { CALLER_ROLES, keyFile, keyFilesOf, readKey, workerKeyFile } from '../../runtime/keys';
import { SECRETS } from '../../runtime/last-start';
import { SECOND } from '../../runtime/time';
import { loadScanner, type ScannerOptions } from '../../worker/set-up';
import { readHealth } from '../../worker/supervisor/health';
import type { Network } from '../../worker/supervisor/network/network';
import { chooseSandbox } from '../../worker/supervisor/sandbox/choose';
import { openSpool } from '../../worker/supervisor/spool';
import { failed, type Finding, ok, warning } from './finding';
import { describeRoom, diskRoom } from '../../runtime/disk';
import { journalPath } from '../../service/platform/journal/file';

// Checks that need no database.

export function checkKeyFiles(config: Config, hasService: boolean): Finding {
  const needed = hasService
    ? [
        homePath(config, INSTALLATION_KEY),
        ...CALLER_ROLES.flatMap((role) => [keyFile(config, role), ...keyFilesOf(config, role)]),
      ]
    : [workerKeyFile(config)];
  try {
    needed.forEach(readKey);
  } catch (error) {
    return failed(
      errorMessage(error),
      'Copy the file from another node or from a backup, readable by this user.',
    );
  }
  // Its files have access lists, which Node cannot read, and a mode that means nothing.
  if (process.platform === 'win32') return ok('They are valid. Who may read them was not checked.');
  const folder = homePath(config, 'keys');
  const others = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const hasPassword = config.fixed.some((key) => SECRETS.includes(key));
  const secrets = [...needed, ...others, ...(hasPassword ? [homePath(config, 'config.json')] : [])];
  const exposed = [...new Set(secrets)].filter((path) => {
    const file = statSync(path, { throwIfNoEntry: false });
    // Kubernetes hands a secret to its pod through the pod's own group.
    const strangers =
      file?.gid === process.getgid?.() && file?.uid !== process.getuid?.() ? 0o007 : 0o077;
    return file?.isFile() && (file.mode & strangers) !== 0;
  });
  return exposed.length === 0
    ? ok('They are valid, and private.')
    : failed(
        `Other users have access to ${exposed.join(', ')}.`,
        'Run "chmod 600" on each. If anyone may have read a key, run "ct-scan keys rotate".',
      );
}

export async function checkSandbox(
  config: Config,
  scanner: ScannerOptions,
  isTrial: boolean,
): Promise<Finding> {
  const folder = await mkdtemp(join(tmpdir(), 'ct-scan-doctor-')).catch(() =>
    // A worker's container may have nowhere else to write.
    mkdtemp(join(openSpool(config).root, 'doctor-')),
  );
  try {
    const { isolation, network } = await chooseSandbox({
      ...(await loadScanner(scanner)),
      secrets: [workerKeyFile(config)],
      folder,
      networkMayStayOpen: isTrial || config.egress_enforced,
    });
    return network === 'open' && !config.egress_enforced
      ? warning(
          isolation,
          'Before going public, allow network namespaces or install util-linux 2.41.',
        )
      : ok(isolation);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function checkResolver({ resolver }: Network): Promise<Finding> {
  // No cache holds a new name, so an answer shows that the resolver reaches the rest of the DNS.
  const name = `ct-scan-${randomBytes(6).toString('hex')}.example.com`;
  if ((await resolver.addresses(name, AbortSignal.timeout(10 * SECOND))).length > 0) {
    return failed(
      'It gives an address for a name that does not exist.',
      'Name an honest one in the setting resolver.',
    );
  }
  return (await resolver.isWorking())
    ? ok('It answers, and invents no address.')
    : failed(
        'It does not answer for a new name under .com, or does not know the root servers.',
        'Name one that resolves any public name in the setting resolver.',
      );
}

export async function checkOwnWorker(config: Config): Promise<Finding> {
  const { healthy, detail } = await readHealth(openSpool(config).root);
  return healthy
    ? ok(detail)
    : failed(
        detail,
        'Run "ct-scan worker", with the service’s address in site_url and its current worker key.',
      );
}

export async function checkSpool(config: Config): Promise<Finding> {
  const { quarantined, unreadable } = await openSpool(config).list();
  const count = quarantined.length + unreadable.length;
  return count === 0
    ? ok('No receipt is set aside.')
    : warning(
        `Receipts in quarantine or unreadable: ${count}.`,
        'Run "ct-scan reconcile", and look at each.',
      );
}

export async function checkDisk(config: Config): Promise<Finding> {
  const room = await diskRoom(config.home, dirname(journalPath(config)), openSpool(config).root);
  if (room.state === 'enough') return ok('There is room.');
  return (room.state === 'full' ? failed : warning)(
    describeRoom(room),
    'Make room there, for instance by moving backup_folder to another disk.',
  );
}
