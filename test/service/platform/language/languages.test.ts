import { readFileSync } from 'node:fs';
import { checkTranslations } from '../../../../cli/doctor/translations';
import { sayFound, worded } from '../../../../core/checks/explain';
import { compileMessage, placeholdersOf } from '../../../../core/language/message';
import { faultsIn } from '../../../../scripts/translations/files';
import { sayDate, sayEnglish } from '../../../../service/platform/language/wording';
import { blocksToHtml, blocksToText, fact } from '../../../../service/platform/language/blocks';
import { loadConfig } from '../../../../runtime/config';
import { CATALOGUE } from '../../../../service/platform/language/catalogue';
import { loadLanguages } from '../../../../service/platform/language/languages';
import { makeHome } from '../../../support/home';
import { TestService } from '../../../support/service';
import { ctScan } from '../../../support/cli';

const SETTINGS = { wording_file: 'wording.json' };
const HEBREW = { language: 'he', direction: 'rtl', 'common.lost_link': 'איבדת את הקישור?' };
const filesWith = (wording: object) => ({ 'wording.json': JSON.stringify(wording) });

function languagesWith(wording: object) {
  const home = makeHome(SETTINGS, filesWith(wording));
  const { unstated, operator } = loadLanguages(loadConfig({ CT_SCAN_HOME: home }));
  return [unstated, operator].map(({ tag, direction, say }) => [
    tag,
    direction,
    say('common.lost_link'),
  ]);
}

test('a translation is for customers, and the operator keeps the shipped English', () => {
  expect(languagesWith(HEBREW)).toEqual([
    ['he', 'rtl', HEBREW['common.lost_link']],
    ['en-GB', 'ltr', CATALOGUE['common.lost_link']],
  ]);
});

test('reworded English is for the operator too', () => {
  expect(languagesWith({ language: 'en-US', 'common.lost_link': 'No link?' })).toEqual([
    ['en-US', 'ltr', 'No link?'],
    ['en-US', 'ltr', 'No link?'],
  ]);
});

test('one service answers a customer in their language and an operator in English', async () => {
  const s = await TestService.start(SETTINGS, filesWith(HEBREW));
  expect((await s.http.get('/')).text).toContain('<html lang="he" dir="rtl">');
  const signIn = (await s.http.get('/admin').expect(401)).text;
  expect(signIn).toContain('<html lang="en-GB" dir="ltr">');
  expect(signIn).not.toContain(HEBREW['common.lost_link']);
});

const configWith = (files: object, settings = {}) =>
  loadConfig({ CT_SCAN_HOME: makeHome({ organization: 'Acme', ...settings }, files) });
const load = (files: object, settings = {}) => loadLanguages(configWith(files, settings));
const entry = (key: string, text: string, source = CATALOGUE[key]) =>
  `msgctxt "${key}"\nmsgid ${JSON.stringify(source)}\nmsgstr ${JSON.stringify(text)}\n\n`;
const header = (language: string, charset = 'UTF-8') =>
  `msgid ""\nmsgstr ""\n"Language: ${language}\\n"\n"Content-Type: text/plain; charset=${charset}\\n"\n"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2);\\n"\n"X-Generator: Poedit 3.4\\n"\n\n`;

describe('a message', () => {
  test('every English phrase is one', () => {
    for (const text of Object.values(CATALOGUE)) expect(() => placeholdersOf(text)).not.toThrow();
  });

  test.each([
    ["d'{name} et l''autre", "d'A et l'autre"],
    ["<head> '{' {name} '}'", '<head> { A }'],
    ['{count, plural, one {# site} other {# sites}}', '1\u202f200 sites'],
    ['{count} {unknown}|', '1200 |'],
    ['{names}', 'A, B et C'],
    ['{day, date, long} {name, date, long}', '31 janvier 2027 A'],
  ])('%s', (text, expected) => {
    const values = { name: 'A', count: 1200, names: ['A', 'B', 'C'], day: '2027-01-31' };
    expect(compileMessage(text, 'fr')(values)).toBe(expected);
  });

  test('shows a host in its own letters, but not within an address', () => {
    const host = 'xn--bcher-kva.example';
    expect(sayEnglish('stop.title', { host })).toContain(`bücher.example (${host})`);
    expect(sayEnglish('hint.no_https', { host })).toContain(`https://${host},`);
  });

  test('evidence has the reader’s dates, and programs keep the sentence of 0.2.0', () => {
    const evidence = { code: 'php_ended', version: '7.4.3', branch: '7.4', lastDay: '2022-11-28' };
    expect(sayFound({ evidence }, sayEnglish)).toContain('ended on 28 November 2022.');
    expect(worded({ evidence }).evidence).toContain('ended on 2022-11-28.');
  });
});

