import { existsSync, readFileSync } from 'node:fs';
import { packageFile } from '../../../runtime/package-files';

const RESTRICTION = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
/** The first where AppArmor denies the user namespace, the second where it denies its use. */
const DENIED = /\bunshare: .*(Permission denied|Operation not permitted)/;

/** The cause and its remedy, if Ubuntu's restriction explains why these launchers failed. */
export function blameAppArmor(faults: Iterable<string>): string | null {
  const isRestricted = existsSync(RESTRICTION) && readFileSync(RESTRICTION, 'utf8').trim() === '1';
  if (!isRestricted || ![...faults].some((fault) => DENIED.test(fault))) return null;
  return (
    'AppArmor denies it a network namespace (kernel.apparmor_restrict_unprivileged_userns is 1). ' +
    `To allow that, copy ${packageFile('deployment', 'apparmor', 'ct-scan')} to /etc/apparmor.d, ` +
    'run "sudo apparmor_parser -r /etc/apparmor.d/ct-scan", ' +
    'and start ct-scan with "aa-exec -p ct-scan --" before the command. ' +
    'For the worker’s systemd unit, run install.sh again.'
  );
}
