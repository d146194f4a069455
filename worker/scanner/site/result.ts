import { steadyQuery } from '../../../core/findings/steady';
import type { Hop, Observation, Unread } from '../../../core/observation';
import { assess } from '../../../core/checks/assess';
import { pageHostOf } from '../../../core/checks/hosts';
import { headerValue } from '../../../core/php-verdict';
import type { SiteResult } from '../../../plugin/contract/site-result';
import { fitSiteResult } from '../../fit-site-result';

/** Under which profile an observation was made, and every request that it took. */
interface Scan {
  profile: SiteResult['profile'];
  hops: readonly Hop[];
}

export function buildSiteResult(
  target: string,
  observation: Observation,
  asOf: Date,
  { profile, hops }: Scan = { profile: 'passive-site-v1', hops: observation.hops ?? [] },
): SiteResult {
  const { page, beyond } = observation;
  return fitSiteResult({
    profile,
    input_url: target,
    final_url: page?.url ?? '',
    http_status: page?.status ?? null,
    checked_at: asOf.toISOString(),
    server: headerValue(page?.headers ?? [], 'server'),
    powered_by: headerValue(page?.headers ?? [], 'x-powered-by'),
    page_cut: page?.cut ?? false,
    certificate_expires_at: pageHostOf(observation).tls?.validTo ?? null,
    requests: hops.filter(wasSent).map(({ purpose, url, answer }) => ({
      url: purpose === 'script' ? steadyQuery(url) : url,
      status: answer?.status ?? null,
    })),
    ...(beyond && { unread: tally(beyond.unread) }),
    assessment: assess(observation, asOf),
  });
}

function tally(unread: readonly Unread[]): SiteResult['unread'] {
  const counts = new Map<string, NonNullable<SiteResult['unread']>[number]>();
  for (const { kind, reason } of unread) {
    const key = `${kind} ${reason}`;
    counts.set(key, { kind, reason, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  return [...counts.values()];
}

/** Without an address, nothing was sent. */
function wasSent({ failure }: Hop): boolean {
  return !/^(dns|address)_/.test(failure ?? '');
}
