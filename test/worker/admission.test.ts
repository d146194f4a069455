import type { RefusalReason } from '../../plugin/contract/refusals';
import { demandFresh } from '../../worker/supervisor/guard';
import { waitFor } from '../lab/wait';
import { answer, hang, page } from './rig/fake-internet';
import { grant, refusal, type Twist } from './rig/fake-service';
import { Rig, withRig } from './rig/rig';

let rig: Rig;
beforeAll(async () => {
  rig = await Rig.create();
  await rig.startWorker();
});
afterAll(() => rig.close());

const oneRequestSite = () => rig.internet.site({ '/robots.txt': answer(403) });

test.concurrent.each<[string, string, Twist]>([
  ['a cancelled job', 'job_cancelled', refusal('job_cancelled')],
  ['a spent budget', 'budget_exhausted', refusal('budget_exhausted')],
  ['the kill switch', 'integration_disabled', refusal('ct_scan_disabled')],
  ['a fault in the service', 'admission_error', refusal('admission_error')],
  ['a lock that stays busy', 'queue_busy', refusal('queue_busy')],
  ['an unsigned grant', 'response_invalid', { fault: 'unsigned' }],
  ['a grant signed with another key', 'response_invalid', { fault: 'wrong_key' }],
  ['a grant for another call', 'response_invalid', { fault: 'other_nonce' }],
  ['a grant with an extra field', 'response_invalid', grant(1, { extra: 1 })],
  ["a probe's answer", 'response_invalid', { body: { ok: true, live: true } }],
  ['an outsize answer', 'guard_unavailable', grant(1, { extra: 'x'.repeat(20_000) })],
  ['a dropped connection', 'guard_unavailable', { fault: 'dropped' }],
  ['silence', 'guard_timeout', { delayMs: 600_000 }],
])('%s lets nothing reach the site', async (_name, reason, twist) => {
  const site = oneRequestSite();
  expect(await rig.service.offerJob(site.target, { http: () => twist }).receipt()).toMatchObject({
    outcome: 'failed',
    result: null,
    error: `admission_${reason}`,
    obstacle: null,
  });
  expect(site.dialled).toEqual([]);
});

test.concurrent.each<RefusalReason>(['rate_wait', 'queue_busy', 'admission_write_failed'])(
  '%s is waited out',
  async (reason) => {
    const ticket = rig.service.offerJob(oneRequestSite().target, {
      http: (nth) => (nth === 1 ? refusal(reason, 300) : undefined),
    });
    expect((await ticket.receipt()).outcome).toBe('completed');
    const [refused, granted] = ticket.calls.filter(({ step }) => step === 'http');
    expect(granted!.at - refused!.at).toBeGreaterThanOrEqual(300);
  },
);

test.concurrent.each<[string, Twist]>([
  ['a service that restarts', { fault: 'dropped' }],
  ['a database that restarts', refusal('admission_error')],
  ['a call that arrived twice', refusal('ct_scan_replay')],
])('the scan outlasts %s, and dials only once it is admitted', async (_name, twist) => {
  const site = oneRequestSite();
  const ticket = rig.service.offerJob(site.target, {
    http: (nth) => (nth <= 2 ? twist : undefined),
  });
  expect((await ticket.receipt()).outcome).toBe('completed');
  expect([ticket.count('http'), site.dialled.length]).toEqual([3, 1]);
});

test.concurrent(
  'a grant that has run out lets nothing reach the site',
  withRig(async (own) => {
    await own.startWorker({ slackMs: 0 });
    const site = own.internet.site();
    const http = (nth: number) => ({ ...grant(nth, { valid_ms: 20 }), delayMs: 50 });
    const { error } = await own.service.offerJob(site.target, { http }).receipt();
    expect([error, site.dialled]).toEqual(['admission_expired', []]);
  }),
);

test('a permit is checked once more at the moment of use', () => {
  expect(() => demandFresh({ connectBy: performance.now(), finishBy: Infinity })).toThrow(
    'expired',
  );
});

test.concurrent.each([
  ['admission_job_cancelled', refusal('job_cancelled')],
  ['admission_response_invalid', grant(1)],
])('%s at the second request discards the first', async (error, twist) => {
  const site = rig.internet.site();
  const ticket = rig.service.offerJob(site.target, {
    http: (nth) => (nth > 1 ? twist : undefined),
  });
  expect(await ticket.receipt()).toMatchObject({ error, result: null });
  expect(site.dialled).toHaveLength(1);
});

