import { checkSiteResult } from '../../plugin/contract/site-result';
import { buildSiteResult } from '../../worker/scanner/site/result';
import { readFileOutput, readSiteOutput } from '../../worker/supervisor/scanner-output';
import { AS_OF, hopOf, pageOf } from '../core/pages';

const HOME = 'https://example.com/';
const EXPECTED = { target: HOME, hosts: ['example.com'], profile: 'passive-site-v1' };
const ESCAPE = '\u001b[2J';
const DOWN = { id: 'site-down', severity: 'critical', evidence: { code: 'blank' } };
const { marks } = resultOf(200).assessment;

function resultOf(status: number, assessment = {}, rest = {}) {
  const observation = { page: pageOf({ status }), hops: [hopOf(HOME, { status })] };
  const honest = buildSiteResult(HOME, observation, AS_OF);
  return { ...honest, ...rest, assessment: { ...honest.assessment, ...assessment } };
}

test.each([200, 403, 500])('an honest result for status %d is taken', (status) => {
  expect(checkSiteResult(resultOf(status), EXPECTED)).toEqual(resultOf(status));
});

test.each([
  ['that an error page was the site’s own', resultOf(403, { read: ['/'] })],
  ['to have read a page without a request', resultOf(200, { passed: [] }, { requests: [] })],
  ['to have read more than the homepage', resultOf(200, { read: ['/', '/shop/'] })],
  ['to have read a site that is down', resultOf(200, { findings: [DOWN] })],
  ['a pass on a page that was not read', resultOf(403, { passed: ['hidden-links'] })],
  ['marks of a page that was not read', resultOf(403, { marks })],
  ['a pass on an unverified read', resultOf(200, { unverified: true })],
  ['a pass that needs the advisories', resultOf(200, { passed: ['php-cve'] })],
  ['that the site is the same as before', resultOf(200, { passed: ['site-changed'] })],
  ['a finding on another page', resultOf(500, { findings: [{ ...DOWN, resources: ['/shop/'] }] })],
])('a result may not claim %s', (_claim, result) => {
  expect(() => checkSiteResult(result, EXPECTED)).toThrow('result_semantics_invalid');
});

describe('control characters from a scanner', () => {
  const read = (result: object) => readSiteOutput({ result, obstacle: null }, EXPECTED).result;
  const finding = (evidence: object) => ({ id: 'spam-content', severity: 'high', evidence });

  test('are blanked in marks and evidence', () => {
    const result = resultOf(200, {
      marks: { system: ESCAPE, themes: [ESCAPE], title: ESCAPE, language: ESCAPE, links: [ESCAPE] },
      findings: [finding({ code: 'spam_text', quote: ESCAPE, items: [ESCAPE] })],
    });
    expect(JSON.stringify(read(result))).not.toContain('\\u001b');
  });

  test('are blanked in what a look for the proof saw', () => {
    const troubles = [{ ...DOWN, evidence: { code: 'no_connection', host: ESCAPE } }];
    expect(readFileOutput({ observed: [''], troubles }).troubles[0]?.evidence.host).toBe(' [2J');
  });

  test.each([
    ['the name of a value', resultOf(200, { findings: [finding({ code: 'x', [ESCAPE]: 1 })] })],
    ['an address', resultOf(200, {}, { final_url: `${HOME}${ESCAPE}` })],
  ])('are refused in %s', (_place, result) => {
    expect(() => read(result)).toThrow(/^scanner_result_/);
  });
});
