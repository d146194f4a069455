import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import PostalMime from 'postal-mime';
import { hiddenFieldsOf } from '../../../../cli/demo/visitor';
import { sha256 } from '../../../../plugin/contract/hashing';
import { PROFILE_IDS, PROFILES, targetSummary } from '../../../../plugin/contract/profiles';
import { loadConfig } from '../../../../runtime/config';
import { DAY } from '../../../../runtime/time';
import { evidenceReadsBack } from '../../../../service/authorization/intake/evidence';
import { shippedTerms } from '../../../../service/authorization/intake/terms';
import { translationsOf } from '../../../../service/authorization/intake/translations';
import { sendInvitations } from '../../../../service/authorization/invitations/import';
import { unpack } from '../../../../service/compliance/evidence/archive';
import { exportBundle } from '../../../../service/compliance/evidence/bundle';
import { releaseReport } from '../../../../service/results/review/release';
import { PAGES_URL, signIn, viaBridge } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { earlierHome, KNOWN } from '../../../support/earlier-home';
import {
  givenConfirmed,
  givenQueued,
  givenSigned,
  signingFields,
  someDetails,
} from '../../../support/given';
import { makeHome } from '../../../support/home';
import { csv, signedForm } from '../../../support/invitations';
import { bypasses, MARKED, pseudoLanguages, wordsOfHtml } from '../../../support/pseudo-language';
import { look, nextRun } from '../../../support/series';
import { TestService } from '../../../support/service';
import { checkPage, scanPage, sentReport } from '../../../support/site-checks';
import { startSmtp } from '../../../support/smtp';
import { localOperator } from '../../../../service/ops/operators/operators';
import { signInUrl } from '../../../../service/ops/operators/passes';

const CARE = 'site-care-v1';
const shipped = (path: string) =>
  readFileSync(join(__dirname, '../../../../assets/terms', path), 'utf8');
const languageOf = (markup: string) => /<html[^>]* lang="([^"]+)"/.exec(markup)?.[1];
const fieldsOf = (html: string) => hiddenFieldsOf({ url: '', html });
const lastMail = async (s) => (await s.mails()).at(-1);
const clientLanguage = async (s, mailbox) =>
  (await s.db('clients').where({ mailbox }).first()).language;
const switchTo = (s, page: string, language: string, back = page) =>
  s.post(`/language/${page.split('/')[2]}`, { switch_to: language, back });

describe('the shipped translations', () => {
  const config = loadConfig({ CT_SCAN_HOME: makeHome() });
  // Each paragraph, list item and figure of the English has its like.
  const outline = (text: string) =>
    text.split('\n').map((line) => [
      line === '',
      line
        .replace(/(?<=\d)[.,\s](?=\d{3})/, '')
        .match(/^-|\d+|HTTPS?|DNS|robots\.txt/g)
        ?.sort(),
    ]);

  test.each(PROFILE_IDS)('of %s have the outline and the figures of the English', (profile) => {
    const translations = translationsOf(config, profile);
    expect(translations.map(({ language }) => language)).toEqual(['de', 'es', 'fr']);
    for (const { terms, summaryForm } of translations) {
      expect(outline(terms.text)).toEqual(outline(shippedTerms(profile).text));
      expect(summaryForm).not.toBe(PROFILES[profile].summaryForm);
    }
  });

  test('leave the English Target Summary of site-care-v1 as it was first signed', () => {
    const details = { target: 'https://example.com/', name: 'A {twin} $&', email: 'a@example.org' };
    const texts = [null, 'www.example.com'].flatMap((twin) =>
      [undefined, 'daily', 'weekly', 'monthly'].map((frequency) =>
        targetSummary(
          { ...details, twin, term: frequency && { frequency, endsOn: '2027-12-31' } },
          CARE,
        ),
      ),
    );
    expect(sha256(texts.join(''))).toBe(
      'c7666beb236a6def5d43846f46193c6d61c2950bd2b7c52a60625c672724b736',
    );
  });

  test.each([
    ['a figure', (form) => form.replace('12 weitere', '21 weitere'), /line 7 must have .*: 12/],
    ['a case', (form) => form.replace('[daily]', '[täglich]'), /must start with \[daily\]/],
    ['a value', (form) => form.replace('{email}', '{mail}'), /line 3 must have .*\{email\}/],
    ['the profile', (form) => form.replace(CARE, 'passive-site-v1'), /line 4 must have/],
    ['a line', (form) => form.replace(/^Gelesen.*\n/m, ''), /has 17 lines, and the English has 18/],
    ['the encoding', (form) => Buffer.from(form, 'latin1'), /UTF-8/],
  ])('a translator who changes %s is told which file and why', (_what, spoil, message) => {
    const files = {
      [`languages/de_CH/${CARE}.summary.txt`]: spoil(shipped(`de/${CARE}.summary.txt`)),
    };
    const read = () => translationsOf(loadConfig({ CT_SCAN_HOME: makeHome({}, files) }), CARE);
    expect(read).toThrow(message);
    expect(read).toThrow(`de_CH/${CARE}.summary.txt`);
  });

  test('a file as Notepad saves it is the same text', () => {
    const form = shipped(`de/${CARE}.summary.txt`);
    const saved = Buffer.from(`\ufeff${form.replaceAll('\n', ' \r\n')}\r\n`, 'utf16le');
    const home = makeHome({}, { [`languages/nl/${CARE}.summary.txt`]: saved });
    expect(translationsOf(loadConfig({ CT_SCAN_HOME: home }), CARE).at(-1).summaryForm).toBe(form);
  });
});

