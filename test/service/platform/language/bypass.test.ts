import { transact } from '../../../../service/platform/context/transaction';
import { addMail } from '../../../../service/platform/outbox/outbox';
import { reportText } from '../../../../service/results/report/text';
import { releaseReport } from '../../../../service/results/review/release';
import { signIn } from '../../../support/admin';
import { sendDigest } from '../../../support/digest';
import { givenConfirmed, givenSigned, someDetails } from '../../../support/given';
import { csv, signedForm } from '../../../support/invitations';
import { bypasses, MARKED, pseudoLanguages, wordsOfHtml } from '../../../support/pseudo-language';
import { claimJob, compareServers, look, nextRun } from '../../../support/series';
import { TestService } from '../../../support/service';
import { checkPage, scanPage, sentReport } from '../../../support/site-checks';
import { sendInvitations } from '../../../../service/authorization/invitations/import';
import { DAY, HOUR } from '../../../../runtime/time';
import { makeHome } from '../../../support/home';

const NAME = 'Ζωή';
const today = new Date();
const MONTH_END = Date.UTC(today.getUTCFullYear(), today.getUTCMonth());
const SETTINGS = {
  port: 0,
  profile: 'site-care-v1',
  offer_standing: true,
  backup_at: 'off',
  organization: 'Ωμέγα',
  agency_language: MARKED,
  reply_to: 'hello@agency.example.com',
  operator_email: 'operator@example.com',
};

/** Its findings have dates, lists and terms of ours in their evidence. */
const FLAWED_PAGE = {
  headers: {
    'X-Powered-By': 'PHP/8.2.1',
    'Content-Security-Policy': "script-src * data: 'unsafe-inline'",
    'Set-Cookie': 'x',
  },
  html: '<title>Φούρνος</title><meta name="generator" content="WordPress 6.1.1"><p>Ψωμί</p>',
};

const PLAIN_PAGE = { html: '<title>Φούρνος</title><p>Ψωμί</p>' };

