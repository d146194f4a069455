import { brotliCompressSync, constants, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { checkSiteResult } from '../../plugin/contract/site-result';
import { MAX_SITE_PAGE_BYTES } from '../../worker/size-limits';
import { CertificateAuthority } from '../lab/certificates';
import { waitFor } from '../lab/wait';
import {
  answer,
  CLOSED_PORT,
  DOMAIN,
  type Handler,
  page,
  raw,
  redirect,
  type Site,
} from './rig/fake-internet';
import { Rig } from './rig/rig';

const WORDPRESS = '<!doctype html><meta name="generator" content="WordPress 6.8.2"><p>Bread</p>';
const CORE = { kind: 'core', name: 'wordpress', version: '6.8.2' };
const CHALLENGE = answer(403, '<title>Just a moment...</title>', { server: 'cloudflare' });
const DISALLOW = answer(200, 'User-agent: *\nDisallow: /\n');

let rig: Rig;
beforeAll(async () => {
  rig = await Rig.create();
  await rig.startWorker({ config: { ...rig.config, concurrency: 12 } });
});
afterAll(() => rig.close());

async function scan(site: Site, hosts = [site.host], target = site.target) {
  const ticket = rig.service.offerJob(target, {}, { profile: 'passive-site-v1', hosts });
  const receipt = await ticket.receipt();
  expect(receipt).toMatchObject({ outcome: 'completed', error: '' });
  const result = checkSiteResult(receipt.result as object, {
    target,
    hosts,
    profile: 'passive-site-v1',
  });
  const admitted = ticket.calls.filter(({ step }) => step === 'http');
  expect(result.requests.map(({ url }) => new URL(url).host)).toEqual(
    admitted.map(({ body }) => (body as { host: string }).host),
  );
  const findings = result.assessment.findings.map(({ id }) => id);
  return { result, obstacle: receipt.obstacle, findings, software: result.assessment.software };
}

const siteWith = (routes: Site['routes'] = {}) =>
  rig.internet.site({ '/': page(WORDPRESS), ...routes });

test.concurrent(
  'a site gets robots.txt and its homepage over HTTPS, then one HTTP request',
  async () => {
    const site = siteWith({ '/': page(WORDPRESS, { 'x-powered-by': 'PHP/8.2.34' }) });
    site.routes['http /'] = redirect(site.target);
    const { result, obstacle, software } = await scan(site, [site.host], `http://${site.host}/`);

    expect(site.requests).toEqual(['https /robots.txt', 'https /', 'http /']);
    expect(obstacle).toBeNull();
    expect(result).toMatchObject({ final_url: site.target, http_status: 200, page_cut: false });
    expect(result.requests.map(({ status }) => status)).toEqual([404, 200, 301]);
    expect(Date.parse(result.certificate_expires_at!)).toBeGreaterThan(Date.now());
    expect(result.assessment.php.verdict).toBe('potentially_affected');
    expect(result.assessment.passed).toContain('https-redirect-missing');
    expect(software).toContainEqual(CORE);
  },
);

test.concurrent('a homepage that is also served over HTTP lacks the redirect', async () => {
  expect((await scan(siteWith())).findings).toContain('https-redirect-missing');
});

test.concurrent('a cookie that is set on the way to the homepage is judged', async () => {
  const site = siteWith({
    '/': redirect('/en/', { 'set-cookie': 'PHPSESSID=1' }),
    '/en/': page(WORDPRESS),
  });
  expect((await scan(site)).findings).toContain('cookie-not-httponly');
});

describe('CORS', () => {
  const CREDENTIALS = { 'access-control-allow-credentials': 'true' };
  const echo: Handler = (response) => {
    const { origin = '' } = response.req.headers;
    page(WORDPRESS, { ...CREDENTIALS, 'access-control-allow-origin': origin })(response);
  };

  test.concurrent.each([
    ['a blanket rule', CREDENTIALS, true],
    ['a framework that may refuse strangers', { ...CREDENTIALS, vary: 'Origin' }, false],
    ['no sharing', {}, false],
  ])('an origin is named or not when robots.txt shows %s', async (_kind, headers, isNamed) => {
    const site = siteWith({ '/robots.txt': answer(404, '', headers), '/': echo });
    const { findings, result } = await scan(site);
    expect(site.hits.map((hit) => 'origin' in hit.headers)).toEqual([false, isNamed, false]);
    expect(findings.includes('cors-open')).toBe(isNamed);
    expect(result.assessment.passed).not.toContain('cors-open');
  });
});

describe('twins', () => {
  async function pair(twinRoutes: Site['routes'] = {}) {
    const apex = siteWith();
    const www = await rig.internet.twinOf(apex, { '/': page(WORDPRESS), ...twinRoutes });
    apex.routes['/'] = redirect(www.target);
    return { apex, www, hosts: [apex.host, www.host] };
  }

  test.concurrent('an apex that redirects to www completes, at one pace', async () => {
    const { apex, www, hosts } = await pair();
    apex.routes['/robots.txt'] = redirect(`${www.target}robots.txt`);
    expect(await scan(apex, hosts)).toMatchObject({
      obstacle: null,
      result: { final_url: www.target },
    });
    expect(www.requests).toEqual(['https /robots.txt', 'https /']);
    const starts = [...apex.hits, ...www.hits].map((hit) => hit.startedAt).sort((a, b) => a - b);
    for (const [index, start] of starts.slice(1).entries()) {
      expect(start - starts[index]!).toBeGreaterThanOrEqual(1000);
    }
  });

  test.concurrent(
    'www’s own robots.txt is obeyed, even where the apex’s points at its homepage',
    async () => {
      const { apex, www, hosts } = await pair({ '/robots.txt': DISALLOW });
      apex.routes['/robots.txt'] = redirect(www.target);
      expect((await scan(apex, hosts)).obstacle?.reason).toBe('robots_disallowed');
      expect(www.requests).toEqual(['https /robots.txt']);
    },
  );

  test.concurrent('a twin that is not proven is named and never visited', async () => {
    const { apex, www } = await pair();
    const { obstacle } = await scan(apex);
    expect(obstacle).toEqual({ reason: 'redirect_other_host', detail: `https://${www.host}` });
    expect(www.dialled).toEqual([]);
  });

  test.concurrent('with only the twin proven, the scan starts and stays there', async () => {
    const { apex, www } = await pair();
    expect((await scan(apex, [www.host])).result.final_url).toBe(www.target);
    expect(apex.dialled).toEqual([]);
  });

  test.concurrent('a listed host that is no twin is never visited', async () => {
    const other = siteWith();
    const site = siteWith({ '/': redirect(other.target) });
    expect((await scan(site, [other.host, site.host])).obstacle?.reason).toBe(
      'redirect_other_host',
    );
    expect(other.dialled).toEqual([]);
  });

  test.concurrent('a control file is looked for on the twin that the task names', async () => {
    const { apex, www } = await pair({
      '/.well-known/ct-scan-challenge.txt': answer(200, 'token'),
    });
    const ticket = rig.service.offerCheck(apex.target, 'https_file', {}, { host: www.host });
    expect((await ticket.controlResult()).observed).toEqual(['token']);
    expect(await ticket.first('control')).toMatchObject({ host: www.host });
    expect(apex.dialled).toEqual([]);
  });
});

describe('transport', () => {
  test.concurrent('a site without HTTPS is read over HTTP, after its robots.txt', async () => {
    const site = siteWith();
    site.ports[443] = CLOSED_PORT;
    const { obstacle, findings, software } = await scan(site);
    expect(site.requests).toEqual(['http /robots.txt', 'http /']);
    expect(obstacle).toBeNull();
    expect(findings).toContain('https-missing');
    expect(software).toContainEqual(CORE);
  });

  test.concurrent.each(['', 'www.'])(
    'a site that sends visitors to https://%s… is not said to lack HTTPS',
    async (prefix) => {
      const site = siteWith();
      site.routes['/'] = redirect(`https://${prefix}${site.host}/`);
      site.ports[443] = CLOSED_PORT;
      const { obstacle, findings } = await scan(site);
      expect(obstacle).not.toBeNull();
      expect(findings).not.toContain('https-missing');
    },
  );

  describe('a certificate that points to an issuer that was not sent', () => {
    async function siteLacking(name: (host: string) => string, daysLeft: number) {
      const site = siteWith({ '/.well-known/ct-scan-challenge.txt': answer(200, 'token') });
      const pointer = 'authorityInfoAccess=caIssuers;URI:http://ca.example.net/issuer.crt';
      const issuer = new CertificateAuthority(rig.home, 'X');
      site.ports[443] = await rig.internet.addTlsServer(
        issuer.issue([name(site.host)], daysLeft, [pointer]),
      );
      return site;
    }

    test.concurrent('is read unverified: it raises findings, and passes nothing', async () => {
      const { findings, result, software } = await scan(await siteLacking((host) => host, 1));
      expect(findings).toEqual(
        expect.arrayContaining([
          'certificate-chain-incomplete',
          'certificate-expiring',
          'hsts-missing',
        ]),
      );
      expect(result.assessment).toMatchObject({ unverified: true, passed: [] });
      expect(software).toContainEqual(CORE);
    });

    test.concurrent.each([
      ['is for another name', () => 'other.example.com', 90],
      ['has expired', (host: string) => host, -1],
    ])('is refused if it %s', async (_kind, name, daysLeft) => {
      const site = await siteLacking(name, daysLeft);
      const { findings } = await scan(site);
      expect(findings.filter((id) => id.startsWith('certificate-'))).toEqual([
        'certificate-invalid',
      ]);
      expect(site.requests).toEqual([]);
    });

    test.concurrent('proves no control, and gives r2-header-v1 nothing', async () => {
      const site = await siteLacking((host) => host, 90);
      const refused = { obstacle: { reason: 'certificate_untrusted' } };
      expect(await rig.service.offerCheck(site.target, 'https_file').controlResult()).toMatchObject(
        refused,
      );
      expect(await rig.service.offerJob(site.target).receipt()).toMatchObject(refused);
      expect(site.requests).toEqual([]);
    });
  });

  test.concurrent('a site that sends visitors to a handshake that fails is down', async () => {
    const site = siteWith();
    site.routes['/'] = redirect(site.target);
    site.ports[443] = rig.internet.ports[80]!;
    const { result } = await scan(site);
    expect(result.assessment.findings[0]?.evidence.code).toBe('no_handshake');
  });

  test.concurrent('a site that is down is not said to lack HTTPS', async () => {
    const site = siteWith();
    site.refuseConnections();
    const { obstacle, findings } = await scan(site);
    expect(obstacle?.reason).toBe('connection_refused');
    expect(findings).not.toContain('https-missing');
  });

  test.concurrent.each([
    ['certificate_expired', () => rig.internet.authority.issue([`*.${DOMAIN}`], -1)],
    ['certificate_wrong_name', () => rig.internet.authority.issue(['other.example.com'])],
    ['certificate_untrusted', () => new CertificateAuthority(rig.home, 'X').issue([`*.${DOMAIN}`])],
  ])('%s is a finding, and nothing is asked over that connection', async (reason, issue) => {
    const site = siteWith();
    site.ports[443] = await rig.internet.addTlsServer(issue());
    const { result, obstacle, findings } = await scan(site);
    expect(obstacle?.reason).toBe(reason);
    expect(findings).toContain('certificate-invalid');
    expect(result.certificate_expires_at).not.toBeNull();
    expect(site.requests).toEqual([]);
  });

  test.concurrent.each(['TLSv1', 'TLSv1.1'] as const)(
    'a server with only %s is read',
    async (version) => {
      const site = siteWith();
      const only = { minVersion: version, maxVersion: version, ciphers: 'DEFAULT:@SECLEVEL=0' };
      site.ports[443] = await rig.internet.addTlsServer(
        rig.internet.authority.issue([site.host]),
        only,
      );
      const { findings, software } = await scan(site);
      expect(findings).toContain('tls-old');
      expect(software).toContainEqual(CORE);
    },
  );
});

describe('being turned away', () => {
  test.concurrent.each(['/robots.txt', '/'])(
    'a challenge at %s is named, and ends the scan',
    async (path) => {
      const site = siteWith({ [path]: CHALLENGE });
      const { obstacle, findings } = await scan(site);
      expect(obstacle).toEqual({ reason: 'firewall_challenge', detail: 'Cloudflare' });
      expect(findings.filter((id) => id !== 'page-not-assessed')).toEqual([]);
      expect(site.requests.at(-1)).toBe(`https ${path}`);
    },
  );

  const gzipped = { 'content-encoding': 'gzip' };
  test.concurrent.each<[string, Handler, string | undefined]>([
    ['a web page', page(WORDPRESS), undefined],
    ['forbidden', answer(403), undefined],
    ['a redirect to the homepage', redirect('/'), undefined],
    [
      'compressed',
      answer(200, gzipSync('User-agent: *\nDisallow: /'), gzipped),
      'robots_disallowed',
    ],
    ['labelled HTML', page('User-agent: ct-scan\nDisallow: /'), 'robots_disallowed'],
    ['huge', answer(200, `User-agent: *\nDisallow: /\n${'#\n'.repeat(4e5)}`), 'robots_disallowed'],
    ['a server error', answer(503), 'robots_unreadable'],
    ['rate-limited', answer(429), 'robots_unreadable'],
  ])('a robots.txt that is %s follows RFC 9309', async (_kind, robots, reason) => {
    const site = siteWith({ '/robots.txt': robots });
    expect((await scan(site)).obstacle?.reason).toBe(reason);
    expect(site.requests).toHaveLength(reason === undefined ? 3 : 1);
  });
});

describe('forwards that do not end', () => {
  const found = (location: string, headers = {}) => answer(302, '', { location, ...headers });
  const FIREWALLS = { 'set-cookie': 'incap_ses_1_2=x' };
  const COOKIE_BY_SCRIPT = '<script>document.cookie = "seen=1"; location.href = "/a"</script>';

  test.concurrent.each<[string, Site['routes']]>([
    ['to itself', { '/': redirect('/') }],
    ['by a detour', { '/': found('/a?key=1'), '/a?key=1': found('/a?key=1') }],
    ['whatever its cookie', { '/': found('/', { 'set-cookie': 'PHPSESSID=1' }) }],
  ])('a homepage that redirects %s is down', async (_kind, routes) => {
    const site = siteWith(routes);
    const { obstacle, result } = await scan(site);
    expect(obstacle?.reason).toBe('redirect_loop');
    const url = site.target + ('/a?key=1' in routes ? 'a' : '');
    expect(result.assessment.findings[0]).toEqual({
      id: 'site-down',
      severity: 'critical',
      evidence: { code: 'redirect_circle', url },
    });
  });

  test.concurrent.each<[string, Site['routes'], string]>([
    ['a firewall’s cookie was withheld', { '/': found('/', FIREWALLS) }, 'firewall_challenge'],
    ['one was, at a permanent redirect', { '/': redirect('/', FIREWALLS) }, 'redirect_loop'],
    ['a script was not run', { '/': page(COOKIE_BY_SCRIPT), '/a': found('/') }, 'redirect_loop'],
  ])('it is not said to be down where %s', async (_kind, routes, reason) => {
    const { obstacle, findings } = await scan(siteWith(routes));
    expect([obstacle?.reason, findings]).toEqual([reason, ['page-not-assessed']]);
  });

  test.concurrent('robots.txt alone in a circle leaves the homepage to be read', async () => {
    expect((await scan(siteWith({ '/robots.txt': redirect('/robots.txt') }))).obstacle).toBeNull();
  });
});

test.concurrent.each([200, 403, 503])(
  'a redirect to the hosting panel’s page for suspended accounts is one in any words, with status %d',
  async (status) => {
    const SUSPENDED = '/cgi-sys/suspendedpage.cgi';
    const notice = answer(status, '<h1>Tili on suljettu</h1>', { 'content-type': 'text/html' });
    const away = answer(302, '', { location: SUSPENDED });
    const { result } = await scan(
      siteWith({ '/robots.txt': away, '/': away, [SUSPENDED]: notice }),
    );
    expect(result.assessment.findings[0]?.evidence.code).toBe('suspended');
    expect(result.assessment.read).toEqual([]);
  },
);

describe('bodies', () => {
  const encoded = (coding: string, body: Buffer) => page(body, { 'content-encoding': coding });
  const padded = (bytes: number) => Buffer.from(WORDPRESS.padEnd(bytes));
  const inChunksOfOneByte = (count: number) =>
    'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n' +
    `${WORDPRESS.length.toString(16)}\r\n${WORDPRESS}\r\n${'1\r\n \r\n'.repeat(count)}0\r\n\r\n`;
  const quickly = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } };

  test.concurrent.each<[string, () => Handler]>([
    ['gzip', () => encoded('GZIP', gzipSync(WORDPRESS))],
    ['br', () => encoded('br', brotliCompressSync(WORDPRESS))],
    ['deflate', () => encoded('deflate', deflateSync(WORDPRESS))],
    ['raw deflate', () => encoded('deflate', deflateRawSync(WORDPRESS))],
    ['two layers', () => encoded('gzip, br', brotliCompressSync(gzipSync(WORDPRESS)))],
    ['6 MB of text', () => page(padded(6e6))],
    ['a million nested tags', () => page(WORDPRESS + '<div>'.repeat(1e6))],
  ])('a page in %s is read whole', async (_kind, handler) => {
    const { result, software } = await scan(siteWith({ '/': handler() }));
    expect(result.page_cut).toBe(false);
    expect(software).toContainEqual(CORE);
  });

  const endless: Handler = (response) => {
    const filler = Buffer.alloc(1 << 20, ' ');
    response.writeHead(200, { 'content-type': 'text/html' }).write(WORDPRESS);
    response.on('drain', () => response.write(filler)).write(filler);
  };
  // Gzip members may follow one another: this one unpacks to 4 GiB.
  const bomb = () => Buffer.concat(Array<Buffer>(4096).fill(gzipSync(padded(1 << 20))));

  test.concurrent.each<[string, () => Handler]>([
    ['a gzip bomb', () => encoded('gzip', bomb())],
    [
      'a brotli bomb',
      () => encoded('br', brotliCompressSync(padded(4 * MAX_SITE_PAGE_BYTES), quickly)),
    ],
    ['an endless body', () => endless],
    ['a body in countless chunks', () => raw(inChunksOfOneByte(3e6))],
    ['gzip that stops short', () => encoded('gzip', gzipSync(WORDPRESS).subarray(0, -8))],
  ])('%s is cut, and says so', async (_kind, handler) => {
    const { result, software } = await scan(siteWith({ 'https /': handler() }));
    expect(result.page_cut).toBe(true);
    expect(software).toContainEqual(CORE);
  });

  test.concurrent.each<[string, Handler]>([
    ['not what it is labelled', encoded('gzip', Buffer.from(WORDPRESS))],
    ['in a coding that was not offered', encoded('zstd', Buffer.from(WORDPRESS))],
    ['lost after its headers', raw('HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n')],
  ])('a body that is %s is no page', async (_kind, handler) => {
    const { result, obstacle } = await scan(siteWith({ '/': handler }));
    expect(obstacle).not.toBeNull();
    expect(result.final_url).toBe('');
  });

  test.concurrent('a PHP version beyond the kept part of a header gives no verdict', async () => {
    const headers = { 'x-powered-by': `${'x '.repeat(2000)}PHP/8.5.13` };
    const { result } = await scan(siteWith({ '/': page(WORDPRESS, headers) }));
    expect(result.assessment.php.verdict).toBe('unknown');
  });
});

test('calls to the service name the worker', () => {
  expect(rig.service.claims[0]?.worker).toMatch(new RegExp(`^[\\w.-]+:${process.pid}$`));
});

test('a control task that names a host outside its target asks for no admission', async () => {
  const [site, other] = [siteWith(), siteWith()];
  const ticket = rig.service.offerCheck(site.target, 'https_file', {}, { host: other.host });
  await waitFor('the refusal', () => rig.logged.includes('host_out_of_scope'));
  expect(ticket.calls).toEqual([]);
  expect(other.dialled).toEqual([]);
});
