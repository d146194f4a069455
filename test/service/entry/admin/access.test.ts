import { ADMIN_ROUTES } from '../../../../plugin/contract/admin-routes';
import { CAPABILITIES } from '../../../../plugin/contract/bridge';
import { parseKey, signCall } from '../../../../plugin/contract/signing';
import { HOUR } from '../../../../runtime/time';
import { addOperator, findOperator } from '../../../../service/ops/operators/operators';
import { operators } from '../../../../service/platform/tables/operators';
import { signInUrl } from '../../../../service/ops/operators/passes';
import { signIn, SITE_ADMIN, viaBridge } from '../../../support/admin';
import { onEachDatabase } from '../../../support/databases';
import { givenCompleted } from '../../../support/given';
import { TestService } from '../../../support/service';

const ROUTES = Object.entries(ADMIN_ROUTES).map(([name, route]) => ({
  ...route,
  name,
  path: route.path.replace('{id}', '1').replace('{sha256}', 'a'.repeat(64)),
  verb: route.method.toLowerCase(),
}));

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start(await database());
  });

  test('every admin route refuses whoever lacks its capability, and changes nothing', async () => {
    await givenCompleted(s);
    const weaker = { review: await signIn(s, 'view'), manage: await signIn(s, 'review') };
    const before = await s.snapshot();
    for (const { name, method, verb, path, capability } of ROUTES) {
      const url = `/ct-scan/v1/admin${path}`;
      const bridged = (options) => viaBridge(s, method, `/admin${path}`, undefined, options);
      const others = CAPABILITIES.filter((each) => each !== capability);
      for (const [status, request] of [
        [401, () => s.http[verb](url)],
        [401, () => s.http[verb](url).auth(s.workerKey, { type: 'bearer' })],
        [
          401,
          () =>
            s.http[verb](url).set(
              signCall(parseKey(s.workerKey)!, `admin${path}`, '', s.now()).headers,
            ),
        ],
        [401, () => bridged({ key: 'worker', user: SITE_ADMIN })],
        [401, () => bridged({ user: null })],
        [403, () => bridged({ user: { name: 'editor', capabilities: others } })],
        ...(weaker[capability] ? [[403, () => weaker[capability][verb](path)]] : []),
      ]) {
        const answer = await request();
        expect([name, answer.status, Object.keys(answer.body)]).toEqual([
          name,
          status,
          ['code', 'message'],
        ]);
      }
    }
    expect(await s.snapshot()).toBe(before);
  });

  test('every answer is as the contract says, and bad input is a 4xx that changes nothing', async () => {
    await givenCompleted(s);
    const admin = await signIn(s);
    const before = await s.snapshot();
    for (const { name, verb, path, answer, input, upload } of ROUTES) {
      const needsQuery = input?.safeParse({}).success === false;
      if (
        verb === 'get' &&
        !needsQuery &&
        !['careReportPdf', 'showTerms', 'previewMove', 'downloadFile', 'thumbnail'].includes(name)
      ) {
        const { status, body, type } = await admin.get(path);
        expect([name, status]).toEqual([name, 200]);
        if (typeof answer === 'string') expect(type).toBe(answer);
        else expect(answer.parse(body)).toEqual(body);
      }
      if (!input) continue;
      for (const field of [...Object.keys(input.shape), 'unknown']) {
        const bad =
          verb === 'get'
            ? admin.get(path, `${field}=a&${field}=b`)
            : admin.post(path, { [field]: [[]] });
        expect([name, field, (await bad).status]).toEqual([name, field, 422]);
      }
      if (verb === 'post' && !upload) await admin.post(path, '{').expect(400);
    }
    await admin.get('/requests/999').expect(404);
    await admin.get('/requests/1/secrets').expect(404);
    await admin.post('/terms', { version: 'x', text: 'x'.repeat(5_000_000) }).expect(413);
    expect(await s.snapshot()).toBe(before);
  });

  test('signing in leads to the screen that was asked for, and never elsewhere', async () => {
    await addOperator(s.ctx, 'reader', 'view');
    const signInWith = async (cookie) => {
      const { pathname } = new URL(await signInUrl(s.ctx, await findOperator(s.db, 'reader')));
      return (await s.http.post(pathname).set({ cookie }).expect(303)).headers.location;
    };
    const { headers } = await s.http.get('/admin?view=site&site=bakery.example').expect(401);
    expect(await signInWith(headers['set-cookie'][0].split(';')[0])).toBe(
      '/admin?view=site&site=bakery.example',
    );
    expect(await signInWith('ct_scan_wanted=//example.org')).toMatch(/^\/admin\?/);
  });

  test('the screens’ script is compressed for a browser that takes that', async () => {
    const get = (encoding: string) =>
      s.http.get('/admin/assets/index.js').set('accept-encoding', encoding).buffer().expect(200);
    const [plain, packed] = [await get('identity'), await get('gzip, br')];
    expect(plain.headers).not.toHaveProperty('content-encoding');
    expect(packed.headers).toMatchObject({
      'content-encoding': 'gzip',
      'content-type': plain.headers['content-type'],
      vary: 'accept-encoding',
    });
    expect(packed.text).toContain('ct-scan-admin');
    expect(packed.text === plain.text).toBe(true);
  });

  test('a sign-in link works once, by POST, and its session needs the header that other sites cannot send', async () => {
    await addOperator(s.ctx, 'night shift', 'review');
    const link = async () =>
      new URL(await signInUrl(s.ctx, await findOperator(s.db, 'night shift'))).pathname;
    const signedIn = async (path) => (await s.post(path).expect(303)).headers['set-cookie'][0];
    const session = (cookie) =>
      s.http.get('/ct-scan/v1/admin/session').set({ cookie, 'x-ct-admin': '1' });

    const first = await link();
    await s.http.get('/admin').expect(401);
    expect((await s.http.get(first).expect(200)).headers).not.toHaveProperty('set-cookie');
    const cookie = await signedIn(first);
    expect(cookie).toMatch(/HttpOnly.*SameSite=Lax/);
    await s.post(first).expect(410);
    await s.http.get('/admin').set({ cookie }).expect(200);
    await s.http.get('/ct-scan/v1/admin/session').set({ cookie }).expect(401);
    await session(`ct_scan_session=${(await link()).slice(-64)}`).expect(401);
    expect((await session(cookie)).body).toMatchObject({
      name: 'night shift',
      capabilities: ['view', 'review'],
    });
    await s.post('/admin/sign-out').set({ cookie }).expect(303);
    await session(cookie).expect(401);

    const [stale, old] = [await link(), await signedIn(await link())];
    s.advance(12 * HOUR);
    await s.post(stale).expect(410);
    await session(old).expect(401);
    const last = await signedIn(await link());
    await operators(s.db).delete();
    await session(last).expect(401);
  });
});

test('the OpenAPI document lists every admin route', async () => {
  const s = await TestService.start();
  const { paths } = (await (await signIn(s, 'view')).get('/openapi.json').expect(200)).body;
  for (const [operationId, { method, path }] of Object.entries(ADMIN_ROUTES)) {
    expect(paths[`/admin${path}`][method.toLowerCase()]).toMatchObject({ operationId });
  }
  expect(paths['/admin/requests'].get.parameters).toContainEqual(
    expect.objectContaining({ name: 'search', in: 'query' }),
  );
});
