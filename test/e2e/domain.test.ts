import { runCheck } from '../lab/check-command';
import { Domains, REGISTRANT } from '../lab/domains';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';

const DOMAIN = 'example.org';

describeWith(['lab'], 'a domain under site-care-v1', () => {
  let lab: Lab;
  let domains: Domains;
  beforeAll(async () => {
    lab = await Lab.start();
    domains = await Domains.start(lab);
  });
  afterAll(() => lab?.stop());

  test('is proven by a tag, looked up in real DNS and at a registry, and judged by its real certificate', async () => {
    await domains.register(DOMAIN, { daysLeft: 10, spfLookups: 11, dmarc: null });
    const issuer = lab.authority.intermediate('R1', 'Sectigo Limited');
    const site = await lab.addSite({
      host: DOMAIN,
      issuer,
      nginx: 'location = / { return 302 /en/; }',
    });
    await lab.dns.publish(
      { name: DOMAIN, type: 'CAA', value: '0 issue "letsencrypt.org"' },
      { name: DOMAIN, type: 'MX', value: '20 gone.example.net' },
      { name: `_dmarc.${DOMAIN}`, type: 'CNAME', value: `policy.${DOMAIN}` },
      { name: `policy.${DOMAIN}`, type: 'TXT', value: `v=DMARC1;${' '.repeat(600)}p=none` },
    );
    const product = await Installation.create(lab, { settings: { profile: 'site-care-v1' } });
    await product.start();
    const owner = await product.customer(site.host).signAndConfirm();
    site.publishFile(
      'en/index.html',
      `<!doctype html><title>Bakery</title>${owner.tag()}<p>Fresh bread`,
    );
    await owner.askForCheck('meta_tag');
    const request = await product.finished(owner);

    const { findings, domain } = request.result.assessment;
    expect(findings.map(({ id }) => id)).toEqual(
      expect.arrayContaining([
        ...['domain-expiring', 'caa-blocks-renewal', 'mx-broken', 'spf-invalid', 'dmarc-weak'],
      ]),
    );
    expect(site.requestLines().slice(0, 4)).toEqual(
      ['/robots.txt', '/', '/en/', '/robots.txt'].map((path) => `GET ${path}`),
    );
    expect(domain.nameServers).toEqual(['ns1.example.net', 'ns2.example.net']);
    expect(domains.registry.requestLines()).toEqual([`GET /v1/domain/${DOMAIN}`]);
    expect(JSON.stringify(request)).not.toContain(REGISTRANT);
  });

  test('is judged by `check` too, even when the site keeps the scanner out', async () => {
    await domains.register('lapsed-bakery.com', { daysLeft: -3 });
    const site = await lab.addSite({ host: 'lapsed-bakery.com' });
    site.publishFile('robots.txt', 'User-agent: *\nDisallow: /\n');
    const { stdout } = await runCheck(
      lab,
      'lapsed-bakery.com',
      '--profile',
      'site-care-v1',
      '--json',
    );
    const [{ findings, passed, domain }] = JSON.parse(stdout);
    expect(findings).toContainEqual(
      expect.objectContaining({ id: 'domain-expiring', severity: 'critical' }),
    );
    expect(passed).toEqual(expect.arrayContaining(['spf-invalid', 'dmarc-weak', 'mx-broken']));
    expect(domain.name_servers).toHaveLength(2);
  });
});
