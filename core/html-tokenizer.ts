import { QuoteType, Tokenizer, type TokenizerCallbacks } from 'htmlparser2';

/** The private part of htmlparser2's tokenizer, whose version is therefore pinned. A test compares the two. */
interface Inside {
  buffer: string;
  index: number;
  sectionStart: number;
  running: boolean;
  cbs: TokenizerCallbacks;
  stateText: (this: Inside, code: number) => void;
}

/** What follows these is not markup. */
const SPECIAL_TAGS = 'script|style|title|textarea|iframe|noembed|noframes|plaintext|xmp';
/** Nearly every tag: a plain name, and values in double quotes. */
const PLAIN_TAG = new RegExp(
  `<(?:/[a-z][a-z\\d-]*|(?!${SPECIAL_TAGS})[a-z][a-z\\d-]*(?:[ \\t\\r\\n]+[a-z][\\w:-]*="[^"]*"){0,64} */?)>`,
  'y',
);
const SPACE = 0x20;
const SLASH = 0x2f;
const LESS_THAN = 0x3c;
const { stateText: stepwise } = Tokenizer.prototype as unknown as Inside;

/**
 * htmlparser2 steps through a page one character at a time. This gives the same events, but leaves
 * text, values and plain tags to the engine's own search. It takes one chunk, and decodes no entities.
 */
export class SkippingTokenizer extends Tokenizer {
  constructor(callbacks: TokenizerCallbacks) {
    super({ decodeEntities: false }, callbacks);
  }
}

Object.assign(SkippingTokenizer.prototype, {
  fastForwardTo(this: Inside, code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index + 1);
    this.index = found < 0 ? this.buffer.length - 1 : found;
    return found >= 0;
  },

  stateText(this: Inside): void {
    const { buffer, cbs } = this;
    for (let start = buffer.indexOf('<', this.index); start >= 0;) {
      this.index = PLAIN_TAG.lastIndex = start;
      if (!PLAIN_TAG.test(buffer)) {
        stepwise.call(this, LESS_THAN);
        return;
      }
      const end = PLAIN_TAG.lastIndex - 1;
      if (start > this.sectionStart) cbs.ontext(this.sectionStart, start);
      if (buffer.charCodeAt(start + 1) === SLASH) cbs.onclosetag(start + 2, end);
      else readPlainTag(buffer, start, end, cbs);
      this.index = end;
      this.sectionStart = end + 1;
      if (!this.running) return;
      start = buffer.indexOf('<', end);
    }
    this.index = buffer.length - 1;
  },
});

function readPlainTag(html: string, start: number, end: number, cbs: TokenizerCallbacks): void {
  const isSelfClosing = html.charCodeAt(end - 1) === SLASH;
  const last = isSelfClosing ? end - 1 : end;
  let at = start + 2;
  while (at < last && html.charCodeAt(at) > SPACE) at += 1;
  cbs.onopentagname(start + 1, at);
  for (; at < last; at += 1) {
    if (html.charCodeAt(at) <= SPACE) continue;
    const equals = html.indexOf('=', at);
    cbs.onattribname(at, equals);
    at = html.indexOf('"', equals + 2);
    cbs.onattribdata(equals + 2, at);
    cbs.onattribend(QuoteType.Double, at + 1);
  }
  if (isSelfClosing) cbs.onselfclosingtag(end);
  else cbs.onopentagend(end);
}
