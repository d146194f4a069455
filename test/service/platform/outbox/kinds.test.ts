import { DAY, HOUR } from '../../../../runtime/time';
import { troubledMail } from '../../../../service/authorization/requests/troubled-mail';
import { MAIL } from '../../../../service/entry/letters/registry';
import { writeFact } from '../../../../service/platform/db/installation';
import { SchemaMismatch } from '../../../../service/platform/db/schema';
import { transact } from '../../../../service/platform/context/transaction';
import { nextDueMail } from '../../../../service/platform/outbox/due';
import { addMail, addMailOnce } from '../../../../service/platform/outbox/outbox';
import { sendDueMail } from '../../../../service/platform/outbox/send-due';
import { onEachDatabase } from '../../../support/databases';
import { givenSigned } from '../../../support/given';
import { invite } from '../../../support/invitations';
import { TestService } from '../../../support/service';

const OPERATOR = { operator_email: 'operator@example.com' };
const BACK = { recipient: 'operator', kind: 'network_back' };
/** The running service does not know this kind. */
const NOVEL = { recipient: 'operator', kind: 'novel' };

const add = (s: TestService, mail) => transact(s.ctx, (tx) => addMail(tx, mail, s.now()));
const subjects = async (s: TestService) => (await s.mails()).map(({ subject }) => subject);
const states = (s: TestService) => s.db('outbox').orderBy('id').pluck('state');

function sendWith(s: TestService, kinds: object) {
  return sendDueMail(s.ctx, { ...MAIL, operator: { ...MAIL.operator, kinds } });
}

onEachDatabase((database) => {
  const start = async (settings = {}) =>
    TestService.start({ ...OPERATOR, ...(await database()), ...settings });

  test('a new kind is one entry, and a release without it leaves its mail alone', async () => {
    const s = await start();
    await add(s, NOVEL);
    await add(s, BACK);
    expect(await subjects(s)).toEqual([expect.stringContaining('no worker reports a fault')]);
    expect(await states(s)).toEqual(['pending', 'accepted']);

    const kinds = { novel: { write: () => ({ subject: 'Something new', blocks: [] }) } };
    await Promise.all([1, 2, 3].map(() => sendWith(s, kinds)));
    expect((await subjects(s)).slice(1)).toEqual(['Something new']);
  });

  test('a warning and a confirmation go before the invitations that were there first', async () => {
    const s = await start({ profile: 'passive-site-v1' });
    await s.holdMail();
    await invite(s, ...[1, 2, 3, 4, 5].map((n) => `site-${n}.example.com,${n}@example.com`));
    s.advance(HOUR);
    await givenSigned(s);
    await add(s, BACK);
    const due = [];
    while (due.length < 4) {
      due.push((await nextDueMail(s.ctx, MAIL)).mail);
      await s
        .db('outbox')
        .where({ id: due.at(-1).id })
        .delete();
    }
    expect(due.map(({ kind, invitation_id }) => invitation_id ?? kind)).toEqual([
      'network_back',
      'confirmation',
      1,
      2,
    ]);
  });

  test('a key admits one mail, and the transaction that lost goes on', async () => {
    const s = await start();
    const once = (key: string) =>
      transact(s.ctx, async (tx) => {
        await addMailOnce(tx, BACK, s.now(), key);
        await addMail(tx, NOVEL, s.now());
      });
    await Promise.all(['a', 'a', 'a', 'b'].map(once));
    expect(await subjects(s)).toHaveLength(2);
    expect(await s.db('outbox').where(NOVEL)).toHaveLength(4);
  });

  test('a mail is not written if its transaction fails', async () => {
    const s = await start();
    const failing = transact(s.ctx, async (tx) => {
      await addMail(tx, BACK, s.now());
      throw new Error('rolled back');
    });
    await expect(failing).rejects.toThrow('rolled back');
    expect([await subjects(s), await states(s)]).toEqual([[], []]);
  });

  test('a failed warning is made up for by any later mail, and a digest only by a digest', async () => {
    const s = await start();
    const handedOver = (kind: string, state: string) => {
      const times = { created_at: s.now(), due_at: s.now(), handed_at: s.now() };
      const fault = state === 'failed' ? '550 no' : null;
      return s.db('outbox').insert({ recipient: 'operator', kind, state, fault, ...times });
    };
    const troubled = () => troubledMail(s.db, s.now()).orderBy('id').pluck('kind');
    await handedOver('digest', 'failed');
    await handedOver('test', 'failed');
    expect(await troubled()).toEqual(['digest', 'test']);
    await handedOver('network_back', 'accepted');
    expect(await troubled()).toEqual(['digest']);
    await handedOver('digest', 'accepted');
    expect(await troubled()).toEqual([]);
  });
});

test('a mail that cannot be written is troubled, holds up no other, and is given up', async () => {
  const s = await TestService.start(OPERATOR);
  await s.holdMail();
  for (const mail of [NOVEL, NOVEL, NOVEL, NOVEL]) await add(s, mail);
  await givenSigned(s);
  await sendWith(s, {
    novel: { write: () => Promise.reject(new Error('bug')) },
  });
  expect(await states(s)).toEqual([...Array(4).fill('pending'), 'accepted']);
  expect(await s.db('outbox').where(NOVEL).pluck('attempts')).toEqual([1, 1, 1, 1]);
  expect(await troubledMail(s.db, s.now()).pluck('fault')).toEqual(
    Array(4).fill(expect.stringContaining('could not be written')),
  );
  s.advance(4 * DAY);
  await sendWith(s, { novel: { write: () => Promise.reject(new Error('bug')) } });
  expect(await s.db('outbox').where(NOVEL).pluck('state')).toEqual(Array(4).fill('failed'));
});

test.each([
  ['schema', '999'],
  ['journal_awaits', 'f'.repeat(32)],
])('no mail to the operator leaves while %s is %s', async (fact, value) => {
  const s = await TestService.start(OPERATOR);
  await s.holdMail();
  await add(s, BACK);
  await writeFact(s.db, fact, value);
  // As a command or a turn that is under way would, past the runner's own guards.
  await sendDueMail(s.ctx, MAIL).catch((error) => expect(error).toBeInstanceOf(SchemaMismatch));
  expect([await subjects(s), await states(s)]).toEqual([[], ['pending']]);
});

test('the test mail waits for a real transport, and the others for an address', async () => {
  const s = await TestService.start();
  await add(s, { recipient: 'operator', kind: 'test' });
  await add(s, BACK);
  s.advance(4 * DAY);
  expect(await subjects(s)).toEqual([]);
  await writeFact(s.db, 'settings', JSON.stringify({ revision: 1, values: OPERATOR }));
  expect(await subjects(s)).toEqual([expect.stringContaining('no worker reports a fault')]);
  expect(await states(s)).toEqual(['pending', 'accepted']);
});

test('each mail is marked with its own recipient’s language', async () => {
  const s = await TestService.start(
    { ...OPERATOR, wording_file: 'ar.json' },
    { 'ar.json': JSON.stringify({ language: 'ar', direction: 'rtl' }) },
  );
  const { email } = await givenSigned(s);
  await add(s, BACK);
  const marks = (await s.mails()).map(({ to, html }) => [
    to[0].address,
    /<html (.*?)>/.exec(html)[1],
  ]);
  expect(Object.fromEntries(marks)).toEqual({
    [email]: 'lang="ar" dir="rtl"',
    [OPERATOR.operator_email]: 'lang="en-GB" dir="ltr"',
  });
});
