import { execFileSync } from 'node:child_process';
import { EVERY_CHECK } from '../../../../core/checks/registry';
import { DAY } from '../../../../runtime/time';
import { switchProfile } from '../../../../service/authorization/intake/offer';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { clearFindings } from '../../../../service/compliance/removal/remove';
import { migrate } from '../../../../service/platform/db/migrate';
import { isPhrase } from '../../../../service/platform/language/wording';
import { buildMessage } from '../../../../service/platform/outbox/message';
import { careDocument } from '../../../../service/platform/tables/care-document';
import { policyChanges } from '../../../../service/platform/tables/policy';
import { composeCare } from '../../../../service/results/care/compose';
import { withNote } from '../../../../service/results/care/document';
import { careFile, careHtml, careLetter, careText } from '../../../../service/results/care/render';
import { catchUp } from '../../../../service/results/sites/catch-up';
import { ANOTHER_SITE, bakery, DEFACED, notice } from '../../../lab/broken-sites';
import { describeWith } from '../../../lab/requirements';
import { signIn } from '../../../support/admin';
import { onEachDatabase } from '../../../support/databases';
import { openForm } from '../../../support/drafts';
import { earlierHome, KNOWN, usingDatabase } from '../../../support/earlier-home';
import { makeHome } from '../../../support/home';
import {
  bypasses,
  MARKED,
  pseudoLanguages,
  RIGHT_TO_LEFT,
  wordsOfHtml,
} from '../../../support/pseudo-language';
import { look, scan, STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { scanPage } from '../../../support/site-checks';
import { feedRecord } from '../advisories/given';
import { dueAgain, givenChecked, givenFeed, scanSeeing, type Shows, WEEKLY } from '../sites/given';
import { busySite, PLUGINS, quietSite, sampleCare } from './samples';

// The first series runs on Mondays: 15 and 22 February, then 1, 8, 15, 22 and 29 March.
const SIGNED = Date.parse('2027-02-15T15:00:00Z');
const APRIL = Date.parse('2027-04-01T06:00:00Z');
const FLAW = feedRecord(1, { slug: 'shop' });
const NOINDEX = { 'x-robots-tag': 'noindex' };
const WELL: Shows = { php: '8.4.29', wordpress: '7.1.5' };

let s: TestService, owner;

async function start(settings: object = {}, files = {}) {
  const all = { port: 0, ...STANDING_SETTINGS, organization: 'Example Agency', ...settings };
  s = await TestService.startIn(makeHome(all, files), SIGNED);
}
async function sign(shows: Shows, details: object = {}) {
  owner = await givenChecked(s, { ...WEEKLY, ...details }, shows);
  await catchUp(s.ctx);
}
async function run(shows: Shows | (() => Promise<unknown>)) {
  const id = await dueAgain(s, owner);
  await (typeof shows === 'function' ? shows() : scanSeeing(s, shows));
  await catchUp(s.ctx);
  return id;
}
async function runs(count: number, shows: Parameters<typeof run>[0]) {
  for (let left = count; left > 0; left -= 1) await run(shows);
}
const down = () => scanPage(s, { status: 502, body: notice('502 Bad Gateway', 'nginx') });

async function march(who = owner) {
  s.advance(Math.max(0, APRIL - s.now()));
  const language = s.ctx.languages.english;
  const client = { mailbox: who.email, name: 'Pat Doe', language, sites: [who.host] };
  const [{ document, holds }] = await composeCare(s.ctx, '2027-03', [client]);
  expect(careDocument.parse(document)).toEqual(document);
  const reasons = holds(s.ctx.languages.operator.say).map(({ reason }) => reason);
  return { document, reasons, site: document.sites[0], text: careText(document) };
}
async function dismiss(id: number, finding: string) {
  const admin = await signIn(s);
  const { body } = await admin.get(`/requests/${id}/review`).expect(200);
  const { key } = body.automated.find((each) => each.id === finding);
  const decisions = { [key]: { action: 'dismiss', reason: 'It is meant to be so.' } };
  await (await openForm(admin, 'review', id)).save(body.version, { decisions }, false).expect(200);
}
const marked = ({ days }) =>
  Object.fromEntries(days.flatMap((mark, day) => (mark === 'none' ? [] : [[day + 1, mark]])));

onEachDatabase((database) => {
  test('a month is told in full, and another signer’s checks change nothing in it', async () => {
    await start(await database());
    const before = { php: '8.3.38', wordpress: '7.1.5', headers: NOINDEX };
    const plugins = { shop: '1.2.0', hidden: '1.0', gone: '2.0', back: '3.1', late: null };
    await givenFeed(s, [FLAW]);
    await sign({ ...before, plugins });
    await runs(2, { ...before, plugins });
    await run(down);
    await givenFeed(s, [FLAW]);
    const after = {
      ...{ ...WELL, headers: NOINDEX, certificate: '2027-05-28T12:00:00.000Z' },
      plugins: { shop: '1.2.4', hidden: null, back: '3.0', late: '5.0' },
    };
    await run(after);
    await run({ html: DEFACED });
    await run(after);

    const { document, site, reasons, text } = await march();
    expect(site).toMatchObject({
      ...{ checks: 5, read: 3, began: null, ended: null, certificateEnds: '2027-05-28' },
      troubles: [
        { id: 'site-down', since: '2027-03-08', end: 'fixed', on: '2027-03-15' },
        { id: 'site-defaced', since: '2027-03-22', end: 'fixed', on: '2027-03-29' },
      ],
      versions: [
        { name: 'back', from: '3.1', to: '3.0', isBack: true },
        { name: 'shop', from: '1.2.0', to: '1.2.4', isBack: false },
        { name: 'php', from: '8.3.38', to: '8.4.29', isBack: false },
      ],
      closed: [{ subject: 'shop', since: '2027-02-15', on: '2027-03-15', days: 28 }],
      open: [{ id: 'search-blocked', since: '2027-02-15', actor: 'we', isCarried: false }],
    });
    expect(marked(site)).toEqual({
      1: 'read',
      8: 'trouble',
      15: 'read',
      22: 'trouble',
      29: 'read',
    });
    expect(document.figures.map(({ value }) => value)).toEqual(['5', '3', '2', '3']);
    expect(reasons).toEqual([]);
    expect(text).toContain('flaw in shop – Fixed by 15 March, 28 days after we first saw it.');
    expect(text).toContain('Your website showed a message that claimed a break-in – Seen on 22');
    expect(text).toContain('Copyright One');
    expect(text).toContain('Some software does not show its version');
    expect(text).not.toMatch(/developer|gone|hidden/);

    // Now the entry in Sites is left aside, and the whole history is read.
    const first = owner;
    await sign(WELL, { website: first.host });
    expect((await march(first)).document).toEqual(document);
  });

  test('what a reviewer wrote is open until a person closes it, for that signer alone', async () => {
    await start(await database());
    async function review(id: number, written: Record<string, object>, closing?: string) {
      const admin = await signIn(s);
      const { body } = await admin.get(`/requests/${id}/review`).expect(200);
      const form = await openForm(admin, 'review', id);
      for (const [title, fields] of Object.entries(written)) await form.add(title, fields);
      const key = body.changes?.not_assessed.find(({ title }) => title === closing)?.key;
      const decisions = key ? { [key]: { action: 'dismiss' } } : {};
      await form.save(body.version, { decisions }, true).expect(200);
    }
    await sign(WELL);
    const first = owner;
    await review(await run(WELL), {
      'Backups are <b>public</b>': { severity: 'critical' },
      'A former colleague can sign in': { fixer: 'you' },
      'Only a note': { severity: 'info' },
    });
    await runs(4, WELL);
    const last = await run(WELL);

    const { document, site, reasons, text } = await march();
    expect([document.headline, reasons]).toEqual([
      'One serious problem needs attention',
      ['serious_finding'],
    ]);
    expect(site.open).toMatchObject([
      { severity: 'critical', since: '2027-02-22', actor: 'we' },
      { severity: 'medium', actor: 'you' },
    ]);
    expect(text).toContain('Backups are <b>public</b> – Importance: Critical. This is ours');
    expect(careHtml(document)).not.toContain('<b>public');
    await sign(WELL, { website: first.host });
    expect((await march()).text).not.toMatch(/Backups|colleague/);

    await review(last, {}, 'Backups are <b>public</b>');
    const after = await march(first);
    expect([after.site.open.map(({ title }) => title), after.site.closed, after.reasons]).toEqual([
      ['A former colleague can sign in'],
      [],
      [],
    ]);
  });
});

test('Check now counts as a check, and dates the repair', async () => {
  await start({ profile: undefined });
  await switchProfile(s.ctx, 'site-care-v1', 'shipped');
  const well = { ...WELL, sample: { pages: {}, listed: [] } };
  await sign(well);
  await runs(5, well);
  await run({ ...well, headers: NOINDEX });
  s.advance(DAY);
  await (await signIn(s)).post('/site/recheck', { site: owner.host }).expect(200);
  await look(s, owner.proof);
  await scanSeeing(s, well);

  expect((await march()).site).toMatchObject({
    ...{ checks: 6, read: 6, open: [] },
    closed: [{ id: 'search-blocked', on: '2027-03-30', days: 1 }],
  });
});

test('what only another signer saw mended stays open, and their checks are not counted', async () => {
  await start();
  await sign({ ...WELL, headers: NOINDEX }, { repeat: 'monthly' });
  const first = owner;
  await run({ ...WELL, headers: NOINDEX });
  s.advance(2 * DAY);
  await sign({ ...WELL, php: '8.5.14' }, { website: first.host, repeat: 'monthly' });

  const { site, reasons } = await march(first);
  expect(site).toMatchObject({ checks: 1, versions: [], closed: [], gaps: [] });
  expect([site.open.map(({ id }) => id), reasons]).toEqual([['search-blocked'], []]);
  const second = await march(owner);
  expect(second.site).toMatchObject({ checks: 1, versions: [], closed: [], open: [] });
  expect(second.text).toContain(`Regular checks of ${first.host} began on 19 March.`);
});

test('a move to site-care-v1 continues the story', async () => {
  await start({ profile: undefined });
  await switchProfile(s.ctx, 'passive-site-v1', 'shipped');
  await sign({ ...WELL, php: '8.3.38', headers: NOINDEX });
  await runs(3, { ...WELL, php: '8.3.38', headers: NOINDEX });
  s.advance(2 * DAY);
  await switchProfile(s.ctx, 'site-care-v1', 'shipped');
  const deeper = { ...WELL, sample: { pages: {}, listed: [] } };
  await sign(deeper, { website: owner.host, email: owner.email });
  await runs(2, deeper);

  const { site, reasons, document } = await march();
  expect(site).toMatchObject({
    ...{ checks: 5, read: 5, began: null, ended: null, versions: [{ to: '8.4.29' }] },
    closed: [{ id: 'search-blocked', on: '2027-03-10', days: 23 }],
  });
  expect([document.headline, reasons]).toEqual(['Our checks found nothing left to do', []]);
});

test('a site that was replaced before the month began is still a stranger', async () => {
  await start();
  await sign({ html: bakery(), php: '8.3.38' });
  await runs(2, { html: ANOTHER_SITE, php: '8.3.38' });
  await runs(4, { html: ANOTHER_SITE, php: '8.4.29' });

  const { site, document, reasons } = await march();
  expect(site).toMatchObject({
    ...{ versions: [], closed: [] },
    troubles: [{ id: 'site-changed', since: '2027-02-22', end: 'open' }],
  });
  expect([document.tone, reasons[0]]).toEqual(['urgent', 'serious_finding']);

  await (await signIn(s)).post('/site/accept', { site: owner.host }).expect(200);
  expect((await march()).site.troubles).toEqual([]);
});

test('a site that cannot be read is never well, and what was open stays open', async () => {
  await start({ care_covers: 'nothing' });
  await sign({ ...WELL, headers: NOINDEX });
  await runs(6, () => scan(s, 'page_error', '403'));

  const { site, document, reasons, text } = await march();
  expect(site).toMatchObject({
    ...{ checks: 5, read: 0, closed: [], gaps: [{ from: '2027-02-15', to: '2027-03-31' }] },
    open: [{ id: 'search-blocked', isCarried: true, actor: 'you' }],
  });
  expect(document.headline).toBe(`We cannot say how ${owner.host} is doing`);
  expect(reasons).toEqual(['gap', 'gap']);
  expect(text).toContain('(our latest check could not tell)');
});

test('nothing is closed by a dismissal, the policy, a plugin that vanishes or a late advisory', async () => {
  await start();
  const debug = '<b>Warning</b>:  Undefined variable $x in <b>/var/www/a.php</b> on line <b>3</b>';
  const pageWith = (plugins: string[], foot: string) => ({
    headers: NOINDEX,
    html: bakery({
      foot,
      head: plugins.map((it) => `<script src="/wp-content/plugins/${it}"></script>`).join(''),
    }).replace('6.8.2', '7.1.5'),
  });
  const old = pageWith(['shop/a.js?ver=1.2.0', 'forms/a.js?ver=1.0'], debug);
  await givenFeed(s, [FLAW]);
  await sign(old);
  await run(old);
  await dismiss(await run(old), 'debug-output');
  await runs(4, pageWith(['forms/a.js?ver=1.3'], ''));
  await givenFeed(s, [FLAW, feedRecord(2, { slug: 'forms' })]);
  const rule = { revision: 1, changed_by: 'staff', changed_at: s.now() };
  await policyChanges(s.db).insert([
    { ...rule, check_id: 'search-blocked', rating: 'off', reason: 'Our clients choose that.' },
    { ...rule, revision: 2, check_id: 'csp-missing', rating: 'medium', reason: 'We insist on it.' },
  ]);

  const { site, text } = await march();
  expect(site).toMatchObject({
    closed: [],
    open: [{ id: 'csp-missing', severity: 'medium' }],
    noLongerSeen: [{ subject: 'shop' }],
    versions: [{ name: 'forms' }],
  });
  expect(text).toContain('We left out one finding');
  expect(text).toMatch(/turned this off .*Our clients choose that\./);
  expect(text).toMatch(/we rate this “Medium”.*We insist on it\./);
  expect(text).toMatch(/further points as optional/);
});

test('the month has its bounds, and what happens after it only holds the report back', async () => {
  await start();
  await sign(WELL);
  await run(WELL);
  const cleared = await run(WELL);
  await runs(4, WELL);
  const quiet = await march();
  expect([quiet.site.checks, quiet.reasons]).toEqual([5, []]);

  await run({ html: DEFACED });
  const later = await march();
  expect([later.document, later.reasons]).toEqual([quiet.document, ['serious_now']]);

  await withRequest(s.ctx, cleared, (request) => clearFindings(request, 'retention'));
  const { site, document } = await march();
  expect([site.checks, site.read, site.cleared, document.tone]).toEqual([5, 4, 1, 'advised']);

  const client = { mailbox: owner.email, name: '', language: s.ctx.languages.english };
  const [april] = await composeCare(s.ctx, '2027-04', [{ ...client, sites: [owner.host] }]);
  expect(april.document).toMatchObject({ dateline: 'April 2027, up to 5 April', tone: 'urgent' });
  await expect(composeCare(s.ctx, '2027-05', [])).rejects.toThrow('has not begun');
  await expect(composeCare(s.ctx, '2027-13', [])).rejects.toThrow('Not a month');
});

test('after a series has ended in the month, nothing is missing', async () => {
  await start();
  await sign(WELL);
  await runs(3, WELL);
  s.advance(DAY);
  await s.post(owner.stop).expect(200);
  const { site, reasons } = await march();
  expect([site.checks, site.ended, site.gaps, reasons]).toEqual([2, '2027-03-09', [], []]);
});

test('the checks that release 0.2.0 stored are told too', async () => {
  const config = await earlierHome({ port: 0 });
  await usingDatabase(config, migrate);
  s = await TestService.startIn(config.home, Date.parse(KNOWN.stoppedAt));
  const { mailbox, site } = await s.row(1);
  const client = { mailbox, name: 'Pat Doe', language: s.ctx.languages.english, sites: [site] };
  const [{ document }] = await composeCare(s.ctx, '2026-12', [client]);
  const [{ open, ...facts }] = document.sites;
  expect(facts).toMatchObject({ began: '2026-12-15', checks: 3, read: 3, closed: [] });
  expect(open.map(({ id, actor }) => `${id} ${actor}`)).toEqual([
    'component-vulnerable we',
    'php-cve host',
    'php-end-of-life host',
    'wordpress-outdated we',
    'manual we',
  ]);
  expect(careText(document)).toContain('We left out 2 findings');
});

test('every trouble has words for when it is over', () => {
  const troubles = EVERY_CHECK.flatMap(([id, { group }]) => (group === 'trouble' ? id : []));
  expect(troubles).toContain('site-down');
  expect(troubles.filter((id) => !isPhrase(`care.past.${id}`))).toEqual([]);
});

describeWith(['pdftotext'], 'as it is sent', () => {
  const printed = async (document) => {
    const input = (await careFile('pdf', document)).body;
    return execFileSync('pdftotext', ['-', '-'], { input }).toString().split('\f').slice(0, -1);
  };
  const ten = [
    busySite('a.example.com'),
    ...Array.from({ length: 9 }, (_, n) => quietSite(`site-${n}.example.com`)),
  ];

  test('it is short, all in its language, and whatever people typed stays text', async () => {
    await start({}, pseudoLanguages());
    const { languages } = s.ctx;
    const note = 'We moved your site to a faster server. '.repeat(8);
    const one = withNote(sampleCare(languages.english, [busySite('a.example.com')]), note);
    const [page, ...more] = await printed(one);
    expect(more).toEqual([]);
    for (const plugin of PLUGINS) expect(page).toContain(plugin.split('-')[0]);
    const words = careText(one).replace(/\s+/g, ' ');
    expect(words).toContain('themes are out of date: updraftplus, woocommerce, wordfence,');
    expect(words).toContain('Your website had links that visitors could not see – Seen');
    expect(words).toMatch(/flaws were also fixed in [\w, -]+ and redirection\./);
    const many = sampleCare(languages.english, ten);
    expect((await printed(many)).length).toBeLessThanOrEqual(2);
    expect(careText(many)).toContain('WordPress (All 10 websites) – from 7.1.4 to 7.1.5');

    const data = ['Example Agency', 'Pat Doe', 'WordPress', 'PHP', 'astra', 'old-slider'];
    for (const tag of [MARKED, RIGHT_TO_LEFT])
      for (const sites of [ten, ten.slice(0, 1)]) {
        const document = sampleCare(languages.best(tag), sites);
        const letter = careLetter(document);
        const mail = `${letter.subject} ${wordsOfHtml(letter.body.html.text)} ${letter.body.text}`;
        const all = `${mail} ${wordsOfHtml(careHtml(document))}`;
        expect(bypasses(all, [...data, ...PLUGINS, 'php'])).toEqual([]);
      }

    const markup = '<img src=x onerror=alert(1)>"';
    const versions = [{ kind: 'plugin', name: markup, from: markup, to: '2', isBack: false }];
    const sites = [quietSite('a.example.com', { versions }), quietSite('b.example.com')];
    const hostile = withNote(sampleCare(languages.english, sites, markup), markup);
    const letter = careLetter(hostile);
    const message = await buildMessage(s.ctx, 'pat@example.org', languages.english, letter);
    expect(message.html + careHtml(hostile)).not.toContain('<img src=x');
    expect(message.text).toContain(markup);
    expect(message.attachments).toMatchObject([{ filename: 'care-2027-03.pdf' }]);
  });
});
