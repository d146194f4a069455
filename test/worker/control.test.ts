import { gzipSync } from 'node:zlib';
import { CONTROL } from '../../plugin/contract/control';
import type { TxtAnswer } from '../../worker';
import { readControlTag } from '../../worker/scanner/control-tag';
import { Session } from '../../worker/scanner/site/session';
import { waitFor } from '../lab/wait';
import { answer, type Handler, hang, page, redirect } from './rig/fake-internet';
import { grant, refusal } from './rig/fake-service';
import { Rig, withRig } from './rig/rig';

let rig: Rig;
beforeAll(async () => {
  rig = await Rig.create();
  await rig.startWorker();
});
afterAll(() => rig.close());

const withFile = (handler: Handler) => rig.internet.site({ [CONTROL.filePath]: handler });
const records = (...values: string[]): TxtAnswer => ({ records: values, cname: null });

describe('the look for the tag', () => {
  const TAG = '<meta name="ct-scan-verify" content="abc">';
  const HTML = { 'content-type': 'text/html' };
  const brokenOff: Handler = (response) =>
    response
      .writeHead(200, { ...HTML, 'content-length': 999 })
      .write('<title>a</title>', () => response.destroy());

  test.concurrent.each<[string, Handler]>([
    [
      'abc',
      page(gzipSync(`<style>${' '.repeat(2e6)}</style>${TAG}`), { 'content-encoding': 'gzip' }),
    ],
    ['tag_missing', page('<title>Bakery</title><p>Bread')],
    ['tag_missing', answer(200, `<html>${TAG}`, { 'content-type': 'text/plain' })],
    ['tag_misplaced', page(`<title>Bakery</title><p>Bread ${TAG}`)],
    ['tag_refused', answer(404, TAG, HTML)],
    ['connection_failed', brokenOff],
  ])('asks for robots.txt and the homepage, and gives %s (%#)', async (expected, handler) => {
    const site = rig.internet.site({ '/': handler });
    const ticket = rig.service.offerCheck(site.target, 'meta_tag');
    const { observed, obstacle } = await ticket.controlResult();
    expect(obstacle?.reason ?? observed.join()).toBe(expected);
    expect([ticket.count('control'), site.requests]).toEqual([2, ['https /robots.txt', 'https /']]);
  });

  const barring = (path: string) => answer(200, `User-agent: *\nDisallow: ${path}`);
  const toPlain: Handler = (response) =>
    response.writeHead(301, { location: `http://${response.req.headers.host}/robots.txt` }).end();
  const onAndOn = Object.fromEntries(
    ['', 1, 2, 3, 4, 5].map((at) => [`/${at}`, redirect(`/${Number(at) + 1}`)]),
  );

  test.concurrent.each<[string, Record<string, Handler>, string[]]>([
    ['abc', {}, ['/', '/en/']],
    ['tag_disallowed', { '/robots.txt': barring('/') }, []],
    ['tag_disallowed', { '/robots.txt': barring('/en/') }, ['/']],
    ['tag_refused', { '/robots.txt': answer(503) }, []],
    ['tag_redirect', { '/robots.txt': toPlain }, []],
    ['tag_redirect', { '/': toPlain }, ['/']],
    ['tag_redirect', { '/': redirect('https://elsewhere.example.net/') }, ['/']],
    ['tag_redirect', { '/': redirect('/wp-login.php') }, ['/']],
    ['tag_redirect', onAndOn, ['/', '/1', '/2', '/3', '/4']],
  ])('keeps to the host and its rules, and gives %s (%#)', async (expected, routes, paths) => {
    const site = rig.internet.site({ '/': redirect('/en/'), '/en/': page(TAG), ...routes });
    const ticket = rig.service.offerCheck(site.target, 'meta_tag');
    const { observed, obstacle } = await ticket.controlResult();
    expect(obstacle?.reason ?? observed.join()).toBe(expected);
    expect(site.requests).toEqual(['/robots.txt', ...paths].map((path) => `https ${path}`));
    expect(ticket.count('control')).toBe(site.requests.length);
  });

  test('fails, and does not call the site down, when its own time has run out', async () => {
    const target = 'https://example.com/';
    const bounds = { target, hosts: ['example.com'], maxRequests: 6, lastRequestMs: -1 };
    const session = new Session({ ...bounds, userAgent: '', verifiedOnly: true }, null, null);
    await expect(readControlTag(session)).rejects.toThrow('our own time ran out');
  });
});

