import { createSocket } from 'node:dgram';
import { isIP } from 'node:net';
import { Packet } from 'dns2';
import fc from 'fast-check';
import { parseServer } from '../../worker/supervisor/network/dns-query';
import { createResolver } from '../../worker/supervisor/network/resolver';
import { loadCases } from '../cases/load';
import { FakeDns, type Query, record } from './rig/fake-dns';

const HOST = 'www.example.com';
const NAME = `_ct-scan-challenge.${HOST}`;
const GOOD = [record(NAME, 'TXT', 'good')];
const FORGED = [record(NAME, 'TXT', 'forged')];

let dns: FakeDns;
beforeEach(async () => {
  dns = await new FakeDns().listen();
});
afterEach(() => dns.close());

const resolver = () => createResolver({ address: '127.0.0.1', port: dns.port });
const txt = (signal = new AbortController().signal) => resolver().txt(NAME, signal);
const addresses = () => resolver().addresses(HOST, new AbortController().signal);

test.each(loadCases('challenge').filter(({ method }) => method === 'dns'))(
  '$id: $why',
  async ({ records, token, matches }) => {
    const answers = records.map((strings: string[]) => record(NAME, 'TXT', strings));
    dns.respond = (query) => [query.reply(answers)];
    const found = await txt();
    expect(found.records).toHaveLength(records.length);
    expect(found.records.includes(`ct-scan-verify=${token}`)).toBe(matches);
  },
);

test.each<[string, (query: Query) => Buffer]>([
  ['another id', (query) => query.reply(FORGED, { id: query.reply().readUInt16BE() ^ 1 })],
  ['another name', (query) => query.reply(FORGED, {}, { name: HOST })],
  ['another type', (query) => query.reply(FORGED, {}, { type: Packet.TYPE.A })],
  ['another class', (query) => query.reply(FORGED, {}, { class: Packet.CLASS.CH })],
  ['the form of a query', (query) => query.reply(FORGED, { qr: 0 })],
  ['no header', () => Buffer.from('x')],
])('a datagram with %s is ignored', async (_name, forge) => {
  dns.respond = (query) => [forge(query), query.reply(GOOD)];
  expect((await txt()).records).toEqual(['good']);
});

test('an answer from another source is ignored', async () => {
  const stranger = createSocket('udp4');
  dns.respond = async (query) => {
    await new Promise((sent) =>
      stranger.send(query.reply(FORGED), query.peer!.port, '127.0.0.1', sent),
    );
    stranger.close();
    return [query.reply(GOOD)];
  };
  expect((await txt()).records).toEqual(['good']);
});

test('records of other names are ignored, and letter case is not a difference', async () => {
  const answers = [record(HOST, 'TXT', 'other'), record(NAME.toUpperCase(), 'TXT', 'good')];
  dns.respond = (query) => [query.reply(answers, {}, { name: NAME.toUpperCase() })];
  expect((await txt()).records).toEqual(['good']);
});

test('a lost datagram is sent again', async () => {
  dns.respond = (query) => (dns.queries.length === 1 ? [] : [query.reply(GOOD)]);
  expect((await txt()).records).toEqual(['good']);
});

test('a lookup ends when its run does', async () => {
  const run = new AbortController();
  dns.respond = () => (run.abort(new Error('stopped')), []);
  await expect(txt(run.signal)).rejects.toThrow('stopped');
});

test('a truncated answer is asked for again over TCP', async () => {
  dns.respond = (query) => [
    query.transport === 'udp' ? query.reply(FORGED, { tc: 1 }) : query.reply(GOOD),
  ];
  expect((await txt()).records).toEqual(['good']);
});

test.each<[string, (query: Query) => Buffer[]]>([
  ['is for another question', (query) => [query.reply(GOOD, {}, { name: HOST })]],
  ['is truncated too', (query) => [query.reply(GOOD, { tc: 1 })]],
  ['never comes', () => []],
])('a TCP answer that %s is a failure', async (_name, overTcp) => {
  dns.respond = (query) =>
    query.transport === 'udp' ? [query.reply([], { tc: 1 })] : overTcp(query);
  await expect(txt()).rejects.toThrow(/TCP|too large/);
});

