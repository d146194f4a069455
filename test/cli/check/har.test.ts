import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pageLoadsOf } from '../../../cli/check/har';
import { Archive } from '../../../cli/check/har-entries';
import { withBytesOf } from '../../../cli/check/json-items';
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
    return withBytesOf(path, '--har', (bytes) =>
      pageLoadsOf(new Archive(bytes, 'site.har')).map((load) => load.read().target),
    );
  }

  test.each([
    ['UTF-8', whole],
    ['UTF-8 with a mark', `\ufeff${whole}`],
    ['UTF-16', Buffer.from(`\ufeff${whole}`, 'utf16le')],
  ])('in %s, whatever its texts hold', (_name, content) => {
    expect(targetsIn(content)).toEqual([HOME]);
  });

  test.each([
    ['is cut off', whole.slice(0, -500)],
    ['has a comma too many', '{"log":{"entries":[,]}}'],
    ['has a broken entry', '{"log":{"entries":[{"password":secret}]}}'],
    ['is empty', ''],
  ])('one that %s is refused, and not quoted', (_name, content) => {
    expect(() => targetsIn(content)).toThrow(/^--har: site\.har is not valid JSON: (?!.*secret)/);
  });

  test('one with an empty list has no page, and one with thousands is refused', () => {
    expect(targetsIn('{"log":{"entries":[ ]}}')).toEqual([]);
    const pages = Array.from({ length: 2001 }, (_, n) => entry(HOME + n, { pageref: `page_${n}` }));
    expect(() => read(...pages)).toThrow('more than 2000 pages');
  });
});
