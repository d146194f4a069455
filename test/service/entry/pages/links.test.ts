import { sha256 } from '../../../../plugin/contract/hashing';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { mailboxUrl } from '../../../../service/entry/pages/mailbox';
import { setPaused } from '../../../../service/authorization/queue/kill-switch';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { onEachDatabase } from '../../../support/databases';
import { givenCompleted, givenConfirmed, givenRunning, givenSigned } from '../../../support/given';
import { TestService } from '../../../support/service';

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start(await database());
  });
  const setupOf = async (status) => /\/setup\/\w+/.exec((await s.http.get(status)).text)![0];

  test('GET and HEAD never act, no page can be cached or leak its address, and no token is stored', async () => {
    const { sent } = await givenSigned(s);
    const confirm = await s.mailedLink('confirm');
    const { status, stop } = await givenConfirmed(s);
    const links = [sent, confirm, stop, status, await setupOf(status)];
    const before = await s.snapshot();
    for (const path of [
      ...links,
      `${status}/withdraw`,
      `${status}?method=dns_txt`,
      '/',
      '/link?email=a@example.org',
    ]) {
      for (const method of ['get', 'head']) {
        const { headers } = await s.http[method](path).expect(200);
        expect(headers).toMatchObject({
          'cache-control': 'private, no-store',
          'referrer-policy': 'no-referrer',
        });
        expect(headers['content-security-policy']).toContain("frame-ancestors 'none'");
      }
    }
    expect(await s.snapshot()).toBe(before);
    for (const link of links) expect(before).not.toContain(link.slice(-64));
  });

  test('a link works for its own purpose only, and the challenge for none', async () => {
    const { sent, confirm, stop, status, challenge } = await givenConfirmed(s);
    const links = [sent, confirm, stop, status, await setupOf(status), `/challenge/${challenge}`];
    const before = await s.snapshot();
    for (const purpose of ['confirm', 'stop', 'status', 'waiting']) {
      for (const link of links.filter((each) => !each.startsWith(`/${purpose}/`))) {
        await s.post(`/${purpose}/${link.slice(-64)}`, { method: 'dns_txt' }).expect(404);
      }
    }
    expect(await s.snapshot()).toBe(before);
  });

  test('bad input gets a 4xx page and changes nothing', async () => {
    const { status, sent } = await givenConfirmed(s);
    const before = await s.snapshot();
    const form = (path, body) => s.http.post(path).type('form').send(body);
    for (const [request, expected] of [
      [() => s.http.get('/status/%E0%A4%A'), 404],
      [() => s.http.get(status.slice(0, -1)), 404],
      [() => s.http.get('/status/%00'), 404],
      [() => s.http.get('/nowhere'), 404],
      [() => s.http.get('/assets/..%2f..%2fpackage.json'), 404],
      [() => s.http.get('/mailbox/guess'), 404],
      [() => s.http.get('/?website=a&website=b'), 400],
      [() => s.http.delete(status), 405],
      [() => s.http.get(`${sent}/resend`), 405],
      [() => s.http.post('/').send({ website: 'example.com' }), 422],
      [() => s.http.post('/sign'), 422],
      [() => form('/', 'website=a.com&website=b.com'), 400],
      [() => form('/', `name=${'a'.repeat(33_000)}`), 413],
      [() => form('/', 'a=1&'.repeat(121)), 413],
      [() => form('/', 'a=1').set('content-encoding', 'gzip'), 415],
      [() => form(status, 'method=manual_review'), 400],
      [() => form(`${status}/received`, ''), 409],
      [() => form('/link', 'email=%00'), 422],
    ]) {
      const answer = await request();
      expect([answer.status, answer.text.includes('<h1>')]).toEqual([expected, true]);
    }
    expect(await s.snapshot()).toBe(before);
  });

  test('a link survives the punctuation that a mail program adds', async () => {
    const { status } = await givenConfirmed(s);
    await s.http.get(`${status}).`).expect(200);
  });

  test('a confirmation link works once, but a double click lands on the status page', async () => {
    const { id } = await givenSigned(s);
    const confirm = await s.mailedLink('confirm');
    const [first, second] = await Promise.all([1, 2].map(() => s.post(confirm).expect(303)));
    expect(first.headers.location).toBe(second.headers.location);
    s.advance(2 * MINUTE);
    expect((await s.post(confirm).expect(410)).text).toContain('Already confirmed');
    expect((await s.events(id)).filter((kind) => kind === 'confirmed')).toHaveLength(1);
  });

  test('confirming sends the status link, and the accepted copy with the exact terms', async () => {
    const { id, email } = await givenConfirmed(s);
    const mails = await s.mails();
    const row = await s.row(id);
    expect(mails.map(({ to }) => to)).toEqual(Array(3).fill([{ name: '', address: email }]));
    expect(mails.every(({ text, html }) => text && html)).toBe(true);
    const copy = mails.find(({ subject }) => subject!.startsWith('Your copy'))!;
    expect(sha256(Buffer.from(copy.attachments[0].content))).toBe(row.terms_hash);
    expect(copy.text).toContain((await s.db('acceptances').first()).summary);
    await s.http.get(await s.mailedLink('status')).expect(200);
  });

  test('a resent link keeps the deadline, and the first Stop link stays good', async () => {
    const { id, sent } = await givenSigned(s);
    const stop = await s.mailedLink('stop');
    s.advance(167 * HOUR);
    await s.post(`${sent}/resend`).expect(303);
    const confirm = await s.mailedLink('confirm');
    expect((await s.http.get(stop)).text).toContain('Stop checking site-');
    s.advance(2 * HOUR);
    expect((await s.http.get(confirm).expect(410)).text).toContain('Start a new request');
    await s.post(confirm).expect(410);
    await sweepAllTimers(s.ctx);
    expect(await s.row(id)).toMatchObject({ state: 'expired', error_code: 'confirmation_expired' });
  });

  test('a lost link comes again with the same challenge, and the page tells nobody who is a customer', async () => {
    const { email, challenge, website } = await givenConfirmed(s);
    const ask = async (fields) => (await s.post('/link', fields).expect(303)).headers.location;
    expect(await ask({ email: 'nobody@example.org' })).toBe(
      await ask({ email, website: 'other.example.com' }),
    );
    expect(await s.mails()).toHaveLength(3);
    for (let n = 0; n < 5; n += 1) {
      await ask({ email: email.toUpperCase(), website: `www.${website}` });
      await s.mails();
    }
    expect(await s.mails()).toHaveLength(3 + 3);
    expect((await s.http.get(await s.mailedLink('status'))).text).toContain(challenge);
  });

  test('an expired status link can only ask for a new one', async () => {
    const { status } = await givenCompleted(s);
    s.advance(91 * DAY);
    await s.http.get(status).expect(410);
    await s.post(`${status}/resend`).expect(303);
    await s.http.get(await s.mailedLink('status', 'Here is a new link')).expect(200);
  });

  test('the page to forward has the instructions and nothing else', async () => {
    const { status, challenge, email, name, stop } = await givenConfirmed(s, {
      website: 'www.example.co.uk',
    });
    const setup = await setupOf(status);
    const { text } = await s.http.get(setup).expect(200);
    expect(text).toMatch(/>_ct-scan-challenge\.www<.*>_ct-scan-challenge\.www\.example\.co\.uk</s);
    expect(new Set(text.replaceAll(setup, '').match(/[0-9a-f]{64}/g))).toEqual(
      new Set([challenge]),
    );
    for (const secret of ['<form', email, name]) expect(text).not.toContain(secret);
    await s.post(setup).expect(405);
    await s.post(stop).expect(200);
    expect((await s.http.get(setup)).text).not.toContain(challenge);
  });

  test('Stop works while paused and from the status page, and leaves a finished job alone', async () => {
    const [running, finished] = [await givenRunning(s), await givenCompleted(s)];
    await setPaused(s.ctx, true);
    expect((await s.post(`${running.status}/withdraw`).expect(200)).text).toContain(
      `Checks of ${running.host} are stopped`,
    );
    expect(await s.row(running.id)).toMatchObject({
      state: 'cancelled',
      error_code: 'customer_stopped',
    });
    const before = await s.snapshot();
    await s.post(running.stop).expect(200);
    expect(await s.snapshot()).toBe(before);
    expect((await s.http.get(finished.stop)).text).toContain('nothing to stop');
    await s.post(finished.stop).expect(200);
    expect(await s.row(finished.id)).toMatchObject({ state: 'completed', revoked_at: null });
  });

  test('the local mailbox can be read at the printed address', async () => {
    await givenSigned(s);
    const confirm = await s.mailedLink('confirm');
    const { text } = await s.http.get(new URL(mailboxUrl(s.ctx)).pathname).expect(200);
    expect(text).toContain(`<a href="${s.ctx.url}${confirm}">`);
  });
});

