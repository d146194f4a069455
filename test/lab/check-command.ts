import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { Lab } from './lab';
import { COMMAND, inherited } from './product';

/** Runs the built `ct-scan check` in the lab's folder. `pid` is there at once, for watching it. */
export function runCheck(lab: Lab, ...args: string[]) {
  return runNode(lab, [COMMAND, 'check', ...args]);
}

export function runNode(lab: Lab, args: string[], environment: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, args, {
    cwd: lab.folder,
    env: {
      ...inherited(),
      NODE_EXTRA_CA_CERTS: lab.authority.file,
      ...environment,
    },
  });
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  const outcome = ended.then(([[code], stdout, stderr]) => ({ code, stdout, stderr }));
  return Object.assign(outcome, { pid: child.pid });
}
