import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { examine } from '../../cli/doctor/examine';
import { checkKeyFiles } from '../../cli/doctor/machine';
import { BUNDLED_ADVISORIES } from '../../core/advisories/bundled';
import { loadConfig } from '../../runtime/config';
import { setUpHome } from '../../runtime/home';
import { DAY, HOUR } from '../../runtime/time';
import { writeFact } from '../../service/platform/db/installation';
import { freePort } from '../lab/ports';
import { call } from '../support/basic-worker';
import { makeHome } from '../support/home';
import { TestService } from '../support/service';
import { showOnce } from '../../service/entry/commands/recovery-key';
import { startSmtp } from '../support/smtp';

const PUBLIC = {
  url: 'http://checks.example.com',
  mail_from: 'checks@mail.example.com',
  operator_email: 'me@example.com',
  egress_enforced: true,
};

/** A public installation in good order. Every name leads to a port on loopback. */
async function givenWell() {
  const smtp = await startSmtp();
  const s = await TestService.start({ ...PUBLIC, smtp_url: smtp.url });
  // On the day of the bundled advisories, so that they never grow stale here.
  s.advance(Date.parse(BUNDLED_ADVISORIES.wordpress.asOf) - Date.now());
  chmodSync(`${s.home}/config.json`, 0o600);
  const wordpress = { page: 200, code: 'mail_invalid', leadMs: 0 };
  const site = createServer((req, res) => {
    const date = new Date(s.now() + wordpress.leadMs).toUTCString();
    res
      .writeHead(req.method === 'GET' ? wordpress.page : 422, { date })
      .end(JSON.stringify(wordpress));
  }).unref();
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const origin = 'http://agency.example.com';
  await writeFact(
    s.db,
    'wordpress',
    JSON.stringify({ pagesUrl: `${origin}/?path=`, mailUrl: origin }),
  );
  await writeFact(s.db, 'backed_up_at', String(s.now()));
  await showOnce(s.ctx, { isPrivate: true });
  await call(s, 'claim').expect(200);

  const ports = {
    'checks.example.com': Number(new URL(s.service.localUrl).port),
    'agency.example.com': site.address().port,
  };
  const txt = {
    'mail.example.com': ['other', 'v=spf1 mx ~all'],
    '_dmarc.example.com': 'dmarc.example.net',
    'dmarc.example.net': ['v=DMARC1; p=none'],
  };
  const resolver = {
    addresses: async () => [],
    isWorking: async () => true,
    txt: async (name) =>
      typeof txt[name] === 'string'
        ? { records: [], cname: txt[name] }
        : { records: txt[name] ?? [], cname: null },
  };
  const dial = (host, port) => connect(ports[host] ?? port, '127.0.0.1');
  const around = { env: { CT_SCAN_HOME: s.home }, network: { resolver, dial }, clock: s.ctx.clock };
  const write = (name, text) => writeFileSync(`${s.home}/${name}`, text, { mode: 0o600 });
  return { s, smtp, site, wordpress, ports, txt, resolver, around, env: around.env, write };
}

test('a config.json that others can read fails once it holds any secret', () => {
  const statusWith = (settings) => {
    const config = loadConfig({ CT_SCAN_HOME: makeHome(settings) });
    setUpHome(config);
    chmodSync(`${config.home}/config.json`, 0o644);
    return checkKeyFiles(config, true).status;
  };
  expect(statusWith({})).toBe('ok');
  expect(statusWith({ metrics_token: 'm'.repeat(40) })).toBe('failed');
  expect(statusWith({ webhook_urls: ['https://chat.example.com/hook'] })).toBe('failed');
});

const spoolIn = ({ home }) => mkdirSync(`${home}/spool`);

