import type { Finding } from '../assessment';
import type { Observation, Visit } from '../observation';
import { judgeObservation } from '../troubles/observed';
import { type Answered, type CheckOutcome, type Found, type KnownEvidence } from './check';
import { hostnameOf, hostsOnTheWay, pageHostOf, twinVisitOf } from './hosts';
import { forwards, lacksHttps } from './https';

/** A name that cannot be reached while its twin shows the site. A bad certificate has its own finding. */
export function checkTwin(seen: Observation, { site }: Answered): CheckOutcome | null {
  const twin = pageHostOf(seen).name;
  const broken = hostsOnTheWay(seen).flatMap((host): Found[] => {
    const hasNoAddress = host.httpsFailure === 'dns_no_address';
    if (forwards(seen, host) || !(hasNoAddress || lacksHttps(host))) return [];
    const code = hasNoAddress ? 'twin_no_address' : 'twin_no_connection';
    return [{ severity: 'high', subject: host.name, evidence: { code, host: host.name, twin } }];
  });
  if (broken.length > 0) return broken;
  const { beyond } = seen;
  if (site === null || beyond === undefined) return null;
  const visit = twinVisitOf(seen);
  if (visit === null)
    return beyond.unread.some(({ kind }) => kind === 'twin') ? { reason: 'twin_unread' } : null;
  return judgeVisit(visit, twin);
}

/** Whether the scan had to go around a name, which may be the one that served the page before. */
export function wasGoneAround({ id, evidence }: Finding): boolean {
  return id === 'twin-broken' && !('readApart' in evidence);
}

function judgeVisit(visit: Visit, twin: string): CheckOutcome {
  const host = hostnameOf(visit);
  const broken = (evidence: KnownEvidence): Found => ({
    severity: 'high',
    subject: host,
    evidence: { ...evidence, readApart: 1 },
  });
  const { answer, reading } = judgeObservation(visit);
  if (answer.kind === 'own') return 'passed';
  const isMissing = visit.page?.status === 404 && answer.kind !== 'firewall';
  if (isMissing) return broken({ code: 'twin_error', host, twin });
  if (answer.kind !== 'trouble') return { reason: 'twin_unread' };
  const { code } = answer.evidence;
  // Neither says what a visitor to the homepage gets.
  if (code === 'no_dns_answer' || code === 'may_be_down') return { reason: 'twin_unread' };
  if (answer.id === 'redirects-elsewhere')
    return broken({ code: 'twin_elsewhere', host, twin, other: answer.evidence.host });
  if (reading !== null) return broken({ code: 'twin_error', host, twin });
  return broken({
    code: code === 'no_address' ? 'twin_no_address' : 'twin_no_connection',
    host,
    twin,
  });
}
