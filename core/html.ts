import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { decodeHTMLAttribute } from 'entities/decode';
import sniffEncoding from 'html-encoding-sniffer';
import { SkippingTokenizer } from './html-tokenizer';

export interface HtmlVisitor {
  /** Most attributes matter to nobody, and skipping them saves a good part of the time. */
  wants(tag: string, attribute: string): boolean;
  /** `start` and `end` are where the tag's `<` and `>` are. */
  open(name: string, attributes: ReadonlyMap<string, string>, start: number, end: number): void;
  close(name: string): void;
  /** As written, entities and all. `offset` is where it starts in the page. */
  text(text: string, offset: number): void;
  comment(text: string): void;
}

// Far above any real tag. Without them, one tag could fill the sandbox's memory.
const MAX_ATTRIBUTES = 1024;
const MAX_ATTRIBUTE_LENGTH = 65_536;
const NO_ATTRIBUTES: ReadonlyMap<string, string> = new Map();

const RECENT_NAMES = Array.from({ length: 1021 }, () => '');

export function isHtmlType(contentType: string): boolean {
  return /^\s*(text\/html|application\/xhtml\+xml)\s*([;,]|$)/i.test(contentType);
}

/** Whether a body starts like a web page, whatever it is labelled as. */
export function looksLikeHtml(body: Uint8Array): boolean {
  const start = new TextDecoder().decode(body.subarray(0, 1024));
  return (
    /^\s*</.test(start) && /<(!doctype\s+html|html|head|body|meta|script|title)[\s>]/i.test(start)
  );
}

/** Decodes a page as a browser would, except that an unlabelled one is read as UTF-8. */
export function decodeHtml(body: Uint8Array, contentType: string): string {
  const encoding = sniffEncoding(body, {
    transportLayerEncodingLabel: /;\s*charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1],
    defaultEncoding: 'UTF-8',
  });
  return legacyHookDecode(body, encoding);
}

/** All the attributes of one start tag. A tokenizer takes longer to set up than this takes in all. */
export function readAttributes(tag: string): ReadonlyMap<string, string> {
  const attributes = new Map<string, string>();
  const pattern = /([^\s/>][^\s/>=]*)\s*(?:=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/g;
  pattern.lastIndex = tag.search(/[\s/>]/);
  for (let found; attributes.size < MAX_ATTRIBUTES && (found = pattern.exec(tag));) {
    const name = (found[1] ?? '').toLowerCase();
    const value = (found[2] ?? found[3] ?? found[4] ?? '').slice(0, MAX_ATTRIBUTE_LENGTH);
    if (!attributes.has(name))
      attributes.set(name, value.includes('&') ? decodeHTMLAttribute(value) : value);
  }
  return attributes;
}

/** A page uses the same few names thousands of times, and making each anew takes a tenth of the time. */
function nameAt(html: string, start: number, end: number): string {
  const length = end - start;
  const slot =
    (html.charCodeAt(start) * 61 + html.charCodeAt(end - 1) * 7 + length * 131) %
    RECENT_NAMES.length;
  const recent = RECENT_NAMES[slot];
  if (recent?.length === length && html.startsWith(recent, start)) return recent;
  const name = html.slice(start, end).toLowerCase();
  // A longer piece of a string would keep the whole page in memory.
  if (length <= 12) RECENT_NAMES[slot] = name;
  return name;
}

/** Walks the tags in linear time. htmlparser2's Parser is quadratic in the depth of nesting. */
export function visitHtml(html: string, visitor: HtmlVisitor): void {
  let tag = '';
  let attributes: Map<string, string> | null = null;
  let tagStart = 0;
  let name = '';
  let value = '';
  let isWanted = false;
  const ignore = (): void => undefined;
  /** Where the part that the tokenizer is reading starts, and where it is to go on afterwards. */
  let base = 0;
  let next = 0;
  let isInNoscript = false;
  const slice = (start: number, end: number): string => html.slice(base + start, base + end);
  const lowerCase = (start: number, end: number): string => nameAt(html, base + start, base + end);
  const open = (end: number): void => {
    // With scripts on, a noscript in a noscript is only text.
    if (tag === 'noscript' && isInNoscript) return;
    visitor.open(tag, attributes ?? NO_ATTRIBUTES, tagStart, base + end);
    if (tag !== 'noscript') return;
    next = base + end + 1;
    tokenizer.pause();
  };

  const tokenizer = new SkippingTokenizer({
    onopentagname(start, end) {
      tag = lowerCase(start, end);
      tagStart = base + start - 1;
      attributes = null;
    },
    onattribname(start, end) {
      name = lowerCase(start, end);
      value = '';
      isWanted = visitor.wants(tag, name);
    },
    onattribdata(start, end) {
      if (!isWanted) return;
      value = slice(start, Math.min(end, start + MAX_ATTRIBUTE_LENGTH));
      if (value.includes('&')) value = decodeHTMLAttribute(value);
    },
    onattribentity: ignore,
    onattribend() {
      if (!isWanted) return;
      attributes ??= new Map();
      if (attributes.size < MAX_ATTRIBUTES && !attributes.has(name)) attributes.set(name, value);
    },
    onopentagend: open,
    onselfclosingtag(end) {
      open(end);
      // The slash closes nothing in HTML: <script/> stays open.
      if (tag === 'svg') visitor.close(tag);
    },
    onclosetag: (start, end) => visitor.close(lowerCase(start, end)),
    ontext: (start, end) => visitor.text(slice(start, end), base + start),
    ontextentity: ignore,
    oncdata: ignore,
    oncomment: (start, end) => visitor.comment(slice(start, end)),
    ondeclaration: ignore,
    onprocessinginstruction: ignore,
    onend: ignore,
  });
  // To a browser this is a comment that ends at the next ">". The tokenizer would wait for "]]>".
  const input = html.replaceAll('<![CDATA[', '<!-CDATA[');
  const noscriptEnd = /<\/noscript[\s/>]/gi;
  // Each noscript is read by itself: its end tag ends whatever was left open in it, even a frame.
  for (; next < html.length; isInNoscript = !isInNoscript) {
    base = noscriptEnd.lastIndex = next;
    next = (isInNoscript ? noscriptEnd.exec(html)?.index : undefined) ?? html.length;
    tokenizer.reset();
    tokenizer.write(input.slice(base, next));
    tokenizer.end();
  }
}
