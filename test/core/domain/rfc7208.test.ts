import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { checkSpfValid } from '../../../core/domain/mail';
import { readerOf } from '../../../core/domain/observed';
import { answersFor } from './given';

const file = process.env.TEST_SPF_SUITE;

/**
 * The suite tries each record with one sender. This one passes for its sender at the tenth lookup,
 * and is a permanent error for every other, who goes on to an eleventh.
 */
const INVALID_FOR_OTHER_SENDERS = ['include-at-limit'];

/** By the suite's convention, an SPF record is served as TXT too unless the name has a TXT entry. */
function answerFrom(zone, question: string, aliases = 0): string[] | null {
  const [type, name] = question.split(' ');
  const entries = zone.get(name) ?? [];
  const valuesOf = (wanted: string) =>
    entries.flatMap((entry) => (entry[wanted] ? [entry[wanted]] : []));
  const [alias] = valuesOf('CNAME');
  if (alias) return aliases > 8 ? null : answerFrom(zone, `${type} ${bare(alias)}`, aliases + 1);
  const own = type === 'TXT' && valuesOf('TXT').length === 0 ? valuesOf('SPF') : valuesOf(type);
  const values = own.filter((value) => value !== 'NONE');
  if (values.length === 0 && entries.includes('TIMEOUT')) return null;
  return values.map((value) => (type === 'MX' ? bare(value[1]) : [value].flat().join('')));
}

const bare = (name: string) => name.toLowerCase().replace(/\.$/, '');

function casesIn(path: string) {
  return parseAllDocuments(readFileSync(path, 'utf8'), { uniqueKeys: false }).flatMap(
    (document) => {
      const { tests, zonedata } = document.toJS();
      const zone = new Map(Object.entries(zonedata).map(([name, all]) => [bare(name), all]));
      return Object.entries(tests).map(([name, { mailfrom, helo, result }]) => {
        const domain = bare(mailfrom.split('@').at(-1) || helo);
        const answers = answersFor(domain, [], (question) => answerFrom(zone, question));
        const outcome = checkSpfValid(domain, readerOf(answers));
        return {
          name,
          results: [result].flat(),
          isInvalid: Object.hasOwn(Object(outcome), 'evidence'),
        };
      });
    },
  );
}

test('the suite’s conventions are read as it describes them', () => {
  const zone = new Map([
    ['a.example.com', [{ SPF: ['v=spf1 ', '-all'] }]],
    ['b.example.com', [{ SPF: 'v=spf1 -all' }, { TXT: 'NONE' }, 'TIMEOUT']],
  ]);
  expect(answerFrom(zone, 'TXT a.example.com')).toEqual(['v=spf1 -all']);
  expect(answerFrom(zone, 'TXT b.example.com')).toBeNull();
});

if (file) {
  describe('the RFC 7208 test suite', () => {
    const cases = casesIn(file);
    const errors = cases.filter(({ results }) => results.join() === 'permerror');
    const others = cases.filter(({ results }) => !results.includes('permerror'));

    test(`each of its ${errors.length} permanent errors is spf-invalid`, () => {
      expect(errors.length).toBeGreaterThan(50);
      expect(errors.filter(({ isInvalid }) => !isInvalid).map(({ name }) => name)).toEqual([]);
    });

    test(`of its ${others.length} other cases, only a record with eleven lookups is`, () => {
      expect(others.filter(({ isInvalid }) => isInvalid).map(({ name }) => name)).toEqual(
        INVALID_FOR_OTHER_SENDERS,
      );
    });
  });
}
