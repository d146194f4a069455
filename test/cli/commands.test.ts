import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { requestDetail } from '../../plugin/contract/requests';
import { noteStart } from '../../runtime/last-start';
import { packageFile } from '../../runtime/package-files';
import { waitFor } from '../lab/wait';
import { call } from '../support/basic-worker';
import { ctScan } from '../support/cli';
import { onEachDatabase } from '../support/databases';
import { givenCompleted, givenConfirmed, givenSigned } from '../support/given';
import { makeHome } from '../support/home';
import { TestService } from '../support/service';
import { startSmtp } from '../support/smtp';

onEachDatabase((database) => {
  test('requests are listed, authorized, shown and revoked', async () => {
    const s = await TestService.start(await database());
    const run = (...args) => ctScan(s.home, ['requests', ...args]);
    const [signed, confirmed] = [await givenSigned(s), await givenConfirmed(s)];

    expect((await run('list', '--json')).json()).toMatchObject([
      { id: confirmed.id, state: 'awaiting_control', target: confirmed.target },
      { id: signed.id, state: 'awaiting_confirmation', target: signed.target },
    ]);
    expect((await run('list', '--state', 'Awaiting Confirmation', '--json')).json()).toMatchObject([
      { id: signed.id },
    ]);
    expect((await run('list', '--limit', 1)).stdout).toMatch(
      /^ID +STATE.*\n2 +awaiting_control.*\nThere are older/,
    );

    const evidence = ['--evidence', 'A signed letter from the owner.', '--as', 'night shift'];
    expect(await run('authorize', signed.id, ...evidence)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is awaiting_confirmation'),
    });
    expect(
      requestDetail.parse((await run('authorize', confirmed.id, ...evidence, '--json')).json()),
    ).toMatchObject({
      state: 'queued',
      control: { evidence: { reviewer: 'night shift' } },
    });
    expect((await run('revoke', confirmed.id)).code).toBe(0);
    expect((await run('show', confirmed.id)).stdout).toMatch(
      /cancelled, operator_revoked.*authority_reviewed/s,
    );
  });

  test('commands that start together on an empty database take turns to set it up', async () => {
    const home = makeHome(await database());
    const runs = await Promise.all(
      [1, 2, 3].map(() => ctScan(home, ['requests', 'list', '--json'])),
    );
    expect(runs.map(({ stdout, stderr }) => stdout + stderr)).toEqual(['[]\n', '[]\n', '[]\n']);
  });
});

