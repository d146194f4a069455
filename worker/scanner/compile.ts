import type { Script } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { analyze } from '../../core/analyze';
import type { SiteTask } from '../channel';
import type { Connect } from './link';
import { Unreachable } from './obstacle';
import { scanSite } from './site/scan';
import type { Trust } from './tls';
import { inMemory } from './warm-up';

/** This bundle, as the launcher runs it. */
declare const script: Script;

const SAMPLE_PAGE = `<!doctype html><html lang="en"><title>Sample &amp; page</title>
  <meta name="generator" content="WordPress 6.8.2">
  <link rel="stylesheet" href="/wp-content/themes/sample/style.css?ver=1.4">
  <style>.away { display: none }</style><script>window.sample = { on: true };</script>
  <script src="/wp-includes/js/jquery/jquery.min.js?ver=3.7.1"></script>
  <script src="/wp-content/plugins/sample/sample.js?ver=2.1.0"></script>
  <nav><a href="/about/">About</a><a class="away" href="https://other.invalid/">Other</a></nav>
  <h1>Sample</h1><p>Some words for a visitor to read.</p>
  <!-- A comment --><form action="/"><img src="/wp-content/uploads/sample.jpg"></form>`;

const SAMPLE_SCRIPT = `/*! jQuery v3.7.1 | (c) OpenJS Foundation */
  !function (a, b) { "use strict"; var c = [1, "two", /three/g, { four: null }], d = a => \`\${a}\`;
    class E { f() { return this.g ?? new Date(); } }
    for (let h = 0; h < c.length; h++) if (typeof c[h] === "string") continue; else b.i = !h ? d(h) : -h;
    for (const j in b) switch (j) { case "k": break; default: while (a.l) a.l--; }
    try { a.style.display = String.fromCharCode(110) + "one"; } catch (m) { throw m; }
  }(window, {});`;

/** By how their paths end. */
const SAMPLE_FILES = Object.entries({
  '/robots.txt': 'User-agent: *\nDisallow: /private/\n',
  '/sitemap.xml': '<urlset><url><loc>http://sample.invalid/about/</loc></url></urlset>',
  '/style.css': '/*\nTheme Name: Sample\nVersion: 1.4\n*/',
  '/readme.txt': '=== Sample ===\nStable tag: 2.1.0\n',
  '/about/': SAMPLE_PAGE.replace('Sample &amp; page', 'About'),
  '.js': SAMPLE_SCRIPT,
});

const SAMPLE_TASK: SiteTask = {
  kind: 'site_scan',
  profile: 'site-care-v1',
  reach: { pages: 1, secondLookMs: 0 },
  target: 'http://sample.invalid/',
  hosts: ['sample.invalid'],
  userAgent: 'sample',
  maxRequests: 30,
  lastRequestMs: 20_000,
};

function sampleAnswer(request: string): Buffer {
  const [, path = ''] = request.split(/[ ?]/);
  const body = SAMPLE_FILES.find(([ending]) => path.endsWith(ending))?.[1] ?? SAMPLE_PAGE;
  const type = path.endsWith('/') ? 'text/html' : 'text/plain';
  const packed = gzipSync(body);
  const head = `HTTP/1.1 200 OK\r\nServer: nginx/1.26.0\r\nContent-Type: ${type}\r\nContent-Encoding: gzip\r\nContent-Length: ${packed.length}\r\n\r\n`;
  return Buffer.concat([Buffer.from(head), packed]);
}

/** V8's code for all that has run so far, gzipped and in base64. It compiles a function only when it is called. */
export async function compiledCode(trust: Trust): Promise<string> {
  analyze({
    url: 'https://sample.invalid/',
    status: 200,
    headers: [
      ['content-type', 'text/html'],
      ['server', 'nginx/1.26.0'],
      ['x-powered-by', 'PHP/8.3.0'],
    ],
    body: Buffer.from(SAMPLE_PAGE),
  });
  const connect: Connect = (origin, delayMs) =>
    origin.startsWith('http:')
      ? inMemory(sampleAnswer)(origin, delayMs)
      : Promise.reject(new Unreachable({ reason: 'connection_refused', detail: '' }));
  await scanSite(SAMPLE_TASK, connect, trust);
  // Unpacked, it would not fit into one frame.
  return gzipSync(script.createCachedData(), { level: 1 }).toString('base64');
}
