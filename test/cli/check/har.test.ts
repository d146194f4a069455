import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { pageLoadsOf } from '../../../cli/check/har';
import { withArchive } from '../../../cli/check/har-file';
import { assess } from '../../../core/checks/assess';
import { decodeHtml } from '../../../core/html';
import { makeHome } from '../../support/home';
import { readHar } from '../../support/har';

const HOME = 'https://example.com/';
const HTML = '<!doctype html><meta charset="windows-1252"><title>Café</title>';
const fields = (headers: object) =>
  Object.entries(headers).map(([name, value]) => ({ name, value }));

function entry(
  url: string,
  { status = 200, sent = {}, headers = {}, content = {}, ...rest }: Record<string, unknown> = {},
) {
  return {
    pageref: 'page_1',
    request: { url, headers: fields(sent as object) },
    response: {
      status,
      headers: fields(headers as object),
      content: { mimeType: 'text/html', text: HTML, ...(content as object) },
    },
    ...rest,
  };
}
const read = (...entries: object[]) => readHar({ log: { entries } });
const moved = (from: string, location: string, more = {}) =>
  entry(from, { status: 301, headers: { Location: location, ...more } });

test('text and base64 bodies give the same page', () => {
  const text = Buffer.from(HTML, 'latin1').toString('base64');
  for (const content of [{}, { text, encoding: 'base64' }]) {
    const { page } = read(entry(HOME, { content }))[0]!.observation;
    expect(decodeHtml(page!.body, 'text/html; charset=windows-1252')).toBe(HTML);
    expect(page!.cut).toBe(false);
  }
});

test.each(['\n', ', '])('cookies joined by %j are parted, and pseudo-headers dropped', (joint) => {
  const cookies = ['a=1; Expires=Wed, 21 Oct 2037 07:28:00 GMT', 'b=2; Secure'];
  const headers = { ':status': '200', 'Set-Cookie': cookies.join(joint) };
  expect(read(entry(HOME, { headers }))[0]!.observation.page!.headers).toEqual(
    cookies.map((cookie) => ['set-cookie', cookie]),
  );
});

test('redirects lead to one page, and show what plain HTTP does', () => {
  const pages = read(
    moved('http://example.com/', HOME),
    moved(HOME, '/en/'),
    entry(`${HOME}en/`, { pageref: 'page_2' }),
  );
  expect(pages).toMatchObject([
    {
      target: 'http://example.com/',
      observation: {
        page: { url: `${HOME}en/` },
        hops: [{ url: 'http://example.com/', answer: { status: 301 } }, {}, {}],
      },
    },
  ]);
});

const stub = (to: string) =>
  entry(HOME, { content: { text: `<meta http-equiv=refresh content="0;url=${to}">` } });
const AWAY = 'https://example.net/';

test('a stub that forwards within the site leads to the page behind it', () => {
  expect(read(stub('/en/'), entry(`${HOME}en/`, { pageref: 'page_2' }))).toMatchObject([
    { target: HOME, observation: { page: { url: `${HOME}en/` } } },
  ]);
});

test.each([moved(HOME, AWAY), stub(AWAY)])(
  'a page on another domain is not taken for the site’s (%#)',
  (first) => {
    const [own, other] = read(first, entry(AWAY));
    const { findings, passed } = assess(own.observation, new Date());
    expect(findings.map(({ id }) => id)).toContain('redirects-elsewhere');
    expect(passed).not.toContain('mixed-content');
    expect(other).toMatchObject({ target: AWAY, gap: null });
  },
);

test.each([
  ['until the browser gave up', 23, true],
  ['in a recording that was ended early', 3, false],
])('redirects that go round %s: is the site down?', (_kind, count, isDown) => {
  const turns = Array.from({ length: count }, () => ({
    ...moved(HOME, HOME),
    request: { url: HOME, headers: fields({ 'Sec-Fetch-Dest': 'document' }) },
  }));
  const { findings } = assess(read(...turns)[0]!.observation, new Date());
  expect(findings.some(({ evidence }) => evidence.code === 'redirect_circle')).toBe(isDown);
});