test('faults name their cause and set the exit code', async () => {
  const home = makeHome();
  for (const [args, code, message, env] of [
    [['requests', 'show', 7], 1, 'There is no request 7.'],
    [['requests', 'show', 'seven'], 2, 'Expected a whole number'],
    [['requests', 'authorize', 1], 2, '--evidence'],
    [['requests', 'list', '--state', 'done'], 1, '--state must be one of'],
    [['requests', 'list'], 1, 'There is no ct-scan home', { CT_SCAN_HOME: join(home, 'typo') }],
    [['serve'], 1, 'port (from CT_SCAN_PORT)', { CT_SCAN_PORT: '-1' }],
  ]) {
    expect(await ctScan(home, args, env)).toMatchObject({
      code,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  }
});

test('a site’s text cannot drive the terminal', async () => {
  const s = await TestService.start();
  const server = 'nginx\u001b]0;owned\u0007\u009b2J';
  const { id } = await givenCompleted(s, { server });
  const shown = await ctScan(s.home, ['requests', 'show', id, '--json']);
  expect(shown.json().result.server).toBe(server);
  expect(shown.stdout + (await ctScan(s.home, ['report', 'preview', id])).stdout).not.toMatch(
    /(?!\n)\p{Cc}/u,
  );
});

test('report send says honestly how the hand-off went', async () => {
  const s = await TestService.start();
  const { id, email } = await givenCompleted(s);
  await s.stop();
  const smtp = await startSmtp();
  const send = async (script, ...more) => {
    smtp.script = script;
    const { code, stdout, stderr } = await ctScan(s.home, ['report', 'send', id, ...more], {
      CT_SCAN_SMTP_URL: smtp.url,
    });
    return `${code} ${stdout}${stderr}`;
  };
  expect(await send('no-such-user', '--notes', 'Please call.')).toMatch(
    /^1 .*refused by the mail server.*550/s,
  );
  expect(await send('busy')).toMatch(/^3 .*not been sent yet/);
  expect(await send('vanish-after-data')).toMatch(/^3 .*may have been sent/);
  expect(await send('accept')).toMatch(/^1 .*add --again/);
  expect((await ctScan(s.home, ['reconcile', '--json'])).json()).toMatchObject([
    { id, kind: 'report_mail_unknown' },
  ]);
  expect(await send('accept', '--again')).toMatch(/^0 .*accepted/);
  expect(smtp.received).toEqual(
    Array(2).fill({ to: [email], raw: expect.stringContaining('Please call.') }),
  );
  await ctScan(s.home, ['report', 'delivered', id]);
  expect(
    (await ctScan(s.home, ['requests', 'show', id, '--json'])).json().report.delivered_at,
  ).not.toBeNull();
});

test('a shell without the service’s mail settings lets the service send, with its links', async () => {
  const first = await TestService.start();
  const { id } = await givenCompleted(first);
  const before = (await first.mails()).length;
  await first.stop();
  const smtp = await startSmtp();
  const s = await first.sibling({
    CT_SCAN_SMTP_URL: smtp.url,
    CT_SCAN_URL: 'https://checks.example.com',
  });
  const sending = ctScan(s.home, ['report', 'send', id, '--json']);
  // No signal comes from another process.
  await waitFor('the service to send', async () => {
    await s.service.tasks.run('mail');
    return smtp.received[0];
  });
  expect((await sending).json()).toMatchObject({ mail: 'accepted' });
  expect(smtp.received[0].raw).toContain('https://checks.example.com/status/');
  expect(await s.mails()).toHaveLength(before);
});

test('a command acts on the service’s database and in its name, or not at all', async () => {
  const s = await TestService.start();
  const { id } = await givenCompleted(s);
  await noteStart(s.ctx.config, { CT_SCAN_ORGANIZATION: 'From The Unit File' });
  expect((await ctScan(s.home, ['report', 'preview', id, '--json'])).json().agency.name).toBe(
    'From The Unit File',
  );

  await noteStart(s.ctx.config, { CT_SCAN_DATABASE_URL: 'mysql://me:hunter2@127.0.0.1/elsewhere' });
  expect(await ctScan(s.home, ['pause'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('CT_SCAN_DATABASE_URL'),
  });
  expect(readFileSync(join(s.home, 'last-start.json'), 'utf8')).not.toContain('hunter2');

  const workerHome = makeHome();
  mkdirSync(join(workerHome, 'spool'));
  expect(await ctScan(workerHome, ['reconcile', '--apply'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no database'),
  });
  expect(existsSync(join(workerHome, 'keys'))).toBe(false);
});

test('pause and resume reach a running service', async () => {
  const s = await TestService.start();
  await ctScan(s.home, ['pause']);
  await call(s, 'claim').expect(503);
  await ctScan(s.home, ['resume']);
  await call(s, 'claim').expect(200);
});

test('the demo shows a month of care and ends by itself, whatever the environment says', async () => {
  const [home, TMPDIR] = [makeHome(), makeHome()];
  const before = readdirSync(TMPDIR);
  const { json, stderr } = await ctScan(home, ['demo', '--json', '--out', join(home, 'out')], {
    CT_SCAN_ENABLED: 'false',
    TMPDIR,
  });
  const { report, care_report, requests, admin } = json();
  // Any attempt to reach another machine would be named here. Retention gets a turn only on a slow one.
  expect(stderr.replace(/.*retention is halted.*\n/, '')).toBe('');
  expect(requests).toEqual(['/robots.txt', '/', '/', '/sitemap.xml', '/about/']);
  expect(readFileSync(report, 'utf8')).toMatch(/Action needed.*PHP 8\.3\.14.*WordPress 6\.8\.1/s);
  expect(readFileSync(care_report, 'utf8')).toMatch(/nothing left to do.*from 6\.8\.1 to/s);
  expect(admin).toBeUndefined();
  expect(existsSync(join(home, 'keys'))).toBe(false);
  expect(readdirSync(TMPDIR)).toEqual(before);
});

test.each([
  ['commonjs', "const { parseTarget, isPublicAddress, robotsAllows } = require('ct-scan');"],
  ['module', "import { parseTarget, isPublicAddress, robotsAllows } from 'ct-scan';"],
])('the package exports its functions to a %s program', (type, header) => {
  const script = `${header} console.log(parseTarget('Example.com').target, isPublicAddress('10.0.0.1'), robotsAllows(Buffer.alloc(0), 'https://example.com/', 'a'))`;
  const printed = execFileSync(process.execPath, [`--input-type=${type}`, '-e', script], {
    cwd: packageFile(),
  });
  expect(String(printed)).toBe('https://example.com/ false true\n');
});
