import { readFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { embeddedIpv4, isPublicAddress } from '../../core/address';
import { PROFILES } from '../../plugin/contract/profiles';
import { LocalChecker } from '../../worker/local/checker';
import { CONNECTIONS_PER_ADDRESS, SCANS_PER_ADDRESS } from '../../worker/supervisor/address-limits';
import { findDestinations } from '../../worker/supervisor/network/destination';
import { waitFor } from '../lab/wait';
import { answer, type Handler, page, type Site } from './rig/fake-internet';
import { grant, refusal, type Script } from './rig/fake-service';
import { type Rig, withRig } from './rig/rig';

const NOT_PUBLIC = { reason: 'address_not_public', detail: '' };

test.each([
  [['11.0.0.1', '::ffff:11.0.0.2', '64:ff9b::b00:3'], ['11.0.0.1']],
  [
    ['2003::1', '11.0.0.1', '11.0.0.2', '11.0.0.3', '11.0.0.4'],
    ['11.0.0.1', '11.0.0.2', '11.0.0.3', '2003::1'],
  ],
  [['::ffff:11.0.0.1'], NOT_PUBLIC],
  ...[
    '::ffff:10.0.0.1',
    '::ffff:7f00:1',
    '64:ff9b::a9fe:1',
    '64:ff9b:1::b00:1',
    '::11.0.0.1',
    '2002:b00:1::1',
  ].map((other) => [['11.0.0.1', other], NOT_PUBLIC]),
])('of %j, %j is dialled', async (addresses, expected) => {
  const resolver = { addresses: async () => addresses };
  expect(await findDestinations(resolver, 'example.com', new AbortController().signal)).toEqual(
    expected,
  );
});

test.each(['::ffff:11.0.0.1', '64:ff9b::b00:1'])(
  '%s stands for an address, and is not public',
  (ip) => {
    expect([embeddedIpv4(ip), isPublicAddress(ip)]).toEqual(['11.0.0.1', false]);
  },
);

/** As long as a test may take. Within a request's usual ten seconds, a busy machine starts no crowd. */
const HOLD_MS = 120_000;
const PATIENCE = { timeoutMs: HOLD_MS };

/** Sites on one address, whose robots.txt is held back until `release`. */
function crowd(rig: Rig, count: number) {
  const held: (() => void)[] = [];
  let isHolding = true;
  const robots: Handler = (response, request) => {
    const send = () => answer(404)(response, request);
    if (isHolding) held.push(send);
    else send();
  };
  const sites = Array.from({ length: count }, () =>
    rig.internet.site({ '/robots.txt': robots, '/': page('<p>Bread') }),
  );
  for (const site of sites) site.lookUp = () => [sites[0].address];
  function release(): void {
    isHolding = false;
    for (const send of held) send();
  }
  const untilFull = () =>
    waitFor('the address to be full', () => held.length >= CONNECTIONS_PER_ADDRESS, PATIENCE);
  const offer = ({ target }: Site, script: Script = {}) =>
    rig.service.offerJob(target, { http: (nth) => grant(nth, { timeout_ms: HOLD_MS }), ...script });
  return { sites, held, release, untilFull, offer };
}

test.concurrent(
  'a silent address is passed over, within the same admission',
  withRig(async (rig) => {
    const site = rig.internet.site();
    site.lookUp = () => ['11.9.9.9', site.address];
    const silent: PassThrough[] = [];
    const { resolver, hasRoute } = rig.internet;
    const dial = (address: string, port: number) =>
      address === site.address
        ? rig.internet.dial(address, port)
        : silent[silent.push(new PassThrough()) - 1];
    await rig.startWorker({ network: { resolver, hasRoute, dial } });

    const ticket = rig.service.offerJob(site.target);
    expect(await ticket.receipt()).toMatchObject({ outcome: 'completed', obstacle: null });
    expect([ticket.count('http'), site.requests.length]).toEqual([2, 2]);
    expect(silent.map(({ destroyed }) => destroyed)).toEqual([true, true]);
  }),
);

test.concurrent(
  'a site that has only IPv6 is not called down by a worker that has none',
  withRig(async (rig) => {
    const site = Object.assign(rig.internet.site(), { lookUp: () => ['2003::1'] });
    const { resolver, hasRoute } = rig.internet;
    const dial = () =>
      new PassThrough().destroy(Object.assign(new Error(), { code: 'ENETUNREACH' }));
    await rig.startWorker({ network: { resolver, hasRoute, dial } });

    const { obstacle, result } = await rig.service
      .offerJob(site.target, {}, { profile: 'passive-site-v1' })
      .receipt();
    expect(obstacle.reason).toBe('ipv6_only');
    expect(result.assessment.findings.map(({ id }) => id)).toEqual(['page-not-assessed']);
  }),
);

describe('a crowd on one address', () => {
  const profiles = Object.values(PROFILES);
  const usual = profiles.map(({ requestTimeoutMs }) => ({ requestTimeoutMs }));
  beforeAll(() => profiles.forEach((each) => Object.assign(each, { requestTimeoutMs: HOLD_MS })));
  afterAll(() => profiles.forEach((each, n) => Object.assign(each, usual[n])));

  test(
    'a request that waits for its address has no admission yet, and Stop ends the wait',
    withRig(async (rig) => {
      const { sites, release, untilFull, offer } = crowd(rig, CONNECTIONS_PER_ADDRESS + 1);
      await rig.startWorker();
      const [last, ...others] = sites;
      const running = others.map((site) => offer(site));
      await untilFull();

      // A request looks its host up just before it waits, and only then does the Stop come.
      const [shared] = last.lookUp();
      let isWaiting = false;
      last.lookUp = () => {
        isWaiting = true;
        return [shared];
      };
      const stopped = offer(last, {
        probe: () => (isWaiting ? refusal('job_cancelled') : undefined),
      });
      expect((await stopped.receipt()).error).toBe('admission_job_cancelled');
      release();
      for (const ticket of running) expect((await ticket.receipt()).outcome).toBe('completed');
      expect([stopped.count('http'), last.requests]).toEqual([0, []]);
    }),
  );

  test(
    'a list on one address waits its turn, and holds up no other address',
    withRig(async (rig) => {
      const { sites, held, release, untilFull } = crowd(rig, 2 * SCANS_PER_ADDRESS);
      const checker = await LocalChecker.start({
        profile: 'passive-site-v1',
        config: rig.config,
        concurrency: SCANS_PER_ADDRESS + 1,
        network: rig.internet,
        extraCertificates: readFileSync(rig.internet.authority.file, 'utf8'),
      });
      try {
        const outcomes = Promise.all(sites.map(({ target }) => checker.check(target)));
        await untilFull();
        expect(await checker.check(rig.internet.site().target)).toMatchObject({ obstacle: null });
        expect(held).toHaveLength(CONNECTIONS_PER_ADDRESS);
        release();
        expect(await outcomes).toMatchObject(sites.map(() => ({ obstacle: null })));
      } finally {
        await checker.close();
      }
    }),
  );

  test(
    'a worker starts no more scans on one address than the limit, and the rest when there is room',
    withRig(async (rig) => {
      const { sites, release, untilFull, offer } = crowd(rig, SCANS_PER_ADDRESS + 1);
      await rig.startWorker({ config: { ...rig.config, concurrency: SCANS_PER_ADDRESS + 2 } });
      const tickets = sites.map((site) => offer(site));
      const unstarted = () => tickets.filter((ticket) => ticket.count('start') === 0);
      await waitFor('the scans to start', () => unstarted().length <= 1, PATIENCE);
      await untilFull();
      // A later job overtakes the one that waits.
      await offer(rig.internet.site()).first('start');

      expect(unstarted()).toHaveLength(1);
      release();
      for (const ticket of tickets) expect((await ticket.receipt()).outcome).toBe('completed');
    }),
  );
});
