import { PAGES_URL, SITE_ADMIN, viaBridge } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { givenConfirmed } from '../../../support/given';
import { TestService } from '../../../support/service';

const [LIVE, COPY] = ['https://agency.test', 'https://staging.agency.test'];
const pagesAt = (address: string) => PAGES_URL.replace(LIVE, address);

/** Without an address, it is the plugin of 0.2.0. */
function siteAt(s: TestService, address?: string, pages_url = pagesAt(address ?? LIVE)) {
  const named = Buffer.from(JSON.stringify({ address, pages_url })).toString('base64');
  const call = (route, body, user = SITE_ADMIN) =>
    viaBridge(s, 'POST', route, body, { user }).set(address ? { 'x-ct-site': named } : {});
  return {
    call,
    hello: () => call('/bridge/hello', { pages_url, mail_url: null, take_over: false }),
    mayAct: async () => (await call('/admin/pause', { paused: false })).status === 200,
  };
}

test('after an upgrade the live site goes on, and a copy can do nothing, whichever calls first', async () => {
  const s = await TestService.start();
  await siteAt(s).hello().expect(200);
  const copy = siteAt(s, COPY);
  expect((await copy.hello().expect(403)).body).toEqual({
    code: 'other_site',
    message: expect.stringContaining('staging.agency.test'),
  });
  await copy.call('/admin/privacy/erase', { email: 'owner@example.org' }).expect(403);
  await copy.call('/bridge/form', { pages_url: pagesAt(COPY) }).expect(403);
  expect(await siteAt(s).mayAct()).toBe(true);

  const addresses = {
    [LIVE]: true,
    'http://WWW.agency.test:80/': true,
    [COPY]: false,
    [`${LIVE}/staging`]: false,
    [`${LIVE}:8443`]: false,
  };
  for (const [address, mayAct] of Object.entries(addresses))
    expect([address, await siteAt(s, address).mayAct()]).toEqual([address, mayAct]);
  // A copy from before the upgrade, and one whose filter still names the live site.
  expect(await siteAt(s).mayAct()).toBe(false);
  expect(await siteAt(s, COPY, PAGES_URL).mayAct()).toBe(false);
});

test('a site that 0.2.0 knew by a filtered address goes on, in every language', async () => {
  const s = await TestService.start();
  const german = pagesAt('https://agentur.test');
  await siteAt(s, undefined, german).hello().expect(200);
  expect(await siteAt(s, LIVE, german).mayAct()).toBe(true);
  expect(await siteAt(s, LIVE, pagesAt('https://agence.test')).mayAct()).toBe(true);

  // Disconnect, on a copy that has kept the live address.
  await siteAt(s, LIVE, german).call('/bridge/connect', { connected: false }).expect(200);
  expect(await siteAt(s, LIVE, german).mayAct()).toBe(true);
});

test('a site that has moved serves a Stop before it is connected, and no other page', async () => {
  const s = await TestService.start();
  const { id, stop, status } = await givenConfirmed(s);
  await siteAt(s, LIVE).hello().expect(200);
  const moved = 'https://new-agency.test';
  const post = (path) =>
    siteAt(s, moved).call(
      '/bridge/page',
      { pages_url: pagesAt(moved), method: 'POST', path, fields: '' },
      null,
    );
  for (const path of ['/sign', status, `${status}/retry`]) await post(path).expect(403);
  expect((await s.row(id)).state).toBe('awaiting_control');
  for (const path of [stop, `${status}/withdraw`])
    expect((await post(path).expect(200)).body.status).toBe(200);
  expect((await s.row(id)).state).toBe('cancelled');
  for (const path of ['/leave/x', '/invite/x/leave']) await post(path).expect(200);
});

test('a call from cron without a host is put off, and not refused for good', async () => {
  const s = await TestService.start();
  const { body } = await siteAt(s, 'https://').call('/bridge/acceptance', {}).expect(403);
  expect(body.message).toContain('WP_SITEURL');
});

test('links follow their site to https, and not back', async () => {
  const s = await TestService.start();
  const plain = siteAt(s, 'http://agency.test');
  await plain.hello().expect(200);
  for (const site of [siteAt(s, LIVE), plain])
    expect((await site.hello()).body.registered_pages_url).toBe(PAGES_URL);
});

test('a further site acts from when it is connected until it is disconnected', async () => {
  const s = await TestService.start();
  const [live, second] = [siteAt(s, LIVE), siteAt(s, COPY)];
  const mayAct = async () => [await live.mayAct(), await second.mayAct()];
  expect(await mayAct()).toEqual([true, false]);
  await second.call('/bridge/connect', { connected: true }, null).expect(403);
  for (const connected of [true, false]) {
    await second.call('/bridge/connect', { connected }).expect(200);
    expect(await mayAct()).toEqual([true, connected]);
  }
  await ctScan(s.home, ['disconnect', 'wordpress']);
  expect(await mayAct()).toEqual([false, false]);
});
