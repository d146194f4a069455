import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { errorMessage, OperatorError } from '../../runtime/errors';
import { decodeText, readTextFile } from '../../runtime/text-file';

const CHUNK_BYTES = 1024 * 1024;
/** All that a file holds beside the list. In a HAR file that is its pages' titles and times. */
const MAX_FRAME_BYTES = 16 * CHUNK_BYTES;
const SPACE = 0x20;
const [QUOTE, BACKSLASH, COMMA] = Buffer.from('"\\,');
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('[]{}');

/** UTF-8 that can be read at any place. At its end there are fewer bytes than were asked for. */
export type Bytes = (offset: number, length: number) => Buffer;

export interface Span {
  offset: number;
  length: number;
}

export function bytesOf(whole: Buffer): Bytes {
  return (offset, length) => whole.subarray(offset, offset + length);
}

export function bytesInPlace(file: number): Bytes {
  return (offset, length) => {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(file, buffer, 0, length, offset));
  };
}

/** `role` names the file in errors. */
export async function withBytesOf<T>(
  path: string,
  role: string,
  use: (bytes: Bytes) => Promise<T>,
): Promise<T> {
  let file: number;
  try {
    file = openSync(path, 'r');
  } catch (error) {
    throw new OperatorError(`${role}: ${errorMessage(error)}`);
  }
  const bytes = bytesInPlace(file);
  try {
    // Neither a pipe nor UTF-16 can be read in place. No browser saves a file so.
    const isInPlace = fstatSync(file).isFile() && !/^(fffe|feff)/.test(bytes(0, 2).toString('hex'));
    return await use(isInPlace ? bytes : bytesOf(Buffer.from(readTextFile(file, role))));
  } finally {
    closeSync(file);
  }
}

/**
 * Walks a JSON document too large to parse at once. `visit` gets each item of a list named `key` in
 * an object at the top, such as `log.entries`, to parse for itself. The rest comes back, parsed,
 * with that list empty. Throws a SyntaxError. stream-json would not say where an item lies, which
 * lets a caller read it again later and hold nothing meanwhile.
 */
export function walkItems(bytes: Bytes, key: string, visit: (item: Span) => void): unknown {
  const beforeList = new RegExp(`"${key}"\\s*:\\s*$`);
  const frame: Buffer[] = [];
  let frameBytes = 0;
  let depth = 0;
  let isInText = false;
  let isEscaped = false;
  /** Where the item that is being passed began. Null outside the list. */
  let itemStart = null as number | null;
  let isListEmpty = true;

  for (let base = 0, chunk; (chunk = bytes(base, CHUNK_BYTES)).length > 0; base += chunk.length) {
    let frameStart = 0;
    for (let at = 0; at < chunk.length; at += 1) {
      const byte = chunk[at] ?? 0;
      if (isInText) {
        isInText = isEscaped || byte !== QUOTE;
        isEscaped = !isEscaped && byte === BACKSLASH;
        continue;
      }
      if (itemStart !== null && depth === 3 && (byte === COMMA || byte === CLOSE_LIST)) {
        if (!isListEmpty || byte === COMMA)
          visit({ offset: itemStart, length: base + at - itemStart });
        itemStart = byte === COMMA ? base + at + 1 : null;
        frameStart = at;
      }
      if (byte > SPACE) isListEmpty = false;
      if (byte === QUOTE) isInText = true;
      else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth -= 1;
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth += 1;
      if (byte !== OPEN_LIST || depth !== 3 || itemStart !== null) continue;
      const from = Math.max(0, base + at - 256);
      if (!beforeList.test(bytes(from, base + at - from).toString())) continue;
      keep(chunk.subarray(frameStart, at + 1));
      itemStart = base + at + 1;
      isListEmpty = true;
    }
    if (itemStart === null) keep(chunk.subarray(frameStart));
  }
  if (itemStart !== null) throw new SyntaxError('it ends too early');
  return JSON.parse(decodeText(Buffer.concat(frame)));

  function keep(piece: Buffer): void {
    frameBytes += piece.length;
    if (frameBytes > MAX_FRAME_BYTES) throw new RangeError(`it holds too much beside its ${key}`);
    frame.push(piece);
  }
}
