import { statfs } from 'node:fs/promises';
import { unlessMissing } from './errors';

const MB = 2 ** 20;
/** With less than this, the next write may fail. */
const FULL_BYTES = 2 * MB;
/** A disk is low with less than a tenth left, but never above the second figure, and always below the first. */
const LOW_BYTES = [100 * MB, 2048 * MB] as const;

export interface DiskRoom {
  state: 'enough' | 'low' | 'full';
  path: string;
  free_mb: number;
}

/** Of the fullest disk among those of these folders. A folder that is not there has room. */
export async function diskRoom(first: string, ...others: string[]): Promise<DiskRoom> {
  const rooms = await Promise.all([first, ...others].map(roomAt));
  const inState = (state: string): DiskRoom | undefined =>
    rooms.find((room) => room.state === state);
  return inState('full') ?? inState('low') ?? (rooms[0] as DiskRoom);
}

async function roomAt(path: string): Promise<DiskRoom> {
  const disk = await unlessMissing(statfs(path));
  // Some file systems give no figures at all.
  if (!disk?.blocks) return { state: 'enough', path, free_mb: 0 };
  const hasNoInodes = disk.files > 0 && disk.ffree === 0;
  const free = hasNoInodes ? 0 : disk.bavail * disk.bsize;
  const low = Math.min(Math.max((disk.blocks * disk.bsize) / 10, LOW_BYTES[0]), LOW_BYTES[1]);
  const state = free < FULL_BYTES ? 'full' : free < low ? 'low' : 'enough';
  return { state, path, free_mb: Math.floor(free / MB) };
}

export function describeRoom({ state, path, free_mb }: DiskRoom): string {
  return state === 'full'
    ? `The disk of ${path} is full.`
    : `The disk of ${path} has ${free_mb} MB left.`;
}
