import { stringify } from 'csv-stringify/sync';
import { isWordPress, SEVERITIES, type Severity, type Software } from '../../core/assessment';
import { explainNotChecked } from '../../core/checks/explain';
import { print, table } from '../../runtime/terminal';
import type { SiteReport, UnreadCount } from './site-report';
import { attributionFor, recordsOf } from '../../core/advisories/attribution';

/** Up to this many sites, each is shown with its findings. */
const MAX_DETAILED = 5;
const MAX_EVIDENCE_SHOWN = 100;

const UNREAD_THINGS: Record<UnreadCount['kind'], [one: string, several?: string]> = {
  sitemap: ['1 sitemap', 'sitemaps'],
  page: ['1 page', 'pages'],
  script: ['1 script', 'scripts'],
  file: ['1 version file', 'version files'],
  twin: ['the www twin'],
  from_search: ['the homepage as a visitor from a search engine'],
  second_look: ['the homepage a minute later'],
};
const UNREAD_CAUSES: Record<UnreadCount['reason'], string> = {
  budget: 'past the limit of one check',
  robots: 'not allowed by robots.txt',
  size: 'too large',
  time: 'out of time',
  refused: 'the site turned us away',
  address: 'at an address that might act',
  not_recorded: 'not in the recording',
};

export interface Format {
  json?: boolean;
  csv?: boolean;
}

export function printTargets(targets: string[], { json, csv }: Format): void {
  const rows = targets.map((target) => ({ target }));
  if (json) printJson(rows);
  else if (csv) printCsv(rows);
  else print(targets.join('\n'));
}

export function printReports(reports: SiteReport[], { json, csv }: Format): void {
  if (json) {
    printJson(reports);
  } else if (csv) {
    printCsv(reports.map(csvRow));
  } else {
    const parts = reports.length <= MAX_DETAILED ? reports.map(details) : overview(reports);
    print([...parts, caveats(reports)].join('\n\n'));
  }
}

/** An element at a time: a long list would pass the largest string there is. */
function printJson(items: object[]): void {
  print('[');
  for (const [index, item] of items.entries()) {
    print(JSON.stringify(item, null, 2) + (index < items.length - 1 ? ',' : ''));
  }
  print(']');
}

function printCsv(rows: object[]): void {
  print(stringify(rows, { header: true, escape_formulas: true, eof: false }));
}

function csvRow(report: SiteReport): Record<string, string | number | null> {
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
    unread: sayUnread(report),
  };
}

/** For a site that was not assessed, no findings is not zero findings. */
function count({ status, findings }: SiteReport, severity: Severity): number | null {
  const found = findings.filter((finding) => finding.severity === severity).length;
  return found === 0 && status !== 'assessed' ? null : found;
}

function overview(reports: SiteReport[]): string[] {
  const rows = reports.map((report) => [
    report.target,
    ...SEVERITIES.map((severity) => count(report, severity)),
    report.problem === null
      ? (report.findings.find(({ severity }) => severity !== 'info')?.title ?? null)
      : `Not assessed: ${report.problem.message}`,
  ]);
  return [
    table([['site', ...SEVERITIES, 'first to fix'], ...rows]),
    'For a site’s findings, check it alone or add --json.',
  ];
}

function details(report: SiteReport): string {
  const { target, final_url, problem, software, findings, passed } = report;
  // The line of the problem says that already, and better.
  const listed = findings.filter(({ id }) => id !== 'page-not-assessed');
  const rows = listed.map((finding) => {
    const { severity, id, title, evidence } = finding;
    return [
      ['', severity, id, title],
      ['', '', '', shortened(evidence)],
      ...recordsOf([finding]).map(({ url }) => ['', '', '', url]),
    ];
  });
  const unchecked = new Set(report.not_checked.map((each) => explainNotChecked(each).check));
  return [
    final_url === null || final_url === target ? target : `${target} → ${final_url}`,
    problem && `  Not assessed: ${problem.message}`,
    report.page_cut && '  Only part of the page was read.',
    report.unread?.length && `  Not read, or not in full: ${sayUnread(report)}.`,
    report.unverified &&
      '  Unverified: part of the certificate chain is missing, so no check counts as passed.',
    software.length > 0 && `  Software: ${software.map(nameOf).join(', ')}`,
    rows.length > 0 && table(rows.flat()),
    problem === null && `  Findings: ${findings.length}. Checks passed: ${passed.length}.`,
    problem === null && unchecked.size > 0 && `  Not checked: ${[...unchecked].join('; ')}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function shortened(text: string): string {
  return text.length > MAX_EVIDENCE_SHOWN ? `${text.slice(0, MAX_EVIDENCE_SHOWN)}…` : text;
}

function sayUnread({ unread }: SiteReport): string {
  return (unread ?? [])
    .map(({ kind, reason, count }) => {
      const [one, several = ''] = UNREAD_THINGS[kind];
      return `${count === 1 ? one : `${count} ${several}`} (${UNREAD_CAUSES[reason]})`;
    })
    .join('; ');
}

function nameOf({ name, version }: Software): string {
  return version === null ? name : `${name} ${version}`;
}

function caveats(reports: SiteReport[]): string {
  const dates = reports.find(({ advisories }) => advisories !== null)?.advisories;
  const stale = dates?.stale || dates?.components?.stale;
  return [
    dates && `Advisories as of ${dates.asOf}.`,
    stale && 'They are out of date; run "ct-scan advisories update".',
    dates &&
      (dates.components?.attribution ?? 'Plugins and themes were not checked for vulnerabilities.'),
    'A look from outside cannot tell whether a site was hacked, and may not see every plugin.',
  ]
    .filter(Boolean)
    .join('\n');
}
