import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { PROFILES } from '../../../plugin/contract/profiles';
import { Unreachable } from '../../../worker/scanner/obstacle';
import { visitWholeSite } from '../../../worker/scanner/site/beyond';
import { buildSiteResult } from '../../../worker/scanner/site/result';
import { Session } from '../../../worker/scanner/site/session';
import { createTrust } from '../../../worker/scanner/tls';
import { planSiteScan } from '../../../worker/supervisor/scan-plan';
import type { FakeInternet, Site } from './fake-internet';

const PROFILE = 'site-care-v1';

/**
 * Runs the scanner's own code in this process, on real connections but with no supervisor to keep
 * the pace. Its answer passes the supervisor's checks. `delays` are the pauses that it asked for.
 */
export async function scanDirectly(internet: FakeInternet, sites: Site[], changes = {}) {
  const [{ target }] = sites;
  const hosts = sites.map(({ host }) => host);
  const plan = planSiteScan(PROFILE, {
    target,
    hosts,
    userAgent: 'ct-scan/9',
    wallLimitMs: 180_000,
  });
  const delays: number[] = [];
  async function connect(origin: string, delayMs: number) {
    if (!plan.terms.origins.includes(origin)) throw new Error(`${origin} was not signed for`);
    delays.push(delayMs);
    const { hostname, protocol } = new URL(origin);
    const [address] = await internet.resolver.addresses(hostname);
    if (address === undefined) throw new Unreachable({ reason: 'dns_no_address', detail: '' });
    const stream = internet.dial(address, protocol === 'https:' ? 443 : 80);
    await once(stream, 'connect').catch(() => {
      throw new Unreachable({ reason: 'connection_refused', detail: '' });
    });
    const connection = { stream, obstacle: null, silentMs: 0, close: () => stream.destroy() };
    return Object.defineProperty(connection, 'silentMs', { get: () => performance.now() });
  }
  const trust = createTrust(readFileSync(internet.authority.file, 'utf8'));
  const session = new Session({ ...plan.task, ...changes } as never, connect, trust);
  const seen = await visitWholeSite(session, {
    ...PROFILES[PROFILE].reach,
    secondLookMs: 20,
    ...changes,
  });
  const built = buildSiteResult(target, seen, new Date(), { profile: PROFILE, hops: session.hops });
  const obstacle = seen.stop && { reason: seen.stop.reason, detail: seen.stop.detail };
  const { result } = plan.read(JSON.parse(JSON.stringify({ result: built, obstacle })));
  return { seen, beyond: seen.beyond, result, delays, hops: session.hops };
}
