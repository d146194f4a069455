import { advise, type AdvisoryData } from '../../core/advisories/advise';
import {
  type AdvisedAssessment,
  type AdvisoryDates,
  type Assessment,
  type Finding,
  named,
  type WordedFinding,
} from '../../core/assessment';
import {
  type Explanation,
  explainFinding,
  isTrouble,
  sayEvidence,
  sortFindings,
  titleOf,
  worded,
} from '../../core/checks/explain';
import { type ShownDomain, shownDomain } from '../../core/domain/observed';
import { detectFirewall } from '../../core/firewall';
import type { Unread } from '../../core/observation';
import { headerValue } from '../../core/php-verdict';
import { hostOf } from '../../core/target';
import type { ScanObstacle } from '../../plugin/contract/obstacles';
import type { ProfileId } from '../../plugin/contract/profiles';
import type { SiteResult } from '../../plugin/contract/site-result';
import type { LocalOutcome } from '../../worker/local/checker';
import { statusObstacle } from '../../worker/scanner/obstacle';
import { buildSiteResult } from '../../worker/scanner/site/result';
import type { RecordedPage } from './har';
import { type Problem, problemOf } from './problems';
import { type Say, sayEnglish } from '../../service/platform/language/wording';

export interface UnreadCount {
  kind: Unread['kind'];
  reason: Unread['reason'] | 'not_recorded';
  count: number;
}

/** One element of what `check --json` prints. */
export interface SiteReport extends Pick<AdvisedAssessment, 'php' | 'software' | 'passed'> {
  target: string;
  status: 'assessed' | 'not_assessed';
  problem: Problem | null;
  final_url: string | null;
  http_status: number | null;
  checked_at: string;
  page_cut: boolean;
  /** The certificate could not be verified, so nothing passed. */
  unverified: boolean;
  certificate_expires_at: string | null;
  /** Only where the profile has the domain looked up. */
  domain?: ShownDomain;
  findings: (WordedFinding & Omit<Explanation, 'group'>)[];
  not_checked: Assessment['notChecked'];
  advisories: AdvisoryDates | null;
  requests: SiteResult['requests'];
  /** Null if only the homepage was to be read. */
  unread: UnreadCount[] | null;
}

export function reportOfScan(
  data: AdvisoryData,
  target: string,
  outcome: LocalOutcome,
  say: Say = sayEnglish,
): SiteReport {
  if ('failure' in outcome) return unfinished(target, problemOf(say, outcome.failure));
  const { result, obstacle } = outcome;
  return reportOf(say, data, result, obstacle && problemOf(say, obstacle.reason, obstacle.detail));
}

export function reportOfRecording(
  data: AdvisoryData,
  recorded: RecordedPage,
  profile: ProfileId,
  say: Say = sayEnglish,
): SiteReport {
  const { target, observation, recordedAt, gap, notRecorded } = recorded;
  const { pages = [], scripts = [], files = [] } = observation.beyond ?? {};
  const hops = [observation, ...pages, ...scripts, ...files].flatMap((each) => each.hops ?? []);
  const result = buildSiteResult(target, observation, recordedAt ?? new Date(), { profile, hops });
  const hasCookies = headerValue(observation.page?.headers ?? [], 'set-cookie') !== '';
  const assessment = hasCookies ? result.assessment : withoutCookieChecks(result.assessment);
  const obstacle = recordedObstacle(recorded);
  const problem = obstacle
    ? problemOf(say, obstacle.reason, obstacle.detail)
    : gap && problemOf(say, gap);
  const report = reportOf(say, data, { ...result, assessment }, problem);
  for (const kind of ['page', 'script', 'file'] as const) {
    const count = notRecorded?.[kind] ?? 0;
    if (count > 0) report.unread?.push({ kind, reason: 'not_recorded', count });
  }
  return report;
}

function recordedObstacle({ observation: { page, stop } }: RecordedPage): ScanObstacle | null {
  if (page === null) return stop ?? null;
  const firewall = detectFirewall(page);
  if (firewall !== null) return { reason: 'firewall_challenge', detail: firewall };
  return statusObstacle(page.status);
}

/** Browsers strip cookies from a recording, and a returning visitor is not sent any. */
function withoutCookieChecks(assessment: Assessment): Assessment {
  const isAboutCookies = (id: string): boolean => id.startsWith('cookie-');
  const unseen = assessment.passed.filter(isAboutCookies);
  return {
    ...assessment,
    passed: assessment.passed.filter((id) => !isAboutCookies(id)),
    notChecked: [...assessment.notChecked, ...unseen.map((id) => ({ id, reason: 'not_recorded' }))],
  };
}

function reportOf(
  say: Say,
  data: AdvisoryData,
  result: SiteResult,
  known: Problem | null,
): SiteReport {
  const advised = advise(result.assessment, data, new Date());
  const problem = whyNotAssessed(say, advised.findings, known);
  const site = { host: hostOf(result.input_url), platform: advised.platform };
  const { domain } = advised;
  return {
    target: result.input_url,
    status: problem === null ? 'assessed' : 'not_assessed',
    problem,
    final_url: result.final_url || null,
    http_status: result.http_status,
    checked_at: result.checked_at,
    page_cut: result.page_cut,
    unverified: advised.unverified ?? false,
    certificate_expires_at: result.certificate_expires_at,
    ...(domain && { domain: shownDomain(domain) }),
    php: advised.php,
    software: advised.software.map(named),
    findings: sortFindings(advised.findings).map((finding) => {
      const { title, why, fix, snippet, fixer } = explainFinding(finding, site, say);
      // Unless a language is asked for, evidence is in the form that programs know.
      return {
        ...worded(finding, say === sayEnglish ? undefined : say),
        title,
        why,
        fix,
        snippet,
        fixer,
      };
    }),
    passed: advised.passed,
    not_checked: advised.notChecked,
    advisories: advised.advisories,
    requests: result.requests,
    unread: result.unread ?? null,
  };
}

/** Beside a trouble, what stopped the scan is only a symptom. It stays the `reason`, for scripts. */
function whyNotAssessed(say: Say, findings: Finding[], known: Problem | null): Problem | null {
  const unread = findings.find(({ id }) => id === 'page-not-assessed');
  const problem =
    known ??
    (unread ? problemOf(say, 'page_not_assessed', sayEvidence(unread.evidence, say)) : null);
  const trouble = findings.find(isTrouble);
  if (problem === null || trouble === undefined) return problem;
  return { ...problem, message: `${titleOf(trouble, say)}. ${sayEvidence(trouble.evidence, say)}` };
}

function unfinished(target: string, problem: Problem): SiteReport {
  return {
    target,
    status: 'not_assessed',
    problem,
    final_url: null,
    http_status: null,
    checked_at: new Date().toISOString(),
    page_cut: false,
    unverified: false,
    certificate_expires_at: null,
    php: { verdict: 'unknown', version: null },
    software: [],
    findings: [],
    passed: [],
    not_checked: [],
    advisories: null,
    requests: [],
    unread: null,
  };
}