describe('the DNS check', () => {
  test.concurrent.each([
    [['v=spf1 -all', '"ct-scan-verify=abc"']],
    [Array<string>(8).fill('x'.repeat(512))],
  ])('relays the records as they are, and dials nothing (%#)', async (values) => {
    const site = Object.assign(rig.internet.site(), { txt: () => records(...values) });
    const ticket = rig.service.offerCheck(site.target, 'dns_txt');
    expect(await ticket.controlResult()).toMatchObject({
      outcome: 'observed',
      observed: values,
      obstacle: null,
    });
    expect([ticket.count('control'), site.dialled]).toEqual([1, []]);
  });

  test.concurrent.each<[string, string, string, () => TxtAnswer]>([
    ['no_record', '', 'not_found', () => records()],
    ['cname', 'host.example.net', 'not_found', () => ({ records: [], cname: 'host.example.net' })],
    ['too_many_records', '', 'error', () => records(...'123456789')],
    ['too_many_records', '', 'error', () => records('x'.repeat(4097))],
    [
      'dns_failure',
      '',
      'error',
      () => {
        throw new Error('SERVFAIL');
      },
    ],
  ])('reports %s', async (reason, detail, outcome, txt) => {
    const site = Object.assign(rig.internet.site(), { txt });
    expect(await rig.service.offerCheck(site.target, 'dns_txt').controlResult()).toMatchObject({
      outcome,
      observed: [],
      obstacle: { reason, detail },
    });
  });

  test.concurrent(
    'looks nothing up on a late grant if a Stop came meanwhile',
    withRig(async (own) => {
      await own.startWorker({ slackMs: 0 });
      const site = Object.assign(own.internet.site(), { txt: jest.fn(() => records('a')) });
      const ticket = own.service.offerCheck(site.target, 'dns_txt', {
        control: () => ({ delayMs: 700 }),
        control_probe: () => refusal('job_cancelled'),
      });
      expect((await ticket.controlResult()).obstacle).toMatchObject({ reason: 'check_failed' });
      expect([ticket.count('control'), site.txt.mock.calls]).toEqual([1, []]);
    }),
  );

  test.concurrent('sends its result again when the answer is lost', async () => {
    const ticket = rig.service.offerCheck(rig.internet.site().target, 'dns_txt', {
      'control/result': (nth) => (nth === 1 ? { fault: 'dropped' } : undefined),
    });
    await waitFor('a second result', () => ticket.count('control/result') === 2);
    expect(ticket.count('control')).toBe(1);
  });
});

