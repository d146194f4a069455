import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { waitAskedBy } from '../../../../runtime/back-off';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { writeFact } from '../../../../service/platform/db/installation';
import { rehearse } from '../../../../service/platform/context/transaction';
import { LockedRequest } from '../../../../service/authorization/requests/locked-request';
import { bodyFor } from '../../../../service/platform/webhooks/body';
import {
  endpointOf,
  purgeWebhookCalls,
  queueWebhook,
  retryFailed,
} from '../../../../service/platform/webhooks/calls';
import { sendDue, webhookSecret } from '../../../../service/platform/webhooks/send';
import { alertNotice } from '../../../../service/results/alerts/webhook';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { givenCompleted, givenConfirmed, givenRunning, givenSigned } from '../../../support/given';
import { TestService } from '../../../support/service';

let calls, statusAt, retryAfter, origin;
const server = createServer(async (req, res) => {
  const body = await text(req);
  calls.push({ path: req.url, headers: req.headers, body, json: JSON.parse(body) });
  res
    .writeHead(statusAt[req.url] ?? 204, { location: '/elsewhere', 'retry-after': retryAfter })
    .end();
});
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${server.address().port}`;
});
beforeEach(() => {
  [calls, statusAt, retryAfter] = [[], {}, ''];
});
afterAll(() => server.close());

onEachDatabase((database) => {
  test('the three steps arrive signed, once each, and name no person or site', async () => {
    const url = `${origin.replace('//', '//crm:p%40ss@')}/hook`;
    const first = await TestService.start(await database());
    await first.stop();
    // Only the service's environment has the address, and a command sends the report.
    const s = await first.sibling({ CT_SCAN_WEBHOOK_URLS: url });
    const { id, host, email, name } = await givenCompleted(s);
    expect((await ctScan(s.home, ['report', 'send', id, '--as', 'rita'])).code).toBe(0);
    await Promise.all([sendDue(s.ctx, url, alertNotice), sendDue(s.ctx, url, alertNotice)]);
    expect(await s.db('webhook_calls')).toEqual([]);

    expect(await s.db('clients').pluck('last_report_at')).toEqual([expect.any(Number)]);
    expect(calls.map(({ json }) => [json.event, json.request]).sort()).toEqual([
      ['report.sent', id],
      ['request.awaiting_review', id],
      ['request.confirmed', id],
    ]);
    for (const { headers, body, json } of calls) {
      const [, t, mac] = /^t=(\d+),v1=(\w+)$/.exec(headers['ct-scan-signature']);
      const expected = createHmac('sha256', webhookSecret(s.ctx)).update(`${t}.${body}`);
      expect(mac).toBe(expected.digest('hex'));
      expect(headers.authorization).toBe(`Basic ${btoa('crm:p@ss')}`);
      expect(json.url).toBe(`${s.ctx.url}/admin?view=request&id=${id}`);
      for (const personal of [host, email, name, 'rita']) expect(body).not.toContain(personal);
    }
  });

  test('a failing endpoint is retried across a restart, and delays no other', async () => {
    const [down, up] = [`${origin}/down/T0KEN`, `${origin}/up`];
    statusAt['/down/T0KEN'] = 307;
    const s = await TestService.start({ ...(await database()), webhook_urls: [down, up] });
    await givenConfirmed(s);
    for (const url of [down, down, up]) await sendDue(s.ctx, url, alertNotice);
    await s.stop();
    expect(calls.map(({ path }) => path).sort()).toEqual(['/down/T0KEN', '/up']);
    expect(s.logs.join('')).not.toContain('T0KEN');

    statusAt = {};
    s.advance(HOUR);
    const restarted = await s.sibling();
    await restarted.service.tasks.run(`webhook ${endpointOf(down)}`);
    expect(await restarted.db('webhook_calls')).toEqual([]);
    expect(calls).toHaveLength(3);
    expect(new Set(calls.map(({ json }) => json.id)).size).toBe(1);
  });

  test('Retry-After holds back all calls to an endpoint, new ones too, until it is over or lifted', async () => {
    const url = `${origin}/busy`;
    const s = await TestService.start({ ...(await database()), webhook_urls: [url] });
    const { id } = await givenSigned(s);
    const callsAfter = async (ms: number) => {
      s.advance(ms);
      await queueWebhook(s.db, id, 'request.confirmed', s.now());
      await sendDue(s.ctx, url, alertNotice);
      return calls.splice(0).length;
    };
    [statusAt['/busy'], retryAfter] = [429, '7200'];
    expect(await callsAfter(0)).toBe(1);
    expect(await callsAfter(HOUR)).toBe(0);
    [statusAt['/busy'], retryAfter] = [503, new Date(s.now() + 5 * HOUR).toUTCString()];
    expect(await callsAfter(HOUR + MINUTE)).toBe(1);
    statusAt = {};
    expect(await callsAfter(3 * HOUR)).toBe(0);
    await retryFailed(s.db, s.now());
    expect(await callsAfter(0)).toBe(5);
  });
});

test.each([
  ['120', 2 * MINUTE],
  ['1.5', 1500],
  ['9'.repeat(400), DAY],
  ['Mon, 01 Mar 2027 13:00:00 GMT', HOUR],
  ['Monday, 01-Mar-27 13:00:00 GMT', HOUR],
  ['Mon Mar  1 13:00:00 2027', HOUR],
  ['Mon, 01 Mar 2027 11:00:00 GMT', 0],
  ['Fri, 31 Dec 9999 23:59:59 GMT', DAY],
  ['-5', 0],
  ['in 2099', 0],
  [null, 0],
])('Retry-After: %s asks for %i ms', (header, ms) => {
  expect(waitAskedBy(header, Date.UTC(2027, 2, 1, 12))).toBe(ms);
});

test('a call is given up after three days, can be retried by hand, and goes after 30', async () => {
  const url = `${origin}/gone`;
  statusAt['/gone'] = 404;
  const s = await TestService.start({ webhook_urls: [url] });
  await givenConfirmed(s);
  const dueAfter = async (ms) => {
    s.advance(ms);
    await sendDue(s.ctx, url, alertNotice);
    return (await s.db('webhook_calls').first()).due_at;
  };
  expect(await dueAfter(3 * DAY - HOUR)).not.toBeNull();
  expect(await dueAfter(2 * HOUR)).toBeNull();
  expect((await ctScan(s.home, ['webhooks', 'list'])).stdout).toMatch(/HTTP 404 +given up/);
  expect((await ctScan(s.home, ['webhooks', 'retry', '--json'])).json()).toEqual({ due: 1 });
  const tested = await ctScan(s.home, ['webhooks', 'test']);
  expect(tested).toMatchObject({ code: 1, stdout: expect.stringContaining('HTTP 404') });

  await purgeWebhookCalls(s.db, s.now() + 26 * DAY);
  expect(await s.db('webhook_calls')).toHaveLength(1);
  await purgeWebhookCalls(s.db, s.now() + 27 * DAY);
  expect(await s.db('webhook_calls')).toEqual([]);
});

test('nothing is sent while the database is behind the journal', async () => {
  const url = `${origin}/hook`;
  const s = await TestService.start({ webhook_urls: [url] });
  const { id } = await givenSigned(s);
  // As another node does when its file has an entry that the database lacks.
  await writeFact(s.db, 'journal_awaits', 'a'.repeat(32));
  await queueWebhook(s.db, id, 'request.confirmed', s.now());
  await sendDue(s.ctx, url, alertNotice);
  expect(calls).toEqual([]);

  await writeFact(s.db, 'journal_awaits', '');
  await sendDue(s.ctx, url, alertNotice);
  expect(calls).toHaveLength(1);
});

test('a step that is rolled back is not announced', async () => {
  statusAt['/hook'] = 500;
  const s = await TestService.start({ webhook_urls: [`${origin}/hook`] });
  const { id } = await givenRunning(s);
  const inside = await rehearse(s.ctx, async (tx) => {
    await (await LockedRequest.lock(tx, id)).move('failed_unknown', 'finished');
    return tx.db('webhook_calls').orderBy('id').pluck('event');
  });
  expect(inside).toEqual(['request.confirmed', 'request.awaiting_review']);
  expect(await s.db('webhook_calls').pluck('event')).toEqual(['request.confirmed']);
});

const notice = { id: 'a', event: 'test', at: '', request: null, url: null, text: 'a&b' };
test.each([
  ['https://hooks.slack.com/services/x', { text: 'a&amp;b' }],
  ['https://chat.googleapis.com/v1/spaces/x', { text: 'a&b' }],
  ['https://discord.com/api/webhooks/x', { content: 'a&b' }],
  ['https://x.api.powerplatform.com/x', expect.objectContaining({ type: 'message' })],
  ['https://notdiscord.com/x', notice],
])('%s gets the shape that it takes', (url, expected) => {
  expect(JSON.parse(bodyFor(new URL(url), notice))).toEqual(expected);
});
