import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { DATED_SYSTEMS } from '../../../core/advisories/data';
import { DAY } from '../../../runtime/time';

export const SOURCE_NAMES = [
  'php.net',
  'endoflife.date',
  'wordpress.org',
  'wordfence',
  'retire.js',
  ...DATED_SYSTEMS.map((system) => `endoflife.date-${system}` as const),
  // These are fetched only for what the sites run.
  'plugin-index',
  'theme-index',
  'lookups',
] as const;
export type SourceName = (typeof SOURCE_NAMES)[number];

/** One source's data, reduced to what the checks need. */
export interface Copy {
  asOf: string;
  /** How many entries the source listed. */
  count: number;
  attribution: string;
  body: Buffer;
  /** Of two copies of a source, the one saved later is used. */
  savedAt: number;
}

/** It clears nothing: a feed that has lost lines would clear the plugins that they named. */
export interface DamagedCopy {
  damaged: true;
  savedAt: number;
}

export type StoredCopy = Copy | DamagedCopy;

// In the database and in the folder alike, a copy is one line of this, then the body.
const heading = z.object({
  format: z.literal(1),
  asOf: z.iso.date(),
  count: z.int(),
  attribution: z.string(),
  crc32: z.int(),
  savedAt: z.int().optional(),
});

export function sound(stored: StoredCopy | undefined): Copy | undefined {
  return stored === undefined || 'damaged' in stored ? undefined : stored;
}

export function encodeCopy({ asOf, count, attribution, body, savedAt }: Copy): Buffer {
  const first = { format: 1, asOf, count, attribution, crc32: crc32(body), savedAt };
  return Buffer.concat([Buffer.from(`${JSON.stringify(first)}\n`), body]);
}

/** `writtenAt` is when the bytes were last written where they were found. */
export function decodeCopy(read: () => Buffer, writtenAt: number): StoredCopy {
  const damaged = { damaged: true, savedAt: writtenAt } as const;
  try {
    const bytes = read();
    const end = bytes.indexOf('\n');
    const body = bytes.subarray(end + 1);
    const first = heading.parse(JSON.parse(bytes.toString('utf8', 0, end)));
    if (first.crc32 !== crc32(body)) return damaged;
    const { asOf, count, attribution } = first;
    // Release 0.2.0 noted no time, and copying a file makes it look new.
    const savedAt = first.savedAt ?? Math.min(writtenAt, Date.parse(asOf) + DAY - 1);
    return { asOf, count, attribution, body, savedAt };
  } catch {
    return damaged;
  }
}
