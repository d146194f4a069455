import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A webhook and a privacy provider, which are down until a test says otherwise. */
export function outsideWorld() {
  const server = createServer(async (req, res) => {
    const body = await text(req);
    outside.calls.push(req.url!);
    if (outside.isProviderUp && req.url!.endsWith('/erase/apply'))
      outside.erased.push(JSON.parse(body).subject);
    res.writeHead(outside.isProviderUp ? 200 : 503).end('{"sections":[]}');
  });
  const outside = {
    calls: [] as string[],
    erased: [] as string[],
    isProviderUp: false,
    reset: () => Object.assign(outside, { calls: [], erased: [], isProviderUp: false }),
    settings() {
      const url = `http://127.0.0.1:${server.address().port}`;
      const provider = { name: 'crm', url: `${url}/crm`, secret_env: 'RESTORE_TEST_SECRET' };
      return { webhook_urls: [`${url}/hook`], privacy_providers: [provider] };
    },
  };
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => server.close());
  return outside;
}
