import { factsOf, type ObservedDomain } from '../../core/domain/observed';
import { hostOf, twinOf } from '../../core/target';
import { type ProfileId, PROFILES } from '../../plugin/contract/profiles';
import type { Task } from '../channel';
import { MAX_RECEIVED_BYTES } from '../size-limits';
import { PROTOCOL_VIOLATION, RunFailure } from './failure';
import type { RelayTerms } from './relay';
import { readScanOutput, readSiteOutput, type SiteOutcome } from './scanner-output';

export interface ScanOrder {
  target: string;
  /** The hosts that may be visited. Any but the target's and its twin are ignored. */
  hosts: string[];
  userAgent: string;
  wallLimitMs: number;
  /** Requests that an earlier try has taken from the budget. */
  spent?: number;
  domain?: ObservedDomain | undefined;
}

/** What a profile has the scanner do, what the supervisor holds it to, and how its answer is read. */
export interface ScanPlan<Outcome> {
  task: Task;
  firstHost: string;
  requestTimeoutMs: number;
  terms: Pick<
    RelayTerms,
    'origins' | 'maxRequests' | 'spacingMs' | 'maxReceivedBytes' | 'admitsUnresolved'
  >;
  read(output: unknown): Outcome;
}

type HeaderOutcome = ReturnType<typeof readScanOutput>;

/** The target's host, then its www twin if it has one. */
export function hostsOf(target: string): string[] {
  const host = hostOf(target);
  const twin = twinOf(host);
  return twin === null ? [host] : [host, twin];
}

/** When a run's last request may begin. A sixth is left for that request and for the checks. */
export function lastRequestMsOf(wallLimitMs: number): number {
  return Math.floor((wallLimitMs * 5) / 6);
}

export function planScan(id: ProfileId, order: ScanOrder): ScanPlan<HeaderOutcome | SiteOutcome> {
  return { header: planHeaderScan, site: planSiteScan }[PROFILES[id].scan](id, order);
}

function planHeaderScan(
  id: ProfileId,
  { target, hosts, userAgent }: ScanOrder,
): ScanPlan<HeaderOutcome> {
  const { maxRequests, requestTimeoutMs, spacingMs } = PROFILES[id];
  const host = hostOf(target);
  return {
    task: { kind: 'scan', target, userAgent },
    firstHost: host,
    requestTimeoutMs,
    terms: {
      origins: hosts.includes(host) ? [new URL(target).origin, `https://${host}`] : [],
      maxRequests,
      spacingMs,
      maxReceivedBytes: MAX_RECEIVED_BYTES.headerScan,
      admitsUnresolved: false,
    },
    read: (output) => readScanOutput(output, target),
  };
}

export function planSiteScan(id: ProfileId, order: ScanOrder): ScanPlan<SiteOutcome> {
  const { requestTimeoutMs, spacingMs, reach, maxRequests: budget } = PROFILES[id];
  const { target, userAgent, domain, spent = 0 } = order;
  const maxRequests = budget - spent;
  const hosts = hostsOf(target).filter((host) => order.hosts.includes(host));
  const [firstHost] = hosts;
  if (firstHost === undefined) throw new RunFailure(PROTOCOL_VIOLATION);
  return {
    task: {
      kind: 'site_scan',
      profile: id,
      reach,
      target,
      hosts,
      userAgent,
      maxRequests,
      lastRequestMs: lastRequestMsOf(order.wallLimitMs),
      domain,
    },
    firstHost,
    requestTimeoutMs,
    terms: {
      origins: hosts.flatMap((host) => [`https://${host}`, `http://${host}`]),
      maxRequests,
      spacingMs,
      maxReceivedBytes: MAX_RECEIVED_BYTES.siteScan,
      admitsUnresolved: false,
    },
    read: (output) =>
      withDomainFacts(readSiteOutput(output, { profile: id, target, hosts }), domain),
  };
}

/** The facts are the supervisor's own, whatever the scanner said. */
function withDomainFacts(outcome: SiteOutcome, domain: ObservedDomain | undefined): SiteOutcome {
  const assessment = { ...outcome.result.assessment };
  if (domain && !domain.isPlatform) assessment.domain = factsOf(domain);
  else delete assessment.domain;
  return { ...outcome, result: { ...outcome.result, assessment } };
}
