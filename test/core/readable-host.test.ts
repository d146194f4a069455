import { domainToASCII } from 'node:url';
import { readableHost } from '../../core/readable-host';

test.each([
  'www.bücher.example',
  'straße.de',
  'пример.рф',
  'сахар.рф',
  '例え.jp',
  'ελλάδα.gr',
  'مثال.com',
])('%s is shown beside its ASCII form', (name) => {
  const host = domainToASCII(name);
  expect(readableHost(host)).toBe(`${name} (${host})`);
});

test.each([
  ['one Cyrillic letter', '\u0430pple.com'],
  ['only Cyrillic letters that look Latin', '\u0430\u0440\u0440\u04cf\u0435.com'],
  ['a phonetic letter', '\u0261oogle.com'],
  ['a letter like a bar', 'bank\u01c0example.com'],
  ['a symbol like a slash', 'bank.com\u2215x.example.com'],
  ['an emoji', '☃.net'],
])('a name with %s stays in ASCII', (_kind, name) => {
  const host = domainToASCII(name);
  expect(host).toContain('xn--');
  expect(readableHost(host)).toBe(host);
});

test.each(['example.com', 'xn--a.com', 'xn--example-.com', 'xn--99999999999.com'])(
  '%s, which spells nothing else, is left alone',
  (host) => {
    expect(readableHost(host)).toBe(host);
  },
);
