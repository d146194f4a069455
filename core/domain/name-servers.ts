import { getDomain } from 'tldts';
import type { Assessment } from '../assessment';
import type { CheckOutcome } from '../checks/check';
import { resultsOf } from '../checks/results';
import { DAY_MS, dayOf } from '../day';
import type { DomainFacts } from './observed';

export const NAMESERVERS_CHANGED = 'nameservers-changed';

/** Long enough for a monthly report to tell of it. After that the new ones count as the domain's own. */
const TOLD_FOR_DAYS = 35;

/** Adds `nameservers-changed`. `earlier` is from the last check that knew the name servers. */
export function withNameServerChange(
  assessment: Assessment,
  earlier: DomainFacts | null,
  asOf: Date,
): Assessment {
  if (assessment.domain === undefined) return assessment;
  const { name, nameServers, expiresAt } = assessment.domain;
  const isRecent = ({ on }: { on: string }): boolean =>
    asOf.getTime() - Date.parse(on) < TOLD_FOR_DAYS * DAY_MS;

  let moved = earlier?.moved;
  if (earlier && hasMoved(earlier.nameServers, nameServers)) {
    // A second change does not make the first one's servers the rightful ones.
    const from = moved && isRecent(moved) ? moved.from : earlier.nameServers;
    moved = hasMoved(from, nameServers) ? { from, on: dayOf(asOf) } : undefined;
  }

  let outcome: CheckOutcome = 'passed';
  if (nameServers.length === 0) outcome = { reason: 'dns_failed' };
  else if (earlier === null) outcome = { reason: 'first_lookup' };
  else if (moved && isRecent(moved)) {
    const { from: before, on } = moved;
    outcome = {
      severity: nameServers.some((host) => before.includes(host)) ? 'medium' : 'high',
      evidence: { code: 'nameservers_changed', domain: name, now: nameServers, before, on },
    };
  }
  const { findings, passed, notChecked } = resultsOf([[NAMESERVERS_CHANGED, outcome]]);
  return {
    ...assessment,
    domain: { name, nameServers, expiresAt, ...(moved && { moved }) },
    findings: [...assessment.findings, ...findings],
    passed: [...assessment.passed, ...passed],
    notChecked: [...assessment.notChecked, ...notChecked],
  };
}

/** A provider that drops one of its servers, or adds one, has moved nothing. */
function hasMoved(before: string[], now: string[]): boolean {
  const added = now.filter((host) => !before.includes(host));
  const providers = before.map((host) => getDomain(host));
  const isAllNew = added.length === now.length;
  return added.some((host) => isAllNew || !providers.includes(getDomain(host)));
}
