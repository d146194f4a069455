import { SECOND } from '../../../../runtime/time';
import { readTry } from '../../../../service/compliance/evidence/record';
import { buildSiteResult } from '../../../../worker/scanner/site/result';
import { hopOf, pageOf } from '../../../core/pages';
import { call, callExtended, completed, refOf } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { givenQueued } from '../../../support/given';
import { admit, startScan } from '../../../support/series';
import { TestService } from '../../../support/service';

async function givenScan(profile: string, settings = {}) {
  const s = await TestService.start({ profile, ...settings });
  await givenQueued(s);
  const job = await startScan(s);
  /** A result for the homepage and `pages` more, with some of its fields changed. */
  function deliver(pages: number, changes = {}, assessed = {}) {
    const urls = [job.target, ...Array.from({ length: pages }, (_, n) => `${job.target}${n}`)];
    const hops = urls.map((url) => hopOf(url));
    const seen = { page: pageOf({ url: job.target }), hops: hops.slice(0, 1) };
    const built = buildSiteResult(job.target, seen, new Date(s.now()), {
      profile: profile as never,
      hops,
    });
    const result = { ...built, ...changes, assessment: { ...built.assessment, ...assessed } };
    return callExtended(s, 'result', { ...completed(refOf(job), result), obstacle: null });
  }
  return { s, job, deliver };
}

onEachDatabase((database) => {
  test('60 requests are admitted, and each is in the evidence', async () => {
    const { s, job, deliver } = await givenScan('site-care-v1', await database());
    for (let count = 0; count < 60; count += 1) {
      const host = job.hosts[Number(count % 7 === 3)];
      await callExtended(s, 'admit', { ...refOf(job), kind: 'http', host }).expect(200);
      s.advance(SECOND + count);
    }
    expect((await admit(s, job)).body.reason).toBe('budget_exhausted');
    await deliver(59).expect(200);

    const { admissions } = await readTry(s.db, await s.row(job.id));
    expect(admissions.filter(({ kind, url }) => kind === 'scan' && url !== null)).toHaveLength(60);
  });
});

test('a passive-site-v1 job takes no result that is wider than its profile', async () => {
  const { s, job, deliver } = await givenScan('passive-site-v1');
  await admit(s, job).expect(200);
  const refusals = [
    await deliver(0, { profile: 'site-care-v1' }),
    await deliver(20),
    await deliver(0, { unread: [] }),
    await deliver(1, {}, { read: ['/', '/0'] }),
    await deliver(0, {}, { passed: ['cloaking'] }),
  ];
  expect(refusals.map(({ body }) => body.error)).toEqual([
    ...Array(3).fill('result_scope_mismatch'),
    ...Array(2).fill('result_semantics_invalid'),
  ]);
  await deliver(19).expect(200);
});

test('a site-care-v1 result counts as read only what was asked for', async () => {
  const { s, job, deliver } = await givenScan('site-care-v1');
  await admit(s, job).expect(200);
  await deliver(1, {}, { read: ['/', '/elsewhere'] }).expect(422);
  await deliver(1, {}, { read: ['/', '/0'] }).expect(200);
});

test('a worker that does not name site-care-v1 is never given it', async () => {
  const s = await TestService.start({ profile: 'site-care-v1' });
  await givenQueued(s);
  s.advance(2 * SECOND);
  const answers = [
    await call(s, 'claim'),
    await callExtended(s, 'claim'),
    await callExtended(s, 'claim', { profiles: ['r2-header-v1', 'passive-site-v1'] }),
    await callExtended(s, 'claim', { profiles: ['site-care-v1'] }),
  ];
  expect(answers.map(({ body }) => body.job?.profile ?? body.job)).toEqual([
    null,
    null,
    null,
    'site-care-v1',
  ]);
});
