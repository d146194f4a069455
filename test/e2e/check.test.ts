import { existsSync, writeFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { runCheck, runNode } from '../lab/check-command';
import { addHangingSite } from '../lab/hanging-site';
import { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { COMMAND } from '../lab/product';
import { describeWith } from '../lab/requirements';

const OLD_PHP = 'add_header X-Powered-By PHP/8.2.34;';
const ids = (report) => report.findings.map(({ id }) => id);

describeWith(['lab'], 'ct-scan check', () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());

  function file(name: string, content: string): string {
    writeFileSync(`${lab.folder}/${name}`, content);
    return name;
  }

  test('checks a site at the profile’s pace, and leaves no home behind', async () => {
    const site = await lab.addSite({ nginx: OLD_PHP });
    const { code, stdout, stderr } = await runCheck(lab, site.host);

    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toContain('php-cve');
    expect(site.requestLines()).toEqual(['GET /robots.txt', 'GET /', 'GET /']);
    const log = site.accessLog();
    expect(log[1].arrivedAt - log[0].endedAt).toBeGreaterThanOrEqual(1000);
    expect(log[2].arrivedAt - log[1].endedAt).toBeGreaterThanOrEqual(1000);
    expect(existsSync(`${lab.folder}/.ct-scan`)).toBe(false);
  });

  test('follows an apex to www, and fails only on findings that reach --fail-on', async () => {
    const [apex, www] = ['twins.example.com', 'www.twins.example.com'];
    await lab.nginx.addServer(
      [apex, www],
      lab.authority.issue([apex, www]),
      `if ($host = ${apex}) { return 301 https://${www}$request_uri; }
       location = / { default_type text/html; return 200 '<title>Bakery</title><p>Bread'; }`,
    );
    await lab.dns.publish(
      ...[apex, www].map((name) => ({ name, type: 'A' as const, value: ADDRESSES.web })),
    );

    const { code, stdout } = await runCheck(lab, apex, '--json', '--fail-on', 'critical');
    expect(JSON.parse(stdout)).toMatchObject([
      { status: 'assessed', final_url: `https://${www}/` },
    ]);
    expect(code).toBe(0);
    expect((await runCheck(lab, www, '--fail-on', 'low')).code).toBe(3);
  });

  test.each([
    ['by default', undefined, 10],
    ['not with low_priority off', 'false', 0],
  ])('gives way to other programs with a list %s', async (_when, CT_SCAN_LOW_PRIORITY, nice) => {
    const { site, untilHanging } = await addHangingSite(lab, '/robots.txt');
    const args = [COMMAND, 'check', '--list', file('one.txt', site.host)];
    const run = runNode(lab, args, { CT_SCAN_LOW_PRIORITY });
    await untilHanging();
    const priority = getPriority(run.pid);
    process.kill(run.pid);
    await run;
    expect(priority).toBe(Math.max(getPriority(), nice));
  });

  test('gives every site of a list its row, whatever the others do', async () => {
    const good = await lab.addSites(20);
    const expired = await lab.addSite({ certificate: 'expired' });
    const bomb = await lab.addSite({
      nginx: 'location = /index.html { add_header Content-Encoding gzip; }',
    });
    const member = gzipSync('<p>Bread'.padEnd(1 << 20));
    bomb.publishFile('index.html', Buffer.concat(Array(2048).fill(member)));
    const inside = lab.newHost();
    await lab.dns.publish({ name: inside, type: 'A', value: '127.0.0.1' });
    const hosts = [
      bomb.host,
      'not a site',
      expired.host,
      inside,
      lab.newHost(),
      ...good.map(({ host }) => host),
    ];
    const list = file(
      'sites.csv',
      ['Email;Website', ...hosts.map((host) => `pat@example.org;${host}`)].join('\r\n'),
    );

    const { code, stdout, stderr } = await runCheck(lab, '--list', list, '--json');
    const reports = JSON.parse(stdout);
    expect(code).toBe(1);
    expect(stderr).toContain('sites.csv, line 3');
    expect(reports).toMatchObject([
      { page_cut: true },
      { status: 'not_assessed', problem: { reason: 'certificate_expired' } },
      { problem: { reason: 'address_not_public' }, requests: [] },
      { problem: { reason: 'dns_no_address' } },
      ...good.map(({ url }) => ({ target: url, status: 'assessed' })),
    ]);
    expect(ids(reports[1])).toContain('certificate-invalid');
  });

  test('a site that keeps the scanner out is no pass', async () => {
    const site = await lab.addSite();
    site.publishFile('robots.txt', 'User-agent: ct-scan\nDisallow: /\n');
    const { code, stdout } = await runCheck(lab, site.host, '--csv', '--fail-on', 'critical');
    expect(code).toBe(1);
    expect(parse(stdout, { columns: true })).toMatchObject([
      { status: 'not_assessed', critical: '' },
    ]);
    expect(site.requestLines()).toEqual(['GET /robots.txt']);
  });

  test('reads a recording without a request, and passes nothing that it lacks', async () => {
    const site = await lab.addSite();
    const headers = [
      { name: 'content-type', value: 'text/html' },
      { name: 'x-powered-by', value: 'PHP/8.2.34' },
    ];
    const entries = [{ text: '<title>Bakery</title><p>Bread' }, { size: 900 }].map(
      (content, index) => ({
        pageref: `page_${index}`,
        request: { url: `${site.url}${index}`, headers: [] },
        response: { status: 200, headers, content },
      }),
    );
    const { code, stdout } = await runCheck(
      lab,
      '--har',
      file('site.har', JSON.stringify({ log: { entries } })),
      '--json',
    );

    const [whole, bodiless] = JSON.parse(stdout);
    expect(code).toBe(1);
    expect(whole.status).toBe('assessed');
    expect(ids(whole)).toEqual(expect.arrayContaining(['php-cve', 'hsts-missing']));
    expect(whole.passed).toContain('mixed-content');
    expect(whole.passed).not.toContain('cookie-not-secure');
    expect(bodiless.problem.reason).toBe('body_missing');
    expect(bodiless.passed).not.toContain('mixed-content');
    expect(site.requestLines()).toEqual([]);
  });

  test.each([
    [[]],
    [['a.example.com', '--json', '--csv']],
    [['a.example.com', '--fail-on', 'grave']],
  ])('does not understand %j', async (args) => expect((await runCheck(lab, ...args)).code).toBe(2));
});
