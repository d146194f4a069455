import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyze } from '../core';
import { type Benchmark, percentile } from './benchmark';

const ROUNDS = 7;
const folder = process.env.CT_SCAN_BENCH_PAGES;

/** The saved pages in the folder that CT_SCAN_BENCH_PAGES names, or else made-up ones. */
export function benchPages(): Buffer[] {
  return folder ? savedPages(folder) : Array.from({ length: 50 }, (_, n) => madeUpPage(n));
}

export const analyzeSpeed: Benchmark = async () => {
  const pages = benchPages();
  const nested = (depth: number) => [Buffer.from('<div>'.repeat(depth))];
  return [
    figure(`analyze, ${pages.length} ${folder ? 'saved' : 'generated'} pages`, pages),
    figure('analyze, 100,000 nested tags', nested(100_000)),
    figure('analyze, 1,000,000 nested tags', nested(1_000_000)),
  ];
};

function figure(name: string, bodies: Buffer[]) {
  const bytes = bodies.reduce((sum, body) => sum + body.length, 0);
  const headers = [['Content-Type', 'text/html; charset=utf-8']] as const;
  const speeds = Array.from({ length: ROUNDS }, () => {
    const before = process.cpuUsage();
    for (const body of bodies) analyze({ url: 'https://example.com/', status: 200, headers, body });
    const { user, system } = process.cpuUsage(before);
    return bytes / (user + system);
  });
  return { name, ours: Math.round(percentile(speeds, 50)), peer: null, unit: 'MB per CPU second' };
}

function savedPages(folder: string): Buffer[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const pages = names.filter((name) => /\.html?$/i.test(name));
  if (pages.length === 0) throw new Error(`CT_SCAN_BENCH_PAGES: no .html file in ${folder}`);
  return pages.map((name) => readFileSync(join(folder, name)));
}

export function madeUpPage(seed: number): Buffer {
  const repeat = (count: number, make: (n: number) => string) =>
    Array.from({ length: count }, (_, n) => make(n)).join('\n');
  return Buffer.from(`<!doctype html><html><head><title>Page ${seed}</title>
<meta name="generator" content="WordPress 6.8.1">
${repeat(20, (n) => `<script src="/wp-content/plugins/plugin${n}/main.js?ver=1.${n}"></script>`)}
<style>${repeat(500, (n) => `.item-${n} { margin: ${n}px auto; color: #333 }`)}</style></head><body>
${repeat(
  100 + seed * 10,
  (n) => `<article class="item item-${n}"><h2><a href="/post/${n}/?a=1&amp;b=2">Post ${n}</a></h2>
<img src="/wp-content/uploads/${n}.jpg" alt=""><p>${'Café, bread &amp; more words. '.repeat(8)}</p></article>`,
)}</body></html>`);
}
