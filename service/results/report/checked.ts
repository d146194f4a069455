import { advise } from '../../../core/advisories/advise';
import {
  type Assessment,
  type Finding,
  HOMEPAGE,
  UNKNOWN_PLATFORM,
} from '../../../core/assessment';
import type { Checked, Source } from '../../../core/changes';
import { DOMAIN_EXPIRING } from '../../../core/domain/registration';
import { hostOf } from '../../../core/target';
import type { HeaderResult } from '../../../plugin/contract/header-result';
import type { SiteResult } from '../../../plugin/contract/site-result';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import type { Findings } from '../../authorization/queue/results';
import type { Say } from '../../platform/language/wording';
import { readHeaderResult } from './header-reading';
import type { Advisories } from './reading';

export type Scan = Pick<Findings, 'result' | 'obstacle' | 'sighting'>;

/** Marks the basic profile's own finding, which is in its report's words and follows no advisory. */
export type CheckedFinding = Finding & { byVerdict?: true; source?: Source };

export interface CheckedScan extends Checked, Pick<Assessment, 'platform'> {
  findings: CheckedFinding[];
}

const SEEN_IN_DNS = ['no_address', 'no_dns_answer', 'private_address', 'address_changed'];

const NOTHING_SEEN: CheckedScan = {
  read: [],
  php: { verdict: 'unknown', version: null },
  software: [],
  findings: [],
  passed: [],
  notChecked: [],
  platform: UNKNOWN_PLATFORM,
  advisories: null,
};

/** A run of any profile as the rule for "fixed" reads it. Null if it saw nothing of the site. */
export function checkedOf(say: Say, scan: Scan, advisories: Advisories | null): CheckedScan | null {
  const { result, sighting } = scan;
  const checked = result && checkedResult(say, { ...scan, result }, advisories);
  if (!sighting) return checked;
  const troubles = sighting.troubles.map((finding): CheckedFinding => {
    // Only a scan can end it.
    if (finding.id === DOMAIN_EXPIRING) return finding;
    return { ...finding, source: SEEN_IN_DNS.includes(finding.evidence.code) ? 'dns' : 'answer' };
  });
  const known = checked ?? NOTHING_SEEN;
  return { ...known, findings: [...troubles, ...known.findings], sources: sighting.sources };
}

function checkedResult(
  say: Say,
  { result, obstacle }: Scan & { result: object },
  advisories: Advisories | null,
): CheckedScan {
  const isBasic = !isSiteResult(result);
  const seen = isBasic ? versionsOf(result) : result.assessment;
  const gotThrough = isBasic ? wasRead(result) : obstacle === null;
  const advised =
    advisories && (gotThrough || !isBasic)
      ? (advisories.advised ?? advise(seen, advisories.data, new Date(advisories.now)))
      : { ...seen, advisories: null };
  const checked = gotThrough ? advised : { ...advised, read: [], passed: [] };
  if (!isBasic) return { ...checked, hosts: secureHostsOf(result) };

  const own = readHeaderResult(say, result, advisories).findings.map(
    ({ id, severity, evidence, fixedIn }): CheckedFinding => ({
      id,
      severity,
      evidence: { code: 'quote', text: evidence },
      ...(fixedIn && { fixedIn }),
      byVerdict: true,
    }),
  );
  const others = checked.findings.filter(({ id }) => !own.some((each) => each.id === id));
  return { ...checked, findings: [...own, ...others], basic: true };
}

function secureHostsOf({ requests }: SiteResult): string[] {
  const answered = requests.filter(
    ({ url, status }) => status !== null && url.startsWith('https:'),
  );
  return [...new Set(answered.map(({ url }) => hostOf(url)))];
}

function wasRead({ fetch_status, http_status, status }: HeaderResult): boolean {
  const isOk = fetch_status === 'ok' && Math.floor((http_status ?? 0) / 100) === 2;
  return isOk && status !== 'blocked' && status !== 'error';
}

function versionsOf(result: HeaderResult): Assessment {
  const core = result.wordpress_version || null;
  return {
    read: [HOMEPAGE],
    php: { verdict: result.php2shell_status, version: result.php_version || null },
    software: core === null ? [] : [{ kind: 'core', name: 'wordpress', version: core }],
    findings: [],
    passed: ['page-not-assessed', 'page-cut'],
    notChecked: [],
    platform: { server: null, cdn: null, wordpress: result.status.endsWith('wordpress') },
  };
}
