import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type Config, homePath } from '../../../runtime/config';
import { type DiskRoom, diskRoom } from '../../../runtime/disk';
import { writeWhole } from '../../../runtime/durable-file';
import type { Context } from '../../platform/context';
import { journalPath } from '../../platform/journal/file';
import { makeRoomForStops } from '../../platform/journal/kept-stops';

/** Enough for a service to start, so that it can go on answering Stops. */
const RESERVE = { file: 'reserve', bytes: 2 ** 20 };

export function homeRoom(config: Config): Promise<DiskRoom> {
  return diskRoom(config.home, dirname(journalPath(config)));
}

export async function keepReserve(ctx: Context): Promise<void> {
  await makeRoomForStops(ctx);
  const path = homePath(ctx.config, RESERVE.file);
  if (existsSync(path) || (await diskRoom(ctx.config.home)).state === 'full') return;
  // Zeros would take no room on a disk that compresses.
  await writeWhole(path, randomBytes(RESERVE.bytes), { sync: false });
}

export async function spendReserveIfFull(config: Config): Promise<void> {
  if ((await diskRoom(config.home)).state === 'full')
    await rm(homePath(config, RESERVE.file), { force: true });
}