/** Names, and what is typed into a machine: the same in every language. */
const NAMES = [
  /\S*:\/\/\S+/g,
  /(add_action|header)\(.*|expose_php = Off/g,
  /operators \w+ NAME/g,
  /ct-scan[\w-]*(=\w*)?|site-care-v1|User-agent|Disallow|\bTXT\b|<meta .*?>/g,
  /PHP2Shell|PHP|\bphp\b|WordPress|wordpress|X-Powered-By|Wix|Squarespace|Shopify/g,
  // The Target Summary is signed byte for byte, so its last day does not depend on Intl's data.
  /\d{4}-\d\d-\d\d(?= \(ÚŢÇ)/g,
  // The beginning of a stopped request's code.
  /[0-9a-f]{8}…/g,
  /English|Deutsch|Français|Español/g,
];

const MAX_PAGES = 150;
const linksIn = (text: string) =>
  Array.from(text.matchAll(/(?:href="|\/\/[\w.]+:\d+)(\/[^"\s#?]*)/g), ([, path]) => path);

/** A journey leaves the pages that it saw in `read`. Whatever its mail links to is read afterwards. */
type Journey = (
  s: TestService,
  read: (path: string, fields?: object) => Promise<string>,
) => unknown;

const JOURNEYS: Journey[] = [
  async function mistypedAndUnconfirmed(s, read) {
    await read('/', { website: '', name: '', email: 'x' });
    await read('/', someDetails({ name: NAME, repeat: 'weekly', months: '6' }));
    await read((await givenSigned(s, { name: NAME })).sent);
    await read('/link', { email: 'nobody@example.org' });
    await read('/nowhere');
  },

  async function proofMissedThenStopped(s, read) {
    const { status, stop } = await givenConfirmed(s, { name: NAME });
    await read(status, { method: 'dns_txt' });
    await look(s, []);
    await read(/\/setup\/\w+/.exec(await read(status))[0]);
    await read(stop);
    await read(stop, {});
  },

  async function regularChecksAndReport(s, read) {
    const who = { name: NAME, repeat: 'weekly', months: '12' };
    const { status, challenge } = await givenConfirmed(s, who);
    await read(status, { method: 'dns_txt' });
    await look(s, [`ct-scan-verify=${challenge}`]);
    await read(status);
    const id = await scanPage(s, FLAWED_PAGE);
    await sendDigest(s);
    await read(status);
    await releaseReport(s.ctx, id, { reviewer: 'tester' });
    const document = await sentReport(s, id);
    expect(document.findings.map((each) => each.id)).toEqual(
      expect.arrayContaining(['php-cve', 'csp-unsafe', 'version-disclosed', 'wordpress-outdated']),
    );
    expect(bypasses(reportText(document), NAMES)).toEqual([]);
  },

  async function invited(s, read) {
    const rows = [1, 2].map((n) => `shop-${n}.example.com,zoe@example.org,${NAME},${MARKED}`);
    await sendInvitations(s.ctx, csv('Website,Email,Name,Language', ...rows), {}, 'agent');
    const link = await s.mailedLink('invite');
    s.advance(8 * DAY);
    await s.service.tasks.run('invitation reminders');
    await s.mails();
    await read(link, { ...signedForm(await read(link)), signature: NAME });
  },

  async function operatorWarned(s) {
    for (const kind of ['flood', 'disk_low', 'network_back'])
      await transact(s.ctx, (tx) => addMail(tx, { recipient: 'operator', kind }, s.now()));
  },

  async function reviewSuspended(s, read) {
    const who = { name: NAME, website: 'moved.example.net', repeat: 'daily', months: '12' };
    await nextRun(s, await checkPage(s, who, PLAIN_PAGE));
    expect(await compareServers(s, await claimJob(s), ['ns.example.org'])).toBe(false);
    await read(await s.mailedLink('status', who.website));
  },

  // Last, because it moves the clock to the month's end.
  async function careReport(s, read) {
    const who = { name: NAME, website: 'cared.example.com', repeat: 'monthly', months: '12' };
    await checkPage(s, who, PLAIN_PAGE);
    const recipients = `${await s.mailedLink('status', who.website)}/recipients`;
    for (const email of ['x', 'x@example.net']) await read(recipients, { email });
    const join = await s.mailedLink('join');
    await read(join);
    await read(join, {});
    await read(recipients);
    s.advance(MONTH_END + 7 * HOUR - s.now());
    await s.service.tasks.run('care drafts');
    const admin = await signIn(s);
    const { month, shown } = (await admin.get('/care').expect(200)).body.current;
    await admin.post('/care/release', { month, shown }).expect(200);
  },
];

test('no page, mail or report has a word or a date that bypasses the catalogue', async () => {
  const s = await TestService.startIn(makeHome(SETTINGS, pseudoLanguages()), MONTH_END - 12 * DAY);
  const found = new Map<string, string[]>();
  const note = (where: string, text: string) => {
    const words = bypasses(text, NAMES);
    if (words.length > 0) found.set(where, words);
  };
  const links = new Set(['/']);
  async function read(path: string, fields?: object) {
    const answer = await (fields ? s.post(path, fields) : s.http.get(path));
    if (answer.status === 303) return read(answer.headers.location);
    if (answer.type !== 'text/html') return '';
    note(path, wordsOfHtml(answer.text));
    for (const link of linksIn(answer.text)) links.add(link);
    return answer.text;
  }

  const followed = new Set<string>();
  for (const journey of JOURNEYS) {
    await journey(s, read);
    for (const { subject, text, html } of await s.mails()) {
      note(subject, `${subject}\n${text}\n${wordsOfHtml(html)}`);
      for (const link of linksIn(text)) links.add(link);
    }
    for (const link of links) {
      // The local mailbox is for whoever tries the service out.
      if (followed.has(link) || link.startsWith('/mail') || followed.size > MAX_PAGES) continue;
      followed.add(link);
      await read(link);
    }
  }

  expect(Object.fromEntries(found)).toEqual({});
  const kinds = new Set(Array.from(followed, (link) => link.split('/')[1]));
  expect([...kinds]).toEqual(
    expect.arrayContaining([
      'confirm',
      'status',
      'setup',
      'stop',
      'invite',
      'care',
      'privacy',
      'join',
      'unsubscribe',
    ]),
  );
  const sent = await s.db('outbox').where({ state: 'accepted' }).pluck('kind');
  expect(sent).toEqual(
    expect.arrayContaining(['invitation_reminder', 'reviews_suspended', 'proof_lost', 'question']),
  );
  expect(sent.filter((kind) => kind === 'monthly').length).toBeGreaterThan(1);
});

test('the search finds English, an English month and an ISO date', () => {
  expect(bypasses('Ýóúŕ check óƒ example.com, 2 January 2027 ţó 2027-01-31')).toEqual([
    'check',
    'January',
    '2027-01-31',
  ]);
});
