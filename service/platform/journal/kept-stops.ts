import { closeSync, existsSync, fdatasyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { createOnce } from '../../../runtime/home';
import type { Context } from '../context';
import { memoryOf } from './compare';
import { keptStopsPath } from './file';
import { seal, unseal } from './lasting-facts';

// A Stop that a full disk keeps out of the database waits in a file of blanks that was written
// beforehand: overwriting takes no room. Nothing is awaited between reading and writing it.

/** Room for about 1,500 Stops. */
const BYTES = 256 * 1024;

/** `all` ends every site of the mailbox, and `invitations` only declines. */
const stopOrder = z.object({
  email: z.string(),
  ends: z.union([z.enum(['all', 'invitations']), z.object({ site: z.string() })]),
});
export type StopOrder = z.infer<typeof stopOrder>;

export async function makeRoomForStops({ config }: Context): Promise<void> {
  const path = keptStopsPath(config);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  createOnce(path, ' '.repeat(BYTES));
}

/** While there is one, this node admits and sends nothing. */
export function hasKeptStops(ctx: Context): boolean {
  return (memoryOf(ctx).hasKeptStops ??= linesOf(ctx) !== '');
}

export function keptStops(ctx: Context): StopOrder[] {
  return hasKeptStops(ctx) ? ordersIn(ctx, linesOf(ctx)) : [];
}

/** Throws unless the Stop is on the disk. */
export function keepStop(ctx: Context, order: StopOrder): void {
  const lines = linesOf(ctx);
  const text = JSON.stringify(stopOrder.parse(order));
  if (!ordersIn(ctx, lines).some((kept) => JSON.stringify(kept) === text))
    overwrite(ctx, `\n${seal(ctx, text)}`, lines.length);
  memoryOf(ctx).hasKeptStops = true;
}

/** Hands each kept Stop to `apply`, and wipes the file once none is left. */
export async function takeKeptStops(
  ctx: Context,
  apply: (order: StopOrder) => Promise<void>,
): Promise<void> {
  for (let taken = ''; hasKeptStops(ctx);) {
    const lines = linesOf(ctx);
    if (lines === taken) {
      overwrite(ctx, ' '.repeat(lines.length), 0);
      memoryOf(ctx).hasKeptStops = false;
    } else for (const order of ordersIn(ctx, lines.slice(taken.length))) await apply(order);
    taken = lines;
  }
}

function linesOf({ config }: Context): string {
  const path = keptStopsPath(config);
  return existsSync(path) ? readFileSync(path, 'latin1').trimEnd() : '';
}

/** A line that a crash has torn was never answered. */
function ordersIn(ctx: Context, lines: string): StopOrder[] {
  const texts = lines.split('\n').flatMap((line) => unseal(ctx, line) ?? []);
  return texts.map((text) => stopOrder.parse(JSON.parse(text)));
}

function overwrite({ config }: Context, text: string, position: number): void {
  const file = openSync(keptStopsPath(config), 'r+');
  try {
    if (writeSync(file, text, position, 'latin1') < text.length)
      throw new Error('The file for Stops is full.');
    fdatasyncSync(file);
  } finally {
    closeSync(file);
  }
}
