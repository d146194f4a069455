import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { hiddenFieldsOf } from '../../../../cli/demo/visitor';
import { siteCallSignature } from '../../../../plugin/contract/bridge';
import { parseKey } from '../../../../plugin/contract/signing';
import { HOUR } from '../../../../runtime/time';
import { visitorAddress } from '../../../../service/entry/bridge/visitor-address';
import { PAGES_URL, SITE_ADMIN, viaBridge } from '../../../support/admin';
import { call } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { givenSigned, someDetails } from '../../../support/given';
import { TestService } from '../../../support/service';

const HELLO = { pages_url: PAGES_URL, mail_url: null, take_over: false };
const hello = (s, changes = {}, options = {}) =>
  viaBridge(s, 'POST', '/bridge/hello', { ...HELLO, ...changes }, options);

async function page(s, method, path, fields = {}, visitor = '192.0.2.1') {
  const visit = { pages_url: PAGES_URL, method, path, fields: String(new URLSearchParams(fields)) };
  const { body } = await viaBridge(s, 'POST', '/bridge/page', visit, { visitor }).expect(200);
  return { ...body, html: Buffer.from(body.body_base64, 'base64').toString() };
}

test('the signature covers every part of a call, and each fault has its name', async () => {
  const s = await TestService.start();
  const nonce = 'c'.repeat(32);
  await hello(s, {}, { nonce }).expect(200);
  for (const [options, status, code] of [
    ...['method', 'path', 'context', 'bodyDigest', 'nonce', 'timestamp'].map((part) => [
      { signed: { [part]: 'other' } },
      401,
      'auth_invalid',
    ]),
    [{ key: 'worker' }, 401, 'auth_invalid'],
    [{ skewS: 400 }, 401, 'clock_skew'],
    [{ contract: '2' }, 409, 'contract_mismatch'],
    [{ nonce }, 409, 'replay'],
  ]) {
    expect((await hello(s, {}, options).expect(status)).body.code).toBe(code);
  }
  const signed = { path: '/ct-scan/v1/admin/requests' };
  await viaBridge(s, 'GET', '/admin/requests?stage=review', undefined, {
    user: SITE_ADMIN,
    signed,
  }).expect(401);
});

test('the connection string holds the address and the bridge key, which signs no worker call', async () => {
  const s = await TestService.start();
  const { connection } = (await ctScan(s.home, ['connect', 'wordpress', '--json'])).json();
  const { url, key } = JSON.parse(
    Buffer.from(connection.replace('ctscan1_', ''), 'base64url').toString(),
  );
  expect([url, key]).toEqual([s.ctx.url, expect.stringMatching(/^[0-9a-f]{64}$/)]);
  await call(s, 'claim', {}, { key }).expect(401);
});

test('links lead to the connected site, and a copy of it cannot take them unasked', async () => {
  const s = await TestService.start();
  const staging = { pages_url: PAGES_URL.replace('agency', 'staging') };
  await hello(s).expect(200);
  expect((await hello(s, staging)).body.registered_pages_url).toBe(PAGES_URL);
  await hello(s, { ...staging, take_over: true }).expect(403);
  await givenSigned(s);
  expect((await s.mails())[0].text).toContain(`${PAGES_URL}/confirm/`);
  expect(
    (await hello(s, { ...staging, take_over: true }, { user: SITE_ADMIN })).body
      .registered_pages_url,
  ).toBe(staging.pages_url);
});

test('pages come whole, private and with the site’s own addresses; quotas see each visitor', async () => {
  const s = await TestService.start({ client_hourly_limit: 1 });
  const sign = async (visitor) => {
    const step = await page(s, 'POST', '/', someDetails());
    expect(step.html).not.toContain(s.ctx.url);
    expect(step.html).not.toMatch(/(href|action|src)="\//);
    return page(
      s,
      'POST',
      '/sign',
      { ...hiddenFieldsOf({ url: '', html: step.html }), signature: 'Owner', accept: 'yes' },
      visitor,
    );
  };
  const { status, headers } = await sign('192.0.2.1');
  expect([status, headers['cache-control']]).toEqual([303, 'private, no-store']);
  const sent = headers.location.replace(PAGES_URL, '');
  expect((await page(s, 'POST', `${sent}/resend`, {}, '192.0.2.3')).headers.location).toBe(
    `${PAGES_URL}${sent}&resend=sent`,
  );
  expect([(await sign('192.0.2.1')).status, (await sign('192.0.2.2')).status]).toEqual([429, 303]);
  for (const path of ['/admin', '/healthz', '/ct-scan/v1/claim', '', '__proto__', '/constructor']) {
    expect([path, (await page(s, 'GET', path)).status]).toEqual([path, path === '' ? 200 : 404]);
  }
});

test.each([
  ['192.0.2.1', '192.0.2.1'],
  ['192.0.2.9, 192.0.2.1', '192.0.2.1'],
  ['192.0.2.9, 192.0.2.1, 173.245.48.5', '192.0.2.1'],
  ['192.0.2.1, 2606:4700::1, 203.0.113.2', '192.0.2.1'],
  ['192.0.2.9, 192.0.2.1, 172.18.0.2, 127.0.0.1', '192.0.2.1'],
  [', 173.245.48.5', '173.245.48.5'],
])('the visitor in %j is %s', (chain, address) => {
  expect(visitorAddress({ site_proxies: ['203.0.113.0/24'] }, chain)).toBe(address);
});

test.each([
  [200, { sent: true }, 'accepted'],
  [200, '<html>A cached page</html>', 'unknown'],
  [502, { code: 'mail_failed' }, 'unknown'],
  [503, { code: 'mail_deferred' }, 'pending'],
  [404, {}, 'pending'],
])('mail that WordPress answers with %i %j is %s', async (status, answer, state) => {
  const calls = [];
  const site = createServer(async (req, res) => {
    calls.push({ headers: req.headers, body: await text(req) });
    res
      .writeHead(status, { connection: 'close' })
      .end(typeof answer === 'string' ? answer : JSON.stringify(answer));
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const s = await TestService.start();
  await hello(s, { mail_url: `http://127.0.0.1:${site.address().port}/mail` });
  const { email } = await givenSigned(s);
  expect(await s.mails()).toEqual([]);
  await once(site.close(), 'close');

  const { headers, body } = calls[0];
  const key = parseKey(readFileSync(`${s.home}/keys/bridge.key`, 'utf8'))!;
  expect(headers['x-ct-signature']).toBe(
    siteCallSignature(key, 'mail', {
      timestamp: headers['x-ct-timestamp'],
      nonce: headers['x-ct-nonce'],
      body,
    }),
  );
  expect(JSON.parse(body)).toMatchObject({ to: email, text: expect.stringContaining('/confirm/') });
  // The site is now down, which changes nothing for any of them.
  s.advance(HOUR);
  await s.mails();
  expect((await s.db('outbox').first()).state).toBe(state);
});
