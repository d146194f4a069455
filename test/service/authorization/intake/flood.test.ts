import { solveChallenge } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/pbkdf2';
import { decodeHTML } from 'entities';
import { DAY } from '../../../../runtime/time';
import { setPaused } from '../../../../service/authorization/queue/kill-switch';
import { MAIL } from '../../../../service/entry/letters/registry';
import { nextDueMail } from '../../../../service/platform/outbox/due';
import { launchChromium } from '../../../lab/chromium';
import { describeWith } from '../../../lab/requirements';
import { signIn } from '../../../support/admin';
import { onEachDatabase } from '../../../support/databases';
import { givenConfirmed, givenSigned, signingFields, someDetails } from '../../../support/given';
import { TestService } from '../../../support/service';

// The easiest puzzle, so that no test waits for one.
jest.mock('node:crypto', () => ({ ...jest.requireActual('node:crypto'), randomInt: () => 3 }));

const SETTINGS = { unconfirmed_daily_limit: 2, trusted_proxies: ['loopback'] };

/** Somebody at one network address, who has signed. */
async function visitor(s: TestService, address: number) {
  const post = (path, fields) => s.post(path, fields).set('x-forwarded-for', `192.0.2.${address}`);
  const details = someDetails();
  const sent = (await post('/sign', await signingFields(s, details)).expect(303)).headers.location;
  const page = async (path = sent) => (await s.http.get(path).expect(200)).text;
  return {
    ...details,
    page,
    mails: async () => (await s.mails()).filter(({ to }) => to[0].address === details.email).length,
    ask: async (solution = '') =>
      page((await post(`${sent}/resend`, { solution }).expect(303)).headers.location),
    async solve() {
      const challenge = JSON.parse(decodeHTML(/data-puzzle="(.*?)"/.exec(await page())[1]));
      return JSON.stringify({
        challenge,
        solution: await solveChallenge({ challenge, deriveKey }),
      });
    },
  };
}

async function flood(s: TestService) {
  for (let n = 0; n < 5; n += 1) await visitor(s, 1);
}

onEachDatabase((database) => {
  test('a flood mails few strangers, real people get in, and the bound holds for all', async () => {
    const s = await TestService.start({ ...SETTINGS, ...(await database()) });
    await flood(s);
    expect(await s.mails()).toHaveLength(3);

    const newcomer = await visitor(s, 2);
    expect(await newcomer.page()).toContain('We are sending a confirmation link');
    expect(await newcomer.mails()).toBe(1);

    const [late, other, last] = [await visitor(s, 3), await visitor(s, 3), await visitor(s, 4)];
    expect(await late.page()).not.toMatch(/Check your email|We are sending/);
    for (const wrong of ['', 'null', '{"challenge":{}}', await other.solve()])
      expect(await late.ask(wrong)).toContain('We have not sent the email');
    expect(await late.mails()).toBe(0);

    const solution = await late.solve();
    expect(await late.ask(solution)).toContain('Check your email');
    await late.mails();
    expect(await late.ask(solution)).toContain('We have not sent the email');
    await other.ask(await other.solve());
    expect(await last.ask(await last.solve())).toContain('We have not sent the email');
    expect(await s.mails()).toHaveLength(6);

    const id = /mention request (\d+)/.exec(await last.page())[1];
    await (await signIn(s)).post(`/requests/${id}/resend`).expect(200);
    expect(await last.mails()).toBe(1);
  });
});

test('people who share the flood’s address get in by the puzzle, up to half the reserve', async () => {
  const s = await TestService.start({ ...SETTINGS, unconfirmed_daily_limit: 9 });
  for (let n = 0; n < 10; n += 1) await visitor(s, 1);
  const mails = [];
  for (let n = 0; n < 7; n += 1) {
    const person = await visitor(s, 1);
    await person.ask(await person.solve());
    mails.push(await person.mails());
  }
  expect(mails).toEqual([1, 1, 1, 1, 1, 1, 0]);
});

test('a real visitor’s mail does not wait behind the junk', async () => {
  const s = await TestService.start(SETTINGS);
  await s.holdMail();
  await flood(s);
  const { email } = await visitor(s, 2);
  const { mail } = await nextDueMail(s.ctx, MAIL);
  expect((await s.row(mail.request_id)).contact_email).toBe(email);
});

test('customers who confirm use none of the limit', async () => {
  const s = await TestService.start(SETTINGS);
  for (let n = 0; n < 4; n += 1) await givenConfirmed(s);
  expect((await (await signIn(s)).get('/overview')).body.mail.flooded).toBe(false);
});

test('the operator is told once, and what was held back never leaves by itself', async () => {
  const s = await TestService.start({ ...SETTINGS, operator_email: 'team@example.org' });
  await flood(s);
  const held = await visitor(s, 1);
  for (let n = 0; n < 2; n += 1) {
    await s.service.tasks.run('warnings');
    const warnings = (await s.mails()).filter(({ subject }) => subject.includes('flooded'));
    expect(warnings).toHaveLength(1);
  }
  expect((await (await signIn(s)).get('/overview')).body.mail.flooded).toBe(true);
  await s.post('/link', { email: held.email }).set('x-forwarded-for', '192.0.2.1').expect(303);
  expect((await s.http.get('/link/sent')).text).toContain('may not be able to send');

  s.advance(DAY + 1);
  expect(await s.mails()).toHaveLength(4);
  expect(await held.page()).toContain('One more step');
  await held.ask();
  expect(await held.mails()).toBe(1);
});

test('pause stops mail to unconfirmed addresses, and no other', async () => {
  const s = await TestService.start();
  const [customer, stranger] = [await givenConfirmed(s), await givenSigned(s)];
  const before = (await s.mails()).length;
  await setPaused(s.ctx, true);
  await s.post(`${stranger.sent}/resend`).expect(303);
  await s.post('/link', { email: customer.email }).expect(303);
  expect((await s.mails()).slice(before).map(({ to }) => to[0].address)).toEqual([customer.email]);
  const { text } = await s.http.get(`${stranger.sent}?resend=sent`);
  expect(text).toContain('We cannot send email at the moment');
  expect(text).not.toContain('We are sending');

  await setPaused(s.ctx, false);
  expect(await s.mails()).toHaveLength(before + 2);
});

describeWith(['chromium'], 'in Chromium', () => {
  test('the page’s own script solves the puzzle', async () => {
    const s = await TestService.start({ unconfirmed_daily_limit: 2 });
    for (let n = 0; n < 3; n += 1) await givenSigned(s);
    const held = await givenSigned(s);
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      await page.goto(s.service.localUrl + held.sent);
      await page.getByRole('button', { name: 'Send me the link' }).click();
      await page.getByRole('heading', { name: 'Check your email' }).waitFor();
    } finally {
      await browser.close();
    }
    expect((await s.mails()).map(({ to }) => to[0].address)).toContain(held.email);
  });
});
