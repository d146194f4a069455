import { MINUTE, SECOND } from '../../../../runtime/time';
import { callExtended, refOf } from '../../../support/basic-worker';
import { givenConfirmed } from '../../../support/given';
import {
  claimLook,
  givenSeries,
  look,
  nextRun,
  scan,
  series,
  STANDING_SETTINGS,
} from '../../../support/series';
import { TestService } from '../../../support/service';

const start = (profile = 'site-care-v1') => TestService.start({ ...STANDING_SETTINGS, profile });
const toHost = (host: string) => ({ reason: 'tag_redirect', detail: `https://${host}/robots.txt` });
const TWINS = { website: 'example.org' };

async function offered(s: TestService, { status }) {
  const { text } = await s.http.get(status);
  const setup = await s.http.get(/\/setup\/[\w-]+/.exec(text)[0]);
  const mail = (await s.mails()).map((each) => each.text).join();
  return [text, setup.text, mail].map((each) => each.includes('theme.liquid'));
}

test('an earlier signature does not cover a tag', async () => {
  const s = await start('passive-site-v1');
  const owner = await givenConfirmed(s);
  expect(await offered(s, owner)).toEqual([false, false, false]);
  await s.post(owner.status, { method: 'meta_tag' }).expect(400);
  await s.post(owner.status, { tag_on: owner.host }).expect(400);

  await s.post(owner.status, { method: 'dns_txt' }).expect(303);
  const task = await claimLook(s);
  await s.db('requests').update({ control_method: 'meta_tag' });
  const { body } = await callExtended(s, 'admit', {
    ...refOf(task),
    kind: 'control',
    host: task.host,
  });
  expect(body).toMatchObject({ ok: false, reason: 'profile_unknown' });
});

test('a tag proves the twin that the homepage leads to, in one attempt', async () => {
  const s = await start();
  const owner = await givenConfirmed(s, TWINS);
  expect(await offered(s, owner)).toEqual([true, true, true]);
  await s.post(owner.status, { method: 'meta_tag' }).expect(303);
  expect((await look(s, toHost('www.example.org'))).host).toBe('example.org');
  expect((await look(s, ['other', owner.challenge])).host).toBe('www.example.org');
  expect(await s.row(owner.id)).toMatchObject({
    state: 'queued',
    proven_hosts: 'www.example.org',
    control_attempts: 1,
  });
});

test('one look has six requests, a second apart, and none after Stop', async () => {
  const s = await start();
  s.stopClock();
  const owner = await givenConfirmed(s);
  async function begin() {
    s.advance(2 * MINUTE);
    await s.db('requests').update({ look_at: null, control_state: 'pending' });
    await s.post(owner.status, { method: 'meta_tag' }).expect(303);
    const task = await claimLook(s);
    return async (waitMs = SECOND) => {
      s.advance(waitMs);
      const call = { ...refOf(task), kind: 'control', host: task.host };
      const { body } = await callExtended(s, 'admit', call);
      return body.reason ?? body.sequence;
    };
  }
  let admit = await begin();
  const answers = [await admit(), await admit(-SECOND / 2)];
  for (let more = 0; more < 6; more += 1) answers.push(await admit(2 * SECOND));
  expect(answers).toEqual([1, 'rate_wait', 5, 6, 7, 8, 9, 'budget_exhausted']);
  expect((await s.row(owner.id)).control_attempts).toBe(1);

  admit = await begin();
  expect([await admit(), await admit()]).toEqual([2, 5]);
  await s.post(owner.stop).expect(200);
  expect(await admit()).toBe('job_cancelled');
});

test('no other redirect is followed, and a miss says what is wrong', async () => {
  const s = await start();
  const owner = await givenConfirmed(s, TWINS);
  async function attempt(...seen: Parameters<typeof look>[1][]) {
    s.advance(MINUTE);
    await s.post(owner.status, { method: 'meta_tag' }).expect(303);
    for (const each of seen) await look(s, each);
    expect((await claimLook(s))?.method).not.toBe('meta_tag');
    await s.db('requests').update({ look_at: null });
    return (await s.http.get(owner.status)).text;
  }
  await s.db('requests').update({ look_at: null });
  expect(await attempt(toHost('example.net'))).toContain('redirects to https://example.net/');
  expect(await attempt(toHost('www.example.org'), toHost('example.org'))).toContain('left: 1 of 3');
  expect(await attempt([owner.challenge.slice(0, 40)])).toContain('Part of the code is missing');
});

test('a series looks for the tag before each run, and leaves the site alone once it is gone', async () => {
  const s = await start();
  const { id, proof, status } = await givenSeries(s, TWINS, 'meta_tag');

  await nextRun(s, id);
  expect((await look(s, { reason: 'tag_refused', detail: '503' })).method).toBe('meta_tag');
  s.advance(10 * MINUTE);
  await look(s, toHost('www.example.org'));
  await look(s, proof);
  expect((await scan(s)).hosts).toEqual(['www.example.org']);

  await nextRun(s, id);
  expect((await look(s, { reason: 'tag_missing' })).host).toBe('www.example.org');
  expect((await series(s, id)).proof_lost_at).not.toBeNull();
  await nextRun(s, id);
  expect((await look(s, { reason: 'no_record' })).method).toBe('dns_txt');

  await s.post(`${status}/look`, { method: 'meta_tag' }).expect(303);
  await look(s, proof);
  expect((await series(s, id)).proof_lost_at).toBeNull();
});
