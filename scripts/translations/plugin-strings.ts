import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import type { PoEntry } from '../../service/platform/language/po';

/** An entry of a template, and the file in which it first occurs. */
export type Wanted = PoEntry & { file?: string };

const FOLDERS = ['plugin/includes', 'plugin/block', 'admin-ui'];

/** Which arguments of WordPress's functions are the text, its plural and its context. */
const ARGUMENTS: Record<string, { plural?: number; context?: number }> = {
  __: {},
  esc_html__: {},
  esc_attr__: {},
  _x: { context: 1 },
  _n: { plural: 1 },
  _nx: { plural: 1, context: 3 },
};

/** An argument that is no literal is undefined. */
interface Call {
  name: string;
  at: number;
  texts: (string | undefined)[];
}

/** Every translatable string of the plugin, the block and the admin screens. */
export function pluginStrings(root: string): Wanted[] {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
      .filter((path) => /(?<!\.d)\.(php|tsx?)$/.test(path))
      .sort(),
  );
  const header = readFileSync(join(root, 'plugin/ct-scan.php'), 'utf8');
  const description = /Description: +(.*)/.exec(header)?.[1] ?? '';
  const all = [
    { context: '', source: description, texts: [''], isFuzzy: false, file: 'plugin/ct-scan.php' },
    ...files.flatMap((file) => stringsIn(file, readFileSync(join(root, file), 'utf8'))),
  ];
  const distinct = new Map<string, Wanted>();
  for (const entry of all as Wanted[]) {
    const key = `${entry.context} ${entry.source}`;
    const first = distinct.get(key) ?? entry;
    const { plural, texts } = first.plural === undefined ? entry : first;
    distinct.set(key, { ...first, plural, texts, note: first.note ?? entry.note });
  }
  return [...distinct.values()];
}

function stringsIn(file: string, code: string): Wanted[] {
  const calls = file.endsWith('.php') ? phpCalls(code) : scriptCalls(file, code);
  return calls.map(({ name, at, texts }, index) => {
    const { plural, context } = ARGUMENTS[name] ?? {};
    const textAt = (place: number): string => {
      const text = texts[place];
      if (text === undefined || !texts.includes('ct-scan')) {
        const line = code.slice(0, at).split('\n').length;
        throw new Error(`${file}:${line}: ${name}() needs literal strings and the domain ct-scan.`);
      }
      return text;
    };
    const before = code.slice(calls[index - 1]?.at ?? 0, at);
    return {
      context: context === undefined ? '' : textAt(context),
      source: textAt(0),
      plural: plural === undefined ? undefined : textAt(plural),
      texts: plural === undefined ? [''] : ['', ''],
      isFuzzy: false,
      note: /translators: .*?(?= *\*\/|$)/im.exec(before)?.[0],
      file,
    };
  });
}

function scriptCalls(file: string, code: string): Call[] {
  const calls: Call[] = [];
  const source = ts.createSourceFile(file, code, ts.ScriptTarget.Latest);
  const visit = (node: ts.Node): void => {
    if (ts.isCallExpression(node) && ts.isIdentifier(node.expression)) {
      const name = node.expression.text;
      const texts = node.arguments.map((it) => (ts.isStringLiteralLike(it) ? it.text : undefined));
      if (Object.hasOwn(ARGUMENTS, name)) calls.push({ name, at: node.getStart(source), texts });
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return calls;
}

const PHP_CALL = new RegExp(`\\b(${Object.keys(ARGUMENTS).join('|')})\\(`, 'g');
const PHP_STRING = /^'((?:[^'\\]|\\.)*)'$/s;
const PHP_TOKEN = /'(?:[^'\\]|\\.)*'|[(),]|[^'(),]+/gs;

function phpCalls(code: string): Call[] {
  return Array.from(code.matchAll(PHP_CALL), ({ 0: start, 1: name = '', index: at }) => {
    const given = [''];
    let depth = 0;
    for (const [token] of code.slice(at + start.length).matchAll(PHP_TOKEN)) {
      depth += Number(token === '(') - Number(token === ')');
      if (depth < 0) break;
      given.push(token === ',' && depth === 0 ? '' : `${given.pop()}${token}`);
    }
    const texts = given.map((it) => PHP_STRING.exec(it.trim())?.[1]?.replace(/\\(['\\])/g, '$1'));
    return { name, at, texts };
  });
}
