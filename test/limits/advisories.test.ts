import { sayEvidence } from '../../core/checks/explain';
import { Readable } from 'node:stream';
import { checkComponent } from '../../core/advisories/components';
import { isStale, NO_LOOKUPS } from '../../core/advisories/data';
import { IndexWriter } from '../../service/results/advisories/component-index';
import { jsonEntries } from '../../service/results/advisories/json-entries';
import { wordfence } from '../../service/results/advisories/sources/wordfence';

// Parsing a gigabyte takes a minute. Counting it is what is tried here.
jest.mock('stream-json/streamers/stream-object.js', () => ({
  withParserAsStream: () =>
    new (jest.requireActual('node:stream').Transform)({
      objectMode: true,
      transform: (_text, _encoding, done) => done(null, { key: 'a', value: 1 }),
    }),
}));
jest.mock('@exodus/bytes/encoding-lite.js', () => ({
  getBOMEncoding: () => null,
  TextDecoder: class {
    decode = () => ' ';
  },
}));

test('the feed may have 1 GB', async () => {
  const megabyte = Buffer.alloc(2 ** 20);
  let isPastLimit = false;
  async function* feed() {
    for (let n = 0; n < 1024; n += 1) yield megabyte;
    isPastLimit = true;
    yield Buffer.alloc(1);
  }
  await expect(Readable.from(jsonEntries(feed(), wordfence.maxBytes)).toArray()).rejects.toThrow(
    'over 1024 MB',
  );
  expect(isPastLimit).toBe(true);
});

test('1% of the feed’s records may be unreadable', async () => {
  const software = [{ type: 'plugin', slug: 'shop', affected_versions: [] }];
  const read = (unreadable, total) =>
    wordfence.read(
      Readable.from(
        Array.from({ length: total }, (_, n) => ({
          key: `${n}`,
          value: n < unreadable ? {} : { id: `${n}`, title: 'A flaw', software },
        })),
      ),
    );
  expect(await read(2, 200)).toMatchObject({
    count: 198,
    note: expect.stringMatching(/^2 of 200/),
  });
  await expect(read(2, 199)).rejects.toThrow('2 of 199 records could not be read');
});

test('a finding names five flaws, and of six the worst five', () => {
  const findingFor = (count) => {
    const flaws = Array.from({ length: count }, (_, score) => ({
      title: `F${score}`,
      url: `https://feed.example.com/${score}`,
      score,
      affected: [{ from: null, to: null }],
      patched: [],
    }));
    const plugin = { kind: 'plugin', name: 'shop', version: '1.0' };
    return checkComponent(
      plugin,
      { components: { vulnerabilitiesOf: () => flaws }, lookups: NO_LOOKUPS },
      new Date(),
    );
  };
  const [five, six] = [findingFor(5), findingFor(6)];
  expect(sayEvidence(five.evidence)).toContain('5 known vulnerabilities: F4; F3; F2; F1; F0.');
  expect(sayEvidence(six.evidence)).toContain(
    '6 known vulnerabilities, the worst being: F5; F4; F3; F2; F1.',
  );
  expect([five.references.length, six.references.length]).toEqual([5, 5]);
});

test('the feed’s records may come to 100 MB', async () => {
  const software = [{ type: 'plugin', slug: 'shop', affected_versions: [] }];
  const add = jest.spyOn(IndexWriter.prototype, 'add');
  const readAs = (length) => {
    add.mockImplementationOnce(function () {
      this.length = length;
    });
    return wordfence.read(Readable.from([{ value: { id: '1', title: 'A flaw', software } }]));
  };
  expect((await readAs(100 * 2 ** 20)).count).toBe(1);
  await expect(readAs(100 * 2 ** 20 + 1)).rejects.toThrow('over 100 MB');
});

test.each([
  ['releases', '2027-01-15'],
  ['components', '2027-01-08'],
])('%s of 1 January are fresh until the end of %s', (kind, day) => {
  const last = Date.parse(`${day}T23:59:59.999Z`);
  const stale = [last, last + 1].map((now) => isStale({ asOf: '2027-01-01' }, kind, new Date(now)));
  expect(stale).toEqual([false, true]);
});
