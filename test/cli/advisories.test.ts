import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as given from '../service/results/advisories/given';
import { ctScan } from '../support/cli';
import { makeHome } from '../support/home';

// Only --file is used here: without it, the command would ask the real sources.
function homeWith(documents) {
  const text = (document) => (Buffer.isBuffer(document) ? document : JSON.stringify(document));
  const files = Object.entries(documents).map(([name, document]) => [name, text(document)]);
  const home = makeHome({}, Object.fromEntries(files));
  const update = (names, ...more) =>
    ctScan(home, ['advisories', 'update', ...more, '--file', ...names.map((n) => join(home, n))]);
  return { home, update };
}

test('files are recognised by their content, however they were saved', async () => {
  const pretty = (document) =>
    `\ufeff${JSON.stringify(document, null, 2).replaceAll('\n', '\r\n')}`;
  const { home, update } = homeWith({
    a: Buffer.from(pretty(given.feed()), 'utf16le'),
    b: Buffer.from(pretty(given.wordpressReleases())),
    c: given.phpSupport(),
    d: given.phpReleases(),
  });
  const updated = await update(['a', 'b', 'c', 'd']);
  expect(updated).toMatchObject({ code: 0, stderr: '' });
  expect(updated.stdout).toMatch(/Wordfence Intelligence\. Copyright One/);

  const status = await ctScan(home, ['advisories', 'status', '--json']);
  expect(status.code).toBe(0);
  expect(status.json().filter(({ using }) => using === 'stored')).toMatchObject(
    Array(4).fill({ using: 'stored', stale: false }),
  );
  // A home that only `check` uses gets no database and no keys.
  expect(readdirSync(home).sort()).toEqual(['a', 'advisories', 'b', 'c', 'config.json', 'd']);
});

test('a bad file is named with its cause, and does not stop the rest', async () => {
  const { update } = homeWith({ good: given.feed(), other: { a: 1 }, page: Buffer.from('<p>') });
  const some = await update(['other', 'absent', 'page', 'good'], '--json');
  expect(some.code).toBe(3);
  expect(some.json().results.map(({ detail }) => detail)).toEqual([
    expect.stringContaining('not one of the documents'),
    expect.stringContaining('no such file'),
    expect.stringContaining('not a complete JSON object'),
    expect.stringContaining('20 entries'),
  ]);
  expect((await update(['other'])).code).toBe(1);
});

test('an old file does not pass for new', async () => {
  const { home, update } = homeWith({
    copied: given.feed(20, { updated: '2026-03-01 10:00:00' }),
    saved: given.feed(),
  });
  const feedAfter = async (...args) => (await update(...args, '--json')).json().sources.at(-1);
  expect(await feedAfter(['copied'])).toMatchObject({ asOf: '2026-03-01', stale: true });
  expect((await ctScan(home, ['advisories', 'status'])).code).toBe(3);

  utimesSync(join(home, 'saved'), new Date('2026-04-01'), new Date('2026-04-01'));
  expect(await feedAfter(['saved'])).toMatchObject({ asOf: '2026-04-01' });
  expect(await feedAfter(['copied'])).toMatchObject({ asOf: '2026-04-01' });
  expect(await feedAfter(['saved'], '--as-of', '2026-05-01')).toMatchObject({ asOf: '2026-05-01' });
  expect((await update(['saved'], '--as-of', '2026-02-30')).code).toBe(2);
  expect((await update(['saved'], '--as-of', '2999-01-01')).stderr).toContain('in the future');
});