const start = (settings = {}, files = {}) =>
  TestService.start({ profile: CARE, ...settings }, files);

test('the address goes before the browser, and the browser before the agency', async () => {
  const s = await start({ agency_language: 'es' });
  const shown = async (path, accept = '') =>
    languageOf((await s.http.get(path).set('accept-language', accept)).text);
  expect(await shown('/')).toBe('es');
  expect(await shown('/', 'ja, fr-CA;q=0.5, de-AT;q=0.8, en;q=0')).toBe('de');
  expect(await shown('/?lang=FR_ca', 'de')).toBe('fr');
  expect(await shown('/?lang=%3Cb%3E', 'de')).toBe('de');
  expect(await shown('/nowhere?lang=fr')).toBe('fr');

  const { text, headers } = await s.http.get('/?lang=fr');
  expect(headers).toMatchObject({
    vary: 'Accept-Language',
    'content-language': 'fr',
    'cache-control': 'private, no-store',
  });
  expect(headers['set-cookie']).toBeUndefined();
  expect(text).toContain('href="/privacy?lang=fr"');
  expect(languageOf((await s.post('/link?lang=fr', { email: 'no address' })).text)).toBe('fr');

  // The switch of a page with fields sends them along, and does nothing else.
  const typed = {
    website: 'half-typed',
    name: 'Anna',
    email: 'anna@example.org',
    lang: 'fr',
    switch_to: 'de',
  };
  for (const path of ['/edit', '/link']) {
    const switched = await s.post(path, typed).expect(200);
    expect(languageOf(switched.text)).toBe('de');
    expect(switched.text).toContain('value="half-typed"');
  }
  expect(await s.mails()).toEqual([]);
});

