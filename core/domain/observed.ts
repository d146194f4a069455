export const RECORD_TYPES = ['NS', 'MX', 'TXT', 'CAA', 'A', 'AAAA'] as const;
export type RecordType = (typeof RECORD_TYPES)[number];

/** As in `MX example.com`. */
export type Question = `${RecordType} ${string}`;

/**
 * The records for each question that was asked, or null if the lookup failed. NS and MX give host
 * names, a null MX gives '', and CAA gives `FLAGS TAG VALUE`.
 */
export type DnsAnswers = Partial<Record<Question, string[] | null>>;

/** All that is kept of a registry's record. It says nothing of any person. */
export type Registration =
  | {
      expiresAt: string | null;
      /** The registry has begun to delete the domain. */
      isLapsed: boolean;
    }
  | { unknown: 'no_registry_service' | 'registry_failed' | 'not_in_registry' };

/** What the supervisor looked up before a scan. */
export interface ObservedDomain {
  /** The registered domain. */
  name: string;
  /** It belongs to a platform that the site is a tenant of, and nothing was looked up. */
  isPlatform: boolean;
  answers: DnsAnswers;
  registration: Registration;
}

/** What a result keeps of the domain. */
export interface DomainFacts {
  name: string;
  /** Sorted. Empty if they are not known. */
  nameServers: string[];
  expiresAt: string | null;
  /** The last change of name servers, and the day on which it was first seen. The service adds it. */
  moved?: { from: string[]; on: string } | undefined;
}

/** Gives the records, or null if they are not known. */
export type LookUp = (type: RecordType, name: string) => string[] | null;

export const MAX_NAME_SERVERS = 16;

/** Reads the answers that there are, and tells `missing` of each question that was not asked. */
export function readerOf(answers: DnsAnswers, missing?: (question: Question) => void): LookUp {
  return (type, written) => {
    const name = written.toLowerCase().replace(/\.$/, '');
    // The DNS cannot hold it, so it does not exist.
    if (name.length > 253 || name.split('.').some((label) => !/^.{1,63}$/.test(label))) return [];
    if (!/^[!-~]+$/.test(name)) return null;
    const records = answers[`${type} ${name}`];
    if (records === undefined) missing?.(`${type} ${name}`);
    return records ?? null;
  };
}

/** IPv6 is asked about only where `suffices` finds IPv4 wanting. */
export function addressesOf(
  lookUp: LookUp,
  host: string,
  suffices: (address: string) => boolean = () => true,
): string[] | null {
  const ipv4 = lookUp('A', host);
  if (ipv4 === null || ipv4.some(suffices)) return ipv4;
  const ipv6 = lookUp('AAAA', host);
  return ipv6 && [...ipv4, ...ipv6];
}

export function factsOf({ name, answers, registration }: ObservedDomain): DomainFacts {
  const named = (answers[`NS ${name}`] ?? []).filter((host) => /^[\w.-]{1,253}$/.test(host));
  return {
    name,
    nameServers: [...new Set(named)].sort().slice(0, MAX_NAME_SERVERS),
    expiresAt: 'expiresAt' in registration ? registration.expiresAt : null,
  };
}

/** As the admin API and `--json` give the facts. */
export interface ShownDomain {
  name: string;
  name_servers: string[];
  expires_at: string | null;
}

export function shownDomain({ name, nameServers, expiresAt }: DomainFacts): ShownDomain {
  return { name, name_servers: nameServers, expires_at: expiresAt };
}
