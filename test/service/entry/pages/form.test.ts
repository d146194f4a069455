import { sha256 } from '../../../../plugin/contract/hashing';
import { HOUR } from '../../../../runtime/time';
import { setPaused } from '../../../../service/authorization/queue/kill-switch';
import { signIn } from '../../../support/admin';
import { onEachDatabase } from '../../../support/databases';
import { givenConfirmed, givenSigned, signingFields, someDetails } from '../../../support/given';
import { TestService } from '../../../support/service';

onEachDatabase((database) => {
  const start = async (settings = {}) => TestService.start({ ...(await database()), ...settings });

  test('details as people type them become canonical evidence, and only when signed', async () => {
    const s = await start();
    const typed = {
      website: ' “Bücher.Example.com/shop?x=1” ',
      name: ' Zoë  <b>O’Neill</b> 𠮷 ',
      email: 'Zoe@Example.ORG ',
    };
    const step = await s.post('/', typed).expect(200);
    expect(step.text).toContain('Client contact: Zoë &lt;b&gt;O’Neill&lt;/b&gt; 𠮷\n');
    expect(await s.db('requests')).toEqual([]);

    const { id, sent } = await givenSigned(s, typed);
    const { summary, signature, statement } = await s.db('acceptances').first();
    expect(await s.row(id)).toMatchObject({
      state: 'awaiting_confirmation',
      target: 'https://xn--bcher-kva.example.com/',
      contact_email: 'Zoe@example.org',
      summary_hash: sha256(summary),
      bound_required: 1,
      control_required: 1,
    });
    expect([signature, statement]).toEqual([
      'Zoë <b>O’Neill</b> 𠮷',
      expect.stringContaining('I own this website'),
    ]);
    expect((await s.http.get(sent)).text).toMatch(/Zoe@example\.org.*Resend.*Wrong address\?/s);
  });

  test('both steps say that DNS or hosting access is needed', async () => {
    const s = await start();
    for (const page of [await s.http.get('/'), await s.post('/', someDetails())]) {
      expect(page.text).toMatch(/access to its DNS settings .* or to its hosting/);
    }
  });

  test('each faulty field is named, and what was typed is kept', async () => {
    const s = await start();
    const { text } = await s
      .post('/', { website: 'a.com b.com', name: '', email: '"><i>' })
      .expect(422);
    expect(text).toMatch(
      /Enter one website.*value="a.com b.com".*Enter your name.*does not look like an email/s,
    );
    expect(text).toContain('value="&quot;&gt;&lt;i&gt;"');
  });

  test('a double click makes one request and one mail', async () => {
    const s = await start();
    const fields = await signingFields(s);
    const answers = await Promise.all([1, 2, 3].map(() => s.post('/sign', fields).expect(303)));
    expect(new Set(answers.map(({ headers }) => headers.location)).size).toBe(1);
    expect(await s.db('requests')).toHaveLength(1);
    expect(await s.mails()).toHaveLength(1);
  });

  test('nothing is stored unless what was shown is what is signed', async () => {
    const s = await start();
    const fields = await signingFields(s);
    for (const [changes, status] of [
      [{ signature: ' ' }, 422],
      [{ accept: '' }, 422],
      [{ accept: 'no' }, 422],
      [{ leave_empty: 'https://example.com' }, 400],
      [{ submission: '' }, 400],
      [{ website: 'other.example.com' }, 409],
      [{ email: 'other@example.com' }, 409],
      [{ terms_digest: sha256('other') }, 409],
      [{ summary_digest: '' }, 409],
      [{ terms_version: 'other' }, 409],
    ]) {
      await s.post('/sign', { ...fields, ...changes }).expect(status);
    }
    await setPaused(s.ctx, true);
    await s.post('/sign', fields).expect(503);
    expect(await s.db('requests')).toEqual([]);
  });

  test('"wrong address?" voids the first mail and keeps the details', async () => {
    const s = await start();
    const { id, sent, target } = await givenSigned(s);
    const confirm = await s.mailedLink('confirm');
    expect((await s.post(`${sent}/correct`).expect(200)).text).toContain(`value="${target}"`);
    await s.post(confirm).expect(410);
    expect(await s.row(id)).toMatchObject({ state: 'cancelled', error_code: 'address_corrected' });
  });

  test('the browser that signed has no power once the request is confirmed', async () => {
    const s = await start();
    const { sent } = await givenConfirmed(s);
    const before = await s.snapshot();
    for (const answer of [
      await s.http.get(sent),
      await s.post(`${sent}/correct`),
      await s.post(`${sent}/resend`),
    ]) {
      expect([answer.status, /[0-9a-f]{64}/.test(answer.text.replaceAll(sent, ''))]).toEqual([
        410,
        false,
      ]);
    }
    expect(await s.snapshot()).toBe(before);
  });

  test('a stranger can neither flood a mailbox nor lock its owner out', async () => {
    const s = await start();
    for (let n = 0; n < 12; n += 1) await givenSigned(s, { email: `Victim+${n}@example.org` });
    for (let n = 0; n < 12; n += 1) {
      const { sent } = await givenSigned(s, {
        email: 'victim@example.org',
        name: 'Visit spam.example.com',
      });
      await s.post(`${sent}/resend`).expect(303);
      await s.post('/link', { email: 'victim@example.org' }).expect(303);
    }
    const mails = await s.mails();
    expect(mails).toHaveLength(5 + 2 + 1);
    expect(JSON.stringify(mails)).not.toContain('spam.example.com');

    const owner = await givenSigned(s, { email: 'VICTIM@example.org' });
    expect((await s.http.get(owner.sent)).text).toContain('its link lists this request too');
    const list = await s.mailedLink('waiting');
    const found = (await s.post(`${list}/find`, { website: owner.website })).text;
    expect(found.match(/Continue with [\w.-]+/g)).toEqual([`Continue with ${owner.host}`]);
    await s.post(list, { request: 1 }).expect(410);
    await s
      .post((await s.post(list, { request: owner.id }).expect(303)).headers.location)
      .expect(303);
    expect((await s.row(owner.id)).state).toBe('awaiting_control');
  });

  test('other spellings of a Gmail address do not lock its owner out, and nobody is promised a mail that never went', async () => {
    const s = await start({ unconfirmed_mail_limit: 1 });
    for (let n = 0; n < 5; n += 1) await givenSigned(s, { email: `siteowner+${n}@gmail.com` });
    const owner = await givenSigned(s, { email: 'Site.Owner@gmail.com' });
    expect(await s.mails()).toHaveLength(2);
    expect((await s.http.get(await s.mailedLink('waiting'))).text).toContain(
      `Continue with ${owner.host}`,
    );

    let tagged;
    for (let n = 0; n < 4; n += 1)
      tagged = await givenSigned(s, { email: `owner+${n}@example.org` });
    expect((await s.http.get(tagged.sent)).text).toContain('we are not sending another');
    await (await signIn(s)).post(`/requests/${tagged.id}/resend`).expect(200);
    await s.post(await s.mailedLink('confirm', tagged.host)).expect(303);
  });

  test('before signing, an odd ending and a dropped path are pointed out', async () => {
    const s = await start();
    const step = async (website) => (await s.post('/', someDetails({ website }))).text;
    expect(await step('example.con')).toContain('we do not recognise its ending');
    expect(await step('example.com/bakery')).toContain('the whole of example.com');
    expect(await step('https://example.com/')).not.toMatch(/do not recognise|the whole of/);
  });

  test('only confirmed requests count against a contact, and the link keeps', async () => {
    const s = await start({ contact_daily_limit: 1 });
    const email = 'busy@example.org';
    await givenSigned(s, { email });
    await givenConfirmed(s, { email });
    const { host } = await givenSigned(s, { email });
    const confirm = await s.mailedLink('confirm', host);
    await s.post(confirm).expect(429);
    s.advance(25 * HOUR);
    await s.post(confirm).expect(303);
  });
});

