const TOKEN = new RegExp(
  [
    /[{}()[\];\n]/,
    /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?/,
    /'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?/,
    /`/,
    /\/\/.*|\/\*[^]*?(?:\*\/|$)/,
    // A slash starts a pattern where no value stands before it.
    /\/(?<=(?:^|[(,=:[!&|?{};*%<>~^]|[^+]\+|\b(?:return|case|typeof))\s{0,40}\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*\/?/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[^]|\$(?!\{))[^`\\$]*)*(`|\$\{)?/y;
const NEW_STATEMENT = /\s{0,200}(?!(?:else|catch|finally|while|from|in|instanceof)\b)[\w$!]/y;
const OPEN_END = /[=,+\-*&|?:.<]$/;

/**
 * Where a file's outermost statements end, found at a small part of the cost of parsing it. Null if
 * its brackets do not add up: it is no script, or a slash was misread.
 */
export function statementEnds(code: string): number[] | null {
  const ends: number[] = [];
  /** The depths at which a `}` goes back into a template's text. */
  const templates: number[] = [];
  let depth = 0;
  const skipTemplateText = (): void => {
    TEMPLATE_TEXT.lastIndex = TOKEN.lastIndex;
    if (TEMPLATE_TEXT.exec(code)?.[1] === '${') templates.push(depth++);
    TOKEN.lastIndex = TEMPLATE_TEXT.lastIndex;
  };
  const startsAnew = (at: number): boolean => {
    NEW_STATEMENT.lastIndex = at;
    return NEW_STATEMENT.test(code);
  };

  TOKEN.lastIndex = 0;
  for (let found = TOKEN.exec(code); found !== null; found = TOKEN.exec(code)) {
    const [token] = found;
    const at = TOKEN.lastIndex;
    if (token === '{' || token === '(' || token === '[') depth += 1;
    else if (token === '`') skipTemplateText();
    else if (token === '}' || token === ')' || token === ']') {
      if (--depth < 0) return null;
      if (templates.at(-1) === depth) {
        templates.pop();
        skipTemplateText();
      } else if (depth === 0 && token === '}' && startsAnew(at)) ends.push(at);
    } else if (depth > 0) continue;
    else if (token === ';') ends.push(at);
    else if (token === '\n' && startsAnew(at)) {
      if (!OPEN_END.test(code.slice(Math.max(0, at - 20), at).trimEnd())) ends.push(at);
    }
  }
  return depth === 0 ? ends : null;
}

/**
 * Cuts code into runs of whole statements, of at most `length` unless one alone is longer. They are
 * counted from the end, where additions are usually made, so that those stay in one piece.
 */
export function runsOf(code: string, ends: readonly number[], length: number): string[] {
  const runs: string[] = [];
  let [start, end] = [code.length, code.length];
  for (const cut of [0, ...ends].reverse()) {
    if (end - cut > length && start < end) {
      runs.push(code.slice(start, end));
      end = start;
    }
    start = cut;
  }
  return [...runs, code.slice(0, end)];
}