test.each([0, 3])('an alias is reported and not followed (code %i)', async (rcode) => {
  const answers = [record(NAME, 'CNAME', 'dns.example.net'), record('dns.example.net', 'TXT', 'a')];
  dns.respond = (query) => [query.reply(answers, { rcode })];
  expect(await txt()).toEqual({ records: [], cname: 'dns.example.net' });
  expect(dns.queries).toHaveLength(1);
});

test('"no such name" is an empty answer, whatever comes with it', async () => {
  dns.respond = (query) => [query.reply(FORGED, { rcode: 3 })];
  expect(await txt()).toEqual({ records: [], cname: null });
  expect(await addresses()).toEqual([]);
});

test.each<[string, (query: Query) => Buffer]>([
  ['a server failure', (query) => query.reply(GOOD, { rcode: 2 })],
  ['a record cut short', (query) => query.reply(GOOD).subarray(0, -2)],
  ['more records promised than sent', (query) => query.reply(GOOD).fill(0xff, 6, 8)],
  [
    'a name that points at itself',
    (query) => {
      const start = query.reply().length;
      return query.reply(GOOD).fill(start, start + 1, start + 2);
    },
  ],
])('%s is a failure, not an absence', async (_name, spoil) => {
  dns.respond = (query) => [spoil(query)];
  await expect(txt()).rejects.toThrow();
});

test('random bytes after the question never give an address that is not one', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.uint8Array({ maxLength: 40 }),
      fc.constantFrom(1, 28, 5, 41),
      async (data, type) => {
        const head = Buffer.from([0xc0, 12, 0, type, 0, 1, 0, 0, 0, 60, 0, data.length]);
        dns.respond = (query) => [Buffer.concat([query.reply().fill(1, 7, 8), head, data])];
        const found = await addresses().catch(() => []);
        expect(found.filter((address) => isIP(address) === 0)).toEqual([]);
      },
    ),
    { seed: 1 },
  );
});

describe('addresses', () => {
  const alias = record(HOST, 'CNAME', 'edge.example.net');
  const edge = ({ type }: Query) =>
    record('edge.example.net', type, type === 'A' ? '11.0.0.1' : 'fd00::1');

  test('both families are returned, through an alias, without unrelated records', async () => {
    const stray = record('other.example.net', 'A', '11.0.0.2');
    dns.respond = (query) => [query.reply([edge(query), stray, alias])];
    expect(await addresses()).toEqual(['11.0.0.1', 'fd00::1']);
  });

  test('an alias that the resolver left unfollowed is followed', async () => {
    dns.respond = (query) => [query.reply([query.name === HOST ? alias : edge(query)])];
    expect(await addresses()).toEqual(['11.0.0.1', 'fd00::1']);
  });

  test('a failure for one family leaves the other’s addresses', async () => {
    dns.respond = (query) => [
      query.reply([alias, edge(query)], { rcode: query.type === 'A' ? 0 : 2 }),
    ];
    expect(await addresses()).toEqual(['11.0.0.1']);
  });

  test('a failure for one family and nothing for the other is no absence', async () => {
    dns.respond = (query) => [query.reply([], { rcode: query.type === 'A' ? 2 : 0 })];
    await expect(addresses()).rejects.toThrow('error code 2');
  });

  test.each<[string, (query: Query) => object[]]>([
    ['a loop in one answer', () => [alias, record('edge.example.net', 'CNAME', HOST)]],
    ['a loop over two', ({ name }) => [name === HOST ? alias : record(name, 'CNAME', HOST)]],
    ['an endless chain', ({ name }) => [record(name, 'CNAME', `a.${name}`)]],
  ])('%s of aliases is a failure', async (_name, answers) => {
    dns.respond = (query) => [query.reply(answers(query))];
    await expect(addresses()).rejects.toThrow('aliases');
  });
});

test.each([
  ['127.0.0.1', '127.0.0.1', 53],
  ['127.0.0.1:5353', '127.0.0.1', 5353],
  ['::1', '::1', 53],
  ['[::1]:5353', '::1', 5353],
])('the resolver setting %s is understood', (text, address, port) => {
  expect(parseServer(text)).toEqual({ address, port });
});

test('a resolver port that cannot exist names the setting', () => {
  expect(() => parseServer('127.0.0.1:70000')).toThrow(/^resolver: /);
});
