import { loadConfig } from '../../../../runtime/config';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { listInvitations } from '../../../../service/authorization/invitations/manage';
import { Warnings } from '../../../../service/ops/monitoring/warnings';
import { overview } from '../../../../service/ops/monitoring/overview';
import { connect } from '../../../../service/platform/db/connect';
import { migrate } from '../../../../service/platform/db/migrate';
import { digests } from '../../../../service/results/news/rows';
import { call } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { sendDigest } from '../../../support/digest';
import { makeHome } from '../../../support/home';
import { TestService } from '../../../support/service';
import { startSmtp } from '../../../support/smtp';
import { migrateTo } from '../../../support/earlier-home';

// The states of schema 13 that one real home cannot be in all at once.

const now = Date.now();
const DIGESTS = [
  ['accepted', null],
  ['quiet', null],
  ['deferred', '451 Try later'],
  ['refused', '554 Not wanted'],
  ['unknown', 'The mail server hung up.'],
  ['sending', null],
].map(([state, fault], n) => ({ id: n + 1, made_at: now - HOUR + n, state, items: 1, fault }));

async function givenSchema13(settings: object) {
  const home = makeHome({ port: 0, profile: 'passive-site-v1', ...settings });
  const db = await connect(loadConfig({ CT_SCAN_HOME: home }));
  await migrateTo(db, 13);
  await db('installation').insert([
    { name: 'schema', value: '13' },
    { name: 'told_test', value: JSON.stringify({ isOpen: true }) },
    { name: 'told_worker', value: JSON.stringify({ at: now - 2 * HOUR, isOpen: true }) },
  ]);
  await db('digests').insert(DIGESTS);
  const old = now - 20 * DAY;
  for (const [id, mail] of [
    [1, { state: 'pending' }],
    // It waited for longer than mail is listed, and then met no answer.
    [2, { state: 'unknown', attempts: 1, first_tried_at: now - DAY, handed_at: now - DAY }],
  ] as const) {
    const email = `client-${id}@example.com`;
    await db('invitations').insert({
      id,
      identity: String(id).repeat(32),
      state: 'open',
      contact_name: '',
      contact_email: email,
      mailbox: email,
      contact_key: String(id).repeat(64),
      invited_by: 'tester',
      created_at: old,
      kept_until: now + DAY,
    });
    const site = { target: `https://site-${id}.example.com/`, site: `site-${id}.example.com` };
    await db('invited_sites').insert({
      invitation_id: id,
      ...site,
      frequency: 'weekly',
      months: 12,
    });
    const times = { created_at: old, due_at: old };
    await db('invitation_mail').insert({
      invitation_id: id,
      kind: 'invitation',
      ...times,
      ...mail,
    });
  }
  await migrate(db).finally(() => db.destroy());
  return home;
}

onEachDatabase((database) => {
  test('invitations, digests, warnings and the test mail go on from where schema 13 left them', async () => {
    const smtp = await startSmtp();
    const settings = { operator_email: 'operator@example.com', smtp_url: smtp.url };
    const s = await TestService.startIn(
      await givenSchema13({ ...(await database()), ...settings }),
    );
    const warnings = new Warnings(s.ctx);
    async function mailAfter(ms: number) {
      s.advance(ms);
      await warnings.sendDue();
      await s.service.tasks.run('mail');
      return smtp.received
        .splice(0)
        .map(({ to, raw }) => `${to} ${/^Subject: (.*)/m.exec(raw)[1]}`);
    }

    expect((await mailAfter(0)).sort()).toEqual([
      expect.stringMatching(/^client-1@example.com /),
      'operator@example.com ct-scan can send mail',
    ]);
    const { items } = await listInvitations(s.ctx, {});
    expect(items.map(({ mail }) => mail.state)).toEqual(['unknown', 'accepted']);
    expect((await overview(s.ctx)).failed_invitation_mail).toBe(1);

    // The silent worker was told of already, so only its return is news.
    expect(await mailAfter(20 * MINUTE)).toEqual([]);
    await call(s, 'claim').expect(200);
    expect(await mailAfter(0)).toEqual(['operator@example.com ct-scan: a worker is back']);

    expect(await digests(s.db).orderBy('id')).toMatchObject(DIGESTS);
    expect((await sendDigest(s)).doubtful.map(({ id }) => id)).toEqual([6, 5]);
    expect(await mailAfter(0)).toEqual([expect.stringContaining('may not have reached you')]);
  });
});
