import { setMaxListeners } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ObservedDomain } from '../../core/domain/observed';
import { hostOf, siteOf } from '../../core/target';
import { isOwnFault } from '../../plugin/contract/obstacles';
import { type ProfileId, PROFILES } from '../../plugin/contract/profiles';
import type { Config } from '../../runtime/config';
import { userAgent } from '../identity';
import { loadScanner, type ScannerOptions, WALL_LIMITS_MS } from '../set-up';
import { AddressLimits } from '../supervisor/address-limits';
import { lookUpDomain } from '../supervisor/domain/look-up';
import { Registries } from '../supervisor/domain/registries';
import { RunFailure } from '../supervisor/failure';
import { type Network, remembering, systemNetwork } from '../supervisor/network/network';
import { OwnNetwork, type WatchedNetwork } from '../supervisor/network/own-network';
import { Pacer } from '../supervisor/pacer';
import { relay } from '../supervisor/relay';
import { chooseSandbox } from '../supervisor/sandbox/choose';
import { Sandbox, type SandboxRecipe, type Seat } from '../supervisor/sandbox/sandbox';
import { hostsOf, planSiteScan } from '../supervisor/scan-plan';
import type { SiteOutcome } from '../supervisor/scanner-output';
import { Slots, SlotsByKey } from '../supervisor/slots';
import { LocalGuard } from './local-guard';
import { SharedSandboxes } from './shared-sandboxes';

/** Each holds a process of its own. */
const SECOND_TRIES_AT_ONCE = 8;
const INTERRUPTED = 'interrupted';

export interface CheckerOptions extends ScannerOptions {
  config: Config;
  /** One whose scan is `site`. */
  profile: ProfileId;
  /** Sites at once. */
  concurrency: number;
  network?: Network;
}

/** `failure` is a category of a failed receipt, or `interrupted`. */
export type LocalOutcome = SiteOutcome | { failure: string; spent: number };

interface Attempt {
  target: string;
  domain: ObservedDomain | undefined;
  network: WatchedNetwork;
  /** Requests that an earlier attempt has made. */
  spent: number;
}

/** How many homepages' worth of memory and processor time one scan takes. */
export function weightOf(profile: ProfileId): number {
  return 1 + (PROFILES[profile].reach?.pages ?? 0);
}

/** Runs site scans with no service: for sites that the operator answers for. */
export class LocalChecker {
  private readonly pacer = new Pacer();
  private readonly shared: SharedSandboxes;
  private readonly slots: Slots;
  private readonly secondTries = new Slots(SECOND_TRIES_AT_ONCE);
  private readonly turns = new SlotsByKey(1);
  private readonly limits: AddressLimits;
  private readonly guards = new Set<LocalGuard>();
  private readonly userAgent: string;
  private readonly profile: ProfileId;
  private readonly registries: Registries;
  private readonly interruption = new AbortController();

  private constructor(
    { config, concurrency, profile }: CheckerOptions,
    private readonly network: OwnNetwork,
    private readonly recipe: SandboxRecipe,
    private readonly folder: string,
    /** What the operator should know about the sandbox, if it is weaker than it could be. */
    readonly caveat: string | null,
  ) {
    this.profile = profile;
    this.registries = new Registries(recipe.extraCertificates);
    this.shared = new SharedSandboxes(recipe, weightOf(profile));
    this.slots = new Slots(concurrency);
    this.limits = new AddressLimits(concurrency);
    // Every site of a list may be waiting on it.
    setMaxListeners(0, this.interruption.signal);
    this.userAgent = userAgent(config.scanner_url ?? (config.url && `${config.url}/scanner`));
  }

  static async start(options: CheckerOptions): Promise<LocalChecker> {
    const network = options.network ?? systemNetwork(options.config.resolver);
    const scanner = await loadScanner(options);
    const folder = await mkdtemp(join(tmpdir(), 'ct-scan-check-'));
    try {
      // No stranger chooses these sites, so a sandbox that leaves the network open will do.
      const chosen = await chooseSandbox({
        ...scanner,
        secrets: [],
        folder,
        networkMayStayOpen: true,
      });
      const isOpen = chosen.network === 'open' && !options.config.egress_enforced;
      return new LocalChecker(
        options,
        new OwnNetwork(network),
        { ...chosen.recipe, givesWay: options.config.low_priority },
        folder,
        isOpen ? chosen.isolation : null,
      );
    } catch (error) {
      await rm(folder, { recursive: true });
      throw error;
    }
  }

