import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { BUNDLED_ADVISORIES } from '../../core/advisories/bundled';
import type { Lab } from './lab';
import { ADDRESSES } from './network';
import { proxyLocations } from './site';

export interface Published {
  name?: string;
  /** The newest release. Without it and `closed`, the directory does not have the slug. */
  version?: string;
  /** `YYYY-MM-DD`; today unless given. */
  updated?: string;
  closed?: { on: string; reason: string };
  authors?: string[];
  flaws?: { cve: string; below: string; score?: number }[];
}

const SOURCE_HOSTS = [
  'api.wordpress.org',
  'plugins.svn.wordpress.org',
  'themes.svn.wordpress.org',
  'www.wpvulnerability.net',
  'raw.githubusercontent.com',
  'endoflife.date',
  'www.php.net',
  'www.wordfence.com',
];

/** Answers as the sources of advisories do. Change what it holds at any time. */
export class AdvisorySources {
  readonly plugins: Record<string, Published> = {};
  readonly themes: Record<string, Published> = {};
  /** In retire.js's form. */
  readonly libraries: Record<string, object> = {
    jquery: {
      vulnerabilities: [
        {
          below: '3.5.0',
          severity: 'medium',
          identifiers: { summary: 'Markup can run as script', CVE: ['CVE-2020-11022'] },
          info: ['https://example.org/advisories/jquery'],
        },
      ],
    },
  };
  /** By product and series: the last day of support. */
  readonly support: Record<string, Record<string, string | null>> = {
    php: { ...BUNDLED_ADVISORIES.phpSupport.lastDay },
    drupal: { 7: '2025-01-05', '11.3': null },
    joomla: { 3: '2023-08-17', 6: null },
    typo3: { 11: '2024-10-31', 14: null },
  };
  /** The newest is the latest, and the others are outdated. */
  wordpress = [BUNDLED_ADVISORIES.wordpress.latest];
  wordfence = { key: 'a-wordfence-key', feed: {} };
  /** By host: an answer in place of the usual one. */
  readonly broken: Record<string, (response: ServerResponse) => void> = {};
  /** Every request, without its scheme. */
  readonly requests: string[] = [];

  /** At their real names. */
  static async start(lab: Lab): Promise<AdvisorySources> {
    const sources = new AdvisorySources();
    const socket = `${mkdtempSync(`${lab.folder}/sources-`)}/socket`;
    const server = createServer((request, response) =>
      sources.answer(`${request.headers.host}${request.url}`, request, response),
    ).listen(socket);
    await once(server, 'listening');
    lab.onStop(() => server.close().closeAllConnections());
    const certificate = lab.authority.issue(SOURCE_HOSTS);
    await lab.nginx.addServer(
      SOURCE_HOSTS,
      certificate,
      `root /nonexistent; ${proxyLocations(socket)}`,
    );
    await lab.dns.publish(
      ...SOURCE_HOSTS.map((name) => ({ name, type: 'A' as const, value: ADDRESSES.web })),
    );
    return sources;
  }

  answer(address: string, request: IncomingMessage, response: ServerResponse): void {
    this.requests.push(address);
    const url = new URL(`https://${address}`);
    if (this.broken[url.host]) return this.broken[url.host](response);
    const isRefused =
      url.host === 'www.wordfence.com' &&
      request.headers.authorization !== `Bearer ${this.wordfence.key}`;
    const document = this.documentAt(url);
    response.statusCode = isRefused ? 401 : document === undefined ? 404 : 200;
    response.end(
      isRefused ? '' : typeof document === 'string' ? document : JSON.stringify(document),
    );
  }

  private documentAt({ host, pathname, searchParams }: URL): unknown {
    const [, first, second, , fourth] = pathname.split('/');
    const shelfOf = (word: string) => (word.startsWith('plugin') ? this.plugins : this.themes);
    switch (host) {
      case 'plugins.svn.wordpress.org':
      case 'themes.svn.wordpress.org':
        return indexOf(shelfOf(host));
      case 'api.wordpress.org':
        if (first === 'core') {
          const states = this.wordpress.map((it, at, all) => [
            it,
            at === all.length - 1 ? 'latest' : 'outdated',
          ]);
          return Object.fromEntries(states);
        }
        return Object.fromEntries(
          (searchParams.get('request[slugs]') ?? '')
            .split(',')
            .map((slug) => [slug, listingOf(first, slug, shelfOf(first)[slug])]),
        );
      case 'www.wpvulnerability.net':
        return flawsOf(second, shelfOf(first)[second]);
      case 'raw.githubusercontent.com':
        return this.libraries;
      case 'endoflife.date': {
        const releases = Object.entries(this.support[fourth]).map(([name, eolFrom]) => ({
          name,
          eolFrom,
        }));
        return { schema_version: '1.2.0', result: { name: fourth, releases } };
      }
      case 'www.php.net':
        return phpReleases();
      default:
        return this.wordfence.feed;
    }
  }
}

function indexOf(shelf: Record<string, Published>): string {
  const items = Object.entries(shelf)
    .filter(([, { version, closed }]) => version ?? closed)
    .map(([slug]) => `<li><a href="${slug}/">${slug}/</a></li>`);
  return `<html><body><ul>\n<li><a href="unrelated/">unrelated/</a></li>\n${items.join('\n')}\n</ul></body></html>`;
}

function listingOf(shelf: string, slug: string, published: Published = {}): object {
  const { name = slug, version, closed, authors = [] } = published;
  const { updated = new Date().toISOString().slice(0, 10) } = published;
  if (closed)
    return {
      error: 'closed',
      name,
      slug,
      closed: true,
      closed_date: closed.on,
      reason: closed.reason,
    };
  if (!version) return { error: shelf === 'plugins' ? 'Plugin not found.' : 'Theme not found' };
  if (shelf === 'themes')
    return { name, slug, version, last_updated: updated, author: { author: authors[0] ?? false } };
  const contributors = authors.length > 0 ? Object.fromEntries(authors.map((it) => [it, {}])) : [];
  return { name, slug, version, last_updated: `${updated} 11:42pm GMT`, contributors };
}

function flawsOf(slug: string, published: Published | undefined): object {
  const name = published ? (published.name ?? slug) : null;
  const vulnerability = published?.flaws?.map(({ cve, below, score = 7.5 }) => ({
    uuid: `record-of-${cve}`,
    name: `${name} [${slug}] < ${below}`,
    operator: {
      min_version: null,
      min_operator: null,
      max_version: below,
      max_operator: 'lt',
      unfixed: '0',
    },
    source: [{ id: cve, name: cve, link: `https://www.cve.org/CVERecord?id=${cve}` }],
    impact: { cvss: { score: `${score}` } },
  }));
  return {
    error: 0,
    message: null,
    data: { name, closed: 0, vulnerability: vulnerability ?? null },
  };
}

function phpReleases(): object {
  const releases = Object.values(BUNDLED_ADVISORIES.phpReleases.branches).flatMap(
    ({ latest, security }) =>
      [latest, ...security].map((it) => [
        it,
        { date: '', tags: security.includes(it) ? ['security'] : [] },
      ]),
  );
  return Object.fromEntries(releases);
}
