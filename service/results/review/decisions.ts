import type { Finding } from '../../../core/assessment';
import { sortFindings } from '../../../core/checks/explain';
import { canonicalHash } from '../../../plugin/contract/hashing';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import type { Say } from '../../platform/language/wording';
import type { ReportFinding } from '../../platform/tables/report-document';
import type { Policy } from '../policy/current';
import { sayRated } from '../policy/telling';
import type { Reading } from '../report/reading';
import { type Judgement, judgeFor } from './judge';
import { findingKey } from './reviews';

export interface Automated extends Judgement {
  key: string;
  /** With the policy's severity, and its reason. */
  shown: ReportFinding;
  finding: Finding;
}

/** The scan's findings, each with what the policy and reviewers make of it. None is of a check that is off. */
export async function automatedFindings(
  { tx, row }: LockedRequest,
  say: Say,
  reading: Reading,
): Promise<{ automated: Automated[]; policy: Policy }> {
  const judge = await judgeFor({ db: tx.db, log: tx.ctx.log }, [row]);
  const automated = reading.findings.flatMap((worded, index): Automated[] => {
    const finding = reading.unworded[index] as Finding;
    const judgement = judge.of(row.id, finding);
    if (judgement.state === 'off') return [];
    const text = judgement.rule && sayRated(say, judgement.rule, finding.severity);
    const shown = {
      ...worded,
      severity: judgement.byPolicy,
      ...(text && { policy: { label: say('policy.label'), text } }),
    };
    return [{ ...judgement, key: findingKey(finding), shown, finding }];
  });
  const sorted = sortFindings(automated.map((each) => ({ ...each.shown, each })));
  return { automated: sorted.map(({ each }) => each), policy: judge.policy };
}

/** Changes when the advisories or the policy add, drop, reword or re-rate a finding. */
export function hashOfList(automated: { key: string; severity: string }[]): string {
  return canonicalHash(automated.map(({ key, severity }) => [key, severity]));
}
