import { createSocket } from 'node:dgram';
import { getServers } from 'node:dns';
import { connect, type Socket } from 'node:net';
import { OperatorError } from '../../../runtime/errors';
import { parseServer } from './dns-query';
import { createResolver, type Resolver } from './resolver';

/** All that a worker does towards a site. Whatever a resolver answers is still checked. */
export interface Network {
  resolver: Resolver;
  /** Gives a socket that is still connecting, as `net.connect` does. */
  dial(address: string, port: number): Socket;
  /** Whether this machine has a way to an IPv4 address at all. Nothing is sent. */
  hasRoute(address: string): Promise<boolean>;
}

export function systemNetwork(resolver: string | undefined): Network {
  const server = resolver ?? getServers()[0];
  if (server === undefined) {
    throw new OperatorError('This machine has no DNS resolver. Name one in the resolver setting.');
  }
  return {
    resolver: createResolver(parseServer(server)),
    dial: (host, port) => connect({ host, port, noDelay: true }),
    hasRoute,
  };
}

/** Connecting a UDP socket only has the kernel choose a route. */
function hasRoute(address: string): Promise<boolean> {
  const socket = createSocket('udp4');
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true)).on('error', () => resolve(false));
    socket.connect(443, address);
  }).finally(() => socket.close());
}

/** Shorter than the pause before a second look, which must ask again. */
const ADDRESS_MEMORY_MS = 30_000;

/** For one scan: spares it a lookup for every request. The answer is still checked before each. */
export function remembering<Kind extends Network>(network: Kind): Kind {
  const { resolver } = network;
  const known = new Map<string, { addresses: string[]; until: number }>();
  return {
    ...network,
    resolver: {
      ...resolver,
      async addresses(host, signal) {
        const held = known.get(host);
        if (held !== undefined && performance.now() < held.until) return held.addresses;
        const addresses = await resolver.addresses(host, signal);
        known.set(host, { addresses, until: performance.now() + ADDRESS_MEMORY_MS });
        return addresses;
      },
    },
  };
}
