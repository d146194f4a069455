import { hasEnded, supportedPhp } from '../../../core/advisories/php';
import { branchOf } from '../../../core/advisories/versions';
import { PHP2SHELL } from '../../../core/php-verdict';
import type { HeaderResult } from '../../../plugin/contract/header-result';
import { foreignText } from '../../platform/language/blocks';
import { type Say, sayDate } from '../../platform/language/wording';
import type { ReportFinding } from '../../platform/tables/report-document';
import { type Advisories, facts, NOTHING_READ, type Reading } from './reading';

/** What an r2-header-v1 scan has to say: one verdict, about one flaw. */
export function readHeaderResult(
  say: Say,
  result: HeaderResult | null,
  advisories: Advisories | null,
): Reading {
  const verdict = result?.php2shell_status ?? 'unknown';
  const reading = {
    ...NOTHING_READ,
    quietHeadline: say(`report.${verdict}`),
    intro: [say('report.about', { cves: PHP2SHELL.cves.join(', ') }), sayVersion(say, result)],
    caveats: [say('report.caveat_one_flaw')],
  };
  if (result === null) return reading;
  const finding = php2shellFinding(say, result, advisories);
  const { id, severity, evidence } = finding;
  return {
    ...reading,
    php: { verdict, version: foreignText(result.php_version) || null },
    ...(verdict === 'potentially_affected' && {
      urgentHeadline: reading.quietHeadline,
      findings: [finding],
      unworded: [{ id, severity, evidence: { code: 'quote', text: evidence } }],
    }),
    seen: facts(say, [
      ['report.seen_address', result.fetch_status === 'ok' ? result.final_url : ''],
      ['report.seen_server', result.server],
      ['report.seen_powered_by', result.powered_by],
      ['report.seen_wordpress', sayWordPress(say, result)],
    ]),
    data: facts(say, [['report.data_rules', sayDate(say, result.php2shell_rules_as_of)]]),
  };
}

function php2shellFinding(
  say: Say,
  result: HeaderResult,
  advisories: Advisories | null,
): ReportFinding {
  const version = foreignText(result.php_version);
  return {
    id: 'php-cve',
    severity: 'critical',
    group: 'vulnerability',
    title: say('report.php2shell_title', { version }),
    evidence: foreignText(result.php_evidence.join('; ')),
    why: say('report.php2shell_why'),
    ...adviceOn(say, foreignText(result.php2shell_fixed_version), advisories),
    snippet: null,
    fixer: 'host',
    subject: null,
    references: PHP2SHELL.sources.map((url) => ({ label: url.replace(/.*\//, ''), url })),
  };
}

/** The verdict names the branch's own fix, though the branch may since have ended. */
function adviceOn(
  say: Say,
  fixed: string,
  advisories: Advisories | null,
): Pick<ReportFinding, 'fix' | 'fixedIn'> {
  const branch = branchOf(fixed) ?? '';
  if (
    advisories === null ||
    !hasEnded(branch, advisories.data.phpSupport, new Date(advisories.now))
  )
    return { fix: say('report.php2shell_fix', { fixed }), fixedIn: fixed };
  const move = say('report.php2shell_move', { branch });
  const version = supportedPhp(advisories.data, new Date(advisories.now));
  return version === undefined
    ? { fix: move, fixedIn: null }
    : { fix: `${move} ${say('finding.php-end-of-life.fixed_in', { version })}`, fixedIn: version };
}

function sayVersion(say: Say, result: HeaderResult | null): string {
  if (result === null) return say('report.not_assessed');
  const status = result.php2shell_version_status;
  if (status === 'version_not_disclosed' && result.fetch_status !== 'ok')
    return say('report.not_assessed');
  const version = foreignText(result.php_version_candidates.join(', '));
  const isOld = status === 'branch_requires_vendor_review' && /^([0-7]\.|8\.[01]\.)/.test(version);
  return say(isOld ? 'report.branch_too_old' : `report.${status}`, {
    version,
    fixed: foreignText(result.php2shell_fixed_version),
  });
}

function sayWordPress(say: Say, { status, wordpress_version: version }: HeaderResult): string {
  if (status === 'likely_wordpress') return say('report.likely_wordpress');
  if (status !== 'wordpress') return '';
  return version === '' ? say('report.wordpress') : say('report.wordpress_version', { version });
}
