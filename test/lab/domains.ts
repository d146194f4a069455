import { DAY } from '../../runtime/time';
import type { DnsRecord } from './dns';
import type { Lab } from './lab';
import { ADDRESSES } from './network';
import type { Site } from './site';

const REGISTRY_HOST = 'rdap.example.net';
/** Every record of the stand-in names this person, who must never show up in the product. */
export const REGISTRANT = 'Registrant Sample';

export interface DomainOptions {
  /** Until the registration ends. */
  daysLeft?: number;
  nameServers?: string[];
  /** Null for no record. */
  spf?: string | null;
  dmarc?: string | null;
  /** Makes an SPF record that needs this many lookups. */
  spfLookups?: number;
}

/** Stands in for IANA and for the registry of .com, .net and .org. */
export class Domains {
  private constructor(
    private readonly lab: Lab,
    readonly iana: Site,
    readonly registry: Site,
  ) {}

  static async start(lab: Lab): Promise<Domains> {
    const iana = await lab.addSite({ host: 'data.iana.org' });
    const services = [[['com', 'net', 'org'], [`https://${REGISTRY_HOST}/v1/`]]];
    iana.publishFile('rdap/dns.json', JSON.stringify({ version: '1.0', services }));
    return new Domains(lab, iana, await lab.addSite({ host: REGISTRY_HOST }));
  }

  /** Gives a domain its DNS and registry records, which are in good order unless told otherwise. */
  async register(name: string, options: DomainOptions = {}): Promise<void> {
    const { daysLeft = 300, nameServers = ['ns1.example.net', 'ns2.example.net'] } = options;
    const senders = Array.from({ length: options.spfLookups ?? 1 }, (_, n) => `_spf${n}.${name}`);
    const {
      spf = `v=spf1 ${senders.map((sender) => `include:${sender}`).join(' ')} -all`,
      dmarc = 'v=DMARC1; p=reject',
    } = options;
    const txt = (at: string, value: string | null): DnsRecord[] =>
      value === null ? [] : [{ name: at, type: 'TXT', value }];
    await this.lab.dns.publish(
      ...nameServers.map((value): DnsRecord => ({ name, type: 'NS', value })),
      { name, type: 'MX', value: `10 mx.${name}` },
      { name: `mx.${name}`, type: 'A', value: ADDRESSES.mail },
      ...txt(name, spf),
      ...senders.flatMap((sender) => txt(sender, `v=spf1 ip4:${ADDRESSES.mail} -all`)),
      ...txt(`_dmarc.${name}`, dmarc),
    );
    const record = {
      objectClassName: 'domain',
      ldhName: name.toUpperCase(),
      status: ['active'],
      events: [{ eventAction: 'expiration', eventDate: new Date(Date.now() + daysLeft * DAY) }],
      entities: [
        { roles: ['registrant'], vcardArray: ['vcard', [['fn', {}, 'text', REGISTRANT]]] },
      ],
    };
    this.registry.publishFile(`v1/domain/${name}`, JSON.stringify(record));
  }

  async moveTo(name: string, nameServers: string[]): Promise<void> {
    await this.lab.dns.withdraw(name, 'NS');
    await this.lab.dns.publish(
      ...nameServers.map((value): DnsRecord => ({ name, type: 'NS', value })),
    );
  }
}