describe('the quota per visitor', () => {
  async function statuses(s, forwardedFor: string[]) {
    const seen = [];
    for (const header of forwardedFor) {
      seen.push(
        (await s.post('/sign', await signingFields(s)).set('x-forwarded-for', header)).status,
      );
    }
    return seen;
  }

  test('ignores a forwarding header when no proxy is configured, and lasts an hour', async () => {
    const s = await TestService.start({ client_hourly_limit: 2 });
    expect(await statuses(s, ['192.0.2.1', '192.0.2.2', '192.0.2.3'])).toEqual([303, 303, 429]);
    expect(await s.db('requests')).toHaveLength(2);
    s.advance(HOUR);
    expect(await statuses(s, ['192.0.2.4'])).toEqual([303]);
  });

  test('behind a proxy counts the address that the proxy saw, and stores none', async () => {
    const s = await TestService.start({ client_hourly_limit: 1, trusted_proxies: ['loopback'] });
    expect(
      await statuses(s, ['192.0.2.1', '192.0.2.2', '192.0.2.9, 192.0.2.1', '192.0.2.2:5000']),
    ).toEqual([303, 303, 429, 429]);
    expect(await statuses(s, ['2001:db8::1', '[2001:db8::2]:443', '2001:db8:0:1::1'])).toEqual([
      303, 429, 303,
    ]);
    expect((await s.snapshot()) + s.logs.join('')).not.toMatch(/192\.0\.2|2001:db8/);
  });
});
