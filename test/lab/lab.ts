import { once } from 'node:events';
import { appendFileSync, chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { tmpdir } from 'node:os';
import { type Certificate, CertificateAuthority } from './certificates';
import { DnsServer } from './dns';
import { ADDRESSES, assignAddresses } from './network';
import { Nginx } from './nginx';
import { type Php, startPhp } from './php';
import { phpLocations, proxyLocations, Site } from './site';
import { MAIL_HOST, MailServer } from './smtp';
import { installWordPress, type WordPress } from './wordpress';

export interface SiteOptions {
  /** For one site that needs a domain of its own. Otherwise it is under example.com. */
  host?: string;
  /** An intermediate of the lab's authority, which then issues the certificate. */
  issuer?: CertificateAuthority;
  certificate?: 'valid' | 'expired' | 'wrong_name' | 'untrusted';
  /** A PHP application, such as WordPress. Without this or `respond`: one static page. */
  application?: { root: string; php: Php };
  /** Answers from the test's own process, behind nginx. */
  respond?: RequestListener;
  /** More directives for the site's `server` block. */
  nginx?: string;
  /** The sites are spread over these, in place of the one address that others share. */
  addresses?: string[];
}

const SITE_NAMES = '*.example.com';

/** A small internet of real servers. It starts only inside the lab's namespace, one at a time. */
export class Lab {
  readonly folder = mkdtempSync(`${tmpdir()}/lab-`);
  readonly authority = new CertificateAuthority(this.folder, 'Lab root');
  readonly dns = new DnsServer(this.folder);
  readonly nginx = new Nginx(this.folder);
  readonly mail = new MailServer(this.authority.issue([MAIL_HOST]));
  private readonly cleanups: (() => unknown)[] = [];
  private hostsNamed = 0;

  static async start(): Promise<Lab> {
    assignAddresses();
    const lab = new Lab();
    chmodSync(lab.folder, 0o755);
    try {
      for (const server of [lab.dns, lab.nginx, lab.mail]) {
        await server.start();
        lab.onStop(() => server.stop());
      }
      await lab.dns.publish({ name: MAIL_HOST, type: 'A', value: ADDRESSES.mail });
      return lab;
    } catch (error) {
      await lab.stop();
      throw error;
    }
  }

  /** A host name that has no records yet. */
  newHost(): string {
    return SITE_NAMES.replace('*', `site-${++this.hostsNamed}`);
  }

  async addSite(options: SiteOptions = {}): Promise<Site> {
    const [site] = await this.addSites(1, options);
    return site;
  }

  async addSites(count: number, options: SiteOptions = {}): Promise<Site[]> {
    const hosts = Array.from({ length: count }, () => options.host ?? this.newHost());
    const folder = `${this.folder}/sites`;
    const locations = await this.locationsFor(options);
    const { addresses = [] } = options;
    const listening = addresses.map(
      (address) => `listen ${address}:80; listen ${address}:443 ssl;`,
    );
    await this.nginx.addServer(
      hosts,
      this.certificateFor(options),
      `${listening.join(' ')} root ${folder}/$host; ${options.nginx ?? ''} ${locations}`,
    );
    await this.dns.publish(
      ...hosts.map((name, index) => ({
        name,
        type: 'A' as const,
        value: addresses[index % addresses.length] ?? ADDRESSES.web,
      })),
    );
    const sites = hosts.map((host) => new Site(host, folder, this.nginx));
    for (const site of sites)
      site.publishFile('index.html', `<title>${site.host}</title><p>Fresh bread`);
    return sites;
  }

  async startPhp(settings: Record<string, string> = {}): Promise<Php> {
    const php = await startPhp(this.folder, settings);
    this.onStop(php.stop);
    return php;
  }

  installWordPress(databaseServer = process.env.TEST_MARIADB_URL): Promise<WordPress> {
    return installWordPress(this.folder, databaseServer);
  }

  /** Cleanups run last to first. */
  onStop(cleanup: () => unknown): void {
    this.cleanups.unshift(cleanup);
  }

  async stop(): Promise<void> {
    for (const cleanup of this.cleanups.splice(0)) await cleanup();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private certificateFor({ certificate = 'valid', host, issuer }: SiteOptions): Certificate {
    const names = host ? [host, `www.${host}`] : [SITE_NAMES];
    if (issuer) {
      const issued = issuer.issue(names);
      appendFileSync(issued.certificateFile, readFileSync(issuer.file));
      return issued;
    }
    switch (certificate) {
      case 'valid':
        return this.authority.issue(names);
      case 'expired':
        return this.authority.issue(names, -1);
      case 'wrong_name':
        return this.authority.issue(['other.example.net']);
      case 'untrusted':
        return new CertificateAuthority(this.folder, 'Unknown root').issue(names);
    }
  }

  private async locationsFor({ application, respond }: SiteOptions): Promise<string> {
    if (application) return phpLocations(application.root, application.php);
    if (!respond) return '';
    const socket = `${mkdtempSync(`${this.folder}/app-`)}/socket`;
    const server = createServer(respond).listen(socket);
    await once(server, 'listening');
    this.onStop(() => server.close().closeAllConnections());
    return proxyLocations(socket);
  }
}
