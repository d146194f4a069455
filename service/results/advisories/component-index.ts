import type { FlawList, Vulnerability } from '../../../core/advisories/data';
import type { Copy } from './copy';

// One line to a plugin, theme or library: its key, a tab, and its vulnerabilities as JSON.
// A report parses only the lines that it needs.

function keyOf(kind: string, slug: string): string {
  return JSON.stringify([kind, slug.toLowerCase()]);
}

export class IndexWriter {
  // Held as JSON: a string from the parser would keep its whole chunk of the download alive.
  private readonly entries = new Map<string, string[]>();
  length = 0;

  add(kind: string, slug: string, vulnerability: Vulnerability): void {
    const key = keyOf(kind, slug);
    const entry = JSON.stringify(vulnerability);
    const others = this.entries.get(key);
    if (others === undefined) this.entries.set(key, [entry]);
    else others.push(entry);
    this.length += entry.length;
  }

  toBuffer(): Buffer {
    return Buffer.concat(
      Array.from(this.entries, ([key, entries]) => Buffer.from(`${key}\t[${entries.join()}]\n`)),
    );
  }
}

export function openIndex({ asOf, attribution, body }: Copy): FlawList {
  let lines: Map<string, number> | undefined;
  return {
    asOf,
    attribution,
    vulnerabilitiesOf(kind, slug) {
      lines ??= findLines(body);
      const start = lines.get(keyOf(kind, slug));
      if (start === undefined) return [];
      return JSON.parse(body.toString('utf8', start, body.indexOf('\n', start))) as Vulnerability[];
    },
    mentions(reference) {
      const text = JSON.stringify(reference).slice(1, -1);
      const places = [
        `,"${text}"]\t`,
        `"cve":"${text.toUpperCase()}"`,
        `/id/${text}"`,
        `"url":"${text}"`,
      ];
      return places.some((place) => body.includes(place));
    },
  };
}

function findLines(body: Buffer): Map<string, number> {
  const lines = new Map<string, number>();
  for (let start = 0; start < body.length; start = body.indexOf('\n', start) + 1 || body.length) {
    const tab = body.indexOf('\t', start);
    lines.set(body.toString('utf8', start, tab), tab + 1);
  }
  return lines;
}