describe('where lost grants have used up the service’s budget', () => {
  function scanAdmitting(requests: number) {
    const scripts = ['/a.js', '/b.js', '/c.js'].map((path) => `<script src="${path}"></script>`);
    const site = rig.internet.site({
      '/': page(`<!doctype html><title>Bakery</title><p>Fresh bread.</p>${scripts.join('')}`),
    });
    const http = (nth: number) => (nth > requests ? refusal('budget_exhausted') : undefined);
    const ticket = rig.service.offerJob(site.target, { http }, { profile: 'site-care-v1' });
    return { site, ticket };
  }

  test.concurrent('a scan keeps what it has read, and counts the rest as unread', async () => {
    const { site, ticket } = scanAdmitting(6);
    const { outcome, result } = await ticket.receipt();
    expect([outcome, site.requests.at(-1), ticket.count('http')]).toEqual([
      'completed',
      'https /a.js',
      7,
    ]);
    expect(result.requests).toHaveLength(6);
    expect(result.unread).toEqual([{ kind: 'script', reason: 'time', count: 2 }]);
    expect(result.assessment).not.toHaveProperty('named');
  });

  test.concurrent('a scan that lacks the homepage fails, and does not blame the site', async () => {
    const { site, ticket } = scanAdmitting(1);
    expect(await ticket.receipt()).toMatchObject({
      error: 'admission_budget_exhausted',
      result: null,
      obstacle: null,
    });
    expect(site.requests).toEqual(['https /robots.txt']);
  });
});

test.concurrent.each<[RefusalReason, string]>([
  ['job_cancelled', 'admission_job_cancelled'],
  ['ct_scan_disabled', 'admission_integration_disabled'],
])('%s cuts a hanging request at the next probe', async (reason, error) => {
  const site = rig.internet.site({ '/robots.txt': hang });
  const ticket = rig.service.offerJob(site.target, {
    probe: () => (site.hits.length > 0 ? refusal(reason) : undefined),
  });
  expect((await ticket.receipt()).error).toBe(error);
  await waitFor('the cut', () => site.hits[0]?.endedAt);
});

test.concurrent('Stop ends a scan that is waiting out a crawl delay', async () => {
  const site = rig.internet.site({ '/robots.txt': answer(200, 'User-agent: *\nCrawl-delay: 60') });
  const ticket = rig.service.offerJob(site.target, {
    probe: (nth) => refusal(nth === 1 || site.hits.length === 0 ? 'queue_busy' : 'job_cancelled'),
  });
  expect((await ticket.receipt()).error).toBe('admission_job_cancelled');
  expect(site.dialled).toHaveLength(1);
});

test.concurrent.each<[string, Twist]>([
  ['lost', { fault: 'dropped' }],
  ['forged', { ...refusal('job_cancelled'), fault: 'unsigned' }],
  ['failing', refusal('admission_error')],
])('a %s probe does not end the scan', async (_name, twist) => {
  const site = rig.internet.site();
  const ticket = rig.service.offerJob(site.target, { probe: () => twist });
  site.routes['/robots.txt'] = (response) => void ticket.first('probe').then(() => response.end());
  expect(await ticket.receipt()).toMatchObject({ outcome: 'completed', obstacle: null });
});

test.concurrent('an expired authorization is refused without a call', async () => {
  const expires_at = Math.floor(Date.now() / 1000) - 1;
  const ticket = rig.service.offerJob(oneRequestSite().target, {}, { expires_at });
  const { receipt } = await waitFor('the quarantine', async () =>
    (await rig.spool.list()).quarantined.find((entry) => entry.receipt.id === ticket.work.id),
  );
  expect([receipt.error, ticket.count('http')]).toEqual(['admission_expired', 0]);
});

test.concurrent('a host that is not listed as proven is not asked for', async () => {
  const ticket = rig.service.offerJob(oneRequestSite().target, {}, { hosts: ['example.net'] });
  expect([(await ticket.receipt()).outcome, ticket.count('http')]).toEqual(['failed', 0]);
});

test.concurrent('a start whose answer is lost is repeated', async () => {
  const ticket = rig.service.offerJob(oneRequestSite().target, {
    start: (nth) => (nth === 1 ? { fault: 'dropped' } : undefined),
  });
  expect([(await ticket.receipt()).outcome, ticket.count('start')]).toEqual(['completed', 2]);
});

test.concurrent('a start that is never confirmed is reported, and nothing is scanned', async () => {
  const ticket = rig.service.offerJob(oneRequestSite().target, {
    start: () => ({ fault: 'dropped' }),
  });
  expect((await ticket.receipt()).error).toBe('admission_guard_unavailable');
  expect(ticket.count('http')).toBe(0);
});

test.concurrent.each([
  ['ends at its wall limit', 2500, hang, 'scanner_timeout'],
  [
    'does not wait for a turn that lies beyond its wall limit',
    60_000,
    answer(200, 'User-agent: *\nCrawl-delay: 60'),
    'admission_scan_deadline',
  ],
])('a scan %s', (_name, limitMs, robots, error) =>
  withRig(async (own) => {
    await own.startWorker({ wallLimitsMs: { scan: limitMs, check: limitMs } });
    const ticket = own.service.offerJob(own.internet.site({ '/robots.txt': robots }).target);
    expect((await ticket.receipt()).error).toBe(error);
  })(),
);
