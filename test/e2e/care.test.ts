import { DAYS_BETWEEN_RUNS } from '../../plugin/contract/series';
import { DAY, HOUR, WEEKDAYS } from '../../runtime/time';
import { Calendar } from '../lab/calendar';
import { inParallel } from '../lab/in-parallel';
import { acceptInvitation, inviteClients } from '../lab/invitation';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';

// With TEST_CARE_SITES, five weeks pass in steps of four hours, and the service mails each digest
// by itself, which it looks into once a minute. Without it, one week passes in one step.
const IS_LONG = process.env.TEST_CARE_SITES !== undefined;
const SITES = Number(process.env.TEST_CARE_SITES ?? 4);
const STEP = 4 * HOUR;
const SITES_A_CLIENT = 3;
const AGENCY = 'agency@example.org';

const emailOf = (n: number) => `client-${Math.floor(n / SITES_A_CLIENT)}@example.net`;
const frequencyOf = (n: number) => {
  if (!IS_LONG || n < 3) return 'weekly';
  return n === 3 ? 'daily' : n % 3 === 0 ? 'monthly' : 'weekly';
};

describeWith(['lab', 'faketime'], 'an agency that looks after its clients’ sites', () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());

  test(
    `${SITES} imported sites run on schedule, and three changes are three items`,
    async () => {
      const calendar = await Calendar.start(lab, {
        profile: 'passive-site-v1',
        operator_email: AGENCY,
        advisory_updates: 'false',
        poll_seconds: 1,
        digest: IS_LONG ? 'weekly' : 'off',
        // Between two rounds of the weekly runs.
        digest_day: WEEKDAYS[new Date(Date.now() + 3 * DAY).getUTCDay()],
      });
      const { product } = calendar;
      const changed = new Map<string, object>();
      const sites = await lab.addSites(SITES, {
        respond: ({ headers: { host }, url }, response) => {
          const headers = { 'content-type': 'text/html', 'x-powered-by': 'PHP/9.0.0' };
          response.writeHead(url === '/' ? 200 : 404, { ...headers, ...changed.get(host) });
          response.end('<!doctype html><title>Shop</title><p>Welcome');
        },
      });
      const digests = () =>
        lab.mail.mailTo(AGENCY).filter(({ text }) => text.includes('view=sites'));
      async function nextDigest() {
        if (!IS_LONG) return product.command('digest', 'send');
        const isOnTime = async () => {
          const entries = await product.command('schedule:list');
          const due = Date.parse(entries.find(({ command }) => /digest/.test(command)).next_run_at);
          return due > calendar.now() && due;
        };
        const patience = { timeoutMs: 120_000, everyMs: 5000 };
        await calendar.passTo(await waitFor('the last digest', isOnTime, patience), STEP);
        await waitFor('the digest', isOnTime, patience);
        const [{ id }] = await product.command('digest', 'list');
        return product.command('digest', 'show', `${id}`);
      }

      const rows = sites.map(({ host }, n) => ({
        host,
        email: emailOf(n),
        frequency: frequencyOf(n),
      }));
      await inviteClients(product, rows);
      expect(lab.nginx.accessLog()).toEqual([]);
      await inParallel([...new Set(sites.map((_, n) => emailOf(n)))], 4, (email) =>
        acceptInvitation(lab, email),
      );
      await calendar.settle();
      const start = calendar.now();

      const first = await nextDigest();
      expect(first.items.map(({ news }) => news.map(({ kind }) => kind))).toEqual(
        Array(SITES).fill(['first']),
      );
      if (IS_LONG) {
        await calendar.passTo(start + 22 * DAY, STEP);
        expect(await nextDigest()).toMatchObject({ state: 'quiet' });
      }
      expect(digests()).toHaveLength(1);

      const [downgraded, mended, lost] = sites;
      changed.set(downgraded.host, { 'x-powered-by': 'PHP/7.4.20' });
      changed.set(mended.host, { 'x-content-type-options': 'nosniff' });
      await lab.dns.withdraw(`_ct-scan-challenge-${lost.host}`);
      const requestsBefore = lost.accessLog().length;
      const lostAt = calendar.now();
      if (!IS_LONG) await calendar.passTo(start + 7 * DAY, Number.MAX_SAFE_INTEGER);

      const { items } = await nextDigest();
      const told = items.map(({ site, news }) => [site, news.map(({ kind, id }) => [kind, id])]);
      expect(told).toEqual([
        [
          downgraded.host,
          [
            ['new', 'php-cve'],
            ['new', 'php-end-of-life'],
          ],
        ],
        [lost.host, [['proof_lost', undefined]]],
        [mended.host, [['fixed', 'nosniff-missing']]],
      ]);
      expect(digests()).toHaveLength(2);
      expect(digests()[1].text.match(/^site-\d+\.example\.com/gm)).toEqual(told.map(([at]) => at));

      if (IS_LONG) await calendar.passTo(start + 36 * DAY, STEP);
      expect(lost.accessLog()).toHaveLength(requestsBefore);
      const toClients = lab.mail.received.filter(({ recipients }) => !recipients.includes(AGENCY));
      expect(toClients.filter(({ text }) => /7\.4\.20|view=site/.test(text))).toEqual([]);

      const log = lab.nginx.accessLog();
      const scans = sites.map(({ host }) =>
        log
          .filter((line) => line.host === host && line.path === '/robots.txt')
          .map(({ arrivedAt }) => calendar.timeOf(arrivedAt)),
      );
      scans.forEach((times, n) => {
        const period = DAYS_BETWEEN_RUNS[frequencyOf(n)] * DAY;
        const [toOwnTime, ...gaps] = times.slice(1).map((time, run) => time - times[run]);
        const end = sites[n] === lost ? lostAt : calendar.now();
        expect(end - times.at(-1)).toBeLessThan(period + STEP);
        // The second run moves to the series' own time of day.
        if (toOwnTime !== undefined) {
          expect(toOwnTime).toBeGreaterThan(Math.max(period - DAY, 20 * HOUR));
          expect(toOwnTime).toBeLessThan(period + STEP + HOUR);
        }
        for (const gap of gaps) expect(Math.abs(gap - period)).toBeLessThan(STEP + HOUR);
      });
      if (!IS_LONG) return;

      const runs = scans.flatMap((times) => times.slice(1));
      const byTimeOfDay = Array(DAY / STEP).fill(0);
      for (const times of scans) byTimeOfDay[Math.floor((times[1] % DAY) / STEP)] += 1;
      const seen = { requests: log.length, scheduledRuns: runs.length, byTimeOfDay };
      console.info(JSON.stringify(seen), '\n', digests()[1].subject, '\n', digests()[1].text);
      for (const count of byTimeOfDay)
        expect(Math.abs(count - SITES / byTimeOfDay.length)).toBeLessThan(2 + SITES / 20);
    },
    IS_LONG ? 3 * HOUR : 240_000,
  );
});
