import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { ADMIN_ROUTES } from '../../plugin/contract/admin-routes';
import { bridgeSignature, CAPABILITIES } from '../../plugin/contract/bridge';
import { sha256 } from '../../plugin/contract/hashing';
import { parseKey, signCall } from '../../plugin/contract/signing';
import { MAX_EXTENDED_RECEIPT_BYTES, WORKER_ROUTES } from '../../plugin/contract/worker-routes';
import type { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';
import { Agency, connectedAgency, type Session } from '../lab/wordpress-agency';
import { constant, startRecorder } from '../lab/wordpress-recorder';

function multipart(bytes: Buffer | string): FormData {
  const form = new FormData();
  form.set('file', new Blob([bytes]), 'upload');
  return form;
}

const ROUTES = Object.values(ADMIN_ROUTES).map(({ method, path, capability, upload }) => ({
  method,
  capability,
  path: `/admin${path.replace('{id}', '1').replace('{sha256}', 'a'.repeat(64))}`,
  body: method === 'POST' ? '{}' : undefined,
  upload,
}));
const JSON_BODY = { 'content-type': 'application/json' };

describeWith(['lab'], 'the REST routes of the WordPress plugin', () => {
  let lab: Lab;
  let product: Installation;
  let agency: Agency;
  let admin: Session;

  const workerKey = () => parseKey(readFileSync(`${product.home}/keys/worker.key`, 'utf8'));

  async function withRecorder() {
    const recorder = await startRecorder(lab);
    agency.wordpress.configure(constant('CT_SCAN_CONNECTION', recorder.connection));
    return recorder;
  }

  beforeAll(async () => {
    lab = await Lab.start();
    ({ product, agency } = await connectedAgency(lab));
    admin = await agency.signIn();
  });
  afterEach(() => {
    agency.wordpress.configure('');
    expect(agency.faults()).toEqual([]);
  });
  afterAll(() => lab?.stop());

  test('no admin route lets through a subscriber, a visitor, a missing nonce or a worker key', async () => {
    const recorder = await withRecorder();
    const subscriber = await agency.signIn('reader');
    const password = await agency.run(
      "return WP_Application_Passwords::create_new_application_password(1, ['name' => 'script'])[0];",
    );
    agency.addSnippet(
      'passwords',
      "add_filter('wp_is_application_passwords_available', '__return_true');",
    );
    const user = { name: 'admin', capabilities: CAPABILITIES };
    const context = btoa(JSON.stringify({ user, visitor: '' }));

    for (const { method, path, body = '' } of ROUTES) {
      const asWorker = signCall(workerKey(), path.slice(1), body, Date.now()).headers;
      const { 'x-ct-timestamp': timestamp, 'x-ct-nonce': nonce } = asWorker;
      const call = {
        timestamp,
        nonce,
        method,
        path: `/ct-scan/v1${path}`,
        context,
        bodyDigest: sha256(body),
      };
      const callers = {
        subscriber: [403, subscriber],
        visitor: [401, {}],
        'no nonce': [401, { cookie: admin.cookie }],
        'the nonce of another': [403, { ...subscriber, cookie: admin.cookie }],
        'a password without a nonce': [
          403,
          { authorization: `Basic ${btoa(`admin:${password}`)}` },
        ],
        'worker key': [401, asWorker],
        'worker key used as a bridge key': [
          401,
          {
            ...asWorker,
            'x-ct-context': context,
            'x-ct-signature': bridgeSignature(workerKey(), call),
          },
        ],
      } as const;
      for (const [caller, [status, headers]] of Object.entries(callers)) {
        const answer = await agency.rest(path, { method, headers, body: body || undefined });
        expect([caller, method, path, answer.status]).toEqual([caller, method, path, status]);
      }
    }
    expect(recorder.calls).toEqual([]);
  });

  test.each(CAPABILITIES)('ct_scan_%s opens its own routes and those for viewing', async (held) => {
    const recorder = await withRecorder();
    const headers = await agency.signIn(`may-${held}`, [`ct_scan_${held}`]);

    for (const { method, path, body, upload } of ROUTES)
      await agency.rest(path, { method, headers, body: upload ? multipart(body) : body });

    const opened = ROUTES.filter(({ capability }) => [held, 'view'].includes(capability));
    expect(recorder.calls.map(({ method, url }) => `${method} ${url}`)).toEqual(
      opened.map(({ method, path }) => `${method} /ct-scan/v1${path}`),
    );
    expect(JSON.parse(atob(`${recorder.calls[0].headers['x-ct-context']}`)).user).toEqual({
      name: `may-${held}`,
      capabilities: [...new Set(['view', held])],
    });
  });

  test('nothing outside the contract passes, even for an administrator', async () => {
    const recorder = await withRecorder();
    const paths = ['/bridge/hello', '/admin/other', '/admin/requests/x', '/admin/requestsXcsv'];
    for (const path of [...paths, '/admin/requests/1%2F..%2F..%2Fbridge%2Fhello']) {
      for (const method of ['GET', 'POST']) {
        expect((await agency.rest(path, { method, headers: admin })).status).toBe(404);
      }
    }
    expect((await agency.rest('/admin/pause', { headers: admin })).status).toBe(404);
    expect(recorder.calls).toEqual([]);
  });

  test('the service accepts the signature over any query, with pretty and plain permalinks', async () => {
    const query = new URLSearchParams({ search: `o'neil+"é" \\ ~*%41&=/?`, limit: '5' });
    const plain = `${agency.url}/index.php?rest_route=/ct-scan/v1/admin/requests&_locale=user`;
    const answers = [
      await agency.rest(`/admin/requests?${query}`, { headers: admin }),
      await fetch(`${plain}&${query}&_wpnonce=${admin['x-wp-nonce']}`, {
        headers: { cookie: admin.cookie },
      }),
    ];
    for (const answer of answers) {
      expect(await answer.json()).toEqual({ items: [], next_cursor: null, count: 0 });
      expect(answer.headers.get('cache-control')).toContain('no-store');
    }
  });

  test('a refusal of the service arrives with its status and code', async () => {
    const answer = await agency.rest('/admin/settings', {
      method: 'POST',
      headers: { ...admin, ...JSON_BODY },
      body: JSON.stringify({ revision: 999, values: { organization: 'O’Neil \\ "Co"' } }),
    });
    expect([answer.status, (await answer.json()).code]).toEqual([409, 'stale']);
  });

  test('a download arrives byte for byte, whatever another plugin has printed', async () => {
    const recorder = await withRecorder();
    agency.wordpress.configure(
      `${constant('CT_SCAN_CONNECTION', recorder.connection)} ob_start(); echo "stray\\n";`,
    );
    const bytes = Buffer.from(Array.from({ length: 70_000 }, (_, index) => index % 256));
    const headers = {
      'content-type': 'application/pdf',
      'content-disposition': 'attachment; filename="report.pdf"',
      'content-security-policy': "default-src 'none'; sandbox",
      'x-content-type-options': 'nosniff',
    };
    recorder.answer = (response) => response.writeHead(200, headers).end(bytes);

    const answer = await agency.rest('/admin/requests/7/report.pdf', { headers: admin });

    expect(Object.fromEntries(answer.headers)).toMatchObject(headers);
    expect(bytes.equals(Buffer.from(await answer.arrayBuffer()))).toBe(true);
  });

  describe('an upload', () => {
    const PATH = '/admin/drafts/files?name=a.png';

    async function uploadUnder(settings: Record<string, string>) {
      const application = { root: agency.wordpress.root, php: await lab.startPhp(settings) };
      const { host } = await lab.addSite({ application, nginx: 'client_max_body_size 0;' });
      const site = new Agency(agency.wordpress, { host }, undefined);
      const headers = await site.signIn();
      return (bytes: Buffer) =>
        site.rest(PATH, { method: 'POST', headers, body: multipart(bytes) });
    }

    test.each([
      ['larger than PHP’s memory is streamed', 60, { memory_limit: '48M' }],
      ['passes without cURL too', 1, { disable_functions: 'curl_init,curl_exec' }],
    ])('%s, signed with its digest', async (_title, megabytes, settings) => {
      const recorder = await withRecorder();
      const send = await uploadUnder({
        upload_max_filesize: '64M',
        post_max_size: '64M',
        ...settings,
      });
      const bytes = randomBytes(megabytes * 2 ** 20);

      expect((await send(bytes)).status).toBe(200);

      const [{ method, url, headers, body }] = recorder.calls;
      const { 'x-ct-timestamp': timestamp, 'x-ct-nonce': nonce, 'x-ct-context': context } = headers;
      const call = { timestamp, nonce, method, path: url, context, bodyDigest: sha256(bytes) };
      expect([method, url, body.equals(bytes)]).toEqual(['POST', `/ct-scan/v1${PATH}`, true]);
      expect(headers).toMatchObject({
        'x-ct-body-sha256': sha256(bytes),
        'x-ct-signature': bridgeSignature(recorder.key, call),
      });
    });

    test('that is over one of PHP’s limits is refused with its name and size', async () => {
      const recorder = await withRecorder();
      const send = await uploadUnder({ upload_max_filesize: '1M', post_max_size: '2M' });
      for (const [megabytes, cause] of [
        [1, 'upload_max_filesize is 1 MB'],
        [2, 'post_max_size is 2 MB'],
      ]) {
        const answer = await send(Buffer.alloc(megabytes * 2 ** 20 + 1));
        expect([answer.status, (await answer.json()).message]).toEqual([
          413,
          expect.stringContaining(cause),
        ]);
      }
      expect(recorder.calls).toEqual([]);
    });
  });

  test('worker calls pass byte for byte both ways, without Prefer or cookies', async () => {
    const recorder = await withRecorder();
    const said = '{ "error" :"é/\\u00e9"}\n';
    recorder.answer = (response) =>
      response.writeHead(410, { ...JSON_BODY, 'x-ct-answer-signature': 'abc' }).end(said);
    const bodies = ['{ "a" : "\\/é" }\r\n', '{"cut', '', '0', Buffer.from([0xff, 0, 0x5c])];

    for (const route of Object.keys(WORKER_ROUTES)) {
      for (const body of bodies) {
        const signed = { ...signCall(workerKey(), route, '', Date.now()).headers };
        const headers = { ...signed, prefer: 'wait=25', cookie: 'a=b' };
        const answer = await agency.rest(`/${route}`, { method: 'POST', headers, body });

        expect([answer.status, await answer.text()]).toEqual([410, said]);
        expect(answer.headers.get('x-ct-answer-signature')).toBe('abc');
        const call = recorder.calls.pop();
        expect(call).toMatchObject({ url: `/ct-scan/v1/${route}`, headers: signed });
        expect(call.body.equals(Buffer.from(body))).toBe(true);
        expect([call.headers.prefer, call.headers.cookie]).toEqual([undefined, undefined]);
      }
    }
  });

  test('the largest receipt passes, and one byte more is refused in the protocol’s words', async () => {
    const recorder = await withRecorder();
    const roomy = await agency.alias('client_max_body_size 2m;');
    const send = (size: number) =>
      roomy.rest('/result', { method: 'POST', headers: JSON_BODY, body: ' '.repeat(size) });

    expect((await send(MAX_EXTENDED_RECEIPT_BYTES)).status).toBe(200);
    const refused = await send(MAX_EXTENDED_RECEIPT_BYTES + 1);

    expect([refused.status, await refused.json()]).toEqual([
      413,
      { error: 'ct_scan_body_too_large' },
    ]);
    expect(recorder.calls.map(({ body }) => body.length)).toEqual([MAX_EXTENDED_RECEIPT_BYTES]);
  });

  test('a worker that knows only the site’s origin checks the proof and scans', async () => {
    await product.worker({
      site_url: agency.url,
      private_peers: agency.site.host,
      poll_seconds: 1,
    });
    const site = await lab.addSite();
    const owner = await product.customer(site.host, await agency.publishPage()).signAndConfirm();

    await owner.proveByDns();

    expect((await product.finished(owner)).state).toBe('completed');
    expect(agency.site.requestLines()).toContain('POST /wp-json/ct-scan/v1/admit');
  });
});