describe('a scheduled look that misses', () => {
  async function sightingOf(site, method: 'dns_txt' | 'https_file') {
    const ticket = rig.service.offerCheck(site.target, method, {}, { wants_sighting: true });
    return (await ticket.controlResult()).sighting;
  }
  const inShort = ({ troubles }) => troubles.map(({ id, evidence }) => `${id} ${evidence.code}`);
  const html = { 'content-type': 'text/html' };
  const notice = (title: string) => `<!doctype html><title>${title}</title><h1>${title}</h1>`;
  const NO_DATABASE = `<!DOCTYPE html><title>Database Error</title><style>${'a{}'.repeat(800)}</style>
    <body id="error-page"><div class="wp-die-message"><h1>Error establishing a database connection</h1>`;

  test.concurrent.each<[string, Handler, string?]>(
    [
      ['a database error', answer(500, NO_DATABASE, html), 'site-down database_error'],
      ['a bare server error', answer(500), 'site-down may_be_down'],
      ['a suspended account', redirect('/cgi-sys/suspendedpage.cgi'), 'site-placeholder suspended'],
      [
        'another domain',
        redirect('https://casino.example.net/'),
        'redirects-elsewhere by_redirect',
      ],
      ['a parked page', page(notice('This domain is for sale')), 'site-placeholder parked'],
      ['a defaced page', page(notice('Hacked by LabCrew')), 'site-defaced defaced'],
      ['the installer', redirect('/wp-admin/install.php'), 'installer-open installer'],
      ['a 404 with no body', answer(404)],
      ['a page that says 404', answer(404, notice('Page not found'), html)],
      ['a 403', answer(403, notice('403 Forbidden'), html)],
      ['an empty file', answer(200)],
      ['a redirect to the homepage', redirect('/')],
      ['the start of a long page', page(`<!doctype html><style>${'a{}'.repeat(2000)}</style>`)],
      ['an app’s shell', page('<!doctype html><div id="app"></div><script src="/a.js"></script>')],
    ].map(([name, handler, trouble]) => [name, trouble ? [trouble] : [], handler]),
  )('reads %s as %j, from its one request', async (_, expected, handler) => {
    const site = withFile(handler);
    const sighting = await sightingOf(site, 'https_file');
    expect([inShort(sighting), sighting.addresses]).toEqual([
      expected,
      { [site.host]: [site.address] },
    ]);
    expect(site.requests).toEqual([`https ${CONTROL.filePath}`]);
  });

  test.concurrent('reads no more than 4,096 bytes of an error page', async () => {
    const site = withFile(answer(500, ' '.repeat(CONTROL.maxObservedBytes) + NO_DATABASE, html));
    expect(inShort(await sightingOf(site, 'https_file'))).toEqual(['site-down may_be_down']);
  });

  test.concurrent('names a refused connection and a bad certificate', async () => {
    const [closed, expired] = [rig.internet.site(), rig.internet.site()];
    closed.refuseConnections();
    const certificate = rig.internet.authority.issue([expired.host], -1);
    expired.divertedTo = await rig.internet.addTlsServer(certificate);
    const sightings = await Promise.all(
      [closed, expired].map((site) => sightingOf(site, 'https_file')),
    );
    expect(sightings.flatMap(inShort)).toEqual([
      'site-down no_connection',
      'site-down warned_expired',
    ]);
  });

  test.concurrent.each<[string, string[], () => string[]]>([
    ['an address', [], () => ['11.9.9.9']],
    ['no address', ['site-down no_address'], () => []],
    ['a private address', ['site-down private_address'], () => ['10.0.0.1']],
    [
      'no answer',
      ['site-down no_dns_answer'],
      () => {
        throw new Error('SERVFAIL');
      },
    ],
  ])('in the DNS reads %s as %j, and dials nothing', async (_, expected, lookUp) => {
    const site = Object.assign(rig.internet.site(), { lookUp });
    expect([inShort(await sightingOf(site, 'dns_txt')), site.dialled]).toEqual([expected, []]);
  });

  test.concurrent('does not call a site offline that lives on its twin', async () => {
    const site = Object.assign(rig.internet.site(), { lookUp: () => [] });
    await rig.internet.twinOf(site);
    expect(inShort(await sightingOf(site, 'dns_txt'))).toEqual([]);
  });

  test.concurrent('is the only look that asks for the site’s address', async () => {
    const lookUp = jest.fn(() => []);
    const asked = Object.assign(rig.internet.site(), { lookUp });
    const result = await rig.service.offerCheck(asked.target, 'dns_txt').controlResult();
    const txt = () => records('ct-scan-verify=abc');
    const proven = Object.assign(rig.internet.site(), { lookUp, txt });
    expect([result.sighting, await sightingOf(proven, 'dns_txt'), lookUp.mock.calls]).toEqual([
      undefined,
      undefined,
      [],
    ]);
  });
});

