import { stringify } from 'csv-stringify/sync';
import { isWordPress, SEVERITIES, type Severity, type Software } from '../../core/assessment';
import { explainNotChecked } from '../../core/checks/explain';
import { print, printable, table } from '../../runtime/terminal';
import type { SiteReport } from './site-report';
import { attributionFor, recordsOf } from '../../core/advisories/attribution';
import {
  type Phrase,
  type Say,
  sayDate,
  sayEnglish,
  type Values,
} from '../../service/platform/language/wording';

/** Up to this many sites, each is shown with its findings. */
const MAX_DETAILED = 5;
const MAX_EVIDENCE_SHOWN = 100;

export interface Format {
  json?: boolean;
  csv?: boolean;
}

/** Each is printed as it comes and then let go of, since a list may be long. */
export type Reports = Iterable<SiteReport> | AsyncIterable<SiteReport>;

export function warn(message: string): void {
  process.stderr.write(`ct-scan: ${printable(message)}\n`);
}

export async function printTargets(targets: string[], { json, csv }: Format): Promise<void> {
  const rows = targets.map((target) => ({ target }));
  if (json) await printJson(rows);
  else if (csv) print(csvOf(rows, true));
  else print(targets.join('\n'));
}

export function printReports(
  reports: Reports,
  { json, csv }: Format,
  say: Say = sayEnglish,
): Promise<void> {
  if (json) return printJson(reports);
  return csv ? printCsv(say, reports) : printText(say, reports);
}

/** Waits for a slow reader, or what it has not read would pile up in memory. */
async function printPart(text: string): Promise<void> {
  print(text);
  if (process.stdout.writableNeedDrain) await new Promise((done) => process.stdout.write('', done));
}

async function printJson(items: Iterable<object> | AsyncIterable<object>): Promise<void> {
  let waiting: string | undefined;
  for await (const item of items) {
    await printPart(waiting === undefined ? '[' : `${waiting},`);
    waiting = JSON.stringify(item, null, 2);
  }
  print(`${waiting ?? '['}\n]`);
}

async function printCsv(say: Say, reports: Reports): Promise<void> {
  let isFirst = true;
  for await (const report of reports) {
    await printPart(csvOf([csvRow(say, report)], isFirst));
    isFirst = false;
  }
}

function csvOf(rows: object[], header: boolean): string {
  return stringify(rows, { header, escape_formulas: true, eof: false });
}

async function printText(say: Say, reports: Reports): Promise<void> {
  const first: SiteReport[] = [];
  const rows: Row[] = [];
  let dates: SiteReport['advisories'] = null;
  for await (const report of reports) {
    if (rows.push(overviewRow(say, report)) <= MAX_DETAILED) first.push(report);
    dates ??= report.advisories;
  }
  const parts =
    rows.length <= MAX_DETAILED ? first.map((report) => details(say, report)) : overview(say, rows);
  print([...parts, caveats(say, dates)].join('\n\n'));
}

function csvRow(say: Say, report: SiteReport): Record<string, string | number | null> {
  const { target, status, problem, findings, software, advisories } = report;
  return {
    target,
    status,
    problem: problem?.message ?? '',
    final_url: report.final_url,
    http_status: report.http_status,
    ...Object.fromEntries(SEVERITIES.map((severity) => [severity, count(report, severity)])),
    findings: [...new Set(findings.map(({ id }) => id))].join(' '),
    not_checked: [...new Set(report.not_checked.map(({ id }) => id))].join(' '),
    php_version: report.php.version,
    php_verdict: report.php.verdict,
    wordpress_version: software.find(isWordPress)?.version ?? '',
    software: software.map(nameOf).join('; '),
    page_cut: String(report.page_cut),
    certificate_expires_at: report.certificate_expires_at,
    checked_at: report.checked_at,
    advisories_as_of: advisories?.asOf ?? '',
    unverified: String(report.unverified),
    advisory_links: recordsOf(findings)
      .map(({ url }) => url)
      .join(' '),
    attribution: attributionFor(findings, advisories?.components),
    unread: sayUnread(say, report),
  };
}

/** For a site that was not assessed, no findings is not zero findings. */
function count({ status, findings }: SiteReport, severity: Severity): number | null {
  const found = findings.filter((finding) => finding.severity === severity).length;
  return found === 0 && status !== 'assessed' ? null : found;
}

type Row = (string | number | null)[];

function overviewRow(say: Say, report: SiteReport): Row {
  return [
    report.target,
    ...SEVERITIES.map((severity) => count(report, severity)),
    report.problem === null
      ? (report.findings.find(({ severity }) => severity !== 'info')?.title ?? null)
      : say('check.not_assessed', { problem: report.problem.message }),
  ];
}

function overview(say: Say, rows: Row[]): string[] {
  return [
    table([
      [
        say('check.column_site'),
        ...SEVERITIES.map((each) => say(`severity.${each}`)),
        say('check.column_first'),
      ],
      ...rows,
    ]),
    say('check.see_findings'),
  ];
}

function details(say: Say, report: SiteReport): string {
  const { target, final_url, problem, software, findings, passed } = report;
  // The line of the problem says that already, and better.
  const listed = findings.filter(({ id }) => id !== 'page-not-assessed');
  const rows = listed.map((finding) => {
    const { severity, id, title, evidence } = finding;
    return [
      ['', say(`severity.${severity}`), id, title],
      ['', '', '', shortened(evidence)],
      ...recordsOf([finding]).map(({ url }) => ['', '', '', url]),
    ];
  });
  const unchecked = new Set(report.not_checked.map((each) => explainNotChecked(each, say).check));
  const indented = (phrase: Phrase, values?: Values): string => `  ${say(phrase, values)}`;
  return [
    final_url === null || final_url === target ? target : `${target} → ${final_url}`,
    problem && indented('check.not_assessed', { problem: problem.message }),
    report.page_cut && indented('check.page_cut'),
    report.unread?.length && indented('check.unread', { things: sayUnread(say, report) }),
    report.unverified && indented('check.unverified'),
    software.length > 0 && indented('check.software', { names: software.map(nameOf).join(', ') }),
    rows.length > 0 && table(rows.flat()),
    problem === null &&
      indented('check.counts', { findings: findings.length, passed: passed.length }),
    problem === null &&
      unchecked.size > 0 &&
      indented('check.not_checked', { checks: [...unchecked].join('; ') }),
  ]
    .filter(Boolean)
    .join('\n');
}

function shortened(text: string): string {
  return text.length > MAX_EVIDENCE_SHOWN ? `${text.slice(0, MAX_EVIDENCE_SHOWN)}…` : text;
}

function sayUnread(say: Say, { unread }: SiteReport): string {
  return (unread ?? [])
    .map(({ kind, reason, count }) =>
      say(`check.unread_${kind}`, { count, cause: say(`check.cause_${reason}`) }),
    )
    .join('; ');
}

function nameOf({ name, version }: Software): string {
  return version === null ? name : `${name} ${version}`;
}

function caveats(say: Say, dates: SiteReport['advisories']): string {
  const stale = dates?.stale || dates?.components?.stale;
  return [
    dates && say('check.advisories', { date: sayDate(say, dates.asOf) }),
    stale && say('check.advisories_stale'),
    dates && (dates.components?.attribution ?? say('report.caveat_no_feed')),
    say('check.caveat'),
  ]
    .filter(Boolean)
    .join('\n');
}
