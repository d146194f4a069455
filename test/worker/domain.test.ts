import { readFileSync } from 'node:fs';
import { PROFILES } from '../../plugin/contract/profiles';
import { DAY, MINUTE } from '../../runtime/time';
import { LocalGuard } from '../../worker/local/local-guard';
import { lookUpDomain } from '../../worker/supervisor/domain/look-up';
import { Registries } from '../../worker/supervisor/domain/registries';
import { Pacer } from '../../worker/supervisor/pacer';
import { answer, type Handler, redirect, type Site } from './rig/fake-internet';
import { refusal } from './rig/fake-service';
import { Rig } from './rig/rig';

const SERVICES = [
  [['com'], ['http://plain.example.net/', 'https://rdap.example.net/v1']],
  [['org'], ['https://private.example.net/']],
];
const json = (value: unknown) => answer(200, JSON.stringify(value));
const record = (daysLeft: number, more = {}) =>
  json({
    events: [{ eventAction: 'expiration', eventDate: new Date(Date.now() + daysLeft * DAY) }],
    entities: [{ roles: ['registrant'], handle: 'Pat Doe' }],
    ...more,
  });

let rig: Rig;
let iana: Site;
let registry: Site;
let hidden: Site;
let registries: Registries;

beforeAll(async () => {
  rig = await Rig.create();
  const { internet } = rig;
  [iana, registry, hidden] = ['data.iana.org', 'rdap.example.net', 'private.example.net'].map(
    (host) => internet.site({}, host),
  );
  const port = await internet.addTlsServer(internet.authority.issue([iana.host, registry.host]));
  iana.ports[443] = registry.ports[443] = port;
  hidden.lookUp = () => [hidden.address, '10.0.0.1'];
});
afterAll(() => rig.close());
beforeEach(() => {
  registries = new Registries(readFileSync(rig.internet.authority.file, 'utf8'));
  iana.routes = { '/rdap/dns.json': json({ services: SERVICES }) };
  registry.routes = { '/v1/domain/example.com': record(300) };
  rig.internet.zone = { 'NS example.com': ['b.example.net', 'a.example.net'] };
  for (const seen of [iana.hits, registry.hits, rig.internet.questions]) seen.length = 0;
});
afterEach(() => jest.restoreAllMocks());

function lookUp(host = 'example.com', { wallLimitMs = 20_000, dnsQuestions = 60 } = {}) {
  return lookUpDomain({
    hosts: [host],
    limits: { ...PROFILES['site-care-v1'].lookups!, dnsQuestions },
    userAgent: 'ct-scan/test',
    guard: new LocalGuard(wallLimitMs, 10_000),
    network: rig.internet,
    registries,
  });
}

test('sites share one answer, and a registry gets one request a second', async () => {
  const found = await Promise.all(
    ['example.com', 'shop.example.com', 'other.com'].map((host) => lookUp(host)),
  );
  expect(found[1].registration).toEqual({ expiresAt: expect.any(String), isLapsed: false });
  expect(found[2].registration).toEqual({ unknown: 'not_in_registry' });
  expect(JSON.stringify(found)).not.toContain('Pat Doe');
  expect([iana.hits.length, registry.hits.length]).toEqual([1, 2]);
  expect(registry.hits[1].startedAt - registry.hits[0].startedAt).toBeGreaterThanOrEqual(1000);
});

describe('with no pause between requests', () => {
  let ahead: number;
  beforeEach(() => {
    ahead = 0;
    const now = Date.now.bind(Date);
    jest.spyOn(Date, 'now').mockImplementation(() => now() + ahead);
    jest.spyOn(Pacer.prototype, 'quietAt').mockReturnValue(0);
  });

  async function requestsAfter(...waits: number[]): Promise<number[]> {
    const counts = [];
    for (const wait of [0, ...waits]) {
      ahead += wait;
      await lookUp();
      counts.push(registry.hits.length);
    }
    return counts;
  }

  test.each<[string, Handler, number]>([
    ['a distant end is asked about once a week', record(300), 7 * DAY],
    ['an end that comes into view is asked about then', record(32), 2 * DAY],
    ['a near one is asked about again soon', record(10), 10 * MINUTE],
    ['Retry-After is obeyed', answer(429, '', { 'retry-after': '7200' }), 120 * MINUTE],
    ['a registry that fails is left alone', answer(503), 10 * MINUTE],
  ])('%s', async (_name, handler, wait) => {
    registry.routes['/v1/domain/example.com'] = handler;
    expect(await requestsAfter(wait - 3 * MINUTE, 4 * MINUTE)).toEqual([1, 1, 2]);
  });

  test('the last list of registries serves while IANA is down', async () => {
    await lookUp();
    iana.routes = {};
    expect(await requestsAfter(8 * DAY)).toEqual([1, 2]);
  });

  test.each<[string, Handler]>([
    ['a web page', answer(200, '<p>Hello')],
    ['another domain’s record', record(10, { ldhName: 'other.com' })],
    ['an error with status 200', json({ errorCode: 500 })],
    ['too much', record(10, { more: 'x'.repeat(600_000) })],
    ['a hang-up', (response) => response.socket.destroy()],
    ['a redirect to a private address', redirect('https://private.example.net/')],
    ['a redirect to plain HTTP', redirect('http://rdap.example.net/')],
    ['redirects without end', redirect('/v1/domain/example.com')],
  ])('%s says nothing about the registration', async (_name, handler) => {
    registry.routes['/v1/domain/example.com'] = handler;
    expect((await lookUp()).registration).toEqual({ unknown: 'registry_failed' });
    expect(iana.hits.length + registry.hits.length).toBeLessThanOrEqual(4);
    expect(hidden.dialled).toEqual([]);
  });
});

