import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { siteCallSignature } from '../../../../plugin/contract/bridge';
import { readKey } from '../../../../runtime/keys';
import { MINUTE } from '../../../../runtime/time';
import { evidenceSigningKey } from '../../../../service/compliance/evidence/signing-key';
import { adoptEvidenceKey, rotateAndShareEvidenceKey } from '../../../../service/ops/keys/evidence';
import { listKeys, retireKeys, rotateKey } from '../../../../service/ops/keys/rotation';
import { ServiceClient } from '../../../../worker/supervisor/service-client';
import { describeWith } from '../../../lab/requirements';
import { PAGES_URL, viaBridge } from '../../../support/admin';
import { call } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { mariaDb, onEachDatabase } from '../../../support/databases';
import { givenRunning, givenSigned } from '../../../support/given';
import { makeHome } from '../../../support/home';
import { TestService } from '../../../support/service';

const retire = (s, which, force = false) => retireKeys(s.ctx, which, { force });

onEachDatabase((database) => {
  test('a running job outlives its worker’s key, and a restore revives no retired key', async () => {
    const s = await TestService.start(await database());
    const old = s.workerKey;
    const file = `${makeHome({}, { key: old })}/key`;
    const remote = new ServiceClient(s.service.localUrl, file);
    const { ref } = await givenRunning(s);
    const probe = async () => (await remote.call('start', ref)).kind;
    await expect(retire(s, 'worker')).rejects.toThrow('is the current worker key');

    const { secret } = await rotateKey(s.ctx, 'worker');
    const backup = await s.db('signing_keys');
    expect(s.workerKey).toBe(secret);
    expect(JSON.stringify(backup)).not.toMatch(new RegExp(`${old}|${secret}`));
    for (const content of [old, '', 'x'.repeat(64), secret]) {
      writeFileSync(file, content);
      expect(await probe()).toBe('answered');
    }
    await remote.close();

    await expect(retire(s, 'worker')).rejects.toThrow('A worker signed with');
    s.advance(MINUTE);
    expect(await retire(s, 'worker')).toHaveLength(1);
    await call(s, 'claim', {}, { key: old }).expect(401);

    await s.db('signing_keys').delete();
    await s.db('signing_keys').insert(backup);
    await s.stop();
    const restored = await s.sibling();
    await call(restored, 'claim', {}, { key: old }).expect(401);
    await call(restored, 'claim').expect(200);
  });

  test('a slow reading of the keys does not undo a later one', async () => {
    const s = await TestService.start(await database());
    const { keys } = s.ctx;
    const resume = await new Promise<() => Promise<void>>((paused) => {
      // This step comes after the keys were read, and before they are taken over.
      keys['agreeOnRetired'] = () =>
        new Promise((goOn) => {
          delete keys['agreeOnRetired'];
          paused(() => (goOn(), slow));
        });
      const slow = keys.refresh();
    });
    const { id } = await rotateKey(s.ctx, 'worker');
    await resume();
    expect(keys.valid.worker[0].id).toBe(id);
  });
});

describeWith(['mariadb'], 'a node with a home of its own', () => {
  test('takes every new key at once, and keeps the earlier ones until they are retired', async () => {
    const settings = await mariaDb();
    const a = await TestService.start(settings);
    const home = makeHome({ port: 0, ...settings });
    mkdirSync(`${home}/keys`);
    for (const name of ['installation', 'evidence', 'bridge'])
      copyFileSync(`${a.home}/keys/${name}.key`, `${home}/keys/${name}.key`);
    const b = await a.sibling({ CT_SCAN_HOME: home });
    const own = readKey(`${home}/keys/worker.key`).secret;

    await rotateKey(a.ctx, 'worker');
    const worker = new ServiceClient(b.service.localUrl, `${a.home}/keys/worker.key`);
    expect((await worker.call('claim', {})).kind).toBe('answered');
    await worker.close();
    expect(readKey(`${home}/keys/worker.key`).secret).toBe(a.workerKey);
    await rotateKey(a.ctx, 'bridge');
    await viaBridge(b, 'POST', '/bridge/form', { pages_url: PAGES_URL }).expect(200);
    await rotateAndShareEvidenceKey(a.ctx);
    await adoptEvidenceKey(b.ctx);
    expect((await evidenceSigningKey(b.ctx)).equals(await evidenceSigningKey(a.ctx))).toBe(true);

    await call(b, 'claim', {}, { key: own }).expect(200);
    await retire(a, 'worker', true);
    // An idle node looks for retired keys seldom, so a call has to do it.
    const now = performance.now.bind(performance);
    const later = jest.spyOn(performance, 'now').mockImplementation(() => now() + 2001);
    await call(b, 'claim', {}, { key: own }).expect(401);
    later.mockRestore();
  });
});

test('WordPress keeps its pages and its mail until it has the new key', async () => {
  const s = await TestService.start();
  copyFileSync(`${s.home}/keys/bridge.key`, `${s.home}/keys/site.key`);
  const sent = [];
  const site = createServer(async (req, res) => {
    const [timestamp, nonce] = [req.headers['x-ct-timestamp'], req.headers['x-ct-nonce']];
    const mail = { timestamp, nonce, body: await text(req) };
    const expected = siteCallSignature(readKey(`${s.home}/keys/site.key`), 'mail', mail);
    const isSigned = req.headers['x-ct-signature'] === expected;
    if (isSigned) sent.push(JSON.parse(mail.body).to);
    res.writeHead(isSigned ? 200 : 401, { connection: 'close' }).end(`{"sent":${isSigned}}`);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const mail_url = `http://127.0.0.1:${site.address().port}/`;
  const hello = (key) =>
    viaBridge(
      s,
      'POST',
      '/bridge/hello',
      { pages_url: PAGES_URL, mail_url, take_over: false },
      { key },
    );
  await hello('site').expect(200);

  const rotated = (await ctScan(s.home, ['keys', 'rotate', '--json'])).json();
  expect(rotated.map(({ role }) => role)).toEqual(['worker', 'evidence', 'bridge']);
  const { key } = JSON.parse(Buffer.from(rotated[2].connection.slice(8), 'base64url').toString());
  expect(readFileSync(`${s.home}/keys/bridge.key`, 'utf8').trim()).toBe(key);
  await hello('site').expect(200);
  const { email } = await givenSigned(s);
  await s.mails();
  site.close();
  expect(sent).toEqual([email]);

  await expect(retire(s, 'bridge')).rejects.toThrow('WordPress still signs');
  await hello('bridge').expect(200);
  await retire(s, 'bridge');
  await hello('site').expect(401);
  expect((await listKeys(s.ctx)).map(({ role, state }) => `${role} ${state}`).join()).toBe(
    'worker current,worker valid,bridge current,bridge retired,evidence current,evidence retired',
  );
  await expect(retire(s, 'abc')).rejects.toThrow('no worker or bridge key abc');
});
