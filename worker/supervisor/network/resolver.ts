import { randomBytes } from 'node:crypto';
import { isIP } from 'node:net';
import { Packet, type Resource } from 'dns2';
import type { RecordType } from '../../../core/domain/observed';
import { type DnsServer, queryDns, sameName } from './dns-query';

const MAX_ALIASES = 12;

const TEXT_OF: Record<RecordType, (record: Resource) => string> = {
  NS: ({ ns = '' }) => ns.toLowerCase(),
  MX: ({ exchange = '' }) => exchange.toLowerCase(),
  TXT: ({ data }) => String(data),
  CAA: ({ flags = 0, tag = '', value = '' }) => `${flags} ${tag} ${value}`,
  A: ({ address = '' }) => address,
  AAAA: ({ address = '' }) => address,
};

export interface TxtAnswer {
  /** One string for each record. */
  records: string[];
  /** Where the name points, if it is an alias. An alias is not followed. */
  cname: string | null;
}

/** A name that does not exist gives an empty answer; a lookup that fails throws. */
export interface Resolver {
  addresses(host: string, signal: AbortSignal): Promise<string[]>;
  txt(name: string, signal: AbortSignal): Promise<TxtAnswer>;
  /** One question. The records are those at the end of any aliases, in the form of `DnsAnswers`. */
  records(type: RecordType, name: string, signal: AbortSignal): Promise<string[]>;
  /** Whether it reaches the rest of the DNS, and knows names that exist. It asks of no site. */
  isWorking(): Promise<boolean>;
}

export function createResolver(server: DnsServer): Resolver {
  return {
    async addresses(host, signal) {
      const seen = new Set<string>();
      // A resolver usually follows aliases itself, but may stop part of the way.
      for (let name = host; !seen.has(name);) {
        if (seen.add(name).size > MAX_ALIASES) throw new Error('too many DNS aliases');
        const lookups = [lookUp(server, name, 4, signal), lookUp(server, name, 6, signal)] as const;
        // Some name servers fail for one family alone. Only what was checked is ever dialled.
        const addresses = (await Promise.allSettled(lookups)).flatMap((lookup) =>
          lookup.status === 'fulfilled' ? lookup.value.addresses : [],
        );
        signal.throwIfAborted();
        if (addresses.length > 0) return addresses;
        const [ipv4] = await Promise.all(lookups);
        if (sameName(ipv4.canonicalName, name)) return [];
        name = ipv4.canonicalName;
      }
      throw new Error('the DNS aliases form a loop');
    },

    async txt(name, signal) {
      const answers = await queryDns(server, { name, type: Packet.TYPE.TXT }, signal);
      const cname = aliasOf(answers, name);
      const records = cname === null ? recordsAt(answers, name, Packet.TYPE.TXT) : [];
      return { records: records.map(({ data }) => String(data)), cname };
    },

    async records(type, name, signal) {
      const answers = await queryDns(server, { name, type: Packet.TYPE[type] }, signal);
      // An alias's name servers are those of another domain.
      const owner = type === 'NS' ? name : (aliasChain(answers, name).at(-1) ?? name);
      return recordsAt(answers, owner, Packet.TYPE[type]).map(TEXT_OF[type]);
    },

    async isWorking() {
      const { signal } = new AbortController();
      const ask = (name: string, type: number): Promise<boolean> =>
        queryDns(server, { name, type }, signal).then((records) => records.length > 0);
      const exists = (name: string, type: number): Promise<boolean> =>
        ask(name, type).catch(() => false);
      const [wasAnswered, ...known] = await Promise.all([
        // No cache holds a new name, or can infer it: the denials of .com are signed with opt-out.
        ask(`ct-scan-${randomBytes(8).toString('hex')}.com`, Packet.TYPE.A).then(
          () => true,
          () => false,
        ),
        exists('', Packet.TYPE.NS),
        // Some forwarders pass on no question about the root.
        exists('a.root-servers.net', Packet.TYPE.A),
      ]);
      return wasAnswered && known.includes(true);
    },
  };
}

async function lookUp(
  server: DnsServer,
  name: string,
  family: 4 | 6,
  signal: AbortSignal,
): Promise<{ canonicalName: string; addresses: string[] }> {
  const type = family === 4 ? Packet.TYPE.A : Packet.TYPE.AAAA;
  const answers = await queryDns(server, { name, type }, signal);
  const chain = aliasChain(answers, name);
  const addresses = chain
    .flatMap((each) => recordsAt(answers, each, type))
    .map(({ address = '' }) => address);
  if (addresses.some((address) => isIP(address) !== family)) {
    throw new Error('a DNS address record is malformed');
  }
  return { canonicalName: chain.at(-1) ?? name, addresses };
}

/** The name, and each one that it leads to in turn. */
function aliasChain(answers: Resource[], name: string): string[] {
  const chain = [name];
  for (let next = aliasOf(answers, name); next !== null; next = aliasOf(answers, next)) {
    if (chain.push(next) > MAX_ALIASES + 1) throw new Error('too many DNS aliases');
  }
  return chain;
}

function recordsAt(answers: Resource[], name: string, type: number): Resource[] {
  return answers.filter((record) => record.type === type && sameName(record.name, name));
}

function aliasOf(answers: Resource[], name: string): string | null {
  return recordsAt(answers, name, Packet.TYPE.CNAME)[0]?.domain?.toLowerCase() ?? null;
}
