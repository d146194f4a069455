import type { Duplex } from 'node:stream';
import type { SecureContext } from 'node:tls';
import { isRedirectStatus, type TlsFacts } from '../../core/observation';
import { type Header, headerValue } from '../../core/php-verdict';
import type { NetworkObstacle } from '../channel';
import { AnswerReader, type Head, MalformedAnswer } from './answer-reader';
import type { Connect, Connection } from './link';
import { Unreachable } from './obstacle';
import { type Resumption, startTls } from './tls';

const MAX_HEAD_BYTES = 64 * 1024;
/** Each chunk costs time and memory, however small it is. No honest page comes in so many. */
const MAX_CHUNKS = 100_000;
const HUNG_UP = { reason: 'connection_failed', detail: '' } as const;

export interface Response {
  url: URL;
  status: number;
  headers: Header[];
  /** Read only when the status is 2xx, unless `maxErrorBytes` asks for more. */
  body: Buffer;
  /** Why the body is not whole. */
  cut: 'too_large' | NetworkObstacle | null;
  tls?: TlsFacts | null;
  askedAs?: string;
  firstByteMs?: number;
}

type Answer = Pick<Response, 'status' | 'headers' | 'body' | 'cut'>;

export interface GetOptions {
  maxBytes: number;
  delayMs: number;
  /** How much to read of an answer that is neither a success nor a redirect. */
  maxErrorBytes?: number;
  maxHeadBytes?: number;
  /** Whether a certificate will do that lacks only its issuer's. The answer then proves nothing. */
  readsUnverified?: boolean;
  resumption?: Resumption;
  headers?: Record<string, string>;
  /** Sent as the Origin header. */
  askedAs?: string;
}

/** One GET on a connection of its own. It follows no redirect, and throws Unreachable. */
export type Get = (url: URL, options: GetOptions) => Promise<Response>;

export function createGet(connect: Connect, trust: SecureContext, userAgent: string): Get {
  return async (url, options) => {
    const connection = await connect(url.origin, options.delayMs);
    let { stream } = connection;
    let tls: TlsFacts | null = null;
    try {
      if (url.protocol === 'https:')
        ({ stream, tls } = await startTls(stream, url.hostname, trust, options));
      const answer = receive(connection, stream, options);
      const before = connection.silentMs;
      let firstByteMs = 0;
      stream.prependOnceListener('data', () => (firstByteMs = connection.silentMs - before));
      stream.write(requestFor(url, userAgent, options));
      return { ...(await answer), url, askedAs: options.askedAs, tls, firstByteMs };
    } catch (error) {
      const own = error instanceof Unreachable ? error : null;
      // To TLS and HTTP, a timeout looks as if the site had hung up.
      const obstacle = connection.obstacle ?? own?.obstacle;
      throw obstacle === undefined ? error : new Unreachable(obstacle, own?.tls ?? tls);
    } finally {
      connection.close();
    }
  };
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

/** Whether the body is compressed. */
export function isEncoded({ headers }: Pick<Response, 'headers'>): boolean {
  return !/^(identity|none|utf-?8)?$/i.test(headerValue(headers, 'content-encoding').trim());
}

function requestFor(url: URL, userAgent: string, { headers, askedAs }: GetOptions): Buffer {
  const fields = {
    Host: url.host,
    Connection: 'close',
    'User-Agent': userAgent,
    Accept: '*/*',
    'Accept-Encoding': 'identity',
    ...headers,
    ...(askedAs !== undefined && { Origin: askedAs }),
  };
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.from(
    `GET ${url.pathname}${url.search} HTTP/1.1\r\n${lines.join('')}\r\n`,
    'latin1',
  );
}

function receive(connection: Connection, stream: Duplex, options: GetOptions): Promise<Answer> {
  const { maxErrorBytes = 0, maxHeadBytes = MAX_HEAD_BYTES } = options;
  return new Promise((resolve, reject) => {
    let head: Head | null = null;
    const chunks: Buffer[] = [];
    let size = 0;
    let isFinished = false;
    let { maxBytes } = options;

    function finish(cut: Response['cut']): void {
      if (isFinished) return;
      isFinished = true;
      stream.destroy();
      if (head !== null) {
        resolve({ ...head, body: Buffer.concat(chunks.splice(0), Math.min(size, maxBytes)), cut });
      } else {
        reject(new Unreachable(cut === null || cut === 'too_large' ? HUNG_UP : cut));
      }
    }

    const reader = new AnswerReader(maxHeadBytes, {
      head(received) {
        head = received;
        if (isSuccess(head.status)) return;
        maxBytes = isRedirectStatus(head.status) ? 0 : maxErrorBytes;
        if (maxBytes === 0) finish(null);
      },
      body(bytes) {
        chunks.push(bytes);
        size += bytes.length;
        if (size > maxBytes || chunks.length >= MAX_CHUNKS) finish('too_large');
      },
      end: () => finish(null),
    });
    stream.on('data', (bytes: Buffer) => {
      try {
        reader.feed(bytes);
      } catch (error) {
        if (!(error instanceof MalformedAnswer)) throw error;
        finish({ reason: 'bad_response', detail: error.message });
      }
    });
    // With no stated length, a body that was broken off ends like a whole one.
    stream.on('end', () => finish(connection.obstacle ?? (reader.isUnframed ? null : HUNG_UP)));
    stream.on('error', ({ code = '' }: NodeJS.ErrnoException) => {
      const isTls = code.startsWith('ERR_SSL_');
      finish(connection.obstacle ?? (isTls ? { reason: 'tls_failed', detail: code } : HUNG_UP));
    });
  });
}
