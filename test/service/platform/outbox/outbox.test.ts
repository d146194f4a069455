import { DAY, HOUR } from '../../../../runtime/time';
import { enqueueMail } from '../../../../service/authorization/requests/mail';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { onEachDatabase } from '../../../support/databases';
import { givenConfirmed, givenSigned } from '../../../support/given';
import { TestService } from '../../../support/service';
import { startSmtp } from '../../../support/smtp';

onEachDatabase((database) => {
  async function signWith(script, editUrl = (url) => url) {
    const smtp = Object.assign(await startSmtp(), { script });
    const s = await TestService.start({ ...(await database()), smtp_url: editUrl(smtp.url) });
    const signed = await givenSigned(s);
    const after = async (ms) => {
      s.advance(ms);
      await s.service.tasks.run('mail');
      return s.db('outbox').first();
    };
    return { s, smtp, signed, after };
  }

  test('mail reaches the server, for the contact alone', async () => {
    const { smtp, signed, after } = await signWith('accept');
    expect(await after(0)).toMatchObject({ state: 'accepted', attempts: 1, fault: null });
    expect(smtp.received).toEqual([
      { to: [signed.email], raw: expect.stringMatching(/text\/plain.*text\/html/s) },
    ]);
  });

  test.each(['busy', 'vanish-before-data', 'reject-content'])(
    'a server that is %s is tried again',
    async (script) => {
      const { smtp, after } = await signWith(script);
      expect(await after(0)).toMatchObject({ state: 'pending', fault: expect.any(String) });
      smtp.script = 'accept';
      expect(await after(HOUR)).toMatchObject({ state: 'accepted', fault: null });
      expect(smtp.received).toHaveLength(1);
    },
  );

  test('a wrong password keeps the mail for three days', async () => {
    const { after } = await signWith('accept', (url) => url.replace('p%40ss', 'wrong'));
    expect(await after(0)).toMatchObject({
      state: 'pending',
      fault: expect.stringContaining('535'),
    });
    expect((await after(2 * DAY)).state).toBe('pending');
    expect((await after(2 * DAY)).state).toBe('failed');
  });

  test('an uncertain hand-off is never repeated', async () => {
    const { smtp, after } = await signWith('vanish-after-data');
    expect((await after(0)).state).toBe('unknown');
    smtp.script = 'accept';
    expect(await after(DAY)).toMatchObject({ state: 'unknown', attempts: 1 });
    expect(smtp.received).toHaveLength(1);
  });

  test('an unknown recipient is final, and the signer is told', async () => {
    const { s, signed, after } = await signWith('no-such-user');
    await after(0);
    expect(await after(HOUR)).toMatchObject({
      state: 'failed',
      attempts: 1,
      fault: expect.not.stringContaining('@'),
    });
    expect((await s.http.get(signed.sent)).text).toContain('Is it spelled correctly?');
  });

  test('a confirmation that waited is dropped once the request is withdrawn', async () => {
    const { s, smtp, signed, after } = await signWith('busy');
    await after(0);
    await s.post(`${signed.sent}/correct`).expect(200);
    smtp.script = 'accept';
    expect((await after(HOUR)).state).toBe('skipped');
    expect(smtp.received).toEqual([]);
  });

  test('the accepted copy is withheld when the evidence no longer reads back', async () => {
    const s = await TestService.start(await database());
    const { id } = await givenConfirmed(s);
    await s.tamper(id, { contact_email: 'other@example.com' });
    await withRequest(s.ctx, id, (request) => enqueueMail(request, 'accepted_copy'));
    expect(await s.mails()).toHaveLength(3);
    expect((await s.db('outbox').orderBy('id', 'desc').first()).state).toBe('skipped');
  });
});
