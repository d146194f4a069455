import {
  isStale,
  type Listing,
  type Lookups,
  type Vulnerability,
} from '../../../../core/advisories/data';
import type { Component } from '../../../../core/assessment';
import { dayOf } from '../../../../core/day';
import { isCommercial } from '../../../../core/software/commercial';
import { DAY } from '../../../../runtime/time';
import type { Copy } from '../copy';

type Kind = Component['kind'];

interface Values {
  listing: Listing;
  /** Null if the source does not know the slug. */
  flaws: Vulnerability[] | null;
  /** By host: until when it has asked to be left alone. */
  wait: number;
}

/** An answer that no site has needed for this long is dropped. */
const KEPT = 30 * DAY;

export function subjectOf({ kind, name }: Pick<Component, 'kind' | 'name'>): string {
  return `${kind} ${name.toLowerCase()}`;
}

/**
 * What the sources have said about single slugs. As a copy it has one line to an answer: its key, its
 * time and its JSON, between tabs. A report parses only those that it needs.
 */
export class Answers {
  private readonly lines = new Map<string, { at: number; json: string }>();
  private readonly latestAt = new Map<string, number>();

  constructor(copy?: Copy) {
    for (const line of copy?.body.toString().split('\n') ?? []) {
      const [key = '', at, json] = line.split('\t');
      if (json !== undefined) this.put(key, Number(at), json);
    }
  }

  get size(): number {
    return this.lines.size;
  }

  timeOf(what: keyof Values, subject: string): number | undefined {
    return this.lines.get(`${what} ${subject}`)?.at;
  }

  get<What extends keyof Values>(
    what: What,
    subject: string,
  ): { asOf: string; value: Values[What] } | undefined {
    const line = this.lines.get(`${what} ${subject}`);
    return line && { asOf: dayOf(line.at), value: JSON.parse(line.json) as Values[What] };
  }

  set<What extends keyof Values>(
    what: What,
    subject: string,
    value: Values[What],
    at: number,
  ): void {
    this.put(`${what} ${subject}`, at, JSON.stringify(value));
  }

  /** The day of the latest such answer. */
  latest(what: keyof Values): string | null {
    const at = this.latestAt.get(what);
    return at === undefined ? null : dayOf(at);
  }

  mentions(reference: string): boolean {
    const label = JSON.stringify(reference);
    const labels = [label, label.toUpperCase()];
    return [...this.lines].some(
      ([key, { json }]) =>
        key.startsWith('flaws') &&
        (key.endsWith(` ${reference}`) || labels.some((each) => json.includes(each))),
    );
  }

  /** These answers on top of the stored ones. */
  addedTo(stored: Copy | undefined, nowMs: number): Copy {
    const lines = [...new Map([...new Answers(stored).lines, ...this.lines])]
      .filter(([, { at }]) => nowMs - at < KEPT)
      .map(([key, { at, json }]) => `${key}\t${at}\t${json}\n`);
    const body = Buffer.from(lines.join(''));
    return { asOf: dayOf(nowMs), count: lines.length, attribution: '', body, savedAt: nowMs };
  }

  private put(key: string, at: number, json: string): void {
    const what = key.slice(0, key.indexOf(' '));
    this.lines.set(key, { at, json });
    this.latestAt.set(what, Math.max(at, this.latestAt.get(what) ?? 0));
  }
}

/** An index has its slugs in order, each between two line ends. Halving it spares megabytes of reading. */
export function isIndexed(index: Copy | undefined, slug: string): boolean {
  if (index === undefined) return false;
  const { body } = index;
  const wanted = slug.toLowerCase();
  let [low, high] = [1, body.length];
  while (low < high) {
    const start = body.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
    const end = body.indexOf('\n', start);
    const line = body.toString('latin1', start, end);
    if (line === wanted) return true;
    if (line < wanted) low = end + 1;
    else high = start;
  }
  return false;
}

export function lookupsOf(answers: Answers, indexes: Record<Kind, Copy | undefined>): Lookups {
  const listed = new Map<string, boolean>();
  return {
    get asOf() {
      return answers.latest('flaws');
    },
    listingOf(kind, name) {
      const found = answers.get('listing', subjectOf({ kind, name }));
      return found && { ...found.value, asOf: found.asOf };
    },
    flawsOf(kind, name) {
      const found = answers.get('flaws', subjectOf({ kind, name }));
      return found && { flaws: found.value, asOf: found.asOf };
    },
    isListed(kind, name, now) {
      const index = indexes[kind];
      const subject = subjectOf({ kind, name });
      if (!listed.has(subject))
        listed.set(subject, isCommercial(kind, name) || isIndexed(index, name));
      if (listed.get(subject)) return true;
      return index === undefined || isStale(index, 'releases', now) ? undefined : false;
    },
    mentions: (reference) => answers.mentions(reference),
  };
}
