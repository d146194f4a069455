import { once } from 'node:events';
import { createServer } from 'node:http';
import { Duplex, PassThrough } from 'node:stream';
import { answerSignature, HEADER, parseKey } from '../../plugin/contract/signing';
import { createGet } from '../../worker/scanner/http';
import { MAX_ERROR_BYTES, MAX_SITE_HEAD_BYTES } from '../../worker/scanner/site/session';
import { MAX_RECEIVED_BYTES, MAX_SITE_PAGE_BYTES } from '../../worker/size-limits';
import { ServiceClient } from '../../worker/supervisor/service-client';
import { AddressLimits } from '../../worker/supervisor/address-limits';
import { SiteRequest } from '../../worker/supervisor/site-request';
import { makeHome } from '../support/home';

const [KIB, MIB] = [2 ** 10, 2 ** 20];
const HOME = new URL('http://example.com/');

/** The scanner's GET, answered from memory. */
function get(status: number, header: string, bodyBytes: number, maxHeadBytes?: number) {
  const stream = new Duplex({
    read: () => undefined,
    write(_chunk, _encoding, done) {
      this.push(`HTTP/1.1 ${status} A\r\n${header}\r\ncontent-length: ${bodyBytes}\r\n\r\n`);
      this.push(Buffer.alloc(bodyBytes));
      done();
    },
  });
  const connect = async () => ({ stream, obstacle: null, close: () => undefined });
  const options = { maxBytes: MAX_SITE_PAGE_BYTES, maxErrorBytes: MAX_ERROR_BYTES, delayMs: 0 };
  return createGet(connect, undefined, 'test')(HOME, { ...options, maxHeadBytes });
}

test.each([
  ['r2-header-v1', 64 * KIB, undefined],
  ['passive-site-v1', 256 * KIB, MAX_SITE_HEAD_BYTES],
])('under %s the headers may have %i bytes', async (_profile, limit, maxHeadBytes) => {
  const withHeader = (bytes) => get(200, 'a: '.padEnd(bytes, 'a'), 0, maxHeadBytes);
  expect((await withHeader(limit - 64)).status).toBe(200);
  await expect(withHeader(limit)).rejects.toMatchObject({ obstacle: { reason: 'bad_response' } });
});

test.each([
  [200, 16 * MIB],
  [403, 256 * KIB],
])('the body of a %i is read up to %i bytes', async (status, limit) => {
  const cutAt = async (size) => (await get(status, 'a: a', size)).cut;
  expect([await cutAt(limit), await cutAt(limit + 1)]).toEqual([null, 'too_large']);
});

/** An admitted connection to a socket that exists only in memory. */
async function connection(maxReceivedBytes: number) {
  const socket = Object.assign(new PassThrough(), { write: () => true });
  const later = performance.now() + 60_000;
  const ignore = () => null;
  const admit = async () => ({ connectBy: later, finishBy: later });
  const access = {
    guard: { signal: new AbortController().signal, waitUntil: ignore, admit },
    network: { dial: () => socket, resolver: { addresses: async () => ['11.0.0.1'] } },
    pacer: { quietAt: ignore, noteEnd: ignore },
    limits: new AddressLimits(1),
    maxReceivedBytes,
  };
  const request = new SiteRequest(access, HOME, {
    opened: ignore,
    silence: ignore,
    bytes: ignore,
    backlog: ignore,
    ended: ignore,
  });
  await request.open(0);
  socket.emit('connect');
  return { request, socket };
}

test('a connection may send 16 KiB', async () => {
  const { request } = await connection(0);
  request.write(Buffer.alloc(16 * KIB));
  expect(() => request.write(Buffer.alloc(1))).toThrow();
  request.close();
});

test.each([
  ['headerScan', 4 * MIB],
  ['siteScan', 20 * MIB],
])('a connection of a %s may bring in %i bytes', async (kind, limit) => {
  const { request, socket } = await connection(MAX_RECEIVED_BYTES[kind]);
  const isCutAfter = (bytes) => socket.emit('data', Buffer.alloc(bytes)) && socket.destroyed;
  expect([isCutAfter(limit), isCutAfter(1)]).toEqual([false, true]);
  request.close();
});

test('an answer of the service may have 16 KiB', async () => {
  const key = parseKey('k'.repeat(32));
  const sizes = [16 * KIB, 16 * KIB + 1];
  const server = createServer(({ headers }, response) => {
    const body = '{"job":null}'.padEnd(sizes.shift());
    response.setHeader(
      HEADER.answerSignature,
      answerSignature(key, headers[HEADER.nonce], 200, body),
    );
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const keyFile = `${makeHome({}, { key: key.secret })}/key`;
  const client = new ServiceClient(`http://127.0.0.1:${server.address().port}`, keyFile);
  const replies = [await client.call('claim', {}), await client.call('claim', {})];
  await client.close();
  server.close();
  expect(replies.map(({ kind }) => kind)).toEqual(['answered', 'unanswered']);
});
