import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { type AddressInfo, connect, type Server, type Socket } from 'node:net';
import type { Network, TxtAnswer } from '../../../worker';
import { type Certificate, CertificateAuthority } from '../../lab/certificates';

export const DOMAIN = 'bakery.example.com';
/** Reserved for tcpmux, which nothing runs. */
export const CLOSED_PORT = 1;

export type Handler = (response: http.ServerResponse, request: http.IncomingMessage) => void;

export function answer(status: number, body: string | Buffer = '', headers = {}): Handler {
  return (response) => response.writeHead(status, headers).end(body);
}

export function page(html: string | Buffer, headers = {}): Handler {
  return answer(200, html, { 'content-type': 'text/html', ...headers });
}

export function redirect(location: string, headers = {}): Handler {
  return answer(301, '', { location, ...headers });
}

export function raw(bytes: string): Handler {
  return (response) => response.socket?.end(bytes);
}

export const hang: Handler = () => undefined;

export interface Hit {
  /** Like `https /robots.txt`. */
  what: string;
  headers: http.IncomingHttpHeaders;
  startedAt: number;
  endedAt?: number;
}

export class Site {
  /** By path, or by scheme and path. The rest is 404. */
  routes: Record<string, Handler> = {};
  readonly hits: Hit[] = [];
  readonly dialled: string[] = [];
  lookUp = (): string[] => [this.address];
  txt = (): TxtAnswer => ({ records: [], cname: null });
  /** A loopback port that takes the place of the web server's. */
  divertedTo: number | undefined;
  /** The same for one port only. */
  readonly ports: Record<number, number> = {};

  constructor(
    readonly host: string,
    readonly address: string,
  ) {}

  get target(): string {
    return `https://${this.host}/`;
  }

  get requests(): string[] {
    return this.hits.map(({ what }) => what);
  }

  refuseConnections(): void {
    this.divertedTo = CLOSED_PORT;
  }
}

/** Real web servers on loopback. A site's public address is only a name that `dial` maps to them. */
export class FakeInternet implements Network {
  readonly authority: CertificateAuthority;
  private readonly sites: Site[] = [];
  private readonly servers: Server[] = [];
  private readonly sockets = new Set<Socket>();
  readonly ports: Record<number, number> = {};

  /** By question, as in `MX example.com`. Without it, every question about a domain fails. */
  zone: Record<string, string[]> | undefined;
  readonly questions: string[] = [];

  constructor(folder: string) {
    this.authority = new CertificateAuthority(folder, 'Worker test CA');
  }

  readonly resolver = {
    addresses: async (host: string) => this.siteAt(host)?.lookUp() ?? [],
    txt: async (name: string) => this.siteAt(name.replace(/^_ct-scan-challenge[.-]/, ''))!.txt(),
    records: async (type: string, name: string) => {
      this.questions.push(`${type} ${name}`);
      if (this.zone === undefined) throw new Error('no answer');
      return this.zone[`${type} ${name}`] ?? [];
    },
    isWorking: async () => true,
  };

  hasRoute = async () => true;

  dial(address: string, port: number): Socket {
    const site = this.sites.find((candidate) => candidate.address === address);
    site?.dialled.push(`${address}:${port}`);
    return connect(
      site ? (site.divertedTo ?? site.ports[port] ?? this.ports[port]!) : CLOSED_PORT,
      '127.0.0.1',
    );
  }

  async listen(): Promise<void> {
    this.ports[80] = await this.add(http.createServer(this.serve('http')));
    this.ports[443] = await this.addTlsServer(this.authority.issue([`*.${DOMAIN}`]));
  }

  addTlsServer(
    { certificateFile, keyFile }: Certificate,
    options: https.ServerOptions = {},
  ): Promise<number> {
    const identity = { cert: readFileSync(certificateFile), key: readFileSync(keyFile) };
    return this.add(https.createServer({ ...identity, ...options }, this.serve('https')));
  }

  async add(server: Server): Promise<number> {
    this.servers.push(server);
    server.on('connection', (socket) => this.sockets.add(socket));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  }

  async twinOf({ host }: Site, routes?: Site['routes']): Promise<Site> {
    const twin = this.site(routes, `www.${host}`);
    twin.ports[443] = await this.addTlsServer(this.authority.issue([twin.host]));
    return twin;
  }

  site(routes: Site['routes'] = { '/': page('<title>Home</title>') }, host?: string): Site {
    const number = this.sites.length + 1;
    const site = new Site(host ?? `site${number}.${DOMAIN}`, `11.0.0.${number}`);
    site.routes = routes;
    this.sites.push(site);
    return site;
  }

  close(): void {
    for (const server of this.servers) server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private siteAt(host: string | undefined): Site | undefined {
    return this.sites.find((site) => site.host === host);
  }

  private serve(scheme: string): http.RequestListener {
    return (request, response) => {
      const site = this.siteAt(request.headers.host)!;
      const what = `${scheme} ${request.url}`;
      const hit: Hit = { what, headers: request.headers, startedAt: performance.now() };
      site.hits.push(hit);
      response.on('close', () => (hit.endedAt = performance.now()));
      (site.routes[what] ?? site.routes[String(request.url)] ?? answer(404))(response, request);
    };
  }
}