test('a sign-in that leads away and back ends at the site’s page', () => {
  expect(read(moved(HOME, AWAY), moved(AWAY, `${HOME}in`), entry(`${HOME}in`))).toMatchObject([
    { target: HOME, observation: { page: { url: `${HOME}in` } } },
  ]);
});

test('the browser’s own upgrade to HTTPS is not the site’s redirect', () => {
  const upgrade = moved('http://example.com/', HOME, { 'Non-Authoritative-Reason': 'HSTS' });
  expect(read(upgrade, entry(HOME))[0]!.observation.hops).toMatchObject([{ url: HOME }]);
});

test.each([
  ['Chrome', { _resourceType: 'document' }, { _resourceType: 'document' }],
  ['Firefox', { sent: { 'Sec-Fetch-Dest': 'document' } }, { sent: { 'Sec-Fetch-Dest': 'iframe' } }],
  ['Safari', {}, {}],
])('each page that %s recorded is found, and no frame or image', (_browser, top, frame) => {
  const pages = read(
    entry('data:text/html,x'),
    entry(`${HOME}logo.png`, { content: { mimeType: 'image/png' } }),
    entry(HOME, top),
    entry('https://video.example.net/embed', frame),
    entry('https://example.org/', { ...top, pageref: 'page_2' }),
  );
  expect(pages.map(({ target }) => target)).toEqual([HOME, 'https://example.org/']);
});

test.each([
  ['body_missing', entry(HOME, { content: { text: undefined, size: 900 } })],
  ['no_answer', entry(HOME, { status: 0 })],
  ['not_modified', entry(HOME, { status: 304 })],
  ['redirect_unfinished', moved(HOME, HOME)],
])('a recording can fall short: %s', (gap, recorded) => {
  expect(read(recorded)).toMatchObject([{ gap }]);
  expect(read(entry(HOME), { ...recorded, pageref: 'page_2' })).toMatchObject([{ gap: null }]);
});

test('a body shorter than its stated size is cut', () => {
  expect(read(entry(HOME, { content: { size: 2e6 } }))[0]!.observation.page!.cut).toBe(true);
});

test('other JSON is refused, with the place of the fault', () => {
  expect(() => read({ request: {} })).toThrow(
    'site.har is not a HAR file: log.entries.0.request.url',
  );
});

describe('the file is read in pieces', () => {
  const tricky = entry(HOME, {
    comment: 'a"],[{\\',
    content: { text: `${HTML}${'é\\"'.repeat(300_000)}` },
  });
  const whole = JSON.stringify(
    {
      log: {
        pages: [{ title: '"entries": [' }],
        entries: [tricky, entry('about:blank')],
        comment: ']',
      },
    },
    null,
    1,
  );
  function targetsIn(content: string | Buffer) {
    const path = join(makeHome({}), 'site.har');
    writeFileSync(path, content);
    return withArchive(path, (archive) => pageLoadsOf(archive).map((load) => load.read().target));
  }

  test.each([
    ['UTF-8', whole],
    ['UTF-8 with a mark', `\ufeff${whole}`],
    ['UTF-16', Buffer.from(`\ufeff${whole}`, 'utf16le')],
  ])('in %s, whatever its texts hold', async (_name, content) => {
    expect(await targetsIn(content)).toEqual([HOME]);
  });

  test.each([
    ['is cut off', whole.slice(0, -500)],
    ['has a comma too many', '{"log":{"entries":[,]}}'],
    ['has a broken entry', '{"log":{"entries":[{"password":secret}]}}'],
    ['is empty', ''],
  ])('one that %s is refused, and not quoted', async (_name, content) => {
    await expect(targetsIn(content)).rejects.toThrow(
      /^--har: \S+site\.har is not valid JSON: (?!.*secret)/,
    );
  });

  test('one with an empty list has no page, and one with thousands is refused', async () => {
    expect(await targetsIn('{"log":{"entries":[ ]}}')).toEqual([]);
    const pages = Array.from({ length: 2001 }, (_, n) => entry(HOME + n, { pageref: `page_${n}` }));
    expect(() => read(...pages)).toThrow('more than 2000 pages');
  });
});

