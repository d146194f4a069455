import { isIPv4, type Socket } from 'node:net';
import { isPublicAddress } from '../../../core/address';
import type { OwnFault } from '../../../plugin/contract/obstacles';
import { MAX_ADDRESSES, type Sighting } from '../../../plugin/contract/sighting';
import { errorCode } from '../../../runtime/errors';
import { pause } from '../timing';
import type { Network } from './network';

const RETEST_MS = 2000;
/** So many hosting networks do not fall silent together. Fewer may, such as an agency's own. */
const SILENT_NETWORKS = 4;

interface Outage {
  fault: OwnFault;
  /** Absent if only an answer from a site can show that. */
  isOver?: () => Promise<boolean>;
}

interface Connection {
  address: string;
  socket: Socket;
  at: number;
  /** It was accepted or refused, so the way there is open. */
  isAnswered: boolean;
}

/** The network of one scan or look. */
export interface WatchedNetwork extends Network {
  /** The public addresses that each of the run's hosts had. */
  found: Sighting['addresses'];
  /** Call it when the run is over. Null means that whatever went wrong was the site's own. */
  ownFault(): Promise<OwnFault | null>;
}

/**
 * Tells a failure of our resolver or uplink from a site's. Every failure is followed by a test that
 * has nothing to do with that site and connects to nobody, so one site is enough to tell.
 */
export class OwnNetwork {
  private outage: Outage | null = null;
  private resolverTest: Promise<boolean> | null = null;
  private lastAnswerAt = -Infinity;
  /** The networks that were dialled in vain since then. */
  private readonly silent = new Set<string>();

  constructor(
    private readonly network: Network,
    private readonly changed: (fault: OwnFault | null) => void = () => undefined,
  ) {}

  get fault(): OwnFault | null {
    return this.outage?.fault ?? null;
  }

  /** Waits for the end of an outage that can be tested for, or until `stopping` aborts. */
  async whenUp(stopping: AbortSignal): Promise<void> {
    while (!stopping.aborted && (await this.isStillDown())) await pause(RETEST_MS, stopping);
  }

  watch(): WatchedNetwork {
    const { network } = this;
    const { resolver } = network;
    const found: Sighting['addresses'] = {};
    const connections: Connection[] = [];
    let hasResolverFailed = false;
    const blameResolver = async (): Promise<boolean> =>
      (hasResolverFailed ||= await this.isResolverDown('resolver_failed'));

    async function addresses(host: string, signal: AbortSignal): Promise<string[]> {
      const answer = await resolver.addresses(host, signal).catch(async (error: unknown) => {
        if (signal.aborted || (await blameResolver())) throw error;
        // The resolver may have come back between the question and the test.
        return resolver.addresses(host, signal);
      });
      if (answer.length === 0) await blameResolver();
      const known = new Set([...(found[host] ?? []), ...answer.filter(isPublicAddress)]);
      if (known.size > 0) found[host] = [...known].slice(0, MAX_ADDRESSES);
      return answer;
    }

    return {
      found,
      hasRoute: (address) => network.hasRoute(address),
      resolver: {
        addresses,
        records: (type, name, signal) => resolver.records(type, name, signal),
        isWorking: () => resolver.isWorking(),
        txt: (name, signal) =>
          resolver.txt(name, signal).catch(async (error: unknown) => {
            if (!signal.aborted) await blameResolver();
            throw error;
          }),
      },
      dial: (address, port) => this.dial(address, port, connections),
      ownFault: async () => {
        if (hasResolverFailed) return 'resolver_failed';
        if (await this.isUplinkDown(connections)) return 'uplink_failed';
        await this.isStillDown();
        return null;
      },
    };
  }

  private dial(address: string, port: number, connections: Connection[]): Socket {
    const socket = this.network.dial(address, port);
    const connection = { address, socket, at: performance.now(), isAnswered: false };
    connections.push(connection);
    const answered = (): void => {
      connection.isAnswered = true;
      this.lastAnswerAt = performance.now();
      this.silent.clear();
      if (this.outage?.isOver === undefined) this.note(null);
    };
    return socket.once('connect', answered).once('error', (error) => {
      if (errorCode(error) === 'ECONNREFUSED') answered();
    });
  }

  private async isUplinkDown(connections: Connection[]): Promise<boolean> {
    const unanswered = connections.filter(({ isAnswered }) => !isAnswered);
    // Many workers have no route for IPv6, and that is no outage.
    const ipv4 = unanswered.filter(({ address }) => isIPv4(address));
    const [first] = ipv4;
    if (first && !(await this.network.hasRoute(first.address))) {
      this.note({ fault: 'uplink_failed', isOver: () => this.network.hasRoute(first.address) });
      return true;
    }
    // A resolver needs the uplink for the test's new name, wherever it runs.
    const wentQuiet = ({ socket }: Connection): boolean =>
      socket.bytesRead === 0 && socket.bytesWritten > 0;
    const isInDoubt = unanswered.length > 0 || connections.some(wentQuiet);
    if (isInDoubt && (await this.isResolverDown('uplink_failed'))) return true;

    const inVain = ipv4.filter(({ at }) => at > this.lastAnswerAt);
    if (inVain.length === 0 || unanswered.length < connections.length) return false;
    // One for each run, or a single site with addresses in many networks would be enough.
    this.silent.add(inVain.map(({ address }) => address.split('.', 2).join('.')).sort()[0] ?? '');
    if (this.silent.size < SILENT_NETWORKS) return false;
    this.note({ fault: 'uplink_failed' });
    return true;
  }

  private async isResolverDown(fault: OwnFault): Promise<boolean> {
    if (await this.testResolver()) return false;
    this.note({ fault, isOver: () => this.testResolver() });
    return true;
  }

  /** Runs that fail together share one test. */
  private testResolver(): Promise<boolean> {
    this.resolverTest ??= this.network.resolver
      .isWorking()
      .finally(() => (this.resolverTest = null));
    return this.resolverTest;
  }

  private async isStillDown(): Promise<boolean> {
    const { outage } = this;
    if (outage?.isOver === undefined) return false;
    if (!(await outage.isOver()) || (this.outage ?? outage) !== outage) return true;
    this.note(null);
    return false;
  }

  private note(outage: Outage | null): void {
    const before = this.fault;
    this.outage = outage;
    if (this.fault !== before) this.changed(this.fault);
  }
}
