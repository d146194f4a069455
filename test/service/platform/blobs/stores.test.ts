import { once } from 'node:events';
import { existsSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { createHash, randomUUID } from 'node:crypto';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { HOUR } from '../../../../runtime/time';
import { ActionRefusal } from '../../../../service/platform/refusal';
import {
  deleteBlobs,
  MissingBlob,
  readBlob,
  readReportImage,
  removeOrphans,
} from '../../../../service/platform/blobs/blobs';
import { newDiskName } from '../../../../service/platform/blobs/keys';
import { receiveUpload } from '../../../../service/platform/blobs/receive';
import { withSpooled } from '../../../../service/platform/blobs/spool';
import type { BlobStore } from '../../../../service/platform/blobs/store';
import { inParallel } from '../../../lab/in-parallel';
import { describeWith } from '../../../lab/requirements';
import { type S3Server, startS3 } from '../../../lab/s3';
import { waitFor } from '../../../lab/wait';
import {
  HTML,
  keysIn,
  newStore,
  noise,
  PDF,
  picture,
  pngDeclaring,
  RULES,
  SVG,
  upload,
} from './samples';

const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const nothingKnown = async () => new Set<string>();
const spooled = ({ spoolFolder }: BlobStore) =>
  existsSync(spoolFolder) ? readdirSync(spoolFolder) : [];
const plant = (store: BlobStore, key: string) =>
  withSpooled(store.spoolFolder, [PDF], (file) => store.put(key, file));

describe('a folder', () => behavesAsAStore(() => newStore()));

describeWith(['s3'], 'an S3 server', () => {
  let server: S3Server;
  beforeAll(async () => {
    server = await startS3();
  });
  afterAll(() => server?.stop());

  behavesAsAStore(() => newStore(server.url(`agency files+é/${randomUUID()}`)));

  test('a second node reads what the first received', async () => {
    const { disk_name } = await upload(newStore(server.url('shared')), 'letter.pdf', PDF);
    const other = newStore(server.url('shared/'));
    expect(await buffer(await readBlob(other, disk_name, 'original'))).toEqual(PDF);
  });

  test('a purge keeps out of the prefixes beside and below its own', async () => {
    const [root, ours, ...others] = ['', 'one', 'one/two', 'one-more'].map((prefix) =>
      newStore(server.url(prefix)),
    );
    for (const store of [root, ours, ...others]) await upload(store, 'letter.pdf', PDF);

    for (const store of [root, ours]) {
      expect(await removeOrphans(store, { olderThanMs: 0, known: nothingKnown })).toBe(1);
    }
    for (const store of others) expect(await keysIn(store)).toHaveLength(1);
  });

  test('a wrong secret is named without being quoted, even for a large file', async () => {
    const store = newStore(server.url('x').replace(/tests:[^@]+/, 'tests:mistyped'));
    const error = await upload(store, 'a.pdf', Buffer.concat([PDF, noise(8e6)])).catch((e) => e);
    expect(error.message).toMatch(/answered 403 SignatureDoesNotMatch/);
    expect(error.message).not.toMatch(/mistyped/);
    expect(spooled(store)).toEqual([]);
  });

  test('a bucket that does not exist is not mistaken for an empty one', async () => {
    const store = newStore(server.url('x').replace('/uploads/', '/absent/'));
    await expect(keysIn(store)).rejects.toThrow('NoSuchBucket');
  });
});

function behavesAsAStore(open: () => BlobStore): void {
  let store: BlobStore;
  beforeEach(() => {
    store = open();
  });

  async function expectRefusal(attempt: Promise<unknown>, reason: string, cause: string) {
    const error = await attempt.catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ActionRefusal);
    expect(error).toMatchObject({ reason, field: 'file', message: expect.stringContaining(cause) });
    expect([...(await keysIn(store)), ...spooled(store)]).toEqual([]);
  }

  test('gives back a file of exactly the cap, byte for byte', async () => {
    const bytes = Buffer.concat([PDF, noise(9_000_001)]);
    const received = await upload(store, 'letter.pdf', bytes, { maxBytes: bytes.length });

    expect(received).toEqual({
      disk_name: expect.stringMatching(/^[0-9a-f]{32}\.pdf$/),
      name: 'letter.pdf',
      type: 'application/pdf',
      size: bytes.length,
      sha256: sha256(bytes),
      image: false,
    });
    const stored = await buffer(await readBlob(store, received.disk_name, 'original'));
    expect(sha256(stored)).toBe(received.sha256);
    expect(await keysIn(store)).toEqual([received.disk_name]);
    expect(spooled(store)).toEqual([]);
  });

  test('keeps an image with its copies, and deletes them together, twice if asked', async () => {
    const png = await picture(640, 480).png().toBuffer();
    const kept = await upload(store, 'same.png', png);
    const { disk_name } = await upload(store, 'same.png', png);
    expect(await buffer(await readBlob(store, disk_name, 'original'))).toEqual(png);
    expect(await readReportImage(store, disk_name)).toMatchObject({ width: 640, height: 480 });

    await deleteBlobs(store, [disk_name]);
    await deleteBlobs(store, [disk_name]);

    await expect(readBlob(store, disk_name, 'thumbnail')).rejects.toThrow(MissingBlob);
    expect(await keysIn(store)).toEqual(
      ['', '.report', '.thumbnail'].map((end) => kept.disk_name + end),
    );
  });

  test.each([
    'PHOTO.PNG',
    'スクリーンショット.Png',
    'لقطة شاشة.png',
    'знімок "1" 100%.png',
    '📷..png',
  ])('accepts the name %s', async (name) => {
    const received = await upload(store, name, await picture().png().toBuffer());
    expect(received).toMatchObject({ name, type: 'image/png', image: true });
    expect(received.disk_name).toMatch(/^[0-9a-f]{32}\.png$/);
  });

  test.each([
    ['logo.svg', SVG, 'file_type_not_allowed', '.svg file is not allowed'],
    ['logo.png', SVG, 'file_content_mismatch', 'SVG'],
    ['page.png', HTML, 'file_content_mismatch', 'HTML'],
    ['../letter.pdf', PDF, 'file_name_invalid', 'path'],
    ['C:\\letters\\letter.pdf', PDF, 'file_name_invalid', 'path'],
    ['letter\r\n.pdf', PDF, 'file_name_invalid', 'control character'],
    ['letter.pdf', Buffer.alloc(0), 'file_empty', 'empty'],
  ])('refuses %j and leaves nothing', (name, bytes, reason, cause) =>
    expectRefusal(upload(store, name, bytes), reason, cause),
  );

  test('refuses an image of too many pixels', async () => {
    const huge = await pngDeclaring(30_000, 30_000);
    await expectRefusal(upload(store, 'huge.png', huge), 'image_too_large', '30000 × 30000');
  });

  test('refuses one byte over the cap', async () => {
    const attempt = upload(store, 'a.txt', Buffer.alloc(2 ** 20 + 1, 'a'), { maxBytes: 2 ** 20 });
    await expectRefusal(attempt, 'file_too_large', 'The limit is 1 MB');
  });

  test('refuses a body that differs from its checksum', async () => {
    const given = (hash: string) =>
      receiveUpload(store, { name: 'a.pdf', body: Readable.from([PDF]), sha256: hash }, RULES);
    await expectRefusal(given(sha256(HTML)), 'upload_corrupted', 'checksum');
    await expect(given(sha256(PDF).toUpperCase())).resolves.toMatchObject({ sha256: sha256(PDF) });
  });

  test('refuses a body that failed before it was read', async () => {
    const body = new PassThrough().destroy(new Error('reset'));
    await expectRefusal(
      receiveUpload(store, { name: 'a.pdf', body }, RULES),
      'upload_interrupted',
      'interrupted',
    );
  });

  test('leaves nothing when storing a copy fails', async () => {
    const put: BlobStore['put'] = (key, file) =>
      key.endsWith('.report') ? Promise.reject(new Error('No space left')) : store.put(key, file);
    const png = await picture().png().toBuffer();
    await expect(upload({ ...store, put }, 'a.png', png)).rejects.toThrow('No space left');
    expect([...(await keysIn(store)), ...spooled(store)]).toEqual([]);
  });

  describe('over HTTP', () => {
    const server = createServer();
    beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
    afterAll(() => server.close().closeAllConnections());

    async function begin(bytes: number) {
      const { port } = server.address() as AddressInfo;
      const client = request({ host: '127.0.0.1', port, method: 'POST' }).on(
        'error',
        () => undefined,
      );
      client.write(Buffer.alloc(bytes, 'a'));
      const [body, response] = await once(server, 'request');
      const attempt = receiveUpload(store, { name: 'a.txt', body }, { ...RULES, maxBytes: 1000 });
      return { client, response, attempt };
    }

    test('a body that passes the cap is refused before it ends, and can be answered', async () => {
      const { client, response, attempt } = await begin(1001);
      await expectRefusal(attempt, 'file_too_large', '1000 bytes');
      response.end('refused');
      expect(await text((await once(client, 'response'))[0])).toBe('refused');
    });

    test('a client that goes away leaves nothing', async () => {
      const { client, attempt } = await begin(500);
      await waitFor('the upload to start', () => spooled(store).length === 1);
      client.destroy();
      await expectRefusal(attempt, 'upload_interrupted', 'interrupted');
    });
  });

  describe('removing orphans', () => {
    test('takes what is old and unknown, with its copies, and nothing else', async () => {
      const png = await picture().png().toBuffer();
      const kept = await upload(store, 'kept.png', png);
      const foreign = ['notes.txt', `${newDiskName('png')}.bak`, `x${newDiskName('png')}`];
      for (const key of foreign) await plant(store, key);
      const before = await keysIn(store);
      await upload(store, 'orphan.png', png);
      await plant(store, `${newDiskName('png')}.thumbnail`);
      const known = async (names: string[]) =>
        new Set(names.filter((name) => name === kept.disk_name));

      expect(await removeOrphans(store, { olderThanMs: HOUR, known })).toBe(0);
      expect(await keysIn(store)).toHaveLength(before.length + 4);

      expect(await removeOrphans(store, { olderThanMs: 0, known })).toBe(1);
      expect(await keysIn(store)).toEqual(before);
    });

    test('spares what was stored before a given time', async () => {
      await upload(store, 'a.pdf', PDF);
      const since = (notBefore: number) =>
        removeOrphans(store, { olderThanMs: 0, notBefore, known: nothingKnown });
      expect(await since(Date.now() + 1)).toBe(0);
      expect(await since(Date.now() - HOUR)).toBe(1);
    });

    test('deletes nothing when the database cannot say what is known', async () => {
      await upload(store, 'a.pdf', PDF);
      const known = () => Promise.reject(new Error('The database is down'));
      await expect(removeOrphans(store, { olderThanMs: 0, known })).rejects.toThrow('is down');
      expect(await keysIn(store)).toHaveLength(1);
    });

    test('clears half-written files once they are old', async () => {
      await upload(store, 'a.pdf', PDF);
      const [old, running] = ['a', 'b'].map((letter) => `${letter.repeat(32)}.part`);
      for (const name of [old, running, 'foreign'])
        writeFileSync(join(store.spoolFolder, name), 'x');
      for (const name of [old, 'foreign']) utimesSync(join(store.spoolFolder, name), 1, 1);

      expect(await removeOrphans(store, { olderThanMs: HOUR, known: nothingKnown })).toBe(1);
      expect(spooled(store).sort()).toEqual([running, 'foreign']);
    });

    test('goes through more than one page, in bounded batches', async () => {
      const names = Array.from({ length: 1010 }, () => newDiskName('pdf'));
      await inParallel(names, 16, (name) => plant(store, name));
      const kept = names.slice(0, 5);
      const batches: number[] = [];
      const known = async (asked: string[]) => {
        batches.push(asked.length);
        return new Set(kept);
      };

      expect(await removeOrphans(store, { olderThanMs: 0, known })).toBe(1005);
      expect(batches).toEqual([500, 500, 10]);
      expect(await keysIn(store)).toEqual(kept.sort());
    });
  });
}