  /** Waits for room at the site's address, then for a free slot. A host and its twin take turns. */
  check(target: string): Promise<LocalOutcome> {
    const host = hostOf(target);
    return this.turns.run([siteOf(host)], async () => {
      const network = this.watch();
      const release = await this.limits
        .takeScan(network.resolver, host, this.interruption.signal)
        .catch(() => null);
      if (release === null) return { failure: INTERRUPTED, spent: 0 };
      // A lookup that failed may be long past when the scan begins, and must not count against it.
      const kept = host in network.found ? network : this.watch();
      return this.slots.run(() => this.scanAndRetry(target, kept)).finally(release);
    });
  }

  /** Ends all traffic at once. Unfinished checks come back as `interrupted`. */
  interrupt(): void {
    this.interruption.abort();
    for (const guard of this.guards) guard.abort(INTERRUPTED);
  }

  async close(): Promise<void> {
    this.interrupt();
    await this.shared.close();
    await rm(this.folder, { recursive: true, force: true });
  }

  private get interrupted(): boolean {
    return this.interruption.signal.aborted;
  }

  /** The network of one attempt, which looks each host up once. */
  private watch(): WatchedNetwork {
    return remembering(this.network.watch());
  }

  /** Both in one slot: where scans fail because the machine is busy, fewer new ones then begin. */
  private async scanAndRetry(target: string, network: WatchedNetwork): Promise<LocalOutcome> {
    const domain = await this.lookUp(target);
    const first = await this.scanShared({ target, domain, network, spent: 0 });
    if (!('failure' in first) || isOwnFault(first.failure)) return first;
    // The fault may have been a neighbour's. Alone, a site can only fail by itself.
    return this.secondTries.run(() =>
      this.scanAlone({ target, domain, network: this.watch(), spent: first.spent }),
    );
  }

  /** No lease is running out here, so a long list may wait longer for its turn at a registry. */
  private async lookUp(target: string): Promise<ObservedDomain | undefined> {
    const { lookups: limits, requestTimeoutMs } = PROFILES[this.profile];
    if (limits === undefined || this.interrupted) return undefined;
    const { userAgent, registries } = this;
    const guard = new LocalGuard(WALL_LIMITS_MS.scan, requestTimeoutMs);
    this.guards.add(guard);
    try {
      const network = this.network.watch();
      return await lookUpDomain({
        hosts: hostsOf(target),
        limits,
        userAgent,
        guard,
        network,
        registries,
      });
    } catch (error) {
      // It was interrupted, and the scan will say so.
      if (error instanceof RunFailure) return undefined;
      throw error;
    } finally {
      this.guards.delete(guard);
    }
  }

  private async scanShared(attempt: Attempt): Promise<LocalOutcome> {
    const seat = await this.shared.seat(this.interruption.signal).catch(() => null);
    if (seat === null && this.interrupted) return { failure: INTERRUPTED, spent: 0 };
    const outcome = await this.scan(seat, attempt);
    if ('failure' in outcome && !isOwnFault(outcome.failure)) seat?.distrust();
    return outcome;
  }

  private async scanAlone(attempt: Attempt): Promise<LocalOutcome> {
    if (this.interrupted) return { failure: INTERRUPTED, spent: attempt.spent };
    return this.scan(await Sandbox.start(this.recipe).catch(() => null), attempt);
  }

  private async scan(seat: Seat | null, attempt: Attempt): Promise<LocalOutcome> {
    const { target, domain, network, spent } = attempt;
    if (seat === null) return { failure: 'scanner_failed', spent };
    const wallLimitMs = WALL_LIMITS_MS.scan;
    const hosts = hostsOf(target);
    const plan = planSiteScan(this.profile, {
      target,
      hosts,
      userAgent: this.userAgent,
      wallLimitMs,
      domain,
      spent,
    });
    const guard = new LocalGuard(wallLimitMs, plan.requestTimeoutMs);
    this.guards.add(guard);
    if (this.interrupted) guard.abort(INTERRUPTED);
    try {
      const { output } = await relay(seat, plan.task, {
        ...plan.terms,
        guard,
        network,
        pacer: this.pacer,
        limits: this.limits,
        afterRequest: () => undefined,
      });
      const fault = await network.ownFault();
      if (fault !== null) throw new RunFailure(fault);
      return plan.read(output);
    } catch (error) {
      if (!(error instanceof RunFailure)) throw error;
      return { failure: error.category, spent: spent + guard.admissions };
    } finally {
      this.guards.delete(guard);
    }
  }
}