onEachDatabase((database) => {
  test('what was shown in German is what is signed, and a later translation changes none of it', async () => {
    const s = await start({ ...(await database()), offer_standing: true });
    const details = someDetails({ lang: 'de', repeat: 'weekly', months: '3' });
    const fields = await signingFields(s, details);
    for (const other of [
      { lang: 'fr' },
      { switch_to: 'fr' },
      { lang: '' },
      { statement_digest: sha256('Other words') },
    ])
      await s.post('/sign', { ...fields, ...other }).expect(409);
    expect(await s.db('requests')).toEqual([]);

    const { id } = await givenQueued(s, details);
    const bundled = async (node) => {
      const { files } = unpack((await exportBundle(node.ctx, id)).bytes);
      return Object.fromEntries(
        [...files].map(([name, bytes]) => [
          name.replace(/.*\//, ''),
          Buffer.from(bytes).toString(),
        ]),
      );
    };
    const bundle = await bundled(s);
    expect(bundle['terms.txt']).toBe(shipped(`de/${CARE}.txt`));
    expect(sha256(bundle['terms.txt'])).toBe(fields.terms_digest);
    expect(sha256(bundle['target-summary.txt'])).toBe(fields.summary_digest);
    expect(bundle['target-summary.txt']).toContain(
      '\nDauergenehmigung: eine Prüfung pro Woche und',
    );
    expect(JSON.parse(bundle['record.json']).acceptance).toMatchObject({
      terms_language: 'de',
      summary_language: 'de',
      intact: true,
    });
    expect(Object.values(bundle).join()).toContain('The terms were shown in German (de).');

    mkdirSync(join(s.home, 'languages/de'), { recursive: true });
    for (const name of [`${CARE}.txt`, `${CARE}.summary.txt`])
      writeFileSync(
        join(s.home, 'languages/de', name),
        shipped(`de/${name}`).replaceAll('Prüfung', 'Kontrolle'),
      );
    await s.stop();
    const later = await s.sibling();
    expect(await bundled(later)).toEqual(bundle);
    await later.post('/sign', fields).expect(409);
    await scanPage(later);
    const run = await later.row(await nextRun(later, id));
    expect(run).toMatchObject({ run_number: 2, language: 'de' });
    expect(await evidenceReadsBack(later.db, run)).toBe(true);

    expect(await evidenceReadsBack(later.db, { ...run, profile: 'passive-site-v1' })).toBe(false);
    await later.db('acceptances').update({ language: 'fr' });
    expect(await evidenceReadsBack(later.db, run)).toBe(false);
  });

  test('own terms are signed only in a language that has a text', async () => {
    const s = await start(await database(), pseudoLanguages());
    const admin = await signIn(s);
    const own = {
      version: 'own-1',
      language: 'de',
      text: 'Unsere AGB',
      translations: [{ language: 'fr', text: 'Nos CGV' }],
    };
    for (const language of ['de-AT', 'ja'])
      await admin
        .post('/terms', { ...own, translations: [{ language, text: 'More' }] })
        .expect(422);
    await admin.post('/terms', own).expect(200);
    const offered = async () =>
      (await admin.get('/languages')).body.languages
        .filter((each) => each.is_offered)
        .map(({ tag }) => tag);
    expect(await offered()).toEqual(['de', 'fr']);

    const details = someDetails({ lang: MARKED });
    expect((await s.http.get(`/?lang=${MARKED}`)).text).toMatch(
      /role="status">[^<]*Deutsch[^<]*Français/,
    );
    const { text } = await s.post('/', details).expect(200);
    expect(text).not.toContain('name="accept"');
    expect(
      bypasses(wordsOfHtml(text), ['ct-scan', ...s.ctx.languages.all.map(({ name }) => name)]),
    ).toEqual([]);
    const french = await signingFields(s, { ...details, ...fieldsOf(text), switch_to: 'fr' });
    expect(french).toMatchObject({ email: details.email, terms_digest: sha256('Nos CGV') });
    await s.post('/sign', { ...french, lang: MARKED }).expect(409);
    await s.post('/sign', french).expect(303);
    expect(await s.db('acceptances').pluck('language')).toEqual(['fr']);

    const { website, name, email } = details;
    const { body } = await viaBridge(s, 'POST', '/bridge/offer', { website, name, email }).set(
      'accept-language',
      'es, fr',
    );
    expect(body).toMatchObject({
      language: 'fr',
      terms_text: 'Nos CGV',
      notice: expect.stringContaining('Deutsch'),
    });

    await admin.post('/terms/texts', { language: 'es', text: 'Nuestras condiciones' }).expect(200);
    for (const language of ['es', 'de'])
      await admin.post('/terms/texts', { language, text: 'Changed' }).expect(422);
    expect(await offered()).toEqual(['de', 'es', 'fr']);

    const next = { ...own, version: 'own-2', text: 'Unsere neuen AGB' };
    expect((await admin.post('/terms', next).expect(422)).body.message).toContain('in Français.');
    await admin.post('/terms', { ...next, in_step: true }).expect(200);
  });
});

test('mail follows the client, and only the holder of a mailed link can change it', async () => {
  const s = await start();
  const { email, status, sent } = await givenConfirmed(s, { lang: 'de' });
  expect(languageOf((await lastMail(s)).html)).toBe('de');
  const shown = async (path) =>
    languageOf((await s.http.get(path).set('accept-language', 'es')).text);
  expect(await shown(status)).toBe('de');

  // A link scanner's GET, the browser that signed, and a stranger who types the address.
  expect(await shown(`${status}?lang=fr&switch_to=fr`)).toBe('fr');
  await s.http.get(`/language/${status.split('/')[2]}?switch_to=fr`).expect(405);
  await switchTo(s, sent, 'fr').expect(303);
  const stranger = await givenSigned(s, { email, lang: 'en' });
  await switchTo(s, stranger.sent, 'es').expect(303, '').expect('location', stranger.sent);
  expect([await shown(stranger.sent), await clientLanguage(s, email)]).toEqual(['es', 'de']);
  const setup = /\/setup\/\w+/.exec((await s.http.get(status)).text)[0];
  await switchTo(s, setup, 'fr').expect(303);
  expect([await shown(setup), await clientLanguage(s, email)]).toEqual(['es', 'de']);

  await switchTo(s, status, 'fr').expect(303).expect('location', status);
  await switchTo(s, status, 'fr', '//example.org/').expect('location', '/?lang=fr');
  expect([await shown(status), await shown(sent)]).toEqual(['fr', 'de']);
  await s.post('/link', { email, website: 'site-that-is-none.example.com', lang: 'es' });
  await sendInvitations(
    s.ctx,
    csv('Website,Email,Language', `other.example.com,${email},es`),
    {},
    'agent',
  );
  expect(languageOf((await lastMail(s)).html)).toBe('fr');

  // An invitation keeps what was typed and ticked, and its switch signs nothing.
  const invite = await s.mailedLink('invite');
  const form = signedForm((await s.http.get(invite)).text);
  const { text } = await s.post(invite, { ...form, switch_to: 'es' }).expect(200);
  expect(text).toMatch(/name="site_\d+" value="\w+" checked.*Límites.*value="Anna Example"/s);
  await s.post(invite, { ...form, lang: 'es' }).expect(409);
  await s.post(invite, signedForm(text)).expect(303);
  expect((await s.db('acceptances').orderBy('request_id').pluck('language')).at(-1)).toBe('es');
  expect(await shown(status)).toBe('es');

  await (await signIn(s, 'view')).post('/client-language', { email, language: 'de' }).expect(403);
  const admin = await signIn(s);
  await admin.post('/client-language', { email, language: 'tlh' }).expect(422);
  await admin.post('/client-language', { email: 'nobody@example.org', language: 'de' }).expect(404);
  await admin
    .post('/client-language', { email: email.toUpperCase(), language: 'Deutsch' })
    .expect(200);
  s.advance(91 * DAY);
  await switchTo(s, status, 'fr').expect(303);
  expect(await clientLanguage(s, email)).toBe('de');
});

test('a reviewer reads the findings in their own language, and the report is in the client’s', async () => {
  const s = await start({ profile: 'passive-site-v1' }, pseudoLanguages());
  const admin = await signIn(s);
  const isMarked = (title: string) => /[áéíó]/.test(title);
  const who = someDetails({ lang: 'en' });
  const first = await checkPage(s, who, { headers: { 'x-robots-tag': 'noindex' } });
  const review = await admin
    .get(`/requests/${first}/review`)
    .set('accept-language', MARKED)
    .expect(200);
  expect(review.body.language).toBe('en-GB');
  expect(review.body.automated.map(({ title }) => isMarked(title))).not.toContain(false);
  await releaseReport(s.ctx, first, { reviewer: 'Rita' });
  const english = await sentReport(s, first);
  expect(english.findings.map(({ title }) => isMarked(title))).not.toContain(true);

  // What the English report listed is named in the language that the client has changed to.
  s.advance(2 * DAY);
  const second = await checkPage(s, { ...who, lang: MARKED });
  const { body } = await admin.get(`/requests/${second}/review`);
  expect(
    [...body.automated, ...body.changes.fixed].map(({ title }) => isMarked(title)),
  ).not.toContain(true);
  await releaseReport(s.ctx, second, { reviewer: 'Rita' });
  const marked = await sentReport(s, second);
  expect(marked.changes.fixed.map(({ title }) => isMarked(title))).toEqual([true]);
});

test('the team’s mail follows the setting, or else WordPress, and never the admin who caused it', async () => {
  const smtp = await startSmtp();
  const s = await start({
    smtp_url: smtp.url,
    mail_from: 'checks@example.org',
    operator_email: 'team@example.org',
  });
  const admin = await signIn(s);
  const teamLanguage = async () => {
    await admin.post('/mail/test').set('accept-language', 'es').expect(200);
    await s.service.tasks.run('mail');
    return languageOf((await PostalMime.parse(smtp.received.at(-1).raw)).html);
  };
  const site = { address: 'https://agency.test', pages_url: PAGES_URL, locale: 'de-DE-formal' };
  await viaBridge(s, 'POST', '/bridge/form', { pages_url: PAGES_URL })
    .set('x-ct-site', Buffer.from(JSON.stringify(site)).toString('base64'))
    .expect(200);
  expect(await teamLanguage()).toBe('de');
  await admin.post('/settings', { revision: 0, values: { agency_language: 'ja' } }).expect(422);
  await admin.post('/settings', { revision: 0, values: { agency_language: 'fr' } }).expect(200);
  expect(await teamLanguage()).toBe('fr');
});

test('the stand-alone screens and their sign-in follow the browser, and else the agency', async () => {
  const s = await TestService.start({ agency_language: 'fr' });
  const languageOf = async (wish: string, cookie: string[] = []) => {
    const { text } = await s.http.get('/admin').set({ 'accept-language': wish, cookie });
    return /<html lang="(\w+)/.exec(text)[1];
  };
  const link = await signInUrl(s.ctx, await localOperator(s.ctx));
  const session = (await s.post(new URL(link).pathname).expect(303)).headers['set-cookie'];
  for (const cookie of [[], session])
    expect([await languageOf('de-DE', cookie), await languageOf('ja', cookie)]).toEqual([
      'de',
      'fr',
    ]);
});

test('a translator adds a language with files alone', async () => {
  const s = await start(
    {},
    {
      'languages/nl.po': 'msgctxt "sign.title"\nmsgid "Read and sign"\nmsgstr "Lezen en tekenen"\n',
    },
  );
  const dutch = async () =>
    (await ctScan(s.home, ['terms', 'show', '--json'])).json().languages.at(-1);
  const { files } = (await ctScan(s.home, ['terms', 'template', 'nl', '--json'])).json();
  expect(await dutch()).toMatchObject({ tag: 'nl', is_offered: false });
  for (const file of files) {
    writeFileSync(file, readFileSync(file, 'utf8').replace(/^(Website|Terms)/, 'Vertaald'));
    renameSync(file, file.replace(/\.todo$/, ''));
  }
  await s.stop();
  const restarted = await s.sibling();
  const { text } = await restarted.post('/', someDetails({ lang: 'nl' }));
  expect(text).toMatch(
    /Lezen en tekenen.*lang="nl" dir="ltr">Vertaald \(scan scope\).*lang="nl" dir="ltr">Vertaald of the/s,
  );
});

test('the evidence says English where a wording_file’s language was shown the English texts', async () => {
  const files = { 'wording.json': JSON.stringify({ language: 'nl' }) };
  const s = await TestService.start({ wording_file: 'wording.json' }, files);
  const { id } = await givenSigned(s);
  expect(await s.row(id)).toMatchObject({ language: 'nl' });
  expect(await s.db('acceptances').first()).toMatchObject({ language: 'en', summary_form: null });
});

test('a Dutch home of 0.2.0 goes on in Dutch, with its own terms, whatever the agency’s language is', async () => {
  const { home } = await earlierHome({
    wording_file: 'wording.json',
    terms_file: 'voorwaarden.txt',
    supported_terms_version: 'nl-1',
    terms_policy: { 'nl-1': 'strict' },
    agency_language: 'de',
  });
  writeFileSync(
    join(home, 'wording.json'),
    JSON.stringify({ language: 'nl', 'mail.status_link_subject': 'Uw link' }),
  );
  writeFileSync(join(home, 'voorwaarden.txt'), 'Onze voorwaarden');
  expect(await ctScan(home, ['migrate'])).toMatchObject({ code: 0 });
  const s = await TestService.startIn(home, Date.parse(KNOWN.stoppedAt));
  const { bakery } = KNOWN;
  for (const row of await s.db('requests').whereNull('erased_at'))
    expect([row.id, await evidenceReadsBack(s.db, row)]).toEqual([row.id, true]);
  const { contact_email: email } = await s.row(bakery.id);
  await s.post('/link', { email, lang: 'fr' }).expect(303);
  expect((await s.mails()).findLast(({ to }) => to[0].address === email).subject).toBe('Uw link');

  const run = await nextRun(s, bakery.id);
  await look(s, bakery.proof);
  expect((await s.row(run)).state).toBe('queued');

  const { id } = await givenSigned(s);
  expect(await s.db('acceptances').where({ request_id: id }).first()).toMatchObject({
    language: 'nl',
    summary: expect.stringMatching(/^Website \(scan scope\)/),
  });
  expect((await s.post('/', someDetails({ lang: 'en' }))).text).not.toContain('name="accept"');
});
