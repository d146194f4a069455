import {
  type AdvisedAssessment,
  type AdvisoryDates,
  type Finding,
  isOwnPage,
  type Section,
  SECTIONS,
  UNKNOWN_PLATFORM,
} from '../../../core/assessment';
import {
  explainFinding,
  explainPassed,
  isTrouble,
  sayFound,
  sayReferences,
  sortFindings,
} from '../../../core/checks/explain';
import { checkOf } from '../../../core/checks/registry';
import { hostOf } from '../../../core/target';
import type { ScanObstacle } from '../../../plugin/contract/obstacles';
import type { SiteResult } from '../../../plugin/contract/site-result';
import { foreignText } from '../../platform/language/blocks';
import { type Say, sayDate, sayTime } from '../../platform/language/wording';
import type { Fact, Link, ReportFinding } from '../../platform/tables/report-document';
import { sayCoverage } from './coverage';
import { sayNotChecked } from './not-checked';
import { facts, NOTHING_READ, onOneLine, type Reading } from './reading';

/** Characters, shared among all findings, so that a site cannot make its report endless. */
const EVIDENCE_ROOM = 40_000;

/** A passive-site-v1 scan that left no result. `troubles` are what the DNS showed. */
export function unreadSite(say: Say, host = '', troubles: Finding[] = []): Reading {
  const known = { platform: UNKNOWN_PLATFORM, findings: troubles };
  return {
    ...NOTHING_READ,
    sections: SECTIONS.map((id) => ({ id, title: say(`report.section_${id}`) })),
    findings: troubles.map((finding) => explain(say, finding, host, known)),
    unworded: troubles,
    quietHeadline: say('report.headline_unread'),
    intro: [say('report.page_unread')],
  };
}

export function readSiteResult(
  say: Say,
  result: SiteResult,
  assessment: AdvisedAssessment,
  obstacle: ScanObstacle | null,
): Reading {
  const { php, findings, software, passed, advisories } = assessment;
  const wasRead = obstacle === null && isOwnPage(assessment);
  const isExplained = findings.some(isTrouble);
  const unworded = sortFindings(findings).filter(
    ({ id }) => !isExplained || id !== 'page-not-assessed',
  );
  const expiry = result.certificate_expires_at;
  const covered = sayCoverage(say, result, assessment);
  return {
    ...unreadSite(say),
    ...(wasRead && { quietHeadline: say('report.headline_nothing'), intro: covered?.intro ?? [] }),
    ...(covered && { coverage: covered.coverage }),
    caveats: [...(covered?.caveats ?? []), ...caveats(say, result, assessment)],
    php: { ...php, version: php.version && foreignText(php.version) },
    findings: unworded.map((finding) =>
      explain(say, finding, hostOf(result.input_url), assessment),
    ),
    unworded,
    seen: [
      ...facts(say, [
        [wasRead ? 'report.seen_address' : 'report.seen_last_address', result.final_url],
        ['report.seen_server', result.server],
        ['report.seen_powered_by', result.powered_by],
        ['report.seen_certificate', expiry && sayTime(say, Date.parse(expiry))],
      ]),
      ...domainFacts(say, assessment),
    ],
    software: software.map(({ kind, name, version }) => ({
      kind,
      name: foreignText(name),
      version: version && foreignText(version),
    })),
    passed: passed.map((id) => ({ id, text: explainPassed(id, say), section: sectionOf(id) })),
    notChecked: sayNotChecked(say, assessment).map((entry) => ({
      ...entry,
      section: sectionOf(entry.id),
    })),
    advisories,
    data: dataFacts(say, advisories),
  };
}

function sectionOf(id: string): Section {
  return checkOf(id)?.section ?? 'site';
}

/** The site's own words are flattened before they go into any sentence of ours. */
function explain(
  say: Say,
  finding: Finding,
  host: string,
  { platform, findings }: Pick<AdvisedAssessment, 'platform' | 'findings'>,
): ReportFinding {
  const { id, severity, kind, resources } = finding;
  const subject = finding.subject && foreignText(finding.subject);
  const fixedIn = finding.fixedIn && foreignText(finding.fixedIn);
  const evidence = shownEvidence(sayFound(finding, say), EVIDENCE_ROOM / findings.length);
  return {
    id,
    severity,
    ...explainFinding(
      { id, evidence: finding.evidence, ...(subject && { subject }), ...(fixedIn && { fixedIn }) },
      { host, platform: { ...platform, cdn: platform.cdn && foreignText(platform.cdn) } },
      say,
    ),
    section: sectionOf(id),
    subject: subject ?? null,
    ...(kind && { kind }),
    ...(resources && { resources }),
    evidence,
    fixedIn: fixedIn ?? null,
    references: sayReferences(finding, say).flatMap(webLink),
  };
}

/** Evidence can be a long list, so it gets more room than `foreignText` gives. */
function shownEvidence(text: string, room: number): string {
  const letters = Array.from(onOneLine(text));
  return letters.length > room ? `${letters.slice(0, room).join('')}…` : letters.join('');
}

function webLink({ label, url }: Link): Link[] {
  const parsed = URL.parse(url);
  return parsed && /^https?:$/.test(parsed.protocol)
    ? [{ label: foreignText(label), url: parsed.href }]
    : [];
}

function caveats(say: Say, result: SiteResult, assessment: AdvisedAssessment): string[] {
  const { php, software, platform, advisories, findings } = assessment;
  const feed = advisories.components;
  const hidesVersion = software.some(
    ({ kind, version }) => (kind === 'plugin' || kind === 'theme') && version === null,
  );
  const phpIsOpen = php.verdict === 'unknown' && !findings.some(({ id }) => id === 'php-cve');
  return [
    feed === null && say('report.caveat_no_feed'),
    feed !== null && hidesVersion && say('report.caveat_no_version'),
    phpIsOpen && say('report.caveat_php'),
    advisories.stale && say('report.caveat_stale', { date: sayDate(say, advisories.asOf) }),
    feed?.stale === true && say('report.caveat_feed_stale', { date: sayDate(say, feed.asOf) }),
    result.page_cut && say('report.caveat_cut'),
    platform.cdn !== null && say('report.caveat_cdn', { cdn: foreignText(platform.cdn) }),
  ].filter((caveat) => caveat !== false);
}

function domainFacts(say: Say, { domain }: AdvisedAssessment): Reading['seen'] {
  if (domain === undefined) return [];
  return facts(say, [
    ['report.seen_domain', domain.name],
    ['report.seen_registered_until', domain.expiresAt && sayDate(say, domain.expiresAt)],
    ['report.seen_name_servers', domain.nameServers.join(', ')],
  ]).map((each) => ({ ...each, section: 'domain' }));
}

function dataFacts(say: Say, advisories: AdvisoryDates): Fact[] {
  const dated = ({ asOf, stale }: { asOf: string; stale: boolean }): string =>
    stale ? say('report.data_stale', { date: sayDate(say, asOf) }) : sayDate(say, asOf);
  const feed = advisories.components;
  return facts(say, [
    ['report.data_releases', dated(advisories)],
    ['report.data_components', feed ? dated(feed) : say('report.data_none')],
  ]);
}
