import { decodeXML } from 'entities/decode';
import type { Page } from '../observation';

const MAX_ADDRESSES = 2000;
const MAX_NAMED_SITEMAPS = 20;
const LOCATION = /<loc>\s{0,99}(?:<!\[CDATA\[)?([^<\]\s]{1,2048})/g;

/** The addresses in a robots.txt's `Sitemap:` lines. */
export function sitemapsNamedIn(robots: Page | null | undefined): string[] {
  const text = new TextDecoder().decode(robots?.body);
  return [...text.matchAll(/^[ \t]*sitemap[ \t]*:[ \t]*([^\s#]+)/gim)]
    .slice(0, MAX_NAMED_SITEMAPS)
    .map(([, address = '']) => address);
}

/** An index lists sitemaps, and any other sitemap lists pages. A web page in its place lists nothing. */
export function readSitemap({ body }: Page): { sitemaps: string[]; pages: string[] } {
  const text = new TextDecoder().decode(body);
  const root = /<(sitemapindex|urlset)[\s>]/.exec(text)?.[1];
  const addresses: string[] = [];
  for (const [, address = ''] of root === undefined ? [] : text.matchAll(LOCATION)) {
    if (addresses.push(decodeXML(address)) === MAX_ADDRESSES) break;
  }
  if (root !== 'sitemapindex') return { sitemaps: [], pages: addresses };
  const rank = (address: string): number =>
    /page[^/]*$/.test(address) ? 0 : /(post|product)[^/]*$/.test(address) ? 1 : 2;
  return { sitemaps: addresses.sort((a, b) => rank(a) - rank(b)), pages: [] };
}
