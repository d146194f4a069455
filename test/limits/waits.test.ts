import { DAY, MINUTE, SECOND } from '../../runtime/time';
import { confirmErasure, previewErasure } from '../../service/compliance/privacy/erasure';
import { queueWebhook, purgeWebhookCalls } from '../../service/platform/webhooks/calls';
import { sendDue } from '../../service/platform/webhooks/send';
import { alertNotice } from '../../service/results/alerts/webhook';
import { givenSigned } from '../support/given';
import { invite } from '../support/invitations';
import { TestService } from '../support/service';
import { startSmtp } from '../support/smtp';
import { eitherSide, stopClock } from './clock';

let start: number;

beforeEach(() => {
  start = stopClock(Math.floor(Date.now() / SECOND) * SECOND);
});

const after = (ms: number, probe) => eitherSide(start + ms, probe);

test('the list of an address’s unconfirmed requests opens for 7 days', async () => {
  const s = await TestService.start({ unconfirmed_mail_limit: 1 });
  for (let n = 0; n < 2; n += 1) await givenSigned(s, { email: 'busy@example.org' });
  const link = await s.mailedLink('waiting');
  expect(await after(7 * DAY, async () => (await s.http.get(link)).status)).toEqual([200, 410]);
});

test('an erasure’s token is good for 15 minutes', async () => {
  const { ctx } = await TestService.start();
  const { confirm_token } = await previewErasure(ctx, 'anna@example.com');
  const outcome = () =>
    confirmErasure(ctx, confirm_token).then(
      () => 'erased',
      ({ message }) => message,
    );
  expect(await after(15 * MINUTE, outcome)).toEqual([
    'erased',
    expect.stringContaining('over 15 minutes old'),
  ]);
});

test.each([
  ['a contact', (s) => givenSigned(s)],
  ['a client', (s) => invite(s, 'one.example.com,anna@example.com')],
])('mail to %s is tried for three days', async (_recipient, send) => {
  const smtp = await startSmtp();
  smtp.script = 'busy';
  const s = await TestService.start({ smtp_url: smtp.url, profile: 'passive-site-v1' });
  await send(s);
  const stateAfterTry = async () => {
    await s.db('outbox').update({ due_at: 0 });
    await s.service.tasks.run('mail');
    return (await s.db('outbox').first()).state;
  };
  await stateAfterTry();
  expect(await after(3 * DAY, stateAfterTry)).toEqual(['pending', 'failed']);
});

test('a webhook call is tried for three days, and on record for 30', async () => {
  const url = 'http://127.0.0.1/hook';
  jest.spyOn(globalThis, 'fetch').mockImplementation(async () => new Response('', { status: 503 }));
  const s = await TestService.start({ webhook_urls: [url] });
  await queueWebhook(s.db, (await givenSigned(s)).id, 'request.confirmed', start);
  const isKeptUp = async () => {
    await s.db('webhook_calls').update({ due_at: 0 });
    await sendDue(s.ctx, url, alertNotice);
    return (await s.db('webhook_calls').first()).due_at !== null;
  };
  expect(await after(3 * DAY, isKeptUp)).toEqual([true, false]);
  const records = async () => {
    await purgeWebhookCalls(s.db, s.now());
    return (await s.db('webhook_calls')).length;
  };
  expect(await after(30 * DAY, records)).toEqual([1, 0]);
});
