import { spawnSync } from 'node:child_process';
import { listLaunchers } from '../../worker/supervisor/sandbox/launchers';

/** Whether `code` runs to its end in the scanner's place. */
function survives(code: string): boolean {
  const [program, ...args] = listLaunchers(null, true).at(-1).command;
  return spawnSync(program, args, { input: `${code}\0`, env: {}, cwd: '/' }).status === 0;
}

// Node itself takes a part of each, so the size under the limit leaves it room.

test('a scanner’s heap is 192 MB', () => {
  const hold = (megabytes: number) =>
    survives(
      `globalThis.held = Array.from({ length: ${megabytes} }, () => new Array(2 ** 17).fill(0.5));`,
    );
  expect([hold(175), hold(210)]).toEqual([true, false]);
});

test('a scanner has 1 GiB of data', () => {
  const hold = (megabytes: number) => survives(`Buffer.alloc(${megabytes} * 2 ** 20);`);
  // Node 24 takes far more of it than Node 20 does.
  const room = parseInt(process.versions.node) > 20 ? 400 : 800;
  expect([hold(room), hold(1025)]).toEqual([true, false]);
});
