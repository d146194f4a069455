import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { Header } from 'tar';
import { sha256 } from '../../../plugin/contract/hashing';
import { OperatorError } from '../../../runtime/errors';

// A plain tar file, read and written by position: an upload's size is known only once it is copied.

const BLOCK = 512;
const READ_BYTES = 256 * 1024;

export interface ArchiveMember {
  name: string;
  start: number;
  size: number;
}

export function damagedBackup(fault: string): OperatorError {
  return new OperatorError(`The backup cannot be used: ${fault}.`);
}

/** Extends the digest of all earlier entries by one, so that no list of them has to be kept. */
export function chained(before: string, name: string, digest: string): string {
  return sha256(`${before}\n${name}\n${digest}`);
}

function padded(size: number): number {
  return Math.ceil(size / BLOCK) * BLOCK;
}

export class ArchiveWriter {
  digest = '';
  private end = 0;

  constructor(readonly file: FileHandle) {}

  async add(name: string, chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<void> {
    const start = this.end + BLOCK;
    const hash = createHash('sha256');
    let size = 0;
    for await (const chunk of chunks) {
      hash.update(chunk);
      await this.write(chunk, start + size);
      size += chunk.length;
    }
    const block = Buffer.alloc(BLOCK);
    const header = new Header({ path: name, size, type: 'File', mode: 0o600, mtime: new Date() });
    if (header.encode(block)) throw new OperatorError(`${name}: a backup cannot hold this name.`);
    await this.write(block, this.end);
    this.end = start + padded(size);
    this.digest = chained(this.digest, name, hash.digest('hex'));
  }

  async finish(): Promise<void> {
    await this.write(Buffer.alloc(2 * BLOCK), this.end);
    await this.file.sync();
  }

  private async write(bytes: Uint8Array, at: number): Promise<void> {
    // A disk that is filling up takes part of a write, and fails the next.
    for (let done = 0; done < bytes.length;)
      done += (await this.file.write(bytes, done, bytes.length - done, at + done)).bytesWritten;
  }
}

export async function* entriesOf(file: FileHandle): AsyncGenerator<ArchiveMember> {
  for (let at = 0; ;) {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(BLOCK), 0, BLOCK, at);
    if (bytesRead < BLOCK && at > 0) throw damagedBackup('it is cut short');
    const header = decode(buffer);
    if (header?.nullBlock && at > 0) return;
    const { path, size = -1, cksumValid } = header ?? {};
    if (!cksumValid || path === undefined || size < 0) {
      const isGzip = buffer.readUInt16BE() === 0x1f8b;
      if (at > 0) throw damagedBackup(`it is damaged at byte ${at}`);
      throw damagedBackup(isGzip ? 'it is compressed; gunzip it first' : NOT_OURS);
    }
    yield { name: path, start: at + BLOCK, size };
    at += BLOCK + padded(size);
  }
}

export const NOT_OURS = 'it was not made by "ct-scan backup"';

function decode(block: Buffer): Header | undefined {
  try {
    return new Header(block);
  } catch {
    return undefined;
  }
}

export async function* chunksOf(
  file: FileHandle,
  { start, size }: ArchiveMember,
): AsyncGenerator<Buffer> {
  for (let done = 0; done < size;) {
    const wanted = Buffer.allocUnsafe(Math.min(READ_BYTES, size - done));
    const { bytesRead } = await file.read(wanted, 0, wanted.length, start + done);
    if (bytesRead === 0) throw damagedBackup('it is cut short');
    done += bytesRead;
    yield wanted.subarray(0, bytesRead);
  }
}
