import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { waitFor } from '../lab/wait';

export const IMAGE = 'localhost/ct-scan:latest';
export const PATIENCE = { timeoutMs: 240_000, everyMs: 1000 };

export async function run(program: string, args: string[], env = {}): Promise<string> {
  const running = promisify(execFile)(program, args, {
    env: { ...process.env, ...env },
    timeout: 600_000,
  });
  running.child.stdin.end();
  return (await running).stdout.trim();
}

export const podman = (...args: string[]) => run('podman', args);

export async function inspect(container: string) {
  return JSON.parse(await podman('container', 'inspect', container))[0];
}

/** Runs an operator's command in a container. */
export async function command(container: string, ...args: string[]) {
  return JSON.parse(await podman('exec', container, 'ct-scan', ...args, '--json'));
}

export function waitForLog(container: string, text: string): Promise<string> {
  const line = async () => {
    const log = await run('sh', ['-c', 'podman logs "$0" 2>&1', container]);
    return log.split('\n').find((each) => each.includes(text));
  };
  return waitFor(`${container} to log "${text}"`, line, PATIENCE);
}

/** What the kernel says of a process. */
export function statusOf(pid: number | string): Record<string, string> {
  const lines = readFileSync(`/proc/${pid}/status`, 'utf8').split('\n');
  return Object.fromEntries(lines.map((line) => line.split(/:?\t/, 2)));
}

/** Podman leaves health checks to systemd's timers, and the lab has no systemd. */
export async function runHealthChecks(): Promise<void> {
  const waiting = await podman(
    'ps',
    '--quiet',
    '--filter=health=starting',
    '--filter=health=unhealthy',
  );
  for (const id of waiting.split('\n').filter(Boolean)) {
    await podman('healthcheck', 'run', id).catch(() => undefined);
  }
}

export function printLogs(): void {
  const script = `podman ps --all --format '{{.Names}} {{.Status}}' |
    while read name status; do echo "--- $name: $status"; podman logs --tail 15 "$name"; done`;
  execFileSync('sh', ['-c', script], { stdio: ['ignore', 2, 2] });
}

export async function removeAll(): Promise<void> {
  await podman('pod', 'rm', '--all', '--force', '--time=0');
  await podman('rm', '--all', '--force', '--time=0');
  await podman('volume', 'rm', '--all', '--force');
  await podman('secret', 'rm', '--all');
}
