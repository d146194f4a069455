import type { PageContent, Passage } from '../../page-content';
import { outlinePage } from '../../page-outline';
import { isExecutable } from '../../page-resources';
import { fromBase64, fromPercent } from './decoders';
import { type Effect, findEffects } from './effects';
import { GAP } from './fold';
import { runsOf, statementEnds } from './statements';

/** What a page's own code would do, with every layer of it unwrapped. */
export interface PageScripts {
  /** `decoded` is kept only where the address itself was out of a reader's sight. */
  effects: Effect[];
  /** The markup that it writes. */
  written: PageContent[];
  /** Where it sends visitors after asking whether a search engine sent them. */
  forSearchers: string[];
  /** Where it sends phones, and them alone, as the page loads. */
  forPhones: string[];
  /** A limit was reached, so some code went unread. */
  overflowed: boolean;
}

const LIMITS = { layers: 6, parsedCharacters: 1_500_000, work: 1_000_000, effects: 20_000 };
/** For all the script files of one scan together. */
const FILE_CHARACTERS = 600_000;
const [SHORT, MIDDLING] = [1500, 12_000];
const CLEAR_DISGUISE =
  /eval\((?:function\(p,|atob|unescape|decodeURI|String|window)|_0x[\da-f]{4}|(?:\\x[4-7][\da-f]){4}|(?:\\u00[4-7][\da-f]){4}|(?:atob|unescape)\(["'`][^"'`]{16}|fromCharCode\(\d+, ?\d+, ?\d/;
// Parsing is the slow part, so it takes a reason. The longer a script, the stronger that must be.
const REASONS: [maxLength: number, reason: RegExp][] = [
  [
    SHORT,
    /["'<]iframe|\.style(?:\.(?:display|visibility|left|top|cssText|height|opacity|fontSize)|\[|\s?=)|\.(?:hide|css)\(|\(["']style["'],|\.join\((?:""|'')|[a-z]["'] ?\+ ?["'][a-z]|["']\.(?:replace|split)\(|location(?:\.href|["']\](?:\[.href.\])?|\[.href.\])?\s{0,9}=[^=]|location["'\].[]{1,4}(?:replace|assign)|_self|document\.write|%3[Cc]/,
  ],
  [
    MIDDLING,
    /atob|fromC(?:harCode|odePoint)|unescape|eval\b|\bFunction\(|reverse\(|\\(?:x|u00|u\{)[67]|\\1[4-6]\d|%[67][\dA-Fa-f]%|%3[Cc](?:script|iframe)|document\.write|location(?:\.href)?\s{0,9}=\s{0,9}["'`](?:http|\/\/)|location\.(?:replace|assign)\(\s{0,9}["'`]|\[.shift.\]|polyfill\.|bootc(?:dn|ss)\.|staticfile\./,
  ],
  [Infinity, CLEAR_DISGUISE],
];
/** Code that is kept somewhere else on the page: in an attribute, or in another script. */
const RUNS_WHAT_IS_ELSEWHERE = /(?:eval|Function|write)\((?:window\.)?atob\([a-z_$]/;
/** Types under which speed plugins keep a script until they run it. */
const PUT_OFF = /javascript|lazy|delay|rocket/i;
const SEARCH_ENGINE = /\b(?:google|bing|yahoo|yandex|baidu|duckduckgo)\b(?!-|\.com\/\w)/i;
const PHONE = /android|iphone|mobi/i;
const MODULE_SYNTAX =
  /(?<=^|[;}\n])(?:(?:import|export)[\w\s$,*{}]{0,1000}?(?:\bfrom\s?|(?<=import\s?))["'][^"']{1,500}["']|export\s?\{[\w\s$,]*\}|export (?:default )?)/g;
const ADDRESSES = /https?:\/\/[a-z\d.-]+/gi;

export function readScripts(content: PageContent, source: string): PageScripts {
  const reader = new ScriptReader(source);
  reader.readMarkup(content, IN_SIGHT);
  return reader.finish();
}

/**
 * Reads the script files of one scan. A library is passed over for the price of a search, while what
 * was put before, after or between libraries is read as if it stood in the page.
 */
export function readScriptFiles(files: readonly string[]): PageScripts[] {
  const allowance = { left: FILE_CHARACTERS };
  const readers = files.map(() => new ScriptReader('', allowance));
  const pieces = files.flatMap((file, index) => piecesOf(file).map((code) => ({ code, index })));
  // Short ones first, so that no bundle uses up the allowance before a line at its end is read.
  for (const { code, index } of pieces.sort((a, b) => a.code.length - b.code.length))
    readers[index]?.readPiece(code);
  return readers.map((reader) => reader.finish());
}

function piecesOf(file: string): string[] {
  if (file.length <= SHORT) return [file];
  const ends = statementEnds(file) ?? Array.from(file.matchAll(/\n/g), ({ index }) => index);
  const runs = runsOf(file, ends, MIDDLING);
  const short = runsOf(file, ends, SHORT);
  // An obfuscator's table of strings and the code that uses it can lie in different runs.
  const disguised = runs.map((run) => /_0x[\da-f]{4}/.test(run));
  const together = runs.splice(
    disguised.indexOf(true),
    disguised.includes(true) ? disguised.lastIndexOf(true) - disguised.indexOf(true) + 1 : 0,
  );
  const edges = [short[0] ?? '', short.at(-1) ?? ''].filter(({ length }) => length <= SHORT);
  return [...edges, ...runs, together.reverse().join('')];
}

function givesReason(code: string): boolean {
  return REASONS.some(([length, reason]) => code.length <= length && reason.test(code));
}

function dataOf(address: string): string {
  const comma = address.indexOf(',');
  const data = fromPercent(address.slice(comma + 1));
  return /;\s?base64$/i.test(address.slice(0, comma)) ? fromBase64(data) : data;
}

interface Origin {
  decoded: boolean;
  always: boolean;
  layer: number;
}

const IN_SIGHT: Origin = { decoded: false, always: true, layer: 0 };

class ScriptReader {
  private readonly effects: Effect[] = [];
  private readonly written: PageContent[] = [];
  private readonly budget = { left: LIMITS.work };
  private readonly seen = new Set<string>();
  private readonly forSearchers: string[] = [];
  private readonly forPhones: string[] = [];
  private overflowed = false;

  constructor(
    private unsearched: string,
    private readonly allowance = { left: LIMITS.parsedCharacters },
  ) {}

  finish(): PageScripts {
    const { effects, written, forSearchers, forPhones } = this;
    const overflowed = this.overflowed || this.budget.left <= 0;
    return { effects, written, forSearchers, forPhones, overflowed };
  }

  readMarkup({ scripts, handlers }: PageContent, origin: Origin): void {
    // Speed plugins wrap every inline script as data, because only a script with an address can be deferred.
    const wrapped = scripts.filter(({ element: { attributes } }) =>
      attributes.get('src')?.startsWith('data:'),
    );
    for (const { text, element } of scripts) {
      const { attributes, inert } = element;
      const runsAtOnce = isExecutable(attributes);
      if (inert || !(runsAtOnce || PUT_OFF.test(attributes.get('type') ?? ''))) continue;
      const from = { ...origin, always: origin.always && runsAtOnce };
      const address = attributes.get('src')?.trim();
      if (address === undefined) this.readIfWorthIt(text, from);
      else if (/^data:/i.test(address)) {
        const isWrapped = attributes.has('defer') && (wrapped.length > 1 || attributes.has('id'));
        this.readIfWorthIt(dataOf(address), { ...from, decoded: from.decoded || !isWrapped });
      }
    }
    for (const handler of handlers) this.readHandler(handler, origin);
  }

  private readHandler({ text, element }: Passage, origin: Origin): void {
    if (!element.inert)
      this.readIfWorthIt(text, { ...origin, always: origin.always && element.tag === 'body' });
  }

  /** Part of a module cannot be parsed with imports and exports, whose names are in other parts. */
  readPiece(code: string): void {
    if (!givesReason(code)) return;
    if (code.length > this.allowance.left) this.overflowed = true;
    else this.readCode(code.replace(MODULE_SYNTAX, ''), IN_SIGHT);
  }

  private readIfWorthIt(code: string, origin: Origin): void {
    if (origin.decoded || givesReason(code)) this.readCode(code, origin);
  }

  private readCode(code: string, origin: Origin): void {
    if (!this.admit(code, origin)) return;
    const effects = findEffects(code, this.budget);
    if (RUNS_WHAT_IS_ELSEWHERE.test(code) && effects?.some(({ text }) => text === GAP))
      this.searchPage(origin);
    // The old way to load a counter: only the brackets are escaped, and the address is in plain sight.
    const isOldIdiom = !origin.decoded && code.includes('%3Cscript ');
    for (const effect of effects ?? []) {
      const rest = effect.asks ? code.replaceAll(effect.text, '') : '';
      if (effect.asks === 'referrer' && SEARCH_ENGINE.test(rest))
        this.forSearchers.push(effect.text);
      if (effect.asks === 'userAgent' && origin.always && PHONE.test(rest))
        this.forPhones.push(effect.text);
      const from = {
        decoded: origin.decoded || effect.decoded,
        always: origin.always && effect.always,
        layer: origin.layer + 1,
      };
      if (effect.text === GAP) continue;
      if (effect.kind === 'runs') this.readIfWorthIt(effect.text, from);
      else if (effect.kind === 'writes') this.readWritten(effect.text, from, isOldIdiom);
      else this.add(effect.kind, effect.text, from);
    }
    // Where decoded code goes on to use an address that could not be traced, any that it names may be the one.
    if (origin.decoded && (effects?.some(({ text }) => text.startsWith(GAP)) ?? /[(=]/.test(code)))
      for (const [address] of code.matchAll(ADDRESSES))
        this.add('loads', address, { ...origin, always: false });
  }

  private searchPage({ layer }: Origin): void {
    const source = this.unsearched;
    this.unsearched = '';
    const origin = { decoded: true, always: false, layer: layer + 1 };
    for (const [encoded] of source.matchAll(/[A-Za-z\d+/]+/g)) {
      const text = encoded.length > 40 ? fromBase64(encoded) : '';
      if (!text.includes('://') || /^[{[]|[^\s -~]/.test(text)) continue;
      if (text.startsWith('<')) this.readWritten(text, origin);
      else if (text.includes('(')) this.readCode(text, origin);
    }
  }

  private readWritten(markup: string, origin: Origin, isOldIdiom = false): void {
    if (!/<(script|iframe|style|meta|h1)/i.test(markup) && !origin.decoded) return;
    if (!this.admit(markup, origin)) return;
    const { content, resources } = outlinePage(markup);
    const from = { ...origin, decoded: origin.decoded && !isOldIdiom };
    this.written.push(content);
    const fetched = resources.filter(({ kind }) => kind === 'script' || kind === 'embed');
    for (const { address } of [...fetched, ...(from.decoded ? content.links : [])])
      this.add('loads', address, from);
    for (const { text } of content.styles) this.add('styles', text, from);
    const target = /url\s?=\s?["']?([^"']+)/i.exec(content.refresh ?? '')?.[1];
    if (target !== undefined) this.add('leads', target, from);
    this.readMarkup(content, from);
  }

  private admit(text: string, { decoded, always, layer }: Origin): boolean {
    const key = `${Number(decoded)}${Number(always)}${text}`;
    if (this.seen.has(key)) return false;
    const fits = layer <= LIMITS.layers && text.length <= this.allowance.left;
    if (!fits) this.overflowed = true;
    else {
      this.allowance.left -= text.length + 100;
      this.seen.add(key);
    }
    return fits;
  }

  private add(kind: Effect['kind'], text: string, { decoded, always }: Origin): void {
    if (this.effects.length < LIMITS.effects) this.effects.push({ kind, text, decoded, always });
    else this.overflowed = true;
  }
}
