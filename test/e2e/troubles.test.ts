import { readFileSync, writeFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { DAY, HOUR } from '../../runtime/time';
import { bakery, serving, type Way, WAYS } from '../lab/broken-sites';
import { Calendar } from '../lab/calendar';
import { PROOF_FILE } from '../lab/customer';
import { inParallel } from '../lab/in-parallel';
import { acceptInvitation, inviteClients } from '../lab/invitation';
import { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { Page } from '../lab/page';
import { describeWith } from '../lab/requirements';
import { keepSample } from '../support/samples';

// With TEST_TROUBLE_SITES, a quarter of that many sites break: 120 gives each way its turn.
const IS_LONG = process.env.TEST_TROUBLE_SITES !== undefined;
const SITES = Number(process.env.TEST_TROUBLE_SITES ?? 6);
const BROKEN = IS_LONG ? Math.floor(SITES / 4) : SITES - 1;
const AGENCY = 'agency@example.org';
const NO_DATABASE: Way = { name: 'no database', id: 'site-down', says: /database/i };

function keep(name: string, { subject, text, html }) {
  keepSample(`digests/${name}.txt`, `${subject}\n\n${text}`);
  keepSample(`digests/${name}.html`, html);
}

describeWith(['lab', 'faketime'], 'an agency whose clients’ sites break', () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());

  test(
    `of ${SITES} sites, the digest names the ${BROKEN} that broke until they are mended`,
    async () => {
      const calendar = await Calendar.start(lab, {
        profile: 'passive-site-v1',
        operator_email: AGENCY,
        advisory_updates: 'false',
        poll_seconds: 1,
        digest: 'off',
      });
      const { product } = calendar;
      const wordpress = await lab.installWordPress();
      const php = await lab.startPhp({ 'opcache.revalidate_freq': '0' });
      const files = new Map<string, string>();
      const broken = new Map<string, RequestListener>();
      const sites = [
        await lab.addSite({ application: { root: wordpress.root, php } }),
        ...(await lab.addSites(SITES - 1, {
          respond: (request, response) => {
            const { host } = request.headers;
            const healthy = serving(bakery(), { [PROOF_FILE]: files.get(host) ?? '' });
            (broken.get(host) ?? healthy)(request, response);
          },
        })),
      ];
      const cases = sites.slice(0, BROKEN).map(({ host }, n) => ({
        host,
        ...(n === 0 ? NO_DATABASE : WAYS[(n - 1) % WAYS.length]),
      }));

      const emailOf = (host: string) => `${host.split('.')[0]}@example.net`;
      const rows = sites.map(({ host }) => ({ host, email: emailOf(host) }));
      await inviteClients(product, rows);
      const proofs = new Map();
      await inParallel(sites, 4, async ({ host }) => {
        const { byFile } = cases.find((each) => each.host === host) ?? {};
        const publish = byFile && ((content: string) => files.set(host, content));
        proofs.set(host, await acceptInvitation(lab, emailOf(host), publish));
      });
      await calendar.settle();
      const start = calendar.now();
      const digest = async () => (await product.command('digest', 'send')).items;
      const lastMail = () =>
        lab.mail.mailTo(AGENCY).findLast(({ text }) => text.includes('view=sites'));
      const told = (items, kind: string) =>
        Object.fromEntries(
          items.map(({ site, news }) => [
            site,
            news.filter((each) => each.kind === kind).map(({ id }) => id),
          ]),
        );
      const each = (ids: (way: Way) => string[], among = cases) =>
        Object.fromEntries(among.map((way) => [way.host, ids(way)]));
      const firsts = (await digest()).map(({ site, news }) => [site, news]);
      expect(Object.fromEntries(firsts)).toMatchObject(
        Object.fromEntries(sites.map(({ host }) => [host, [{ kind: 'first' }]])),
      );

      const configFile = `${wordpress.root}/wp-config.php`;
      const config = readFileSync(configFile, 'utf8');
      writeFileSync(configFile, config.replace("'DB_USER', '", "'DB_USER', 'no-"));
      for (const { host, respond, dns } of cases) {
        if (respond) broken.set(host, respond);
        if (dns) await lab.dns.withdraw(host);
        if (dns === 'all gone') await lab.dns.withdraw(`_ct-scan-challenge-${host}`);
        if (dns === 'dead address')
          await lab.dns.publish({ name: host, type: 'A', value: ADDRESSES.spare });
      }
      const asked = sites[0].requestLines().length;
      await calendar.passTo(start + 7 * DAY + HOUR, Number.MAX_SAFE_INTEGER);

      const items = await digest();
      const mail = lastMail();
      keep('broken', mail);
      expect(told(items, 'new')).toEqual(each(({ id }) => expect.arrayContaining([id])));
      expect(told(items, 'fixed')).toEqual(each(() => []));
      expect(mail.text).not.toMatch(/^(Fixed|Mended|Good news)/m);
      const parts = mail.text.split(/^(?=site-\d+\.example\.com)/m);
      for (const { host, name, says = /./ } of cases)
        expect([name, parts.find((part) => part.startsWith(host))]).toEqual([
          name,
          expect.stringMatching(says),
        ]);
      expect(sites[0].requestLines().slice(asked)).toEqual(['GET /robots.txt']);

      // A site that only keeps search engines out is news, and no trouble.
      const troubled = cases.filter(({ id }) => id !== 'search-blocked');
      const listed = await product.command('sites', 'list', '--sort', 'severity');
      expect(
        Object.fromEntries(
          listed.slice(0, troubled.length).map(({ site, trouble }) => [site, [trouble?.id]]),
        ),
      ).toEqual(each(({ id }) => [id], troubled));
      expect(listed.slice(troubled.length).filter(({ trouble }) => trouble)).toEqual([]);
      expect(told(await digest(), 'still_open')).toEqual(each(({ id }) => [id], troubled));

      writeFileSync(configFile, config);
      broken.clear();
      for (const { host, dns } of cases.filter(({ dns }) => dns)) {
        await lab.dns.withdraw(host);
        const proof = dns === 'all gone' ? proofs.get(host) : [];
        await lab.dns.publish({ name: host, type: 'A', value: ADDRESSES.web }, ...proof);
      }
      // A file that has gone is looked for again only when the client asks.
      for (const { host } of cases.filter(({ byFile }) => byFile)) {
        const link = /https?:\/\/\S+\/status\/[\w-]+/;
        const { text } = lab.mail.mailTo(emailOf(host)).findLast((each) => link.test(each.text));
        await (await Page.open(link.exec(text)[0])).submit({ method: 'https_file' });
      }
      await calendar.settle();
      await calendar.passTo(start + 14 * DAY + 2 * HOUR, Number.MAX_SAFE_INTEGER);

      const mended = await digest();
      keep('mended', lastMail());
      expect(told(mended, 'fixed')).toEqual(each(({ id }) => expect.arrayContaining([id])));
      expect(told(mended, 'new')).toEqual(each(() => []));
      expect(lastMail().text.match(/^Mended/gm)).toHaveLength(troubled.length);
      expect(await digest()).toEqual([]);
    },
    IS_LONG ? 2 * HOUR : 240_000,
  );
});
