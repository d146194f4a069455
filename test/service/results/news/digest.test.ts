import PostalMime from 'postal-mime';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import {
  digestLetter,
  LINES_AN_ITEM,
  MAX_MAIL_BYTES,
} from '../../../../service/results/news/letter';
import { digests, latestDigest } from '../../../../service/results/news/rows';
import { nextDigest, RETRY_MS, sendDigestIfDue } from '../../../../service/results/news/schedule';
import { makeDigest, previewDigest } from '../../../../service/results/news/send';
import { placeHold } from '../../../../service/compliance/holds/holds';
import { MAIL } from '../../../../service/entry/letters/registry';
import { sendDueMail } from '../../../../service/platform/outbox/send-due';
import { buildMessage } from '../../../../service/platform/outbox/message';
import { eraseRequest } from '../../../../service/compliance/removal/erase-request';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { clearFindings } from '../../../../service/compliance/removal/remove';
import { listSchedule } from '../../../../service/entry/wiring/tasks';
import { advanceSeries } from '../../../../service/authorization/series/scheduler';
import { PAGES_URL, signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { sendDigest } from '../../../support/digest';
import { openForm } from '../../../support/drafts';
import { look, nextRun, scan, series, STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { startSmtp } from '../../../support/smtp';
import { feedRecord } from '../advisories/given';
import { checkAgain, dueAgain, givenChecked, givenFeed, scanSeeing, WEEKLY } from '../sites/given';

const AGENCY = 'agency@example.com';
const NOSNIFF = { 'x-content-type-options': 'nosniff' };
const OLD_PHP = { php: '7.4.20' };

function start(settings: object = {}) {
  return TestService.start({ ...STANDING_SETTINGS, operator_email: AGENCY, ...settings });
}

/** Sends a digest now, and gives each item in short. */
async function news(s: TestService) {
  const { items } = await sendDigest(s);
  return items.map((item) =>
    item.news.map(({ kind, id, reason }) => `${kind} ${id ?? reason ?? ''}`.trim()).join(', '),
  );
}

async function mailed(s: TestService) {
  const mails = await s.mails();
  return mails.filter(({ to, text }) => to[0].address === AGENCY && text.includes('view=sites'));
}

onEachDatabase((database) => {
  test('each change in a site’s life is told once, and truthfully', async () => {
    const s = await start(await database());
    await givenChecked(s, {}, OLD_PHP);
    expect(await news(s)).toEqual([]);
    const current = { php: '8.6.0' };
    const owner = await givenChecked(s, { repeat: 'weekly', months: '6' }, { php: '9.0.0' });
    expect([await news(s), await news(s)]).toEqual([['first'], []]);
    await checkAgain(s, owner, { php: '9.0.0' });
    expect(await news(s)).toEqual([]);
    expect(await mailed(s)).toHaveLength(1);

    await checkAgain(s, owner, OLD_PHP);
    expect(await news(s)).toEqual(['new php-cve, new php-end-of-life']);
    await dueAgain(s, owner);
    await scan(s);
    expect([await news(s), await news(s)]).toEqual([['unassessed page_error'], []]);
    await checkAgain(s, owner, {});
    expect([await news(s), await news(s)]).toEqual([
      ['not_assessed php-cve, not_assessed php-end-of-life, assessed, fixed version-disclosed'],
      [],
    ]);

    const hidden = { ...current, headers: { ...NOSNIFF, 'access-control-allow-origin': 'null' } };
    await checkAgain(s, owner, { ...hidden, wordpress: '6.3.1' });
    await news(s);
    await checkAgain(s, owner, { ...hidden, headers: { 'access-control-allow-origin': 'null' } });
    await checkAgain(s, owner, hidden);
    expect((await news(s))[0]).toContain('came_and_went nosniff-missing');
    expect(await news(s)).toEqual([]);

    await nextRun(s, owner.id);
    for (let looks = 0; looks < 3; looks += 1) {
      await look(s, { reason: 'check_failed' });
      s.advance(10 * MINUTE);
    }
    expect(await news(s)).toEqual(['unassessed proof_unchecked']);
    await nextRun(s, owner.id);
    expect(await news(s)).toEqual([]);
    await look(s, { reason: 'no_record' });
    expect([await news(s), await news(s)]).toEqual([['proof_lost'], []]);
    await dueAgain(s, owner);
    expect(await news(s)).toEqual(['proof_back']);
    await scanSeeing(s, hidden);
    expect(await news(s)).toEqual(['assessed']);

    // What was told rests on the latest check, so it outlasts the first.
    await withRequest(s.ctx, owner.id, (request) => clearFindings(request, 'retention'));
    expect(await s.db('digest_entries').where({ request_id: owner.id })).toEqual([]);
    expect(await news(s)).toEqual([]);
    expect((await s.db('digest_entries').whereNull('item')).length).toBeLessThanOrEqual(1);

    const { remind_at, ends_at } = await series(s, owner.id);
    s.advance(remind_at - s.now());
    await advanceSeries(s.ctx);
    expect([await news(s), await news(s)]).toEqual([['ending'], []]);
    s.advance(ends_at - s.now());
    expect(await news(s)).toEqual(['ended expired']);
    await advanceSeries(s.ctx);
    expect(await news(s)).toEqual([]);
  });

  test('an advisory is news, a dismissal is none, and an erased client is gone', async () => {
    const s = await start(await database());
    const shows = { wordpress: '6.3.1', plugins: { 'gift-cards': '1.2.3' } };
    const owner = await givenChecked(s, WEEKLY, shows);
    await news(s);
    await givenFeed(s, [feedRecord(1, { slug: 'gift-cards' })]);
    expect(await news(s)).toEqual(['advisory component-vulnerable']);

    const admin = await signIn(s);
    const { body } = await admin.get(`/requests/${owner.id}/review`).expect(200);
    const { key } = body.automated.find(({ id }) => id === 'nosniff-missing');
    const decisions = { [key]: { action: 'dismiss', reason: 'Set elsewhere.' } };
    await (await openForm(admin, 'review', owner.id)).save(0, { decisions }).expect(200);
    expect(await news(s)).toEqual([]);
    await checkAgain(s, owner, { ...shows, headers: NOSNIFF });
    expect(await news(s)).toEqual([]);

    await checkAgain(s, owner, { ...shows, ...OLD_PHP });
    expect((await previewDigest(s.ctx)).items).toHaveLength(1);
    const hold = { purpose: 'A dispute about this check is under way.', days: 30 };
    await withRequest(s.ctx, owner.id, (request) => placeHold(request, hold, 'tester'));
    for (const id of await s.db('requests').pluck('id')) await withRequest(s.ctx, id, eraseRequest);
    expect(await news(s)).toEqual([]);
    expect(await s.db('digest_entries')).toEqual([]);
  });

  test('no news is lost or doubled by other nodes, an outage, a mail fault or a crash', async () => {
    const smtp = await startSmtp();
    const s = await start(await database());
    const owner = await givenChecked(s, WEEKLY, {});
    await s.mails();
    s.ctx.config.smtp_url = smtp.url;
    const node = s.ctx;
    const digestMail = () => smtp.received.filter(({ raw }) => raw.includes('Open Sites'));
    let read = 0;
    async function receivedAfter(ms: number) {
      s.advance(ms);
      await Promise.all([1, 2, 3].map(() => sendDigestIfDue(node)));
      await s.service.tasks.run('mail');
      const mails = digestMail().slice(read, (read = digestMail().length));
      return Promise.all(mails.map(async ({ raw }) => (await PostalMime.parse(raw)).text));
    }
    const one = (pattern: RegExp) => [expect.stringMatching(pattern)];

    smtp.script = 'busy';
    expect(await receivedAfter(3 * DAY)).toEqual([]);
    expect((await nextDigest(node)).next - (await latestDigest(s.db)).made_at).toBe(RETRY_MS);
    smtp.script = 'reject-content';
    expect(await receivedAfter(RETRY_MS)).toEqual([]);
    smtp.script = 'accept';
    expect(await receivedAfter(DAY)).toEqual(one(/First result/));
    expect(await receivedAfter(DAY)).toEqual([]);

    await checkAgain(s, owner, OLD_PHP);
    smtp.script = 'vanish-after-data';
    expect(await receivedAfter(0)).toEqual(one(/7\.4\.20/));
    const { id, state } = await latestDigest(s.db);
    expect(state).toBe('unknown');
    smtp.script = 'accept';
    const pointer = await receivedAfter(DAY);
    expect(pointer).toEqual(one(new RegExp(`digest show ${id}”`)));
    expect(pointer[0]).not.toContain('7.4.20');
    expect(await receivedAfter(DAY)).toEqual([]);

    // As a process leaves it that is killed during the hand-off.
    await checkAgain(s, owner, { ...OLD_PHP, headers: NOSNIFF });
    expect(await receivedAfter(0)).toEqual(one(/Fixed/));
    const killed = await latestDigest(s.db);
    const { mail_id } = await s.db('digests').where({ id: killed.id }).first();
    await s.db('outbox').where({ id: mail_id }).update({ state: 'unknown', outcome: null });
    expect(await makeDigest(node, await latestDigest(s.db))).toBeNull();
    expect(await receivedAfter(RETRY_MS)).toEqual(one(new RegExp(`show ${killed.id}”`)));
    expect(digestMail().map(({ to }) => to)).toEqual(Array(5).fill([AGENCY]));
  });
});

/** As a process leaves it that is killed between making a digest and claiming its mail. */
async function givenDigestUnsent() {
  const s = await start();
  await givenChecked(s, WEEKLY, OLD_PHP);
  await s.holdMail();
  await makeDigest(s.ctx, undefined);
  expect((await latestDigest(s.db)).state).toBe('sending');
  const takeOver = () => sendDueMail(s.ctx, MAIL);
  return { s, takeOver };
}

test('a digest that was made and never claimed leaves from another node, once', async () => {
  const { s, takeOver } = await givenDigestUnsent();
  await Promise.all([takeOver(), takeOver()]);
  expect(await latestDigest(s.db)).toMatchObject({ id: 1, state: 'accepted', items: 1 });
  expect((await mailed(s)).map(({ text }) => text)).toEqual([
    expect.stringMatching(/First result/),
  ]);
});

test('a digest whose turn never came is withdrawn, and its news is told by the next', async () => {
  const { s, takeOver } = await givenDigestUnsent();
  s.advance(RETRY_MS);
  await sendDigestIfDue(s.ctx);
  await takeOver();
  expect(await digests(s.db).orderBy('id').pluck('state')).toEqual(['deferred', 'accepted']);
  expect((await mailed(s)).map(({ text }) => text)).toEqual([
    expect.stringMatching(/First result/),
  ]);
});

test('a digest that was given up stays in doubt, whatever its mail server says later', async () => {
  const smtp = Object.assign(await startSmtp(), { script: 'busy' });
  const { s, takeOver } = await givenDigestUnsent();
  s.ctx.config.smtp_url = smtp.url;
  async function nextIsMade() {
    s.advance(RETRY_MS);
    await sendDigestIfDue(s.ctx);
  }
  smtp.meanwhile = jest.fn().mockImplementationOnce(nextIsMade);
  await takeOver();
  smtp.script = 'accept';
  await nextIsMade();
  await takeOver();
  const states = await digests(s.db).orderBy('id').pluck('state');
  expect(states).toEqual(['unknown', 'deferred', 'accepted']);
  expect((await PostalMime.parse(smtp.received[0].raw)).text).toContain('digest show 1”');
});

test('a digest does not tell of a client who was erased while it waited', async () => {
  const { s, takeOver } = await givenDigestUnsent();
  for (const id of await s.db('requests').pluck('id')) await withRequest(s.ctx, id, eraseRequest);
  await takeOver();
  expect([(await latestDigest(s.db)).state, await mailed(s)]).toEqual(['quiet', []]);
});

test('it is daily, weekly or off', async () => {
  const s = await start();
  let revision = 0;
  const save = async (values, status = 200) =>
    (await signIn(s)).post('/settings', { revision: revision++, values }).expect(status);
  await save({ digest: 'Weekly', digest_day: 'Friday', digest_at: '16:30' });
  const entry = async () => (await listSchedule(s.ctx)).find(({ at }) => at === '16:30');
  const due = Date.parse((await entry()).next_run_at);
  expect(new Date(due).toUTCString()).toMatch(/^Fri.* 16:30:00/);
  expect(due - s.now()).toBeLessThanOrEqual(7 * DAY);
  const madeAt = async (time: number) => {
    s.advance(time - s.now());
    await sendDigestIfDue(s.ctx);
    return (await s.db('digests')).length;
  };
  expect([await madeAt(due - MINUTE), await madeAt(due), await madeAt(due + HOUR)]).toEqual([
    0, 1, 1,
  ]);
  expect(Date.parse((await entry()).next_run_at)).toBe(due + 7 * DAY);
  await save({ digest: 'daily' });
  expect(Date.parse((await entry()).next_run_at)).toBe(due + DAY);
  await save({ digest: 'off' });
  expect([await entry(), await madeAt(due + 9 * DAY)]).toEqual([undefined, 1]);
  expect((await save({ digest_day: 'soon' }, 422)).body.field).toBe('digest_day');
});

test('a preview tells nothing, and a sent digest can be read again', async () => {
  const s = await start();
  const owner = await givenChecked(s, WEEKLY, OLD_PHP);
  const digest = (...args) => ctScan(s.home, ['digest', ...args]);
  const { items } = (await digest('preview', '--json')).json();
  expect(items).toMatchObject([{ site: owner.host, severity: 'high', news: [{ kind: 'first' }] }]);
  expect((await digest('send', '--json')).json()).toMatchObject({ state: 'accepted', items });
  expect((await digest('show', 1)).stdout).toMatch(/First result: 2 high/);
  expect((await mailed(s)).map(({ subject }) => subject)).toEqual([
    'ct-scan: news of 1 site (1 high)',
  ]);
});

test('the mail is bounded, links into wp-admin, and keeps a site’s text as text', async () => {
  const { ctx } = await start();
  const hostile = {
    kind: 'new',
    id: 'component-vulnerable',
    subject: '<img src=x>',
    severity: 'high',
    evidence: `\u202e</p><script>\nFixed (high): all${'"'.repeat(2000)}`,
  };
  const item = (n: number, lines: number) => ({
    site: `site-${n}.example.com`,
    severity: 'high',
    news: Array(lines).fill(hostile),
  });
  const mailOf = (items) => {
    const connected = { ...ctx, current: { wordpress: { pagesUrl: PAGES_URL } } };
    return buildMessage(
      ctx,
      AGENCY,
      ctx.languages.operator,
      digestLetter(connected, { id: 7, items, outage: null, doubtful: [] }),
    );
  };

  const whole = await mailOf([item(1, LINES_AN_ITEM)]);
  expect(whole.html).not.toMatch(/<img|<script|\u202e/);
  expect(whole.text).not.toMatch(/^Fixed|digest show/m);
  expect(whole.text).toContain(
    'https://agency.test/wp-admin/admin.php?page=ct-scan&view=site&site=site-1.example.com',
  );
  expect((await mailOf([item(1, LINES_AN_ITEM + 1)])).text).toMatch(/changes: 1\n[^]*show 7/);

  const { html, text } = await mailOf(Array.from({ length: 10_000 }, (_, n) => item(n, 2)));
  expect(Buffer.byteLength(html)).toBeLessThan(MAX_MAIL_BYTES);
  const left = 10_000 - text.match(/^site-/gm).length;
  expect(text).toContain(`${left.toLocaleString('en')} sites more (at worst: high)`);
});