test.each([
  ['nothing', [], /^$/, ({ s }) => spoolIn(s)],
  ['a setting', ['settings'], /CT_SCAN_PORT/, ({ env }) => (env.CT_SCAN_PORT = 'x')],
  [
    'a key’s mode',
    ['keys'],
    /bridge.key/,
    ({ s }) => chmodSync(`${s.home}/keys/bridge.key`, 0o644),
  ],
  ['a key’s text', ['keys'], /worker.key/, ({ write }) => write('keys/worker.key', 'short')],
  [
    'the secret',
    ['identity'],
    /installation.key/,
    ({ write }) => write('keys/installation.key', 'x'.repeat(40)),
  ],
  [
    'the evidence key',
    ['identity'],
    /evidence.key/,
    ({ s }) => rmSync(`${s.home}/keys/evidence.key`),
  ],
  [
    'the database',
    ['database'],
    /ECONNREFUSED/,
    async ({ env }) => (env.CT_SCAN_DATABASE_URL = `mysql://a@127.0.0.1:${await freePort()}/b`),
  ],
  ['the schema', ['schema'], /schema 999/, ({ s }) => writeFact(s.db, 'schema', '999')],
  [
    'the journal',
    ['journal'],
    /behind/,
    ({ s }) => writeFact(s.db, 'journal_awaits', 'f'.repeat(32)),
  ],
  [
    'the sandbox',
    ['sandbox'],
    /could not be started/,
    ({ s, write, around }) => {
      spoolIn(s);
      write('scanner.js', 'process.exit(1)');
      around.scannerFile = `${s.home}/scanner.js`;
    },
  ],
  [
    'the resolver',
    ['resolver'],
    /error code 2/,
    ({ resolver }) => (resolver.addresses = () => Promise.reject(new Error('error code 2'))),
  ],
  [
    'a resolver that knows no name',
    ['resolver'],
    /root servers/,
    ({ resolver }) => (resolver.isWorking = async () => false),
  ],
  [
    'the resolver’s honesty',
    ['resolver'],
    /does not exist/,
    ({ resolver }) => (resolver.addresses = async () => ['192.0.2.1']),
  ],
  [
    'the mail server',
    ['mail'],
    /blocks SMTP/,
    async ({ ports }) => (ports['127.0.0.1'] = await freePort()),
  ],
  [
    'the mail password',
    ['mail'],
    /Wrong password/,
    ({ env, smtp }) => (env.CT_SCAN_SMTP_URL = smtp.url.replace('p%40ss', 'x')),
  ],
  ['SPF', ['spf'], /no SPF/, ({ txt }) => delete txt['mail.example.com']],
  [
    'SPF, by a second record',
    ['spf'],
    /several/,
    ({ txt }) => txt['mail.example.com'].push('v=spf1 a -all'),
  ],
  ['DMARC', ['dmarc'], /no DMARC/, ({ txt }) => delete txt['dmarc.example.net']],
  [
    'the address',
    ['url'],
    /ECONNREFUSED/,
    async ({ ports }) => (ports['checks.example.com'] = await freePort()),
  ],
  [
    'the proxy',
    ['url'],
    /something else/,
    ({ ports }) => (ports['checks.example.com'] = ports['agency.example.com']),
  ],
  ['the bridge', ['wordpress'], /HTTP 503/, ({ wordpress }) => (wordpress.page = 503)],
  [
    'the site’s mail',
    ['wordpress'],
    /mail_disabled/,
    ({ wordpress }) => (wordpress.code = 'mail_disabled'),
  ],
  [
    'the site’s clock',
    ['clocks'],
    /WordPress is \d+ s ahead/,
    ({ wordpress }) => (wordpress.leadMs = HOUR),
  ],
  [
    'the database’s clock',
    ['clocks'],
    /database is \d+ s behind/,
    ({ s, around }) =>
      (around.clock = { local: () => s.now(), shared: async () => s.now() - HOUR }),
  ],
  ['the worker', ['workers'], /None has called since/, ({ s }) => s.advance(HOUR)],
  ['activation', ['intake'], /confined/, ({ s }) => writeFact(s.db, 'worker_proven', '')],
  [
    'the backup',
    ['backup'],
    /72 hours/,
    ({ s }) => writeFact(s.db, 'backed_up_at', String(s.now() - 3 * DAY)),
  ],
  [
    'the advisories',
    ['advisories'],
    /php.net is from/,
    async ({ s }) => {
      s.advance(400 * DAY);
      await call(s, 'claim').expect(200);
      await writeFact(s.db, 'backed_up_at', String(s.now()));
    },
  ],
])('with %s broken, doctor names %j', async (_what, checks, words, breakIt) => {
  const well = await givenWell();
  await breakIt(well);
  const failures = (await examine(well.around)).filter(({ status }) => status === 'failed');
  well.site.close();

  expect(failures.map(({ check }) => check)).toEqual(checks);
  expect(failures.map(({ detail, fix }) => `${detail} ${fix}`).join()).toMatch(words);
  expect(failures.filter(({ fix }) => !fix)).toEqual([]);
  expect(well.smtp.received).toEqual([]);
});

test('doctor warns of a digest that did not leave, until a later one has', async () => {
  const { s, around, site } = await givenWell();
  const outboxAfter = async (id, handOff) => {
    const times = { created_at: s.now(), due_at: s.now(), handed_at: s.now() };
    const mail = { recipient: 'operator', kind: 'digest', ...times, ...handOff };
    const [mail_id] = await s.db('outbox').insert(mail);
    await s.db('digests').insert({ id, made_at: s.now(), items: 1, mail_id });
    return (await examine(around)).find(({ check }) => check === 'outbox');
  };
  const refused = await outboxAfter(1, {
    state: 'failed',
    outcome: 'refused',
    fault: '550 no such user',
  });
  const accepted = await outboxAfter(2, { state: 'accepted', outcome: 'accepted' });
  site.close();

  expect(refused).toMatchObject({
    status: 'warning',
    detail: 'Digest 1 was refused: 550 no such user',
  });
  expect(accepted.status).toBe('ok');
});

test('doctor creates no home and replaces no lost secret', async () => {
  const home = `${makeHome()}/none`;
  expect(await examine({ env: { CT_SCAN_HOME: home } })).toMatchObject([{ status: 'failed' }]);
  const { s, around, site } = await givenWell();
  const secret = `${s.home}/keys/installation.key`;
  rmSync(secret);
  await examine(around);
  site.close();
  expect([existsSync(home), existsSync(secret)]).toEqual([false, false]);
});
