import { loadConfig } from '../../../../runtime/config';
import { CATALOGUE } from '../../../../service/platform/language/catalogue';
import { loadLanguages } from '../../../../service/platform/language/languages';
import { makeHome } from '../../../support/home';
import { TestService } from '../../../support/service';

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