test('links and forms follow the public URL, never the Host header', async () => {
  const s = await TestService.start({ url: 'http://localhost:8080/check/' });
  expect((await s.http.get('/').set('host', 'evil.example.com')).text).toContain(
    'action="/check/"',
  );
  expect((await givenSigned(s)).sent).toMatch(/^\/check\/sent\//);
  expect((await s.mails())[0].text).toContain('http://localhost:8080/check/confirm/');
});

describe('the wording', () => {
  const start = (wording) =>
    TestService.start(
      { wording_file: 'de.json', organization: 'A & B' },
      { 'de.json': JSON.stringify(wording) },
    );

  test('can be replaced entry by entry, and stays text', async () => {
    const s = await start({
      language: 'gsw',
      'form.title': 'Prüfung <bei> {organization}',
      'mail.confirmation_subject': '{host}\r\nBcc: other@example.com',
    });
    expect((await s.http.get('/')).text).toMatch(
      /lang="gsw".*<h1>Prüfung &lt;bei&gt; A &amp; B<\/h1>.*Your website/s,
    );
    await givenSigned(s);
    expect((await s.mails())[0].bcc).toBeUndefined();
  });

  test.each([
    [{ 'form.titel': 'x' }, 'form.titel: there is no such entry'],
    [{ 'form.title': '{host}' }, 'form.title: {host} cannot be filled in here'],
    [{ 'form.title': 3 }, 'form.title: expected some text'],
    [{ language: 'de_DE' }, 'language: expected a language tag'],
  ])('%j is refused by name', async (wording, message) => {
    await expect(start(wording)).rejects.toThrow(message);
  });
});
