import { execFileSync } from 'node:child_process';
import { DAY, HOUR } from '../../runtime/time';
import { findDestinations } from '../../worker/supervisor/network/destination';
import { systemNetwork } from '../../worker/supervisor/network/network';
import { OwnNetwork } from '../../worker/supervisor/network/own-network';
import { Calendar } from '../lab/calendar';
import { Lab } from '../lab/lab';
import { ADDRESSES, assignAddresses } from '../lab/network';
import { describeWith } from '../lab/requirements';

const AGENCY = 'agency@example.org';
const { signal } = new AbortController();

describeWith(['lab', 'faketime'], 'a failure of our own network', () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());
  afterEach(() => lab.dns.start());

  test.each(['refused', 'closed', 'silent'] as const)(
    'is known from one site’s lookup when the resolver is %s',
    async (how) => {
      const own = new OwnNetwork(systemNetwork(ADDRESSES.dns));
      await lab.dns.breakDown(how);
      const run = own.watch();
      await findDestinations(run.resolver, lab.newHost(), signal);
      expect(await run.ownFault()).toBe('resolver_failed');
      await lab.dns.start();
      await own.whenUp(signal);
      expect(own.fault).toBeNull();
    },
  );

  test('is known from one site’s connection when there is no route', async () => {
    const own = new OwnNetwork(systemNetwork(ADDRESSES.dns));
    execFileSync('ip', ['address', 'delete', `${ADDRESSES.spare}/32`, 'dev', 'lo']);
    const run = own.watch();
    await new Promise((resolve) => run.dial(ADDRESSES.spare, 443).on('close', resolve));
    const fault = await run.ownFault().finally(assignAddresses);
    await own.whenUp(signal);
    expect([fault, own.fault]).toEqual(['uplink_failed', null]);
  });

  test('is one notice, where a site’s own name servers are that site’s trouble', async () => {
    const calendar = await Calendar.start(lab, {
      profile: 'passive-site-v1',
      offer_standing: 'true',
      operator_email: AGENCY,
      advisory_updates: 'false',
      poll_seconds: 1,
      digest: 'off',
    });
    const { product } = calendar;
    const sites = await lab.addSites(3);
    const [byRecord, byFile, byReview] = await Promise.all(
      sites.map(({ host }) =>
        product.customer(host, product.url, { repeat: 'daily', months: '12' }).signAndConfirm(),
      ),
    );
    for (const site of sites) site.publishFile('index.html', '<title>Shop</title><p>Welcome');
    await byRecord.proveByDns();
    byFile.publishFile(sites[1]);
    await byFile.askForCheck('https_file');
    await product.authorize((await product.request(byReview)).id);
    await calendar.settle();
    const passADay = () => calendar.passTo(calendar.now() + DAY + HOUR, Number.MAX_SAFE_INTEGER);
    await product.command('digest', 'send');
    const toOwners = () => lab.mail.received.filter(({ recipients }) => recipients[0] !== AGENCY);
    const [mailed, requested] = [toOwners().length, lab.nginx.accessLog().length];

    await lab.dns.breakDown('servfail');
    await passADay();
    expect(await product.command('digest', 'preview')).toMatchObject({
      items: [],
      outage: { fault: 'resolver_failed', until: null, left_out: 3 },
    });
    expect(lab.nginx.accessLog()).toHaveLength(requested);

    await lab.dns.start([byRecord.host]);
    await passADay();
    const { items, outage } = await product.command('digest', 'send');
    expect(outage).toMatchObject({ until: expect.any(String), left_out: 3 });
    expect(items).toMatchObject([
      {
        site: byRecord.host,
        news: [{ id: 'site-down', evidence: expect.stringMatching(/name servers/) }],
      },
    ]);
    const listed = await product.command('sites', 'list');
    expect(listed.map(({ authorization }) => authorization)).toEqual(Array(3).fill('active'));
    expect(
      sites.map(
        (site) => site.requestLines().filter((line) => line === 'GET /robots.txt').length > 1,
      ),
    ).toEqual([false, true, true]);
    expect(toOwners()).toHaveLength(mailed);
  });
});
