import type { Transform } from 'node:stream';
import { createBrotliDecompress, createInflate, createInflateRaw, gunzipSync } from 'node:zlib';
import { tokensOf } from '../../../core/checks/check';
import { headerValue } from '../../../core/php-verdict';
import { isSuccess, type Response } from '../http';
import { Unreachable } from '../obstacle';

export const ACCEPT_ENCODING = 'gzip, deflate, br';
/** A proxy sometimes compresses what was compressed already. Nothing honest goes further. */
const MAX_LAYERS = 2;
const MAX_GZIP_MEMBERS = 64;
const GZIP = { magic: Buffer.from([0x1f, 0x8b, 8]), headBytes: 10, tailBytes: 8 };
const GZIP_FLAG = { headChecksum: 2, extra: 4, name: 8, comment: 16 };
const OPTIONS = { chunkSize: 64 * 1024 };
const DAMAGED = { reason: 'bad_response', detail: 'content-encoding' } as const;
const UNREADABLE = { body: Buffer.alloc(0), cut: DAMAGED };

type Content = Pick<Response, 'body' | 'cut'>;
type Decoder = (packed: Buffer, maxBytes: number) => Promise<Content>;

const DECODERS = new Map<string, Decoder>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  ['deflate', inflate],
  ['br', (packed, maxBytes) => unpack(createBrotliDecompress(OPTIONS), packed, maxBytes)],
  // Browsers know it, but it was not offered.
  ['zstd', () => Promise.resolve(UNREADABLE)],
]);

/** Unpacks a body up to `maxBytes`. Throws Unreachable if a success yields nothing readable. */
export async function decompress(response: Response, maxBytes: number): Promise<Response> {
  const codings = tokensOf(headerValue(response.headers, 'content-encoding'));
  // Browsers pass over a word that names no coding, such as "UTF-8" or "binary".
  const decoders = codings.flatMap((coding) => DECODERS.get(coding) ?? []).reverse();
  if (response.body.length === 0 || decoders.length === 0) return response;

  let { body, cut } = response;
  for (const decode of decoders) {
    const layer = decoders.length <= MAX_LAYERS ? await decode(body, maxBytes) : UNREADABLE;
    body = layer.body;
    cut ??= layer.cut;
  }
  if (body.length === 0 && cut !== null && isSuccess(response.status)) {
    throw new Unreachable(cut === 'too_large' ? DAMAGED : cut, response.tls);
  }
  return { ...response, body, cut };
}

/** A file that is itself gzipped, as a sitemap may be. Any other is left as it is. */
export async function unpackFile(response: Response, maxBytes: number): Promise<Response> {
  if (!isGzip(response.body)) return response;
  const { body, cut } = await gunzip(response.body, maxBytes);
  return { ...response, body, cut: response.cut ?? cut };
}

/** By RFC 1952. zlib would fail on text after the stream, or a wrong checksum, which browsers ignore. */
async function gunzip(packed: Buffer, maxBytes: number): Promise<Content> {
  const whole = gunzipFaultless(packed, maxBytes);
  if (whole !== null) return { body: whole, cut: null };
  const bodies: Buffer[] = [];
  let rest = packed;
  let room = maxBytes;
  let cut: Content['cut'] = isGzip(rest) ? null : DAMAGED;
  while (cut === null && isGzip(rest)) {
    const start = gzipDataStart(rest);
    const decoder = createInflateRaw(OPTIONS);
    const member = await unpack(decoder, rest.subarray(start), room);
    const end = start + decoder.bytesWritten + GZIP.tailBytes;
    room -= member.body.length;
    bodies.push(member.body);
    cut = member.cut ?? (end > rest.length || bodies.length > MAX_GZIP_MEMBERS ? DAMAGED : null);
    rest = rest.subarray(end);
  }
  return { body: bodies.length === 1 ? (bodies[0] ?? rest) : Buffer.concat(bodies), cut };
}

/** Nearly every answer is one faultless member, which is far cheaper to unpack in one call. */
function gunzipFaultless(packed: Buffer, maxBytes: number): Buffer | null {
  // A member ends with its size.
  const size = isGzip(packed) ? packed.readUInt32LE(packed.length - 4) : 0;
  if (size === 0 || size > maxBytes) return null;
  try {
    const body = gunzipSync(packed, { maxOutputLength: size, chunkSize: size + 64 });
    return body.length === size ? body : null;
  } catch {
    return null;
  }
}

function isGzip(bytes: Buffer): boolean {
  return bytes.length >= GZIP.headBytes + 2 && GZIP.magic.equals(bytes.subarray(0, 3));
}

function gzipDataStart(member: Buffer): number {
  const flags = member.readUInt8(3);
  let start = GZIP.headBytes;
  if (flags & GZIP_FLAG.extra) start += 2 + member.readUInt16LE(start);
  for (const text of [GZIP_FLAG.name, GZIP_FLAG.comment]) {
    if (flags & text) start = member.indexOf(0, start) + 1 || member.length;
  }
  return flags & GZIP_FLAG.headChecksum ? start + 2 : start;
}

function inflate(packed: Buffer, maxBytes: number): Promise<Content> {
  // Some servers leave out the zlib wrapper (RFC 9110, 8.4.1.2), whose header is in RFC 1950.
  const header = packed.length < 2 ? 0 : packed.readUInt16BE(0);
  const isWrapped = (header & 0x0f00) === 0x0800 && header % 31 === 0;
  return unpack((isWrapped ? createInflate : createInflateRaw)(OPTIONS), packed, maxBytes);
}

/** Keeps what came out before a fault, as a browser shows what it has. */
function unpack(decoder: Transform, packed: Buffer, maxBytes: number): Promise<Content> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (cut: Content['cut']): void => {
      decoder.destroy();
      resolve({ body: Buffer.concat(chunks.splice(0), Math.min(size, maxBytes)), cut });
    };
    decoder.on('data', (chunk: Buffer) => {
      if (decoder.destroyed) return;
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) finish('too_large');
    });
    decoder.on('end', () => finish(null));
    decoder.on('error', () => finish(DAMAGED));
    // Ended at once, zlib would drop the last piece of a stream that stops short.
    decoder.write(packed, () => decoder.end());
  });
}
