import { DAY } from '../../../../runtime/time';
import { previewImport } from '../../../../service/authorization/invitations/import';
import { advanceSeries } from '../../../../service/authorization/series/scheduler';
import { releaseReport } from '../../../../service/results/review/release';
import { onEachDatabase } from '../../../support/databases';
import { givenConfirmed, givenQueued, givenSigned } from '../../../support/given';
import { clientList, invite, signedForm, signInvited } from '../../../support/invitations';
import { backUp } from '../../../support/restore';
import {
  admit,
  claimJob,
  claimLook,
  givenSeries,
  look,
  nextRun,
  scan,
  series,
  STANDING_SETTINGS,
  startScan,
} from '../../../support/series';
import { TestService } from '../../../support/service';
import { goLive } from '../../../../service/compliance/replay/go-live';

const email = 'pat.doe@gmail.com';
const SHOP = { website: 'shop.example.com', email };
const BLOG = { website: 'blog.example.com', email };
const WEEKLY = { repeat: 'weekly', months: '12' };
const ALL = { all: 'yes' };

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    const limits = { client_hourly_limit: 1000, contact_daily_limit: 100, target_daily_limit: 10 };
    s = await TestService.start({ ...(await database()), ...STANDING_SETTINGS, ...limits });
  });

  const page = async (path: string) => (await s.http.get(path)).text;
  const press = async (path: string, fields = {}) => (await s.post(path, fields).expect(200)).text;
  const setupOf = async (status: string) => /\/setup\/\w+/.exec(await page(status))![0];

  /** The hosts that have an open request or a series that has not ended. */
  async function liveHosts() {
    const standing = s.db('series').whereNull('ended_at').select('request_id');
    const live = s.db('requests').whereNull('finished_at').orWhereIn('id', standing);
    return [...new Set(await live.pluck('host'))].sort();
  }

  async function givenChecked(details: object) {
    const checked = await givenQueued(s, details);
    await scan(s);
    return checked;
  }

  describe('a Stop for one site', () => {
    test.each([
      ['the same details', SHOP],
      ['the www twin', { website: 'www.shop.example.com', email }],
      ['another spelling of the mailbox', { ...SHOP, email: 'PatDoe+web@gmail.com' }],
    ])('ends an earlier request too, when the second has %s', async (_, details) => {
      const first = await givenConfirmed(s, SHOP);
      const second = await givenConfirmed(s, details);
      await s.post(first.status, { method: 'dns_txt' }).expect(303);
      expect(await press(second.stop)).toContain('We will make no further request');
      expect(await claimLook(s)).toBeNull();
      expect(await liveHosts()).toEqual([]);
    });

    test('from the mail of an unconfirmed renewal ends the old series and its scan', async () => {
      const { id, proof } = await givenSeries(s, SHOP);
      await nextRun(s, id);
      await look(s, proof);
      const job = await startScan(s);
      await givenSigned(s, { ...SHOP, ...WEEKLY });
      const { headers, text } = (await s.mails()).at(-1)!;
      const { value } = headers.find(({ key }) => key === 'list-unsubscribe')!;
      const { pathname } = new URL(value.slice(1, -1));
      await s.http.post(pathname).field('List-Unsubscribe', 'One-Click').expect(200);
      expect((await admit(s, job)).text).toContain('job_cancelled');
      expect(await liveHosts()).toEqual([]);
      expect(text).toContain('Stop checking shop.example.com');
    });

    test('from an earlier single check ends the series, and leaves that check its report', async () => {
      const single = await givenConfirmed(s, SHOP);
      const { id } = await givenSeries(s, SHOP);
      await s.post(single.status, { method: 'dns_txt' }).expect(303);
      await look(s, [`ct-scan-verify=${single.challenge}`]);
      await scan(s);
      const offers = [await page(single.stop), await page(single.status)];
      await press(single.stop);
      expect((await series(s, id)).end_reason).toBe('customer_stopped');
      for (const offer of offers) expect(offer).toContain('Stop checking shop.example.com');
      await releaseReport(s.ctx, single.id, { reviewer: 'tester' });
      await s.http.get(`${single.status}/report`).expect(200);
    });

    test('leaves no further try and no kept proof of another request', async () => {
      const waiting = await givenConfirmed(s, SHOP);
      const checked = await givenChecked(SHOP);
      await press(waiting.stop);
      await s.post(`${checked.status}/retry`).expect(409);
      const { challenge } = await givenConfirmed(s, SHOP);
      expect([waiting.challenge, checked.challenge]).not.toContain(challenge);
    });

    test('leaves other sites and other people alone', async () => {
      const { stop } = await givenConfirmed(s, SHOP);
      const others = [
        await givenConfirmed(s, BLOG),
        await givenConfirmed(s, { website: 'old.shop.example.com', email }),
        await givenConfirmed(s, { ...SHOP, email: 'pat.doe@example.org' }),
      ];
      await press(stop);
      for (const { id } of others) expect((await s.row(id)).state).toBe('awaiting_control');
    });

    test('is told by every page', async () => {
      const waiting = await givenConfirmed(s, SHOP);
      const setup = await setupOf(waiting.status);
      const single = await givenChecked(SHOP);
      const standing = await givenSeries(s, SHOP);
      const unconfirmed = await givenSigned(s, SHOP);
      const confirm = await s.mailedLink('confirm');
      await press(waiting.stop);
      const paths = [single, standing, waiting].flatMap((each) => [each.sent, each.confirm]);
      for (const path of [...paths, setup, unconfirmed.sent, confirm])
        expect(await page(path)).toContain('This request was stopped');
      for (const { status, stop } of [single, standing, waiting]) {
        expect(await page(status)).toContain('You withdrew your permission');
        expect(await page(status)).not.toContain('Stop checking');
        expect(await page(stop)).toContain('Checks of shop.example.com are stopped');
      }
      await s.post(confirm).expect(410);
    });

    test('lets a new signature work, which the old link stops again', async () => {
      const old = await givenSeries(s, SHOP);
      await press(old.stop);
      s.advance(2 * DAY);
      const fresh = await givenSeries(s, SHOP);
      expect(await nextRun(s, fresh.id)).toBeGreaterThan(fresh.id);
      expect(await page(old.status)).toMatch(/later signature[^]*Stop checking shop/);
      expect(await page(fresh.status)).not.toContain('You withdrew');
      await press(old.stop);
      expect(await liveHosts()).toEqual([]);
    });

    test('takes the site out of an open invitation, also for a page that was open', async () => {
      const { stop } = await givenConfirmed(s, SHOP);
      const rows = [`www.shop.example.com,${email},Pat`, `blog.example.com,${email},Pat`];
      await invite(s, ...rows);
      const link = await s.mailedLink('invite');
      const form = signedForm(await page(link));
      await press(stop);
      expect(await page(link)).not.toContain('shop.example.com');
      await s.post(link, form).expect(303);
      expect(await liveHosts()).toEqual(['blog.example.com']);
      const again = await previewImport(s.ctx, clientList(rows[0]), {});
      expect(again.rows[0].reason).toBe('stopped');
    });

    test('ends an invitation that offers nothing else', async () => {
      const { stop } = await givenConfirmed(s, SHOP);
      await invite(s, `shop.example.com,${email},Pat`);
      const link = await s.mailedLink('invite');
      await press(stop);
      expect((await s.http.get(link).expect(410)).text).toContain('You stopped the checks');
      expect((await invite(s, `blog.example.com,${email},Pat`)).counts.ready).toBe(1);
    });
  });

  describe('“Stop all checks”', () => {
    test('is offered beside the one site that a report’s mail names, and ends both', async () => {
      const [shop] = [await givenSeries(s, SHOP), await givenSeries(s, BLOG)];
      await givenConfirmed(s, { website: 'other.example.com' });
      await releaseReport(s.ctx, shop.id, { reviewer: 'tester' });
      const { text } = (await s.mails()).at(-1)!;
      expect(text).toContain('Stop checking shop.example.com');
      expect(text).not.toContain('Stop all checks');
      const stop = /\/stop\/\w+/.exec(text!)![0];
      expect(await page(stop)).toMatch(/Stop checking shop[^]*blog.example.com[^]*Stop all checks/);
      await press(stop, ALL);
      expect(await liveHosts()).toEqual(['other.example.com']);
    });

    test('on the client’s page also ends what was signed on the form', async () => {
      await givenSeries(s, SHOP);
      await invite(s, `blog.example.com,${email},Pat`);
      const link = await signInvited(s);
      const asked = await page(`${link}/leave`);
      await press(await s.mailedLink('leave'));
      expect(await liveHosts()).toEqual([]);
      expect(asked).toContain('shop.example.com');
      expect(await page(link)).toContain('Stopped by you');
      expect(await page(link)).not.toMatch(/Stop (all|checking)/);
    });

    test('is offered to a client who declines an invitation while checks go on', async () => {
      await givenSeries(s, SHOP);
      await invite(s, `blog.example.com,${email},Pat`);
      const leave = await s.mailedLink('leave');
      expect(await press(leave)).toMatch(/declined[^]*shop.example.com[^]*Stop all checks/);
      expect(await liveHosts()).toEqual(['shop.example.com']);
      await press(leave, ALL);
      expect(await liveHosts()).toEqual([]);
    });

    test('ends 150 sites', async () => {
      let link = '';
      for (const half of ['a', 'b']) {
        const hosts = Array.from({ length: 75 }, (_, n) => `${half}${n}.example.com`);
        await invite(s, ...hosts.map((host) => `${host},${email},Pat`));
        link = await signInvited(s, hosts[0]);
      }
      expect(await liveHosts()).toHaveLength(150);
      await press(`${link}/leave`);
      expect(await liveHosts()).toEqual([]);
    });
  });

  test('whoever only typed the address ends their own request, and learns of no other', async () => {
    const owner = await givenSeries(s, SHOP);
    await givenConfirmed(s, BLOG);
    const [typed, control] = [
      await givenSigned(s, { ...SHOP, ...WEEKLY }),
      await givenSigned(s, { ...SHOP, ...WEEKLY, email: 'nobody@example.org' }),
    ];
    const token = typed.sent.split('/').at(-1);
    for (const path of [`/stop/${token}`, `/status/${token}/withdraw`, `/leave/${token}`])
      await s.post(path, ALL).expect(404);
    for (const { sent } of [typed, control]) await press(`${sent}/correct`, ALL);
    const shown = async ({ sent }) => (await page(sent)).replaceAll(sent, '');
    expect(await shown(typed)).toBe(await shown(control));
    expect((await s.row(typed.id)).state).toBe('cancelled');
    expect(await liveHosts()).toEqual(['blog.example.com', 'shop.example.com']);
    expect((await s.row(owner.id)).proof_voided_at).toBeNull();
    await press(owner.stop);
    expect(await shown(typed)).toBe(await shown(control));
  });

  test('every ending outlives a restore', async () => {
    const [single, old] = [await givenChecked(SHOP), await givenSeries(s, SHOP)];
    await givenSigned(s, SHOP);
    await invite(s, `blog.example.com,${email},Pat`, `news.example.com,${email},Pat`);
    const link = await s.mailedLink('invite');
    const restore = await backUp(s.ctx);
    await press((await givenConfirmed(s, SHOP)).stop);
    await press((await givenConfirmed(s, BLOG)).stop);
    await restore();
    await goLive(s.ctx);
    expect(await liveHosts()).toEqual([]);
    expect(await page(link)).toContain('news.example.com');
    expect(await page(link)).not.toContain('blog.example.com');
    for (const { status } of [single, old])
      expect(await page(status)).toContain('You withdrew your permission');
  });

  test.each([0, 10, 30])(
    'nothing survives a Stop that comes %i ms into the scheduler, a confirmation, a try and a signing',
    async (delay) => {
      const single = await givenChecked(SHOP);
      await invite(s, `shop.example.com,${email},Pat`);
      const link = await s.mailedLink('invite');
      const form = signedForm(await page(link));
      const { stop } = await givenSeries(s, SHOP);
      s.advance(5 * DAY);
      await givenSigned(s, { ...SHOP, ...WEEKLY });
      const confirm = await s.mailedLink('confirm');
      await givenQueued(s, SHOP);
      s.advance(3 * DAY);
      const job = await startScan(s);
      const later = (path: string) =>
        new Promise((go) => setTimeout(go, delay)).then(() => press(path));
      const [answers] = await Promise.all([
        Promise.all([
          s.post(confirm),
          s.post(`${single.status}/retry`),
          s.post(link, form),
          admit(s, job),
        ]),
        advanceSeries(s.ctx),
        later(stop),
        later(single.stop),
      ]);
      expect(answers.filter(({ status }) => status >= 500)).toEqual([]);
      expect(await liveHosts()).toEqual([]);
      expect((await admit(s, job)).text).toContain('job_cancelled');
      expect([await claimLook(s), await claimJob(s)]).toEqual([null, null]);
    },
  );
});
