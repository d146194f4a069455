import { HOUR, SECOND } from '../../runtime/time';
import { ClientLimiter } from '../../service/entry/http/client-limiter';
import { isTimely } from '../../service/entry/http/replay';
import { resendLink } from '../../service/authorization/intake/resend';
import { demandWellFormed } from '../../service/authorization/queue/record-receipt';
import { signIn } from '../support/admin';
import { completed } from '../support/basic-worker';
import { aFinding, openForm } from '../support/drafts';
import { givenCompleted, givenConfirmed } from '../support/given';
import { TestService } from '../support/service';

/** The statuses of the answers at the limit and one past it. */
async function around(limit: number, send) {
  return [(await send(limit)).status, (await send(limit + 1)).status];
}

test('a signature is good for 300 s either way', () => {
  const now = 1_800_000_000;
  const timely = [-301, -300, 300, 301].map((skew) => isTimely(`${now + skew}`, now * SECOND));
  expect(timely).toEqual([false, true, true, false]);
});

test('a result may be nested 16 deep', () => {
  const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);
  const offer = (depth) => () => demandWellFormed({ config: {} }, completed({}, nested(depth)));
  expect(offer(16)).not.toThrow();
  expect(offer(17)).toThrow();
});

test('a client’s quota is used to the last, and lasts exactly an hour', () => {
  const limiter = new ClientLimiter();
  const waits = [0, 0, 0, HOUR - 1, HOUR].map((now) => limiter.take('192.0.2.1', 2, now));
  expect(waits).toEqual([0, 0, HOUR, 1, 0]);
});

test('forms, admin calls and lists', async () => {
  const s = await TestService.start();
  const admin = await signIn(s);
  const post = (body) => s.http.post('/edit').type('form').send(body);
  const fields = (count) => Array.from({ length: count }, (_, n) => `f${n}=1`).join('&');
  const pause = (bytes) => admin.post('/pause', '{"paused":false}'.padEnd(bytes));
  const requests = (count) => Array.from({ length: count }, (_, n) => ({ id: n + 1 }));
  expect({
    formBytes: await around(32 * 1024, (bytes) => post('a='.padEnd(bytes, 'a'))),
    formFields: await around(120, (count) => post(fields(count))),
    adminBytes: await around(4 * 2 ** 20, pause),
    rows: await around(200, (limit) => admin.get('/requests', { limit })),
    revocations: await around(200, (n) => admin.post('/revocations', { requests: requests(n) })),
  }).toEqual({
    formBytes: [200, 413],
    formFields: [200, 413],
    adminBytes: [200, 413],
    rows: [200, 422],
    revocations: [200, 422],
  });
});

test('an inbox gets six status links a day, whichever requests they are for', async () => {
  const s = await TestService.start();
  const sent = [];
  for (const times of [3, 3, 1]) {
    const { id } = await givenConfirmed(s, { email: 'owner@example.org' });
    for (let n = 0; n < times; n += 1) {
      sent.push(await resendLink(s.ctx, id));
      await s.service.tasks.run('mail');
    }
  }
  expect(sent).toEqual([...Array(6).fill(true), false]);
});

test('a review’s text, findings and files', async () => {
  const s = await TestService.start();
  const admin = await signIn(s);
  const { id } = await givenCompleted(s);
  const review = await openForm(admin, 'review', id);
  const hold = await openForm(admin, 'hold', id);
  const addFinding = () => review.call('findings', { fields: aFinding('One more') });
  const addFile = () => hold.upload('letter.txt', Buffer.from('Keep it.'));
  for (let n = 1; n < 100; n += 1) await addFinding().expect(200);
  for (let n = 1; n < 40; n += 1) await addFile().expect(200);
  const values = (bytes) => ({ a: 'a'.repeat(bytes - '{"a":""}'.length) });
  expect({
    summary: await around(12_000, (length) => review.preview({ summary: 'a'.repeat(length) })),
    text: await around(512 * 1024, (bytes) => review.call('values', { values: values(bytes) })),
    findings: await around(100, addFinding),
    files: await around(40, addFile),
  }).toEqual({ summary: [200, 422], text: [200, 422], findings: [200, 422], files: [200, 422] });
});
