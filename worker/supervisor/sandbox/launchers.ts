import { existsSync, readFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export const NOBODY = 65_534;
const MIB = 1024 * 1024;
// Not --as: V8 reserves gigabytes of addresses that it never uses.
const RESOURCE_LIMITS = [
  '--cpu=30',
  `--data=${1024 * MIB}`,
  '--nofile=64',
  '--fsize=0',
  '--core=0',
];

// The bundle comes over standard input, since the sandbox may read no file at all. A zero byte
// ends it, and what V8 made of it in an earlier scanner may follow.
const RUN_BUNDLE = `
  const chunks = [];
  process.stdin.on('data', (chunk) => chunks.push(chunk)).on('end', () => {
    const input = Buffer.concat(chunks.splice(0));
    const end = input.indexOf(0);
    const source = '(function (require, script) {' + input.toString('utf8', 0, end) + '\\n})';
    const cachedData = end + 1 < input.length ? input.subarray(end + 1) : undefined;
    const script = new (require('node:vm').Script)(source, { filename: 'scanner.js', cachedData });
    script.runInThisContext()(require, script);
  });`;
const LEAVE_ROOT = `process.setgroups([]); process.setgid(${NOBODY}); process.setuid(${NOBODY});`;
/**
 * A network namespace inside a user namespace that maps no user, so the scanner has no capability
 * even there. Ubuntu's AppArmor allows that much: it is writing a map, as -r does, that it denies.
 */
const WITHOUT_PRIVILEGE = '-Un';

/** One way to start a scanner. */
export interface Launcher {
  network: 'namespace' | 'seccomp' | 'open';
  asNobody: boolean;
  limited: boolean;
  command: string[];
}

/** The ways worth trying on this machine, strongest first. */
export function listLaunchers(seccompFile: string | null, oneTask: boolean): Launcher[] {
  const [unshare, setpriv, prlimit] = ['unshare', 'setpriv', 'prlimit'].map(findProgram);
  const asNobody = canBecomeNobody();

  const limits = prlimit ? [prlimit, ...RESOURCE_LIMITS] : [];
  const tether = setpriv ? [setpriv, '--no-new-privs', '--pdeathsig=KILL'] : [];
  const nobody = [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'];
  const scanner = node(RUN_BUNDLE, oneTask);
  const starts = [
    ...(asNobody && setpriv ? [[...tether, ...nobody, ...scanner]] : []),
    // A Node whose libraries only root can read has to load them first. Leaving root that late
    // clears the death signal; such a child still exits when its pipe closes.
    [...tether, ...(asNobody ? node(LEAVE_ROOT + RUN_BUNDLE, oneTask) : scanner)],
  ];

  const launchers: Launcher[] = [];
  const add = (network: Launcher['network'], isolate: string[], ways = starts): void => {
    for (const start of ways) {
      const command = [...limits, ...isolate, ...start];
      launchers.push({ network, asNobody, limited: limits.length > 0, command });
    }
  };
  if (unshare) add('namespace', [unshare, asNobody ? '-n' : WITHOUT_PRIVILEGE]);
  if (setpriv && seccompFile !== null) {
    add('seccomp', [setpriv, '--no-new-privs', '--seccomp-filter', seccompFile]);
  }
  // For a root without SYS_ADMIN. It leaves root first, since inside there is no user to become.
  if (unshare && setpriv && asNobody) {
    add('namespace', [setpriv, ...nobody, unshare, WITHOUT_PRIVILEGE], [[...tether, ...scanner]]);
  }
  add('open', []);
  return launchers;
}

function node(script: string, oneTask: boolean): string[] {
  const isStable = process.allowedNodeEnvironmentFlags.has('--permission');
  return [
    process.execPath,
    isStable ? '--permission' : '--experimental-permission',
    '--disallow-code-generation-from-strings',
    '--max-old-space-size=192',
    // Buffers are freed only by a collection, so a small nursery keeps a busy scanner small.
    '--max-semi-space-size=2',
    '--v8-pool-size=1',
    // Optimizing costs more than a single scan, so it pays only where a scanner is shared.
    '--liftoff-only',
    ...(oneTask ? ['--no-opt', '--no-maglev'] : []),
    // The pauses between requests look like idleness, which V8 would spend on full collections.
    ...(oneTask ? ['--no-memory-reducer'] : []),
    // A page outlives the nursery while its scan pauses, and then only a full collection frees it.
    ...(oneTask ? [] : ['--heap-growing-percent=30']),
    // Else V8 compiles nearly every pattern twice: for its interpreter, and at the second use for good.
    '--no-regexp-tier-up',
    '--no-warnings',
    '--eval',
    script,
  ];
}

/** The child has no PATH of its own, so every program is named in full. */
function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => isAbsolute(path) && existsSync(path));
}

/** The root of a user namespace with a single id, as under `unshare -r`, has nobody to become. */
function canBecomeNobody(): boolean {
  if (process.getuid?.() !== 0) return false;
  if (!existsSync('/proc/self/uid_map')) return true;
  return readFileSync('/proc/self/uid_map', 'utf8')
    .trim()
    .split('\n')
    .some((line) => {
      const [first = 0, , count = 0] = line.trim().split(/\s+/).map(Number);
      return first <= NOBODY && NOBODY < first + count;
    });
}
