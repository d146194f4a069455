import { execFileSync } from 'node:child_process';

export function livingProcesses(): { pid: number; parent: number; nice: number }[] {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,nice=,stat='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , state]) => !state?.startsWith('Z'))
    .map(([pid, parent, nice]) => ({ pid: +pid, parent: +parent, nice: +nice }));
}
