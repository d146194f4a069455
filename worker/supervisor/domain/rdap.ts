import { z } from 'zod';
import type { Registration } from '../../../core/domain/observed';

export const BOOTSTRAP_URL = 'https://data.iana.org/rdap/dns.json';

/** RFC 9224: each service is a list of domain endings, and a list of base addresses. */
const bootstrap = z.object({
  services: z.array(z.tuple([z.array(z.string()), z.array(z.string())])).min(1),
});

/** RFC 9083. Contacts are not named here, and so are dropped as the answer is read. */
const domainRecord = z.object({
  objectClassName: z.literal('domain').optional(),
  ldhName: z.string().optional(),
  status: z.array(z.string()).catch([]),
  events: z.array(z.object({ eventAction: z.string(), eventDate: z.unknown() })).default([]),
});

/** Only HTTPS on its own port, to a host with a name. */
export function registryUrl(address: string, base?: URL): URL | null {
  const url = URL.parse(address, base?.href);
  const isPlain = url?.protocol === 'https:' && !url.port && !url.username && !url.password;
  return isPlain && /\.[a-z][a-z\d-]*$/.test(url.hostname) && url.href.length <= 512 ? url : null;
}

/** The base address for each ending. Null if this is no bootstrap file. */
export function readBootstrap(json: unknown): Map<string, URL> | null {
  const services = bootstrap.safeParse(json).data?.services;
  if (services === undefined) return null;
  return new Map(
    services.flatMap(([endings, addresses]) => {
      const [base] = addresses.flatMap((each) => registryUrl(each.replace(/\/?$/, '/')) ?? []);
      return base ? endings.map((ending) => [ending.toLowerCase(), base] as const) : [];
    }),
  );
}

export function readRegistration(json: unknown, name: string): Registration {
  const { data: record } = domainRecord.safeParse(json);
  const about = record?.ldhName?.toLowerCase().replace(/\.$/, '');
  const isEmpty = about === undefined && record?.events.length === 0;
  if (record === undefined || isEmpty || (about ?? name) !== name)
    return { unknown: 'registry_failed' };
  const date = record.events.find(({ eventAction }) => eventAction === 'expiration')?.eventDate;
  const end = typeof date === 'string' && /^2\d{3}-\d\d-\d\d/.test(date) ? Date.parse(date) : NaN;
  return {
    expiresAt: Number.isNaN(end) ? null : new Date(end).toISOString(),
    isLapsed: record.status.some((status) => /^(redemption period|pending delete)$/i.test(status)),
  };
}
