import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, connect, type Server, Socket } from 'node:net';
import { generate } from 'selfsigned';
import type { RecordType } from '../../core/domain/observed';
import { DAY } from '../../runtime/time';
import type { Network } from '../../worker';
import { BOOTSTRAP_URL } from '../../worker/supervisor/domain/rdap';
import { fileOf, type Sample } from './samples';

/** These only have to pass the destination check. Every connection goes to loopback. */
const PRETEND_ADDRESS = { usual: '11.0.0.1', withoutHttps: '11.0.0.2' };
const PROTECTIONS = {
  'strict-transport-security': 'max-age=31536000',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};
const LIST_OF_REGISTRIES = new URL(BOOTSTRAP_URL).host;
const REGISTRIES = ['com', 'net', 'org'].map((ending) => ({
  ending,
  host: `rdap.example.${ending}`,
}));
const REGISTRY_HOSTS = [LIST_OF_REGISTRIES, ...REGISTRIES.map(({ host }) => host)];

/** Stands in for the internet: the sample sites, their DNS and their domains' registries. */
export interface SampleWeb {
  network: Network;
  /** Of every sample site and registry. */
  certificate: string;
  /** What the sample sites were asked for, in order. */
  accessLog: { host: string; path: string }[];
  close(): void;
}

interface Surroundings {
  /** The TXT records that prove control. */
  proofsAt(name: string): Promise<string[]>;
  dialled(): void;
}

export async function startSampleWeb(samples: Sample[], around: Surroundings): Promise<SampleWeb> {
  const accessLog: SampleWeb['accessLog'] = [];
  const sampleAt = (name: string): Sample | undefined => samples.find(({ host }) => host === name);

  function respond(request: IncomingMessage, response: ServerResponse): void {
    const { url: path = '/', headers, socket } = request;
    const { host = '' } = headers;
    const sample = sampleAt(host);
    if (sample === undefined) {
      response.end(JSON.stringify(registryAnswer(host)));
      return;
    }
    accessLog.push({ host, path });
    if (sample.hasHttps && !('encrypted' in socket)) {
      response.writeHead(301, { location: `https://${host}${path}` }).end();
      return;
    }
    const file = fileOf(sample, path);
    response.writeHead(file ? 200 : 404, {
      'content-type': file?.type ?? 'text/plain',
      'x-powered-by': `PHP/${sample.php}`,
      ...(sample.hasHttps && PROTECTIONS),
    });
    response.end(file?.body);
  }

  const identity = await sampleCertificate([...samples.map(({ host }) => host), ...REGISTRY_HOSTS]);
  const servers = [createServer(respond), createSecureServer(identity, respond)] as const;
  const [plainPort, securePort] = [await listen(servers[0]), await listen(servers[1])];

  function addressesOf(host: string): string[] {
    const sample = sampleAt(host);
    if (sample?.hasHttps === false) return [PRETEND_ADDRESS.withoutHttps];
    return sample || REGISTRY_HOSTS.includes(host) ? [PRETEND_ADDRESS.usual] : [];
  }

  return {
    network: {
      resolver: {
        addresses: (host) => Promise.resolve(addressesOf(host)),
        txt: async (name) => ({ records: await around.proofsAt(name), cname: null }),
        records: (type, name) => Promise.resolve(domainRecords(type, name)),
        isWorking: () => Promise.resolve(true),
      },
      hasRoute: () => Promise.resolve(true),
      dial(address, port) {
        around.dialled();
        if (port === 443 && address === PRETEND_ADDRESS.withoutHttps) return refusedConnection();
        const local = port === 443 ? securePort : plainPort;
        return connect({ host: '127.0.0.1', port: local, noDelay: true });
      },
    },
    certificate: identity.cert,
    accessLog,
    close() {
      for (const server of servers) server.close();
    },
  };
}

/** Only the demo's own worker trusts it. */
async function sampleCertificate(hosts: string[]): Promise<{ key: string; cert: string }> {
  const made = await generate([{ name: 'organizationName', value: 'Sample Authority' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - 90 * DAY),
    notAfterDate: new Date(Date.now() + 100 * DAY),
    extensions: [{ name: 'subjectAltName', altNames: hosts.map((value) => ({ type: 2, value })) }],
  });
  return { key: made.private, cert: made.cert };
}

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Each sample domain's mail is in good order. */
function domainRecords(type: RecordType, name: string): string[] {
  const records: Record<string, string[]> = {
    'NS example': ['ns1.example.net', 'ns2.example.net'],
    'MX example': ['mail.example.net'],
    'A mail.example': [PRETEND_ADDRESS.usual],
    'TXT example': [`v=spf1 ip4:${PRETEND_ADDRESS.usual} -all`],
    'TXT _dmarc.example': ['v=DMARC1; p=reject'],
  };
  return records[`${type} ${name.replace(/\.(com|net|org)$/, '')}`] ?? [];
}

function registryAnswer(asked: string): object {
  return asked === LIST_OF_REGISTRIES
    ? { services: REGISTRIES.map(({ ending, host }) => [[ending], [`https://${host}/`]]) }
    : { events: [{ eventAction: 'expiration', eventDate: new Date(Date.now() + 300 * DAY) }] };
}

function refusedConnection(): Socket {
  return new Socket().destroy(Object.assign(new Error('Refused'), { code: 'ECONNREFUSED' }));
}
