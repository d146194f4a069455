import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { check } from '../../cli/check/command';
import { jsonEntries } from '../../service/results/advisories/json-entries';
import { SMALL_DOCUMENT_BYTES } from '../../service/results/advisories/sources/source';
import { cleanFileName } from '../../service/platform/blobs/file-name';
import { newStore, upload } from '../service/platform/blobs/samples';
import { makeHome } from '../support/home';

const MB = 2 ** 20;
const store = newStore();

jest.mock('../../runtime/text-file', () => {
  const actual = jest.requireActual('../../runtime/text-file');
  // The files here are holes of up to 256 MB. That reading begins is all that matters.
  const unlessOurs = (read) => (path, role) => {
    if (role.startsWith('--')) throw new Error('It is being read.');
    return read(path, role);
  };
  return { ...actual, readTextFile: unlessOurs(actual.readTextFile) };
});
jest.mock('../../cli/check/json-items', () => ({
  withBytesOf() {
    throw new Error('It is being read.');
  },
}));

function runCheck(options) {
  const error = (message) => {
    throw new Error(message);
  };
  return check([], { concurrency: 1, ...options }, { error });
}

test.each([
  ['list', 10],
  ['har', 256],
])('the file of --%s may have %i MB', async (option, megabytes) => {
  const file = join(makeHome({}), 'input');
  writeFileSync(file, '');
  truncateSync(file, megabytes * 1e6);
  await expect(runCheck({ [option]: [file] })).rejects.toThrow('being read');
  truncateSync(file, megabytes * 1e6 + 1);
  await expect(runCheck({ [option]: [file] })).rejects.toThrow(`larger than ${megabytes} MB`);
});

test('--concurrency may be 500', async () => {
  await expect(runCheck({ list: ['absent'], concurrency: 500 })).rejects.toThrow('being read');
  await expect(runCheck({ list: ['absent'], concurrency: 501 })).rejects.toThrow('at most 500');
});

test('a file name may have 255 characters', () => {
  expect(cleanFileName('a'.repeat(255))).toHaveLength(255);
  expect(() => cleanFileName('a'.repeat(256))).toThrow('longer than 255');
});

test('an upload may be exactly as large as the cap', async () => {
  const send = (size) => upload(store, 'a.txt', Buffer.alloc(size, 'a'), { maxBytes: 1000 });
  await send(1000);
  await expect(send(1001)).rejects.toMatchObject({ reason: 'file_too_large' });
});

const entriesOf = (text: string) =>
  Readable.from(jsonEntries(Readable.from([Buffer.from(text)]), SMALL_DOCUMENT_BYTES)).toArray();

test.each([
  ['levels', 32, /depth/i, (n) => `{"a":${'['.repeat(n - 1)}${']'.repeat(n - 1)}}`],
  ['bytes in an entry', 4 * MB, /entry is over 4 MB/, (n) => `{"a":"${'a'.repeat(n - 7)}"}`],
  [
    'bytes',
    16 * MB,
    /over 16 MB/,
    (n) => `{${'"a":1,'.padEnd(MB).repeat(15)}${'"b":1'.padEnd(n - 15 * MB - 2)}}`,
  ],
])('an advisory document may have as many %s as %i', async (_what, limit, complaint, document) => {
  expect(await entriesOf(document(limit))).not.toHaveLength(0);
  await expect(entriesOf(document(limit + 1))).rejects.toThrow(complaint);
});
