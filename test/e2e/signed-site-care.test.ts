import { setTimeout as sleep } from 'node:timers/promises';
import { DEFACED } from '../lab/broken-sites';
import { Domains } from '../lab/domains';
import { eventTimes, Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';
import { keepSample } from '../support/samples';
import { expectAdmittedAndPaced } from './admitted';

const AGENCY = 'agency@example.org';
const PLUGIN = '/wp-content/plugins/oven';
const FORBIDDEN = [
  '/?add-to-cart=1',
  '/logout/',
  '/private/',
  '/wp-login.php',
  'https://example.net/',
];
const HOMEPAGE = `<title>Bakery</title><p>Fresh bread every morning.
  ${['/contact/', ...FORBIDDEN].map((address) => `<a href="${address}">More</a>`).join('')}
  <script src="${PLUGIN}/oven.js?ver=2.1"></script>`;
const PASSIVE = ['https://H/robots.txt', 'https://H/', 'http://H/'];

describeWith(['lab'], 'under site-care-v1 the access logs show only what was signed', () => {
  let lab: Lab;
  let product: Installation;
  let defaced;
  let domains: Domains;
  const owners: Record<string, ReturnType<Installation['customer']>> = {};

  const logOf = ({ host }) =>
    lab.nginx.accessLog().filter((line) => line.host.replace(/^www\./, '') === host);
  const linesOf = (owner) =>
    logOf(owner).map(
      ({ scheme, host, path }) => `${scheme}://${host.replace(owner.host, 'H')}${path}`,
    );

  async function sign(name: string, wishes = {}) {
    const host = `${name}.example.com`;
    const site = await lab.addSite({
      host,
      nginx: 'location = /contact/ { return 302 /logout/; }',
    });
    await lab.nginx.addServer(
      [`www.${host}`],
      lab.authority.issue([`www.${host}`]),
      `location = / { return 301 https://${host}/; }`,
    );
    await lab.dns.publish({ name: `www.${host}`, type: 'A', value: ADDRESSES.web });
    site.publishFile('index.html', HOMEPAGE);
    site.publishFile('robots.txt', 'User-agent: *\nDisallow: /private/\n');
    site.publishFile(`${PLUGIN}/oven.js`, 'window.oven = 1;');
    owners[name] = await product.customer(host, product.url, wishes).signAndConfirm();
    await owners[name].proveByDns();
    return site;
  }

  beforeAll(async () => {
    lab = await Lab.start();
    domains = await Domains.start(lab);
    product = await Installation.create(lab, {
      settings: {
        profile: 'site-care-v1',
        offer_standing: 'true',
        component_lookups: 'false',
        operator_email: AGENCY,
      },
    });
    const earlier = await product.serve({ profile: 'passive-site-v1' });
    await sign('earlier', { repeat: 'daily', months: '12' });
    await earlier.stop();
    await product.serve();
    defaced = await sign('defaced', { repeat: 'weekly', months: '12' });
    defaced.publishFile('index.html', DEFACED);
    await sign('whole');
    await sign('stopped');
    await product.worker();
  });
  afterAll(() => lab?.stop());

  test('nothing arrives after Stop', async () => {
    const { stopped } = owners;
    await waitFor('the scan to pass the homepage', () => logOf(stopped).length >= 4);
    await stopped.stop();
    const stoppedAt = Date.now();
    const request = await product.finished(stopped);
    await sleep(Math.max(0, stoppedAt + 3000 - Date.now()));

    expect(request.state).toBe('cancelled');
    // A request that was admitted just before the Stop may still arrive.
    const admissions = eventTimes(request, 'http_admitted');
    expect(Math.max(...admissions)).toBeLessThanOrEqual(stoppedAt);
    expect(logOf(stopped).length).toBeLessThanOrEqual(admissions.length);
    expect(admissions.length).toBeLessThan(11);
  });

  test('a whole scan makes GET requests in our name, each admitted, a second apart', async () => {
    const request = await product.finished(owners.whole);
    const log = logOf(owners.whole);

    expect(request.state).toBe('completed');
    expect(linesOf(owners.whole)).toEqual([
      ...PASSIVE,
      'https://H/',
      ...PASSIVE.map((line) => line.replace('H', 'www.H')),
      'https://H/sitemap.xml',
      'https://H/contact/',
      `https://H${PLUGIN}/oven.js?ver=2.1`,
      `https://H${PLUGIN}/readme.txt`,
    ]);
    expect(
      log.filter(({ method, agent }) => method !== 'GET' || !/\bct-scan\//.test(agent)),
    ).toEqual([]);
    expectAdmittedAndPaced(request, log);
    expect(request.result.unread).toEqual([{ kind: 'page', reason: 'robots', count: 1 }]);
  });

  test('a series that was signed under passive-site-v1 gets no request beyond that', async () => {
    expect(await product.finished(owners.earlier)).toMatchObject({
      state: 'completed',
      profile: 'passive-site-v1',
    });
    expect(linesOf(owners.earlier)).toEqual(PASSIVE);
  });

  test('a defaced site is in the agency’s mailbox once, and Check now gives one “over”', async () => {
    const { host } = owners.defaced;
    const alerts = () => lab.mail.mailTo(AGENCY).filter(({ subject }) => /^Alert/.test(subject));
    const patience = { timeoutMs: 120_000 };
    const first = await product.finished(owners.defaced);
    const raised = await waitFor('the alert', () => alerts()[0], patience);
    expect(raised.text).toMatch(new RegExp(`${host}[^]*LabCrew`));

    defaced.publishFile('index.html', '<title>Bakery</title><p>Fresh bread every morning.');
    const { check, left } = await product.command(
      'sites',
      'recheck',
      host,
      '--wait',
      '--as',
      'Sam',
    );
    expect([check.asked_by, check.fixed.map(({ id }) => id), left]).toEqual([
      'Sam',
      expect.arrayContaining(['site-defaced']),
      2,
    ]);
    const over = await waitFor('the end of the alert', () => alerts()[1], patience);
    expect(alerts().map(({ subject }) => subject)).toEqual([
      expect.stringContaining(`Alert for ${host}`),
      `Alert over for ${host}`,
    ]);
    await expect(product.command('sites', 'recheck', owners.earlier.host)).rejects.toThrow(
      /allow only the regular checks/,
    );

    // For a person to look at.
    const delays = [
      raised.at - eventTimes(first, 'finished')[0],
      over.at - Date.parse(check.finished_at),
    ];
    keepSample('alerts/delays-ms.json', JSON.stringify(delays));
    for (const [name, { html }] of Object.entries({ raised, over }))
      keepSample(`alerts/${name}.html`, html);
  });

  test('a reviewed site gets no request unless its name servers are seen to be the same', async () => {
    const [domain, host] = ['reviewed.com', 'shop.reviewed.com'];
    await domains.register(domain);
    // With a zone of its own, the host keeps its address while the domain's servers fail.
    await lab.dns.publish({ name: host, type: 'NS', value: 'ns1.example.net' });
    const site = await lab.addSite({ host });
    site.publishFile('robots.txt', 'User-agent: *\nDisallow: /\n');
    const wishes = { repeat: 'weekly', months: '12' };
    await product.customer(host, product.url, wishes).signAndConfirm();
    const [{ id }] = await product.command('proofs', 'list');

    async function runBy(...command: string[]) {
      const before = logOf(site).length;
      await product.command(...command);
      const { series } = await waitFor('the run to end', async () => {
        const shown = await product.command('requests', 'show', `${id}`);
        return shown.series.next_run_at !== null && shown;
      });
      return { ...series, wasContacted: logOf(site).length > before };
    }
    const review = () =>
      runBy('proofs', 'review', `${id}`, '--evidence', 'We host it under contract 7.');
    const checkNow = () => runBy('sites', 'recheck', host);

    const first = await review();
    expect(first).toMatchObject({
      wasContacted: true,
      name_servers: ['ns1.example.net', 'ns2.example.net'],
    });
    expect(Date.parse(first.review_until)).toBeGreaterThan(Date.parse(first.ends_on));
    expect(await checkNow()).toMatchObject({ wasContacted: true, state: 'active' });

    await lab.dns.start([domain]);
    expect(await checkNow()).toMatchObject({ wasContacted: false, state: 'active' });

    await lab.dns.start();
    await domains.moveTo(domain, ['ns1.example.net', 'ns.elsewhere.org']);
    expect(await checkNow()).toMatchObject({
      wasContacted: false,
      state: 'paused',
      suspension: 'name_servers_changed',
    });
    await lab.mail.waitForMail(AGENCY, ({ text }) => text.includes('ns.elsewhere.org'));
    // This week's regular check has been made.
    expect(await review()).toMatchObject({ wasContacted: false, state: 'active' });
  });
});
