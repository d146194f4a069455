import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { describeWith } from '../lab/requirements';
import { expectAdmittedAndPaced } from './admitted';

const html = (markup: string) => `default_type text/html; return 200 '${markup}';`;
const PAGE = html('<title>Bakery</title><p>Fresh bread every morning.');
const STUB = html('<meta http-equiv="refresh" content="0;url=/en/">');
const UPGRADE = 'if ($scheme = http) { return 301 https://$host$request_uri; }';

interface Case {
  /** nginx's directives for the name without www, and for www. A name without any has no address. */
  bare?: string;
  www?: string;
  /** The owner proves the bare name alone. */
  byFile?: true;
  /** All that the two names are asked for, in order. `H` is the bare name. */
  log: string[];
  obstacle?: string;
}

const CASES: Record<string, Case> = {
  'plain-hop': {
    bare: 'return 301 http://www.$host$request_uri;',
    www: `${UPGRADE} location = / { ${PAGE} }`,
    log: [
      'https://H/robots.txt',
      'https://www.H/robots.txt',
      'https://H/',
      'http://www.H/',
      'https://www.H/',
    ],
  },
  'stub-and-cookie': {
    bare: `${UPGRADE} location = / { ${STUB} }
      location = /en/ { if ($cookie_seen = "") { add_header Set-Cookie seen=1; return 302 /en/; } ${PAGE} }`,
    log: ['https://H/robots.txt', 'https://H/', 'https://H/en/', 'https://H/en/', 'http://H/'],
  },
  'only-www': {
    www: `${UPGRADE} location = / { ${PAGE} }`,
    log: ['https://www.H/robots.txt', 'https://www.H/', 'http://www.H/'],
  },
  'www-says-no': {
    bare: 'location = / { return 301 http://www.$host/; }',
    www: 'location = /robots.txt { return 200 "User-agent: *\\nDisallow: /"; }',
    log: ['https://H/robots.txt', 'https://H/', 'https://www.H/robots.txt'],
    obstacle: 'robots_disallowed',
  },
  'www-unproven': {
    bare: `location = / { ${html('<script>location.href = "https://www.$host/"</script>')} }`,
    www: `location = / { ${PAGE} }`,
    byFile: true,
    log: ['https://H/robots.txt', 'https://H/'],
    obstacle: 'redirect_other_host',
  },
};

describeWith(['lab'], 'under passive-site-v1 the access logs show only what was signed', () => {
  let lab: Lab;
  let product: Installation;
  const owners = {};
  const hostOf = (name: string) => `${name}.example.com`;

  beforeAll(async () => {
    lab = await Lab.start();
    product = await Installation.create(lab, {
      settings: { profile: 'passive-site-v1', concurrency: 8 },
    });
    await product.start();
    const certificate = lab.authority.issue(
      Object.keys(CASES).flatMap((name) => [hostOf(name), `www.${hostOf(name)}`]),
    );
    const records = [];
    for (const [name, { bare, www, byFile }] of Object.entries(CASES)) {
      const owner = (owners[name] = await product.customer(hostOf(name)).signAndConfirm());
      const [, token] = owner.record().value.split('=');
      const proof = `location = /.well-known/ct-scan-challenge.txt { return 200 ${token}; }`;
      for (const [host, directives] of [
        [owner.host, bare],
        [`www.${owner.host}`, www],
      ]) {
        if (directives === undefined) continue;
        await lab.nginx.addServer([host], certificate, `${byFile ? proof : ''} ${directives}`);
        records.push({ name: host, type: 'A', value: ADDRESSES.web });
      }
      if (!byFile) records.push(owner.record());
    }
    await lab.dns.publish(...records);
    for (const [name, { byFile }] of Object.entries(CASES)) {
      await owners[name].askForCheck(byFile ? 'https_file' : 'dns_txt');
    }
  });
  afterAll(() => lab?.stop());

  test.each(Object.keys(CASES))('%s', async (name) => {
    const request = await product.finished(owners[name]);
    const log = lab.nginx
      .accessLog()
      .filter(({ host, path }) => host.endsWith(hostOf(name)) && !path.startsWith('/.well-known/'));

    expect([request.state, request.obstacle?.reason]).toEqual(['completed', CASES[name].obstacle]);
    expect(
      log.map(({ scheme, host, path }) => `${scheme}://${host.replace(hostOf(name), 'H')}${path}`),
    ).toEqual(CASES[name].log);
    expectAdmittedAndPaced(request, log);
  });

  test('a robots.txt that bars everyone is reported as a fault, with no advice to let ct-scan in', async () => {
    const owner = owners['www-says-no'];
    await product.command('report', 'send', `${(await product.finished(owner)).id}`);
    const text = (await owner.report()).text.replace(/\s+/g, ' ');

    expect(text).toContain('tells search engines to stay out');
    expect(text).toContain('Search engines are told to leave your homepage out');
    expect(text).not.toContain('User-agent: ct-scan');
  });
});
