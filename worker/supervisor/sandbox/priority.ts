import type { ChildProcess } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { errorCode } from '../../../runtime/errors';
import { oneForEach } from '../../../runtime/one-for-each';

const { PRIORITY_BELOW_NORMAL, PRIORITY_LOW } = constants.priority;
/** Three steps halve a process's share, so with five the shares of any number add up to little. */
const STEPS_A_DOUBLING = 5;
/** Without CAP_SYS_ADMIN, Linux lets the whole machine change one autogroup in this time. */
const AUTOGROUP_PAUSE_MS = 100;
const AUTOGROUP_TRIES = 20;

const scannersOf = oneForEach(() => ({ alive: 0 }));

/** Leaves a tenth of an ordinary share to a command that keeps the cores busy, and to its scanners. */
export function lowerOwnPriority(): void {
  setPriority(Math.max(getPriority(), PRIORITY_BELOW_NORMAL));
}

/**
 * Keeps scanners from crowding out the service, which may have a Stop to answer. The more
 * of its `family` there are, the further each gives way. Together they weigh as much as two programs.
 * The supervisor keeps its own priority: it is what cuts a scan's connections.
 */
export function lowerPriority(scanner: ChildProcess, pid: number, family: object): void {
  const scanners = scannersOf(family);
  scanners.alive += 1;
  const steps = Math.round(STEPS_A_DOUBLING * Math.log2(scanners.alive));
  const nice = Math.max(getPriority(), Math.min(steps, PRIORITY_LOW));
  scanner.once('exit', () => (scanners.alive -= 1));
  if (nice <= 0) return;
  try {
    setPriority(pid, nice);
  } catch {
    // It has ended, or is already another user's.
  }
  // Where Linux shares out the cores by session, that counted only within the scanner's own.
  const lowerSession = (triesLeft: number): void => {
    if (scanner.exitCode !== null || scanner.signalCode !== null) return;
    try {
      writeFileSync(`/proc/${pid}/autogroup`, String(nice), { flag: 'r+' });
    } catch (error) {
      if (errorCode(error) === 'EAGAIN' && triesLeft > 1)
        setTimeout(lowerSession, AUTOGROUP_PAUSE_MS, triesLeft - 1).unref();
    }
  };
  lowerSession(AUTOGROUP_TRIES);
}
