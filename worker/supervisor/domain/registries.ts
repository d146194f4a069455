import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { climbFrom } from '../../../core/domain/caa';
import type { Registration } from '../../../core/domain/observed';
import { NOTICE_DAYS } from '../../../core/domain/registration';
import { isRedirectStatus } from '../../../core/observation';
import { waitAskedBy } from '../../../runtime/back-off';
import { DAY, MINUTE, SECOND } from '../../../runtime/time';
import { Pacer } from '../pacer';
import { SlotsByKey } from '../slots';
import type { LookupOrder } from './look-up';
import { BOOTSTRAP_URL, readBootstrap, readRegistration, registryUrl } from './rdap';
import { getFromRegistry, type RegistryAnswer } from './registry-request';

const SPACING_MS = SECOND;
const LONG_MS = 7 * DAY;
/** For an end that is near, so that a renewal shows soon, and for a server that fails. */
const SHORT_MS = 10 * MINUTE;
const MAX_REMEMBERED = 20_000;

interface Kept<Value> {
  value: Value;
  until: number;
}

/** What one scan may still ask. */
type Asking = LookupOrder & { left: number };

/** Asks registries by RDAP for all of a worker's scans: seldom, and each one request at a time. */
export class Registries {
  private services: Kept<Map<string, URL> | null> = { value: null, until: 0 };
  // Oldest first.
  private readonly known = new Map<string, Kept<Registration>>();
  private readonly leftAloneUntil = new Map<string, number>();
  private readonly turns = new SlotsByKey(1);
  private readonly pacer = new Pacer();
  private context: SecureContext | undefined;

  constructor(private readonly extraCertificates: string) {}

  /** Throws a RunFailure when a request is not admitted. */
  registrationOf(name: string, order: LookupOrder): Promise<Registration> {
    const asking = { ...order, left: order.limits.registryRequests };
    return this.inTurn(`domain ${name}`, asking, async () => {
      const kept = this.known.get(name);
      if (kept && Date.now() < kept.until) return kept.value;
      const value = await this.lookUp(name, asking);
      this.known.delete(name);
      this.known.set(name, { value, until: Date.now() + lifetimeOf(value) });
      const [oldest = ''] = this.known.keys();
      if (this.known.size > MAX_REMEMBERED) this.known.delete(oldest);
      return value;
    });
  }

  private async lookUp(name: string, asking: Asking): Promise<Registration> {
    const services = await this.inTurn('bootstrap', asking, () => this.currentServices(asking));
    if (services === null) return { unknown: 'registry_failed' };
    const [base] = climbFrom(name).flatMap((ending) => services.get(ending) ?? []);
    if (base === undefined) return { unknown: 'no_registry_service' };
    const answer = await this.get(new URL(`domain/${name}`, base), asking);
    if (answer?.status === 404) return { unknown: 'not_in_registry' };
    return readRegistration(answer?.json, name);
  }

  /** The last good list serves for as long as IANA cannot be reached. */
  private async currentServices(asking: Asking): Promise<Map<string, URL> | null> {
    if (Date.now() >= this.services.until) {
      const fresh = readBootstrap((await this.get(new URL(BOOTSTRAP_URL), asking))?.json);
      const until = Date.now() + (fresh ? LONG_MS : SHORT_MS);
      this.services = { value: fresh ?? this.services.value, until };
    }
    return this.services.value;
  }

  private async get(url: URL, asking: Asking): Promise<RegistryAnswer | null> {
    if (asking.left === 0) return null;
    asking.left -= 1;
    const answer = await this.inTurn(url.hostname, asking, () => this.getPolitely(url, asking));
    if (answer === null || !isRedirectStatus(answer.status)) return answer;
    const next = registryUrl(answer.headers.location ?? 'none:', url);
    return next && this.get(next, asking);
  }

  private async getPolitely(url: URL, asking: Asking): Promise<RegistryAnswer | null> {
    const host = url.hostname;
    if (Date.now() < (this.leftAloneUntil.get(host) ?? 0)) return null;
    await asking.guard.waitUntil(this.pacer.quietAt(host, SPACING_MS));
    const answer = await getFromRegistry(url, this.trust, asking).finally(() =>
      this.pacer.noteEnd(host),
    );
    if (answer === null || answer.status === 429 || answer.status >= 500)
      this.leftAloneUntil.set(
        host,
        Date.now() + (waitAskedBy(answer?.headers['retry-after']) || SHORT_MS),
      );
    return answer;
  }

  private async inTurn<T>(key: string, { guard }: Asking, work: () => Promise<T>): Promise<T> {
    const release = await this.turns.take([key], guard.signal);
    return work().finally(release);
  }

  private get trust(): SecureContext {
    const { extraCertificates: extra } = this;
    return (this.context ??= createSecureContext(
      extra ? { ca: [...rootCertificates, extra] } : {},
    ));
  }
}

function lifetimeOf(registration: Registration): number {
  if ('unknown' in registration) return registration.unknown === 'registry_failed' ? 0 : DAY / 2;
  const { expiresAt, isLapsed } = registration;
  const untilNotice =
    expiresAt === null ? Infinity : Date.parse(expiresAt) - NOTICE_DAYS * DAY - Date.now();
  return isLapsed ? SHORT_MS : Math.max(SHORT_MS, Math.min(untilNotice, LONG_MS));
}
