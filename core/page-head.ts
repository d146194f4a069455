import { readAttributes } from './html';

// Where a head ends decides who can prove control, and a tokenizer alone does not know that. This
// follows the HTML standard's modes from "initial" to "after head", with scripting on.

const words = (text: string): Set<string> => new Set(text.split(' '));
const EMPTY_IN_HEAD = words('html head base basefont bgsound link meta');
const TEXT_IN_HEAD = words('title style script noscript noframes');
const TEXT_IN_TEMPLATE = words('textarea xmp iframe noembed');
const FOREIGN = words('svg math');

const SPACE = /[\t\n\f\r ]*/y;
/** To a browser these are letters like any other. */
const ODD_SPACE = /[^\S\t\n\f\r ]/g;
const COMMENT = /<!--(?:-?>|[^]*?--!?>)|<(?:!(?!--)|\?|\/(?![a-z]))[^>]*>/iy;
const TAG_NAME = /<(\/?)([a-z][^\t\n\f\r />]*)/iy;
const ATTRIBUTE =
  /[\t\n\f\r /]*(?:[^\t\n\f\r />][^\t\n\f\r />=]*(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"[^"]*"?|'[^']*'?|[^\t\n\f\r >]*))?)?/y;

export interface Head {
  /** The attributes of each meta element. */
  metas: ReadonlyMap<string, string>[];
  /** Whether the body began before the text ran out. */
  isWhole: boolean;
}

/** The meta elements that a browser puts into a page's head. */
export function readHead(html: string): Head {
  const metas: Head['metas'] = [];
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const found = pattern.exec(html);
    if (found) at = pattern.lastIndex;
    return found;
  };
  let templates = 0;
  let foreign = 0;
  let isClosed = false;

  while (at < html.length) {
    take(templates > 0 ? /[^<]*/y : SPACE);
    const start = at;
    if (foreign > 0 && take(/<!\[CDATA\[[^]*?(?:\]\]>|$)/y)) continue;
    if (take(COMMENT)) continue;
    const [, slash, written] = take(TAG_NAME) ?? [];
    if (written === undefined) {
      if (take(/<[!?/]|<?$/y)) break;
      if (templates === 0) return { metas, isWhole: true };
      at += 1;
      continue;
    }
    while (at < html.length && html[at] !== '>') take(ATTRIBUTE);
    if (!take(/>/y)) break;

    const name = written.toLowerCase();
    if (name === 'template') {
      templates = Math.max(0, templates + (slash ? -1 : 1));
      if (templates === 0) foreign = 0;
    } else if (slash) {
      if (FOREIGN.has(name)) foreign = Math.max(0, foreign - 1);
      if (templates > 0) continue;
      if (['body', 'html', 'br'].includes(name)) return { metas, isWhole: true };
      isClosed ||= name === 'head';
    } else if (templates > 0) {
      if (name === 'plaintext') break;
      if (FOREIGN.has(name)) foreign += 1;
      if (TEXT_IN_HEAD.has(name) || TEXT_IN_TEMPLATE.has(name)) at = endOfText(html, name, at);
    } else if (TEXT_IN_HEAD.has(name) && !(isClosed && name === 'noscript')) {
      at = endOfText(html, name, at);
    } else if (!EMPTY_IN_HEAD.has(name)) return { metas, isWhole: true };
    else if (name === 'meta')
      metas.push(readAttributes(html.slice(start, at).replace(ODD_SPACE, '_')));
  }
  return { metas, isWhole: false };
}

/** Where the end tag of an element that holds only text begins. */
function endOfText(html: string, name: string, from: number): number {
  const ofScript = name === 'script' ? '|<!(?=--)|-->' : '';
  const marks = new RegExp(`</?${name}[\\t\\n\\f\\r />]${ofScript}`, 'gi');
  marks.lastIndex = from;
  // After "<!--" and "<script" in a script, the next "</script" does not end it.
  let escapes = 0;
  for (let found; (found = marks.exec(html));) {
    const [mark] = found;
    if (mark === '-->') escapes = 0;
    else if (mark === '<!') escapes ||= 1;
    else if (mark[1] !== '/') escapes &&= 2;
    else if (escapes === 2) escapes = 1;
    else return found.index;
  }
  return html.length;
}