describe('a PO file in the home', () => {
  const COPY = entry('common.copy', 'Kopiuj już');
  const POLISH = header('pl_PL') + COPY;

  test.each([
    ['pl_PL.po', POLISH],
    ['ct-scan-pl_PL.po', `\ufeff${POLISH.replaceAll('\n', '\r\n')}`],
    ['pl.PO', Buffer.from(`\ufeff${POLISH}`, 'utf16le')],
    ['pl.po', Buffer.from(header('pl', 'ISO-8859-2') + COPY.replace('ż', '\xbf'), 'latin1')],
    ['pl.po', COPY],
    ['pl.po', 'msgid "Copy"\nmsgstr ""\n"Kopiuj "\n"już"'],
    ['our words.po', POLISH],
  ])('adds a language as %s (%#)', (name, content) => {
    const files = {
      [`languages/${name}`]: content,
      'languages/._pl.po': '\0',
      'languages/pl.mo': '',
    };
    const { say, name: own } = load(files).best('PL');
    expect([say('common.copy'), say('common.copied')]).toEqual(['Kopiuj już', 'Copied']);
    expect(own).toMatch(/^Polski/);
    expect(sayDate(say, '2027-01-31')).toBe('31 stycznia 2027');
  });

  test('has its own language’s plurals', () => {
    const text = '{count, plural, one {# miesiąc} few {# miesiące} other {# miesięcy}}';
    const { say } = load({ 'languages/pl.po': entry('form.length', text) }).best('pl');
    expect([1, 3, 12].map((count) => say('form.length', { count }))).toEqual([
      '1 miesiąc',
      '3 miesiące',
      '12 miesięcy',
    ]);
  });

  test('changes a shipped language, or adds a country’s variety of it', () => {
    const languages = load({
      'languages/de_CH.po': entry('common.copy', 'CH'),
      'languages/de_DE.po': entry('common.copy', 'DE') + entry('common.copied', 'DE'),
      'languages/de_DE_formal.po': entry('common.copied', 'Sie'),
      'languages/pt_BR.po': entry('common.copy', 'BR'),
      'languages/en_US.po': entry('common.copied', 'US'),
    });
    const wishes = ['de_DE_formal', 'de-AT', 'de-ch', 'pt', 'en-AU', 'ja', '*', '../de', null];
    expect(
      wishes.map((wish) => {
        const language = languages.match(wish);
        return (
          language &&
          `${language.tag} ${language.say('common.copy')} ${language.say('common.copied')}`
        );
      }),
    ).toEqual([
      ...['de DE Sie', 'de DE Sie', 'de-CH CH Sie', 'pt-BR BR US', 'en-US Copy US'],
      ...[null, null, null, null],
    ]);
  });

  test('outlives an upgrade, and doctor names what needs work', () => {
    const config = configWith({
      'languages/pl.po':
        `#, fuzzy\n#| msgid "Copy it"\n${COPY}` +
        entry('common.copied', 'Skopiowano', 'It is copied') +
        entry('common.website', 'Strona {gone}', 'Website {gone}') +
        entry('common.gone', 'Nie ma', 'Gone') +
        entry('form.name', '') +
        entry('form.submit', 'Dalej').replace(/^m/gm, '#~ m'),
    });
    const { say } = loadLanguages(config).best('pl');
    const phrases = ['common.copy', 'common.copied', 'common.website', 'form.name', 'form.submit'];
    expect(phrases.map((phrase) => say(phrase))).toEqual([
      ...['Copy', 'Skopiowano', 'Website', 'Your name', 'Continue'],
    ]);
    expect(checkTranslations(config).detail).toMatch(
      /has changed for common\.copied\. .*not used: common\.website, common\.gone, common\.copy\./,
    );
  });

  test.each([
    [entry('stop.title', '{hots}'), /pl\.po: stop\.title: \{hots\} cannot be filled in.*\{host\}/],
    [entry('stop.title', 'Stop {host'), /pl\.po: stop\.title: its braces do not form a message/],
    [entry('stop.title', '{host, number}'), /pl\.po: stop\.title: \{host\} is not a number/],
    [entry('form.length', '{count, plural, one {x}}'), /form\.length: .*missing other clause/],
    [
      'msgctxt "common.copy"\nmsgid "Copy"\nmsgid_plural "Copies"\nmsgstr[0] "a"\nmsgstr[1] "b"',
      /common\.copy: write its plural forms in one text/,
    ],
    ['msgid "Add a hold"\nmsgstr "x"', /pl\.po: it is not a translation of the service's/],
    ['{"language": "pl"}', /pl\.po cannot be read as a PO file/],
  ])('with a fault is refused by file and phrase (%#)', (content, message) => {
    expect(() => load({ 'languages/pl.po': content })).toThrow(message);
  });
});

describe('a wording_file of release 0.2.0', () => {
  const printed = JSON.parse(readFileSync('test/fixtures/wording-0.2.0.json', 'utf8'));
  const sayWith = (wording: object) => load(filesWith(wording), SETTINGS).unstated.say;

  test('keeps the effect of every entry', () => {
    const { language, direction, ...english } = printed;
    const odd = (text: string) => `l'${text}'' #{ } {{x y}} '`;
    const texts = Object.entries(english).map(([key, text]) => [key, odd(text)]);
    const say = sayWith({ ...Object.fromEntries(texts), language: 'de-CH', direction });
    expect([language, say.tag]).toEqual(['en-GB', 'de-CH']);
    for (const [key, text] of texts) {
      const count = key === 'form.months_one' ? 1 : 3;
      const names = Array.from(text.matchAll(/\{(\w+)\}/g), ([, name]) => [name, name]);
      const values = { ...Object.fromEntries(names), count, organization: 'Acme' };
      expect(say(key.startsWith('form.months_') ? 'form.length' : key, values)).toBe(
        text.replace(/\{(\w+)\}/g, (_match, name) => values[name]),
      );
    }
  });

  test('is still what `wording` prints, and what it prints can be named in the setting', async () => {
    const print = async (home: string) => JSON.parse((await ctScan(home, ['wording'])).stdout);
    const now = await print(makeHome({}));
    const gone = Object.keys(printed).filter((key) => !(key in now));
    expect(gone.filter((key) => !/\{\w+,/.test(CATALOGUE[key]))).toEqual([]);
    const changed = { ...now, 'common.copy': "Copy 'it' {" };
    expect(await print(makeHome(SETTINGS, filesWith(changed)))).toEqual(changed);
  });

  test('may have only one of the two entries that became a plural', () => {
    const say = sayWith({ 'form.months_many': '{count} moons' });
    expect([1, 6].map((count) => say('form.length', { count }))).toEqual(['1 month', '6 moons']);
  });
});

describe('the check of a shipped language', () => {
  const one = (context: string, source: string, texts: string[], plural?: string) => ({
    ...{ context, source, plural, texts, isFuzzy: false },
  });

  test.each([
    ['stop.title', '{host} anhalten?', undefined],
    ['stop.title', '', 'missing'],
    ['stop.title', 'Anhalten?', '{host} is missing'],
    ['stop.title', '{hots}', '{hots} cannot be filled in'],
    ['stop.more_sites', '{count, plural, one {noch eine} other {noch #}}', undefined],
    ['stop.more_sites', 'noch {count}', 'is not a number'],
    ['form.length', '{count, plural, eins {x} other {#}}', 'no plural case “eins”'],
    ['outage.subject', '{fault, select, kaputt {a} other {b}}', '{fault} is missing'],
  ])('of %s as “%s”: %s', (key, text, fault) => {
    const [template, stored] = ['', text].map((each) => [one(key, CATALOGUE[key], [each])]);
    expect(faultsIn('service', 'de', template, stored)).toEqual(
      fault ? [expect.stringContaining(fault)] : [],
    );
  });

  test('fails on changed English, and on what has left the source', () => {
    const stored = [one('common.copy', 'Copy it', ['Kopieren']), one('', 'Gone', ['Fort'])];
    expect(faultsIn('service', 'de', [one('common.copy', 'Copy', [''])], stored)).toEqual([
      'common.copy: stale',
      '"Gone": no longer in the source',
    ]);
  });

  test.each([
    [['%2$s: eine von %1$d', '%2$s: %1$d'], 0],
    [['%d von %s', '%s von %d'], 1],
    [['%d von %s', '%d von'], 1],
    [['%d von %s <a>', '%d von %s'], 1],
  ])('of the plugin’s %j', (texts, count) => {
    const [template, stored] = [['', ''], texts].map((each) => [
      one('', '%d of %s', each, '%d of %s'),
    ]);
    expect(faultsIn('plugin', 'de', template, stored)).toHaveLength(count);
  });
});

test('French has its space before a colon, and right-to-left text leaves addresses and versions in order', () => {
  const blocks = [fact('Site', 'https://example.com/, 2027-03-01-r1 (/robots.txt) 12')];
  expect(blocksToText({ tag: 'fr-CA' }, blocks)).toMatch(/^Site\u00a0: https/);
  expect(blocksToHtml({ tag: 'de' }, blocks).text).toContain('Site:</strong> https');
  const apart = blocksToHtml({ tag: 'ar' }, blocks).text.matchAll(/<bdi dir="ltr">(.*?)<\/bdi>/g);
  expect(Array.from(apart, ([, code]) => code)).toEqual([
    'https://example.com/',
    '2027-03-01-r1',
    '/robots.txt',
  ]);
});
