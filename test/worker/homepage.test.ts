import type { Header } from '../../core/php-verdict';
import { CONTROL } from '../../plugin/contract/control';
import { readControlFile } from '../../worker/scanner/control-file';
import { buildHeaderResult } from '../../worker/scanner/header-result';
import { visitHomepage } from '../../worker/scanner/homepage';
import type { Get } from '../../worker/scanner/http';
import { readScanOutput } from '../../worker/supervisor/scanner-output';
import { loadCases } from '../cases/load';

const HOME = 'https://example.com/';
const PLAIN_HOME = 'http://example.com/';
const ROBOTS = `${HOME}robots.txt`;

interface Canned {
  status?: number;
  headers?: Header[];
  body?: string | Buffer;
}
type Answers = Record<string, Canned>;

const moved = (location: string, status = 301): Canned => ({
  status,
  headers: [['location', location]],
});
const html = (body: string | Buffer, type = 'text/html'): Canned => ({
  body,
  headers: [['content-type', type]],
});

function cannedGet(answers: Answers, asked: string[] = []): Get {
  return async (url, { maxBytes }) => {
    asked.push(url.href);
    const { status = 200, headers = [], body = '' } = answers[url.href] ?? { status: 404 };
    const bytes = Buffer.from(body);
    const cut = bytes.length > maxBytes ? 'too_large' : null;
    return { url, status, headers, body: bytes.subarray(0, maxBytes), cut };
  };
}

/** Whatever the scanner makes of a site must also pass the supervisor's check. */
async function scan(answers: Answers, target = HOME) {
  const asked: string[] = [];
  const visit = await visitHomepage(cannedGet(answers, asked), target);
  const result = buildHeaderResult(target, visit, new Date());
  return { ...readScanOutput({ result, obstacle: visit.obstacle }, target), asked };
}

describe('robots.txt', () => {
  test.each<[string, string, Canned]>([
    ['robots_disallowed', '', { body: 'User-agent: ct-scan\nDisallow: /' }],
    ['robots_delay_too_long', '61', { body: 'User-agent: *\nCrawl-delay: 61' }],
    ['robots_unreadable', '401', { status: 401 }],
    ['robots_unreadable', '204', { status: 204 }],
    ['robots_unreadable', '503', { status: 503 }],
    ['robots_unreadable', 'too_large', { body: '#'.repeat(512 * 1024 + 1) }],
    ['robots_unreadable', 'encoded', { headers: [['content-encoding', 'gzip']] }],
    ['robots_unreadable', 'html', html('Just a moment')],
    ['robots_unreadable', 'html', { body: '\n<!DOCTYPE html><p>Hello' }],
    ['redirect_other_host', 'https://www.example.com', moved('https://www.example.com/robots.txt')],
    ['redirect_loop', '', moved(ROBOTS)],
  ])('%s %s keeps the page from being asked for', async (reason, detail, robots) => {
    expect(await scan({ [ROBOTS]: robots })).toMatchObject({
      asked: [ROBOTS],
      obstacle: { reason, detail },
      result: { status: 'blocked', http_status: null, final_url: '', php2shell_status: 'unknown' },
    });
  });

  test.each<[string, Canned]>([
    ['is gone', { status: 410 }],
    ['asks for 60 s', { body: 'User-agent: *\nCrawl-delay: 60' }],
    ['is 512 KiB', { body: '#'.repeat(512 * 1024) }],
  ])('one that %s lets the scan go on', async (_name, robots) => {
    expect(await scan({ [ROBOTS]: robots, [HOME]: html('') })).toMatchObject({ obstacle: null });
  });

  test('it may move within its origin', async () => {
    const rules = { body: 'User-agent: *\nDisallow: /' };
    const { obstacle } = await scan({ [ROBOTS]: moved('/?robots=1'), [`${HOME}?robots=1`]: rules });
    expect(obstacle?.reason).toBe('robots_disallowed');
  });

  test('it may not move to a page on https', async () => {
    expect(await scan({ [`${PLAIN_HOME}robots.txt`]: moved(HOME) }, PLAIN_HOME)).toMatchObject({
      asked: [`${PLAIN_HOME}robots.txt`],
      obstacle: { reason: 'redirect_invalid' },
    });
  });

  test('it is obeyed at every hop', async () => {
    const answers = { [ROBOTS]: { body: 'User-agent: *\nDisallow: /en/' }, [HOME]: moved('/en/') };
    expect(await scan(answers)).toMatchObject({
      asked: [ROBOTS, HOME],
      obstacle: { reason: 'robots_disallowed' },
    });
  });

  test('https has its own, which is read before its page', async () => {
    const { asked } = await scan({ [PLAIN_HOME]: moved(HOME) }, PLAIN_HOME);
    expect(asked).toEqual([`${PLAIN_HOME}robots.txt`, PLAIN_HOME, ROBOTS, HOME]);
  });

  test('its headers give no verdict', async () => {
    const robots: Canned = { headers: [['x-powered-by', 'PHP/8.4.27']] };
    const { result } = await scan({ [ROBOTS]: robots, [HOME]: html('') });
    expect(result.php2shell_status).toBe('unknown');
  });
});

