import { crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import { pipeline } from 'node:stream/promises';
import { errorCode } from '../../runtime/errors';
import type { Bytes } from './json-items';

const SIGNATURE = { file: 0x04034b50, listed: 0x02014b50, end: 'PK\x05\x06', end64: 0x07064b50 };
const STORED = 0;
const DEFLATED = 8;
const ENCRYPTED = 1;
/** A 32-bit field with this value leaves the true one to the extension for large archives. */
const ELSEWHERE = 0xffffffff;
const MAX_END_BYTES = 22 + 0xffff;
const MAX_FILES = 200_000;
const CHUNK_BYTES = 64 * 1024;

/** Its message completes "The file cannot be unpacked:". */
export class ZipFault extends Error {}

export interface Zipped {
  /** Unpacked, as the archive states it. No more than this is ever unpacked. */
  size: number;
  packedSize: number;
  offset: number;
  flags: number;
  method: number;
  checksum: number;
}

export function isZip(bytes: Bytes): boolean {
  return bytes(0, 2).toString('latin1') === 'PK';
}

/**
 * A zip archive that is read in place, one file at a time. fflate would need all of it in memory,
 * and yauzl reads only asynchronously.
 */
export class Zip {
  readonly files = new Map<string, Zipped>();

  constructor(
    private readonly bytes: Bytes,
    private readonly length: number,
  ) {
    const { count, start } = this.directory();
    if (count > MAX_FILES) throw new ZipFault(`it holds more than ${MAX_FILES} files`);
    for (let left = count, at = start; left > 0; left -= 1) at = this.list(at);
  }

  read(file: Zipped): Buffer {
    const packed = this.exactly(this.startOf(file), file.packedSize);
    try {
      const whole =
        file.method === STORED
          ? packed
          : inflateRawSync(packed, { maxOutputLength: file.size + 1 });
      if (whole.length === file.size && crc32(whole) === file.checksum) return whole;
    } catch {
      // Whatever zlib says, it comes to the same.
    }
    throw damaged();
  }

  /** For a file that is too large to hold. */
  async stream(file: Zipped, write: (chunk: Buffer) => void): Promise<void> {
    let [size, checksum] = [0, 0];
    const take = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
      for await (const chunk of chunks) {
        size += chunk.length;
        if (size > file.size) return;
        checksum = crc32(chunk, checksum);
        write(chunk);
      }
    };
    const packed = this.chunksOf(file);
    await (
      file.method === STORED ? pipeline(packed, take) : pipeline(packed, createInflateRaw(), take)
    ).catch((error: unknown) => {
      if (size <= file.size && !errorCode(error)?.startsWith('Z_')) throw error;
    });
    if (size !== file.size || checksum !== file.checksum) throw damaged();
  }

  private *chunksOf(file: Zipped): Generator<Buffer> {
    const start = this.startOf(file);
    for (let at = 0; at < file.packedSize; at += CHUNK_BYTES)
      yield this.exactly(start + at, Math.min(CHUNK_BYTES, file.packedSize - at));
  }

  private startOf({ offset, flags, method, size, packedSize }: Zipped): number {
    if (flags & ENCRYPTED) throw new ZipFault('it has a password');
    if (method !== STORED && method !== DEFLATED)
      throw new ZipFault('it is packed by another method than Deflate');
    const header = this.exactly(offset, 30);
    // Packing adds little even to noise. Else a small file could have the whole archive read.
    if (header.readUInt32LE(0) !== SIGNATURE.file || packedSize > 2 * size + 1024) throw damaged();
    return offset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
  }

  private directory(): { count: number; start: number } {
    const from = Math.max(0, this.length - MAX_END_BYTES);
    const found = this.bytes(from, MAX_END_BYTES).lastIndexOf(SIGNATURE.end, -22, 'latin1');
    if (found < 0) throw damaged();
    const locator = this.bytes(Math.max(0, from + found - 20), 20);
    if (locator.readUInt32LE(0) === SIGNATURE.end64) {
      const end = this.exactly(wideAt(locator, 8), 56);
      return { count: wideAt(end, 32), start: wideAt(end, 48) };
    }
    const end = this.exactly(from + found, 22);
    return { count: end.readUInt16LE(10), start: end.readUInt32LE(16) };
  }

  /** Notes the file that is listed at this place. Gives the place of the next. */
  private list(at: number): number {
    const head = this.exactly(at, 46);
    if (head.readUInt32LE(0) !== SIGNATURE.listed) throw damaged();
    const nameLength = head.readUInt16LE(28);
    const rest = this.exactly(at + 46, nameLength + head.readUInt16LE(30));
    const wide = wideValues(rest.subarray(nameLength));
    const field = (place: number): number =>
      head.readUInt32LE(place) === ELSEWHERE
        ? (wide.shift() ?? ELSEWHERE)
        : head.readUInt32LE(place);
    this.files.set(rest.toString('utf8', 0, nameLength), {
      // In the order in which the extension has them.
      size: field(24),
      packedSize: field(20),
      offset: field(42),
      flags: head.readUInt16LE(8),
      method: head.readUInt16LE(10),
      checksum: head.readUInt32LE(16),
    });
    return at + 46 + rest.length + head.readUInt16LE(32);
  }

  private exactly(offset: number, length: number): Buffer {
    if (offset + length > this.length) throw damaged();
    return this.bytes(offset, length);
  }
}

/** The 64-bit values among a file's extra fields. */
function wideValues(extra: Buffer): number[] {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) !== 1) continue;
    const values = extra.subarray(at + 4, at + 4 + extra.readUInt16LE(at + 2));
    return Array.from({ length: values.length >> 3 }, (_, index) => wideAt(values, index * 8));
  }
  return [];
}

function wideAt(buffer: Buffer, place: number): number {
  return Number(buffer.readBigUInt64LE(place));
}

function damaged(): ZipFault {
  return new ZipFault('it is damaged or incomplete');
}
