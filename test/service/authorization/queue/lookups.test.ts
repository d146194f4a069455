import { PROFILE_IDS } from '../../../../plugin/contract/profiles';
import { unpack } from '../../../../service/compliance/evidence/archive';
import { exportBundle } from '../../../../service/compliance/evidence/bundle';
import { signIn } from '../../../support/admin';
import { callExtended, completed, refOf } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { sendDigest } from '../../../support/digest';
import { givenConfirmed, givenQueued } from '../../../support/given';
import { admit, givenSeries, nextRun, STANDING_SETTINGS, startScan } from '../../../support/series';
import { TestService } from '../../../support/service';
import { dueAgain, givenProven, resultOf, WEEKLY } from '../../results/sites/given';

const CARE = { ...STANDING_SETTINGS, profile: 'site-care-v1', operator_email: 'a@example.com' };
const REGISTRY = { registry: 'https://rdap.example.net/domain/example.com' };
const questions = (count: number) => ({
  questions: Array.from({ length: count }, (_, n) => `TXT s${n}.example.com`),
});

async function givenScan(settings: object) {
  const s = await TestService.start(settings);
  const owner = await givenQueued(s);
  const job = await startScan(s);
  async function ask(lookup: object) {
    const call = { ...refOf(job), kind: 'lookup', host: job.hosts[0], lookup };
    const { body } = await callExtended(s, 'admit', call);
    return body.sequence ?? body.reason;
  }
  return { s, owner, job, ask };
}

onEachDatabase((database) => {
  test('lookups have a limit of their own, and show in the evidence', async () => {
    const { s, job, ask } = await givenScan({ ...CARE, ...(await database()) });
    const answers = [];
    for (const lookup of [59, 2, 1, 1].map(questions)) answers.push(await ask(lookup));
    for (const lookup of Array(5).fill(REGISTRY)) answers.push(await ask(lookup));
    const spent = 'budget_exhausted';
    expect(answers).toEqual([59, spent, 60, spent, 61, 62, 63, 64, spent]);
    expect((await admit(s, job)).body).toMatchObject({ sequence: 1, http_remaining: 59 });

    const { files } = unpack((await exportBundle(s.ctx, job.id)).bytes);
    const summary = Buffer.from(files.get('summary.html')).toString();
    expect(summary).toMatch(/These 60 questions .*TXT s58\.example\.com/);
    expect(summary).toContain(REGISTRY.registry);
  });
});

test('none is admitted after Stop', async () => {
  const { s, owner, ask } = await givenScan(CARE);
  expect(await ask(questions(1))).toBe(1);
  await s.post(owner.stop);
  expect([await ask(questions(1)), await ask(REGISTRY)]).toEqual(Array(2).fill('job_cancelled'));
});

test('none is admitted under an earlier profile', async () => {
  const { ask } = await givenScan(STANDING_SETTINGS);
  expect([await ask(questions(1)), await ask(REGISTRY)]).toEqual(Array(2).fill('budget_exhausted'));
});

describe('in a look for the proof', () => {
  async function givenLook(s: TestService) {
    const offer = { profiles: PROFILE_IDS, sightings: true };
    const { task } = (await callExtended(s, 'control/claim', offer)).body;
    const call = { ...refOf(task), host: task.host };
    await callExtended(s, 'admit', { ...call, kind: 'control' }).expect(200);
    const { body } = await callExtended(s, 'admit', { ...call, kind: 'lookup', lookup: REGISTRY });
    return { task, outcome: [task.registry_requests, body.sequence ?? body.reason] };
  }

  test('there is none before the first proof, or under an earlier profile', async () => {
    const s = await TestService.start(CARE);
    await s.post((await givenConfirmed(s)).status, { method: 'dns_txt' }).expect(303);
    expect((await givenLook(s)).outcome).toEqual([undefined, 'job_not_running']);

    const earlier = await TestService.start(STANDING_SETTINGS);
    await nextRun(earlier, (await givenSeries(earlier)).id);
    expect((await givenLook(earlier)).outcome).toEqual([undefined, 'budget_exhausted']);
  });

  test('a domain that has lapsed reaches Sites and the digest', async () => {
    const s = await TestService.start(CARE);
    const { id, host } = await givenSeries(s, { website: 'example.com' });
    await nextRun(s, id);
    const { task, outcome } = await givenLook(s);
    expect(outcome).toEqual([4, 1]);
    const critical = (id: string, evidence: object) => [{ id, severity: 'critical', evidence }];
    await callExtended(s, 'control/result', {
      ...refOf(task),
      ...{ method: 'dns_txt', outcome: 'not_found', observed: [] },
      obstacle: { reason: 'no_record', detail: '' },
      sighting: {
        addresses: {},
        troubles: critical('site-down', { code: 'no_address', host }),
        registration: critical('domain-expiring', { code: 'domain_lapsed', domain: host }),
      },
    }).expect(200);

    const news = (await sendDigest(s)).items.flatMap((item) => item.news);
    expect(news.map((each) => each.id)).toContain('domain-expiring');
    const { body } = await (await signIn(s, 'view')).get(`/site?site=${host}`).expect(200);
    expect(body.findings).toContainEqual(
      expect.objectContaining({ state: 'open', evidence: expect.stringContaining('to delete') }),
    );
  });
});

test('changed name servers reach Sites and the digest, across a lookup that failed', async () => {
  const s = await TestService.start(CARE);
  const owner = await givenProven(s, WEEKLY);
  const admin = await signIn(s, 'view');
  const expiresAt = '2030-01-01T00:00:00.000Z';

  async function check(...nameServers: string[]) {
    const job = await startScan(s);
    await admit(s, job).expect(200);
    const seen = resultOf(owner.target, {}, s.now());
    const assessment = {
      ...seen.assessment,
      domain: { name: 'example.com', nameServers, expiresAt },
    };
    const result = { ...seen, profile: 'site-care-v1', assessment };
    await callExtended(s, 'result', { ...completed(refOf(job), result), obstacle: null }).expect(
      200,
    );
    const { items } = await sendDigest(s);
    await dueAgain(s, owner);
    const news = items.flatMap((item) => item.news);
    return news.filter(({ id }) => id === 'nameservers-changed').map(({ kind }) => kind);
  }

  expect(await check('a.example.net')).toEqual([]);
  expect(await check()).toEqual([]);
  expect(await check('b.example.org')).toEqual(['new']);
  const { body } = await admin.get(`/site?site=${owner.host}`).expect(200);
  expect(body.domain).toEqual({
    name: 'example.com',
    name_servers: ['b.example.org'],
    expires_at: expiresAt,
  });
  expect(body.findings).toContainEqual(
    expect.objectContaining({
      state: 'open',
      evidence: expect.stringContaining('were a.example.net'),
    }),
  );
  expect(await check('b.example.org')).toEqual([]);
  expect(await check('a.example.net')).toEqual(['fixed']);
});