describe('bodies that Playwright keeps as files', () => {
  const BODY = `${'a'.repeat(40)}.html`;
  const harOf = (...names: string[]) => {
    const entries = names.map((_file, n) =>
      entry(HOME + n, { pageref: `page_${n}`, content: { text: undefined, _file } }),
    );
    return strToU8(JSON.stringify({ log: { entries } }));
  };
  const FILES = { 'har.har': harOf(BODY), [BODY]: strToU8(HTML) };
  const zipOf = (files = FILES, level: 0 | 6 = 6) => Buffer.from(zipSync(files, { level }));
  /** With one field of a file's entry in the archive's directory changed. */
  function stating(name: string, place: number, value: number, zip = zipOf()) {
    zip.writeUInt32LE(value, zip.lastIndexOf(name) - 46 + place);
    return zip;
  }
  const [FLAGS, CHECKSUM, SIZE] = [8, 16, 24];

  /** The first file is the recording. Gives each page's text, or what it lacks. */
  function pagesIn(files: Record<string, Uint8Array>) {
    const folder = makeHome({});
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
    return withArchive(join(folder, Object.keys(files)[0]), (archive) =>
      pageLoadsOf(archive).map((load) => {
        const { gap, observation } = load.read();
        return gap ?? decodeHtml(observation.page.body, 'text/html');
      }),
    );
  }

  test.each([
    ['zipped', { zip: zipOf() }],
    ['zipped without packing', { zip: zipOf(FILES, 0) }],
    ['unpacked', FILES],
    [
      'zipped again by the Finder',
      { zip: zipOf({ a: FILES, __MACOSX: { '._har.har': FILES[BODY] } }) },
    ],
    [
      'in the page’s own encoding',
      { zip: zipOf({ ...FILES, [BODY]: Buffer.from(HTML, 'latin1') }) },
    ],
  ])('are read when %s', async (_how, files) => {
    expect(await pagesIn(files)).toEqual([HTML]);
  });

  test('one that is absent, too large or some other file of this machine is missing', async () => {
    const har = harOf(BODY, 'config.json', `../${BODY}`);
    expect(await pagesIn({ har })).toEqual(Array(3).fill('body_missing'));
    expect(await pagesIn({ zip: stating(BODY, SIZE, 32e6 + 1) })).toEqual(['body_missing']);
  });

  const shared = zipOf({ ...FILES, 'har.har': harOf(...Array(9).fill(BODY)) });
  test.each([
    ['is cut off', zipOf().subarray(0, -30), 'damaged or incomplete'],
    ['has a changed body', stating(BODY, CHECKSUM, 1), 'damaged'],
    ['has a changed recording', stating('har.har', CHECKSUM, 1), 'damaged'],
    ['has a larger body than it states', stating(BODY, SIZE, 10), 'damaged'],
    ['has a larger recording than it states', stating('har.har', SIZE, 10), 'damaged'],
    ['has a password', stating('har.har', FLAGS, 1), 'it has a password'],
    ['holds no recording', zipOf({ 'trace.trace': FILES[BODY] }), 'one .har file, and holds 0'],
    ['unpacks to too much', stating('har.har', SIZE, 256e6 + 1), 'larger than 256 MB'],
    ['gives many pages one large body', stating(BODY, SIZE, 30e6, shared), 'more than 256 MB'],
  ])('a zip that %s is refused', async (_fault, zip, message) => {
    await expect(pagesIn({ zip })).rejects.toThrow(message);
  });
});
