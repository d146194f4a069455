import { once } from 'node:events';
import { type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { connect, type SecureContext } from 'node:tls';
import { demandFresh, type Permit } from '../guard';
import { findDestinations } from '../network/destination';
import { Dialling } from '../network/dialling';
import { within } from '../timing';
import type { LookupOrder } from './look-up';

/** IANA's file, the largest honest answer, has less than a fifth of this. */
const MAX_BODY_BYTES = 512 * 1024;

export interface RegistryAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  /** Undefined unless the body is JSON. */
  json: unknown;
}

/** One admitted GET, to a public address only. Null if it got no answer. Throws a RunFailure. */
export async function getFromRegistry(
  url: URL,
  trust: SecureContext,
  order: LookupOrder,
): Promise<RegistryAnswer | null> {
  const { guard, network, hosts, userAgent } = order;
  const addresses = await findDestinations(network.resolver, url.hostname, guard.signal);
  if (!Array.isArray(addresses)) return null;
  const permit = await guard.admit(hosts[0] ?? '', { registry: url.href });
  demandFresh(permit);
  try {
    return await within(permit.finishBy - performance.now(), guard.signal, async (over) => {
      const socket = await dial(order, addresses, permit, over);
      const tls = connect({ socket, servername: url.hostname, secureContext: trust });
      over.addEventListener('abort', () => tls.on('error', () => undefined).destroy());
      await once(tls, 'secureConnect');
      const call = request({
        createConnection: () => tls,
        path: url.pathname + url.search,
        headers: {
          Host: url.host,
          Accept: 'application/rdap+json, application/json',
          'User-Agent': userAgent,
        },
      });
      // One that comes after the answer has begun also ends the reading of its body.
      call.on('error', () => undefined).end();
      const [response] = (await once(call, 'response')) as [IncomingMessage];
      const { statusCode: status = 0, headers } = response;
      return { status, headers, json: status === 200 ? await jsonOf(response) : undefined };
    });
  } catch {
    guard.signal.throwIfAborted();
    return null;
  }
}

function dial(
  { network }: LookupOrder,
  addresses: string[],
  { connectBy }: Permit,
  over: AbortSignal,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const dialling = new Dialling(
      network,
      { addresses, port: 443, dialBy: connectBy },
      { connected: resolve, failed: ({ reason }) => reject(new Error(reason)) },
    );
    over.addEventListener('abort', () => dialling.cancel());
  });
}

async function jsonOf(response: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch {
    return undefined;
  }
}
