import { printReports } from '../../../cli/check/output';
import { reportOfScan } from '../../../cli/check/site-report';
import { BUNDLED_ADVISORIES } from '../../../core/advisories/bundled';
import { buildSiteResult } from '../../../worker/scanner/site/result';
import { AS_OF, hopOf, movedTo, pageOf } from '../../core/pages';
import { loadLanguages } from '../../../service/platform/language/languages';
import { makeHome } from '../../support/home';
import { bypasses, MARKED, pseudoLanguages } from '../../support/pseudo-language';

const HOME = 'https://example.com/';
const ROBOTS = `${HOME}robots.txt`;
const NO_DATABASE = { status: 500, body: '<h1>Error establishing a database connection</h1>' };

/** A scan that ended at robots.txt, with this answer or this failure. */
function reportOn(reason: string, answer: object | null, say?) {
  const obstacle = { reason, detail: '' };
  const stop = {
    ...obstacle,
    at: 'robots',
    url: ROBOTS,
    answer: answer && pageOf({ url: ROBOTS, ...answer }),
    leadsTo: null,
  };
  const hops = [hopOf(ROBOTS, answer ?? reason, { purpose: 'robots' })];
  const result = buildSiteResult(HOME, { page: null, stop, hops }, AS_OF);
  return reportOfScan(BUNDLED_ADVISORIES, HOME, { result, obstacle }, say);
}

async function printed(reports: object[], format = {}, say?): Promise<string> {
  const write = jest.spyOn(process.stdout, 'write').mockReturnValue(true);
  await printReports(reports, format, say);
  const text = write.mock.calls.join('');
  write.mockRestore();
  return text;
}

test.each([
  ['cannot reach its database', 'robots_unreadable', NO_DATABASE],
  ['may be down', 'robots_unreadable', { status: 500 }],
  [
    'The hosting account is suspended',
    'redirect_other_host',
    movedTo('https://host.example.net/cgi-sys/suspendedpage.cgi', 302),
  ],
  ['sent to casino.example.net', 'redirect_other_host', movedTo('https://casino.example.net/')],
  ['the site is offline', 'dns_no_address', null],
])('every format says “%s”, and not the symptom', async (trouble, reason, answer) => {
  const report = reportOn(reason, answer);
  expect(report).toMatchObject({ status: 'not_assessed', problem: { reason } });
  const outputs = [
    await printed([report]),
    await printed(Array(6).fill(report)),
    await printed([report], { csv: true }),
    report.problem.message,
  ];
  for (const output of outputs) {
    expect(output).toContain(trouble);
    expect(output).not.toContain('robots.txt');
  }
});

test.each(['cdn', 'new'])('a robots.txt that is forwarded to %s.example.net is named', (label) => {
  const report = reportOn('robots_other_host', movedTo(`https://${label}.example.net/robots.txt`));
  expect(report.problem.message).toContain('robots.txt');
});

test('without a trouble, the obstacle is what is said', async () => {
  expect(await printed([reportOn('robots_unreadable', { status: 429 })])).toContain(
    'Not assessed: robots.txt could not be read.',
  );
});

test('with a language, only the checks’ ids are left in English', async () => {
  const { say } = loadLanguages({ home: makeHome({}, pseudoLanguages()) }).best(MARKED);
  const reports = [
    reportOn('robots_unreadable', NO_DATABASE, say),
    reportOn('robots_disallowed', { status: 200 }, say),
  ];
  const text =
    (await printed(reports, {}, say)) + (await printed(Array(6).fill(reports[1]), {}, say));
  expect(text).toContain('site-down');
  expect(bypasses(text, ['site-down'])).toEqual([]);
});