describe('redirects', () => {
  const chain = (length: number): Answers =>
    Object.fromEntries([
      ...[301, 302, 303, 307, 308, 301]
        .slice(0, length)
        .map((status, hop) => [`${HOME}${hop || ''}`, moved(`/${hop + 1}#top`, status)]),
      [`${HOME}${length}`, html('')],
    ]);

  test('five are followed, and a sixth is not', async () => {
    expect(await scan(chain(5))).toMatchObject({
      obstacle: null,
      result: { final_url: `${HOME}5` },
    });
    const { obstacle, asked } = await scan(chain(6));
    expect([obstacle?.reason, asked.at(-1)]).toEqual(['redirect_loop', `${HOME}5`]);
  });

  test.each<[string, Canned]>([
    ['redirect_downgrade', moved(PLAIN_HOME)],
    ['redirect_loop', moved('/#again')],
    ['redirect_other_host', moved('https://example.com:8443/')],
    ['redirect_other_host', moved('https://example.com@other.example.net/')],
    ['redirect_invalid', moved('https://admin@example.com/')],
    ['redirect_invalid', moved('ftp://example.com/')],
    ['redirect_invalid', moved('https://')],
    ['redirect_invalid', moved(`/${'a'.repeat(4096)}`)],
    ['redirect_invalid', { status: 302 }],
    [
      'redirect_invalid',
      {
        status: 302,
        headers: [
          ['location', '/a'],
          ['location', '/b'],
        ],
      },
    ],
  ])('%s ends the scan (%#)', async (reason, home) => {
    expect(await scan({ [HOME]: home })).toMatchObject({
      asked: [ROBOTS, HOME],
      obstacle: { reason },
      result: { status: 'blocked', fetch_status: 'blocked' },
    });
  });

  test('raw UTF-8 in a Location is followed byte for byte', async () => {
    const { asked } = await scan({ [HOME]: moved(Buffer.from('/café').toString('latin1')) });
    expect(asked.at(-1)).toBe(`${HOME}caf%C3%A9`);
  });
});

describe('the page', () => {
  test.each([
    ...[401, 403, 407, 429, 451].map((code) => [code, 'page_refused', 'blocked'] as const),
    ...[304, 404, 500].map((code) => [code, 'page_error', 'error'] as const),
  ])('status %i is %s', async (code, reason, status) => {
    expect(await scan({ [HOME]: { status: code } })).toMatchObject({
      obstacle: { reason, detail: String(code) },
      result: { status, fetch_status: 'blocked', http_status: code },
    });
  });

  test.each(loadCases('php-headers'))(
    '$id: $why',
    async ({ status, headers, expect: expected }) => {
      const { result } = await scan({ [HOME]: { status, headers } });
      expect({ verdict: result.php2shell_status, version: result.php_version || null }).toEqual(
        expected,
      );
    },
  );

  test('a PHP version too long for its field is cut, and stays unknown', async () => {
    const headers: Header[] = [['x-powered-by', `PHP/8.4.${'9'.repeat(200)}`]];
    const { result } = await scan({ [HOME]: { headers } });
    expect([result.php2shell_status, result.php_version.length]).toEqual(['unknown', 128]);
  });

  const generator = (content: string) => `<META content='${content}' NAME=Generator>`;
  test.each<[string, string, Canned]>([
    ['wordpress', '6.5', html(generator('WordPress 6.5') + generator('WooCommerce 8.5.1'))],
    ['wordpress', '', html(generator('WordPress 6.5') + generator('WordPress 6.4.2'))],
    ['wordpress', '', html(generator('WordPress.com'))],
    ['wordpress', '', html('<link rel="https://api.w.org/" href="/wp-json/">')],
    ['wordpress', '', { body: '<html>', headers: [['link', '</a>; rel="https://api.w.org/"']] }],
    [
      'likely_wordpress',
      '',
      html('<script src="//cdn.example.net/wp-includes/a.js?ver=6.5"></script>'),
    ],
    ['likely_wordpress', '', html('<img src="wp-content/uploads/a.png">')],
    ['no_evidence', '', html('<img src="https://blog.example.net/wp-content/uploads/a.png">')],
    ['no_evidence', '', html(`<!-- ${generator('WordPress 6.5')} --><a href="/wp-content/">`)],
    ['no_evidence', '', html(generator('WordPress Download Manager 3.2'))],
    ['uncertain', '', html(generator('WordPress 6.5'), 'application/json')],
    ['uncertain', '', { body: '<html>', headers: [['content-encoding', 'br']] }],
  ])('is %s with version %j (%#)', async (status, version, home) => {
    expect((await scan({ [HOME]: home })).result).toMatchObject({
      status,
      wordpress_version: version,
    });
  });

  test.each<[string, Canned]>([
    [
      'Café',
      html(Buffer.from('<title>Caf\xe9</title>', 'latin1'), 'text/html; charset="ISO-8859-1"'),
    ],
    [
      '日本',
      html(Buffer.from('<meta charset=shift_jis><title>\x93\xfa\x96\x7b</title>', 'latin1')),
    ],
    ['Wide', html(Buffer.from('\ufeff<title>Wide</title>', 'utf16le'))],
    [
      'A <b> c',
      html('<svg><title>Icon</title></svg><title>\n A <b>\tc </title><title>Later</title>'),
    ],
  ])('has the title %s', async (title, home) => {
    expect((await scan({ [HOME]: home })).result.title).toBe(title);
  });
});

describe('the control file', () => {
  const cases = loadCases('challenge').filter(({ method }) => method === 'file');
  test.each(cases)('$id: $why', async ({ bodyBase64, hint = '' }) => {
    const body = Buffer.from(bodyBase64, 'base64');
    const get = cannedGet({ [new URL(CONTROL.filePath, HOME).href]: { body } });
    const reason = /UTF-16/.test(hint) ? 'file_utf16' : /web page/.test(hint) ? 'file_html' : null;
    expect(await readControlFile(get, 'example.com')).toMatchObject(
      reason === null ? { observed: [body.toString()] } : { obstacle: { reason, detail: '' } },
    );
  });
});
