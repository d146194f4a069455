import { createSocket, type Socket } from 'node:dgram';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { Daemon } from './daemon';
import { ADDRESSES } from './network';
import { waitFor } from './wait';

/** An MX value is like `10 mail.example.com`, and a CAA value like `0 issue "letsencrypt.org"`. */
export type DnsRecord = {
  name: string;
  type: 'A' | 'AAAA' | 'CNAME' | 'TXT' | 'MX' | 'NS' | 'CAA';
  value: string;
};

/** Every name under this one is answered with SERVFAIL. */
export const FAILING_ZONE = 'broken.example.net';

/** What becomes of every question while the server is broken. */
export type Breakdown = 'servfail' | 'refused' | 'closed' | 'silent';

/** nsd as the authority for the root zone, so that every name has its answer inside the lab. */
export class DnsServer {
  private records: DnsRecord[] = [];
  private pasted = '';
  private serial = 0;
  private failing: string[] = [];
  /** The names that have had NS records. In the root zone, those would be referrals. */
  private readonly zones = new Set<string>();
  private nsd: Daemon;
  private mute: Socket | undefined;

  constructor(private readonly folder: string) {}

  /** Names under `failing` get SERVFAIL, as when a site's own name servers are down. */
  async start(failing: string[] = []): Promise<void> {
    await this.stop();
    this.failing = failing;
    this.writeZones();
    writeFileSync(`${process.env.TEST_LAB}/resolv.conf`, `nameserver ${ADDRESSES.dns}\n`);
    this.launch([
      'name: "." zonefile: "root.zone"',
      ...[...this.zones]
        .filter((name) => !failing.includes(name))
        .map((name) => `name: "${name}" zonefile: "${name}.zone"`),
      ...[FAILING_ZONE, ...failing].map((name) => `name: "${name}"`),
    ]);
    await this.nsd.ready(() => this.isServing(this.serial));
  }

  /** Until the next `start`. The records are kept. */
  async breakDown(how: Breakdown): Promise<void> {
    await this.stop();
    if (how === 'silent') {
      this.mute = createSocket('udp4').bind(53, ADDRESSES.dns);
      await once(this.mute, 'listening');
    } else if (how !== 'closed') {
      // nsd fails for a zone of which it has no data, and refuses a name that is in none.
      this.launch(how === 'servfail' ? ['name: "."'] : []);
      const expected = `E${how.toUpperCase()}`;
      await this.nsd.ready(async () => (await askForSoa().catch(({ code }) => code)) === expected);
    }
  }

  /** Resolves when the server answers with the records. */
  publish(...records: DnsRecord[]): Promise<void> {
    this.records.push(...records);
    const known = this.zones.size;
    for (const { name, type } of records) if (type === 'NS') this.zones.add(name);
    return this.zones.size > known ? this.start(this.failing) : this.reload();
  }

  /** Adds zone lines to the root zone exactly as they are, for nsd itself to read. */
  paste(lines: string): Promise<void> {
    this.pasted += lines;
    return this.reload();
  }

  withdraw(name: string, type?: DnsRecord['type']): Promise<void> {
    this.records = this.records.filter(
      (record) => record.name !== name || record.type !== (type ?? record.type),
    );
    return this.reload();
  }

  async stop(): Promise<void> {
    this.mute?.close();
    this.mute = undefined;
    await this.nsd?.stop();
  }

  private launch(zones: string[]): void {
    writeFileSync(`${this.folder}/nsd.conf`, this.configuration(zones));
    this.nsd = new Daemon('nsd', ['-d', '-c', `${this.folder}/nsd.conf`]);
  }

  private async reload(): Promise<void> {
    this.writeZones();
    const { serial } = this;
    await waitFor(`nsd to load zone ${serial}`, () => {
      this.nsd.signal('SIGHUP');
      return this.isServing(serial);
    });
    // nsd reloads by starting a new server process, and the old one answers until it has left.
    await waitFor('the old zone to be retired', () => countServerProcesses() <= 1);
  }

  private async isServing(serial: number): Promise<boolean> {
    const zones = ['.', ...this.zones].filter((name) => !this.failing.includes(name));
    const soas = await Promise.all(zones.map((name) => askForSoa(name).catch(() => undefined)));
    return soas.every((soa) => soa?.serial >= serial);
  }

  private writeZones(): void {
    this.serial += 1;
    const zones = [...this.zones].sort((a, b) => b.length - a.length);
    const zoneOf = ({ name }: DnsRecord) =>
      zones.find((zone) => `.${name}`.endsWith(`.${zone}`)) ?? '';
    for (const zone of [...zones, '']) {
      const lines = [
        '$TTL 0',
        `${zone}. SOA ns.example.com. hostmaster.example.com. ${this.serial} 60 60 60 0`,
        ...(zone === '' ? ['. NS ns.example.com.', this.pasted] : []),
        ...this.records
          .filter((record) => zoneOf(record) === zone)
          .map((record) => `${record.name}. ${record.type} ${zoneValue(record)}`),
      ];
      // nsd may be reading the old file just now.
      writeFileSync(`${this.folder}/next.zone`, `${lines.join('\n')}\n`);
      // It reloads a file only if its time has changed, and two quick writes can get the same one.
      const time = Date.now() / 1000 + this.serial;
      utimesSync(`${this.folder}/next.zone`, time, time);
      renameSync(`${this.folder}/next.zone`, `${this.folder}/${zone || 'root'}.zone`);
    }
  }

  private configuration(zones: string[]): string {
    return `
      server:
        ip-address: ${ADDRESSES.dns}
        username: ""
        zonesdir: "${this.folder}"
        pidfile: ""
        database: ""
        zonelistfile: "${this.folder}/zone.list"
        xfrdfile: ""
        xfrdir: "${this.folder}"
        xfrd-reload-timeout: 0
        rrl-ratelimit: 0
      remote-control:
        control-enable: no
      ${zones.map((zone) => `zone: ${zone}`).join('\n')}
    `;
  }
}

function askForSoa(zone = '.') {
  const resolver = new Resolver({ timeout: 500, tries: 1 });
  resolver.setServers([ADDRESSES.dns]);
  return resolver.resolveSoa(zone);
}

/** The lab's /proc lists only its own processes. nsd may leave one that has ended as a zombie. */
function countServerProcesses(): number {
  return readdirSync('/proc').filter((entry) => {
    try {
      return (
        /^\d+$/.test(entry) &&
        /\(nsd: server \d+\) [^Z]/.test(readFileSync(`/proc/${entry}/stat`, 'utf8'))
      );
    } catch {
      return false;
    }
  }).length;
}

function zoneValue({ type, value }: DnsRecord): string {
  if (type === 'TXT')
    return (value.match(/.{1,255}/gs) ?? ['']).map((part) => JSON.stringify(part)).join(' ');
  return ['CNAME', 'MX', 'NS'].includes(type) ? value.replace(/\.?$/, '.') : value;
}
