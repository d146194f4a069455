import type { FileHandle } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Decrypter, Encrypter } from 'age-encryption';
import { type ArchiveMember, chunksOf, entriesOf } from './archive';

// Each member that holds data is an age file of its own. So a backup can be verified without its key,
// and opened with nothing but tar and age.

const SUFFIX = '.age';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A member as it was before it was encrypted. */
export interface OpenMember {
  name: string;
  read(): AsyncIterable<Uint8Array>;
}

/** The name and the bytes to store. With no recipient they are as given. */
export async function encrypted(
  name: string,
  chunks: Chunks,
  recipient: string | null,
): Promise<[string, Chunks]> {
  if (recipient === null) return [name, chunks];
  const encrypter = new Encrypter();
  encrypter.addRecipient(recipient);
  return [name + SUFFIX, await encrypter.encrypt(streamOf(chunks))];
}

export async function* openMembers(
  file: FileHandle,
  key: string | null,
): AsyncGenerator<OpenMember> {
  for await (const entry of entriesOf(file)) {
    yield key !== null && entry.name.endsWith(SUFFIX)
      ? { name: entry.name.slice(0, -SUFFIX.length), read: () => decrypted(file, entry, key) }
      : { name: entry.name, read: () => chunksOf(file, entry) };
  }
}

async function* decrypted(
  file: FileHandle,
  entry: ArchiveMember,
  key: string,
): AsyncGenerator<Uint8Array> {
  const decrypter = new Decrypter();
  decrypter.addIdentity(key);
  yield* await decrypter.decrypt(streamOf(chunksOf(file, entry)));
}

function streamOf(chunks: Chunks): ReadableStream<Uint8Array> {
  return Readable.toWeb(Readable.from(chunks, { highWaterMark: 1 })) as ReadableStream<Uint8Array>;
}
