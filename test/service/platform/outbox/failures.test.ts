import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { HOUR } from '../../../../runtime/time';
import { MAIL } from '../../../../service/entry/letters/registry';
import { transact } from '../../../../service/platform/context/transaction';
import { addMail } from '../../../../service/platform/outbox/outbox';
import { sendDueMail } from '../../../../service/platform/outbox/send-due';
import { greetingName } from '../../../../service/platform/outbox/smtp';
import { setConnected, siteName } from '../../../../service/platform/wordpress/sites';
import { REFUSALS, startRefusingServer } from '../../../lab/refusals';
import { waitFor } from '../../../lab/wait';
import { PAGES_URL, signIn, viaBridge } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { givenSigned } from '../../../support/given';
import { TestService } from '../../../support/service';

const OPERATOR = { operator_email: 'team@example.org' };
const QUOTA = REFUSALS.find(([, step, reply]) => step === 'END' && reply.includes('5.4.5'));

let server: Awaited<ReturnType<typeof startRefusingServer>>;
beforeEach(async () => void (server = await startRefusingServer()));
afterEach(() => server.stop());

const start = (settings: object = OPERATOR) =>
  TestService.start({ smtp_url: `smtp://user:password@127.0.0.1:${server.port}`, ...settings });
const add = (s: TestService, kind: string) =>
  transact(s.ctx, (tx) => addMail(tx, { recipient: 'operator', kind }, s.now()));
const sendWith = (s: TestService, kinds: object) =>
  sendDueMail(s.ctx, { ...MAIL, operator: { ...MAIL.operator, kinds } });

async function sendOne(s: TestService) {
  const id = await add(s, 'network_back');
  await s.service.tasks.run('mail');
  return s.db('outbox').where({ id }).first();
}

test('by SMTP only the recipient’s own fault ends a mail, and the rest leaves later, once', async () => {
  const s = await start();
  for (const refusal of REFUSALS) {
    server.refuse(refusal);
    const { id, state, fault } = await sendOne(s);
    expect([...refusal.slice(0, 3), state]).toEqual(refusal);
    expect(fault).toContain(refusal[2].slice(0, 3));
    // On a slow machine its next try would meet another refusal.
    await s.db('outbox').where({ id }).increment('due_at', HOUR);
  }
  server.refuse();
  s.advance(2 * HOUR);
  await s.service.tasks.run('mail');
  expect(server.accepted).toHaveLength(REFUSALS.filter((each) => each[3] === 'pending').length);
  expect(server.greetings.filter((name) => !/^[a-z\d-]+\.[a-z]/i.test(name))).toEqual([]);
});

test.each([
  ['mx.example.net', 'https://checks.example.com', undefined, 'mx.example.net'],
  ['3f2a9c', 'https://checks.example.com', 'a@example.org', 'checks.example.com'],
  ['ip-10-0-0-1.ec2.internal', 'http://10.0.0.1:8787', 'a@example.org', 'example.org'],
  ['3f2a9c', 'http://[::1]:8787', undefined, 'ct-scan.localdomain'],
])('on %s, at %s and as %s, the greeting names %s', (machine, url, mail_from, name) => {
  expect(greetingName({ url, config: { mail_from }, current: {} }, machine)).toBe(name);
});

test('a mail that is too large goes without its PDF', async () => {
  const s = await start();
  server.answer = (step, text) =>
    step === 'END' && text.includes('application/pdf') ? '552 Message is too long.' : undefined;
  const pdf = { filename: 'a.pdf', contentType: 'application/pdf', content: Buffer.from('%PDF') };
  await add(s, 'large');
  await sendWith(s, { large: { write: () => ({ subject: 'A', blocks: [], attachments: [pdf] }) } });
  expect(await s.db('outbox').pluck('state')).toEqual(['accepted']);
  expect(server.accepted).toEqual([expect.not.stringContaining('a.pdf')]);
});

test('slow mail to strangers holds up no other, even one that is written later', async () => {
  const s = await start();
  const held = [];
  server.answer = (step, text) =>
    step === 'RCPT' && text.includes('owner-') ? new Promise((go) => held.push(go)) : undefined;
  for (let n = 0; n < 5; n += 1) await givenSigned(s);
  await waitFor('three slow hand-offs', () => held.length === 3);
  for (let n = 0; n < 5; n += 1) await add(s, 'network_back');
  await waitFor('the other mail', () => server.accepted.length === 5);
  expect(held).toHaveLength(3);
  server.refuse();
  held.forEach((go) => go('250 OK'));
  await s.service.tasks.run('mail');
  expect(server.accepted).toHaveLength(10);
});