describe('the file check', () => {
  test.concurrent.each([
    ['a byte-order mark and a line end', '\ufefftoken\r\n', {}],
    ['a token that a script labels as HTML', 'token', { 'content-type': 'text/html' }],
    ['4096 bytes', 'x'.repeat(4096), {}],
  ])('relays %s undecorated, with one request', async (_name, text, headers) => {
    const site = withFile(answer(200, text, headers));
    expect(await rig.service.offerCheck(site.target, 'https_file').controlResult()).toMatchObject({
      outcome: 'observed',
      observed: [text],
      obstacle: null,
    });
    expect(site.requests).toEqual([`https ${CONTROL.filePath}`]);
  });

  test.concurrent(
    'uses HTTPS for an http target, and reports a second after its request',
    async () => {
      const site = withFile(answer(200, 'token'));
      const ticket = rig.service.offerCheck(`http://${site.host}/`, 'https_file');
      await ticket.controlResult();
      expect(site.dialled).toEqual([`${site.address}:443`]);
      expect(ticket.calls.at(-1)!.at - site.hits[0]!.startedAt).toBeGreaterThanOrEqual(1000);
    },
  );

  test.concurrent.each([
    ['file_missing', '', 'not_found', answer(404)],
    ['file_missing', '', 'not_found', answer(410)],
    ['file_redirect', 'https://www.example.com/a', 'not_found', redirect('//www.example.com/a?b')],
    ['file_refused', '403', 'error', answer(403)],
    ['file_refused', '204', 'error', answer(204)],
    ['file_html', '', 'error', page(`<!doctype html>${'x'.repeat(100_000)}`)],
    ['file_html', '', 'error', page('<p>Nothing here</p>')],
    ['file_utf16', '', 'error', answer(200, Buffer.from('token', 'utf16le'))],
    ['file_not_text', '', 'error', answer(200, Buffer.from([0x89, 0x50, 0xff]))],
    ['file_not_text', '', 'error', answer(200, gzipSync('token'), { 'content-encoding': 'gzip' })],
    ['file_too_large', '', 'error', answer(200, 'x'.repeat(4097))],
  ])('reports %s %s', async (reason, detail, outcome, handler) => {
    const site = withFile(handler);
    expect(await rig.service.offerCheck(site.target, 'https_file').controlResult()).toMatchObject({
      outcome,
      observed: [],
      obstacle: { reason, detail },
    });
    expect(site.dialled).toHaveLength(1);
  });

  test.concurrent('reports a silent site', async () => {
    const ticket = rig.service.offerCheck(withFile(hang).target, 'https_file', {
      control: () => grant(1, { timeout_ms: 5000 }),
    });
    expect((await ticket.controlResult()).obstacle).toMatchObject({ reason: 'timeout' });
  });

  test.concurrent.each([
    ['dns_no_address', []],
    ['address_not_public', ['192.168.0.1']],
  ])('takes its admission even for %s', async (reason, addresses) => {
    const site = Object.assign(rig.internet.site(), { lookUp: () => addresses });
    const ticket = rig.service.offerCheck(site.target, 'https_file');
    expect((await ticket.controlResult()).obstacle).toMatchObject({ reason });
    expect(ticket.count('control')).toBe(1);
  });

  test.concurrent('is cut off by Stop', async () => {
    const site = withFile(hang);
    const ticket = rig.service.offerCheck(site.target, 'https_file', {
      control_probe: () => (site.hits.length > 0 ? refusal('job_cancelled') : undefined),
    });
    expect((await ticket.controlResult()).obstacle).toMatchObject({ reason: 'check_failed' });
    await waitFor('the request to be cut', () => site.hits[0]?.endedAt);
  });
});

test(
  'a check that is not admitted makes no request and sends no result',
  withRig(async (own) => {
    const { service, internet } = own;
    const site = Object.assign(internet.site(), { txt: jest.fn(() => records('a')) });
    const tickets = [
      service.offerCheck(site.target, 'dns_txt', { control: () => refusal('already_admitted') }),
      service.offerCheck(site.target, 'https_file', {
        control: () => refusal('rate_wait', 50_000),
      }),
    ];
    const worker = await own.startWorker();
    await Promise.all(tickets.map((ticket) => ticket.first('control')));
    await worker.stop();
    expect(tickets.map(({ calls }) => calls.map(({ step }) => step))).toEqual([
      ['control'],
      ['control_probe', 'control'],
    ]);
    expect([site.dialled, site.txt.mock.calls]).toEqual([[], []]);
  }),
);
