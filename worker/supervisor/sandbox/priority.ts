import type { ChildProcess } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { errorCode } from '../../../runtime/errors';
import { oneForEach } from '../../../runtime/one-for-each';

/** A tenth of an ordinary share. With less, a scanner would miss its deadlines on a busy machine. */
const LOWEST = constants.priority.PRIORITY_BELOW_NORMAL;
/** Without CAP_SYS_ADMIN, Linux lets the whole machine change one autogroup in this time. */
const AUTOGROUP_PAUSE_MS = 100;
const AUTOGROUP_TRIES = 20;

const scannersOf = oneForEach(() => ({ alive: 0 }));

/** For a command that keeps the cores busy for long. Its scanners follow it. */
export function lowerOwnPriority(): void {
  setPriority(Math.max(getPriority(), LOWEST));
}

/**
 * Keeps scanners from crowding out the service, which may have a Stop to answer. Each gives way
 * one step for every other of its `family`, so together they weigh about as much as one program.
 * The supervisor keeps its own priority: it is what cuts a scan's connections.
 */
export function lowerPriority(scanner: ChildProcess, pid: number, family: object): void {
  const scanners = scannersOf(family);
  const nice = Math.max(getPriority(), Math.min(scanners.alive, LOWEST));
  scanners.alive += 1;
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