test('a registry needs a good certificate, a public address, and a place in IANA’s list', async () => {
  expect((await lookUp('example.org')).registration).toEqual({ unknown: 'registry_failed' });
  expect((await lookUp('example.de')).registration).toEqual({ unknown: 'no_registry_service' });
  registries = new Registries('');
  expect((await lookUp()).registration).toEqual({ unknown: 'registry_failed' });
  expect([iana.hits.length, hidden.dialled.length]).toEqual([1, 0]);
});

test('what does not fit into the questions or the time is left unknown', async () => {
  iana.routes['/rdap/dns.json'] = () => undefined;
  const { registration } = await lookUp('example.com', { dnsQuestions: 3, wallLimitMs: 300 });
  expect(rig.internet.questions).toHaveLength(3);
  expect(registration).toEqual({ unknown: 'registry_failed' });
});

test('nothing is asked about a platform’s tenant', async () => {
  expect(await lookUp('bakery.myshopify.com')).toMatchObject({ isPlatform: true });
  expect([...rig.internet.questions, ...iana.hits]).toEqual([]);
});

describe('a worker', () => {
  // With no room for the second look at a site that is down.
  beforeAll(() => rig.startWorker({ wallLimitsMs: { scan: 50_000, check: 50_000 } }));

  test('has every lookup admitted, and none but those', async () => {
    const site = rig.internet.site({ '/robots.txt': answer(200, 'User-agent: *\nDisallow: /') });
    rig.internet.zone['TXT example.com'] = ['v=spf1 include:gone.example.net -all', 'secret=1'];
    const ticket = rig.service.offerJob(site.target, {}, { profile: 'site-care-v1' });
    const { assessment } = (await ticket.receipt()).result;

    const admitted = ticket.calls.flatMap(({ body }) => body.lookup ?? []);
    expect(admitted.flatMap(({ questions = [] }) => questions)).toEqual(rig.internet.questions);
    expect(admitted.flatMap(({ registry = [] }) => registry)).toEqual([
      'https://data.iana.org/rdap/dns.json',
      'https://rdap.example.net/v1/domain/example.com',
    ]);
    expect(assessment.domain.nameServers).toEqual(['a.example.net', 'b.example.net']);
    expect(assessment.findings.map(({ id }) => id)).toContain('spf-invalid');
    expect(assessment.passed).toContain('caa-blocks-renewal');
  });

  test('asks nothing more after Stop, and leaves the site alone', async () => {
    const site = rig.internet.site();
    rig.internet.zone['TXT example.com'] = ['v=spf1 include:next.example.net -all'];
    const lookup = (nth: number) => (nth > 1 ? refusal('job_cancelled') : undefined);
    const ticket = rig.service.offerJob(site.target, { lookup }, { profile: 'site-care-v1' });
    expect(await ticket.receipt()).toMatchObject({ error: 'admission_job_cancelled' });
    expect(rig.internet.questions).toContain('TXT example.com');
    expect(rig.internet.questions).not.toContain('TXT next.example.net');
    expect([...site.hits, ...iana.hits]).toEqual([]);
  });

  test('tells of a lapsed domain where there is no site to scan and no proof to find', async () => {
    const site = rig.internet.site({}, 'lapsed-bakery.com');
    site.lookUp = () => [];
    registry.routes['/v1/domain/lapsed-bakery.com'] = record(-3);
    const scheduled = { wants_sighting: true, registry_requests: 4 } as const;
    const ends = await Promise.all([
      rig.service.offerJob(site.target, {}, { profile: 'site-care-v1' }).receipt(),
      rig.service.offerCheck(site.target, 'dns_txt', {}, scheduled).controlResult(),
      rig.service.offerCheck(site.target, 'meta_tag', {}, scheduled).controlResult(),
    ]);
    for (const { sighting } of ends) {
      expect(sighting).toMatchObject({
        troubles: [{ id: 'site-down' }],
        registration: [{ id: 'domain-expiring', evidence: { code: 'domain_ended' } }],
      });
    }
    const earlier = rig.service.offerCheck(site.target, 'dns_txt', {}, { wants_sighting: true });
    await earlier.controlResult();
    expect(earlier.count('lookup')).toBe(0);
  });
});