test('failing mail shows until a test mail works, which hurries what waits', async () => {
  const s = await start();
  const admin = await signIn(s);
  const failing = async () => (await admin.get('/overview')).body.mail.failing;
  server.refuse(REFUSALS.find((each) => each[3] === 'failed'));
  await sendOne(s);
  expect(await failing()).toBeNull();

  server.refuse(QUOTA);
  const { id } = await sendOne(s);
  await s.db('outbox').where({ id }).increment('due_at', HOUR);
  expect((await admin.post('/mail/test').expect(200)).body).toEqual({
    to: OPERATOR.operator_email,
    state: 'failed',
    fault: expect.stringContaining('5.4.5'),
  });
  expect((await failing()).fault).toContain('5.4.5');

  server.refuse();
  await (await signIn(s, 'view')).post('/mail/test').expect(403);
  expect((await ctScan(s.home, ['mail', 'test', '--json'])).json().state).toBe('accepted');
  await s.service.tasks.run('mail');
  expect(await failing()).toBeNull();
  expect(server.accepted).toHaveLength(2);
});

test('a digest without an address shows, and so does one that was put off', async () => {
  const s = await start({});
  const admin = await signIn(s);
  const digest = async () => (await admin.get('/overview')).body.mail.digest;
  expect((await digest()).state).toBe('no_address');
  expect((await admin.post('/mail/test').expect(409)).body.message).toContain('operator_email');

  const { revision } = (await admin.get('/settings')).body;
  await admin.post('/settings', { revision, values: OPERATOR }).expect(200);
  expect(await digest()).toEqual({ state: 'working', fault: null, is_missed: false });

  server.refuse(QUOTA);
  const outage = { fault: 'resolver_failed', since: 1, until: 2, left_out: 1 };
  await transact(s.ctx, async (tx) => {
    const mail_id = await addMail(tx, { recipient: 'operator', kind: 'digest' }, s.now());
    const row = { id: 1, made_at: s.now(), items: 0, outage: JSON.stringify(outage), mail_id };
    await tx.db('digests').insert(row);
  });
  await s.service.tasks.run('mail');
  expect(await digest()).toEqual({
    state: 'deferred',
    fault: expect.stringContaining('5.4.5'),
    is_missed: true,
  });
});

describe('through WordPress', () => {
  const site = { answer: [], mails: 0, server: undefined };
  async function connected() {
    site.mails = 0;
    site.server = createServer(async (req, res) => {
      if ((await json(req)).to) site.mails += 1;
      const [status, body, headers] = site.answer;
      res.writeHead(status, { connection: 'close', ...headers });
      res.end(typeof body === 'string' ? body : JSON.stringify(body));
    });
    await once(site.server.listen(0, '127.0.0.1'), 'listening');
    const s = await TestService.start(OPERATOR);
    const mail_url = `http://127.0.0.1:${site.server.address().port}/mail`;
    const hello = { pages_url: PAGES_URL, mail_url, take_over: false };
    await viaBridge(s, 'POST', '/bridge/hello', hello).expect(200);
    return s;
  }
  afterEach(() => once(site.server.close(), 'close'));

  test('an error is retried only if it cannot have come after wp_mail', async () => {
    const s = await connected();
    const begun = { 'x-ct-mail-begun': '1' };
    for (const [state, ...answer] of [
      ['pending', 503, '<h1>Back soon</h1>', { 'retry-after': '600' }],
      ['pending', 500, '<h1>Error establishing a database connection</h1>'],
      ['pending', 500, { code: 'wp_die', message: 'Fehler beim Aufbau einer Verbindung' }],
      ['accepted', 200, '<b>Warning</b>: Undefined variable\n{"sent":true}'],
      ['unknown', 500, { code: 'wp_die' }, begun],
      // The plugin of 0.2.0 does not mark its start.
      ['unknown', 500, { code: 'internal_server_error' }],
      ['unknown', 502, { code: 'mail_failed', data: { status: 502 } }],
      ['unknown', 503, 'Backend fetch failed', { 'retry-after': '5' }],
    ]) {
      site.answer = answer;
      const mail = await sendOne(s);
      expect([mail.state, ...answer]).toEqual([state, ...answer]);
      await s.db('outbox').delete();
    }
  });

  test('the plugin’s mark tells of PHP’s errors, and not of a gateway’s', async () => {
    const s = await connected();
    await setConnected(s.ctx, [siteName(PAGES_URL)], true);
    for (const [state, ...answer] of [
      ['pending', 500, { code: 'internal_server_error' }],
      ['unknown', 500, { code: 'internal_server_error' }, { 'x-ct-mail-begun': '1' }],
      ['unknown', 504, { code: 'upstream_timeout' }],
    ]) {
      site.answer = answer;
      expect([(await sendOne(s)).state, ...answer]).toEqual([state, ...answer]);
      await s.db('outbox').delete();
    }
  });

  test('a gateway that is down costs one mail its certainty, and the rest wait', async () => {
    const s = await connected();
    site.answer = [502, 'Bad Gateway'];
    for (let n = 0; n < 3; n += 1) await sendOne(s);
    expect(site.mails).toBe(1);
    site.answer = [200, { sent: true }];
    s.advance(HOUR);
    await s.service.tasks.run('mail');
    const states = await s.db('outbox').orderBy('id').pluck('state');
    expect([site.mails, ...states]).toEqual([3, 'unknown', 'accepted', 'accepted']);
  });
});
