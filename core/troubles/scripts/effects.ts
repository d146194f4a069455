import type { ESTree } from 'meriyah';
import { dependingOn, runAtLoad } from './conditions';
import { crack } from './decoders';
import { type Budget, Folder, GAP, textOf } from './fold';
import { learnStringTable } from './string-table';
import {
  childrenOf,
  type FunctionNode,
  isFunction,
  type Node,
  nodesOf,
  parseScript,
} from './syntax';

/** Something that a script would do, as far as its constants tell. */
export interface Effect {
  kind: 'runs' | 'writes' | 'leads' | 'loads' | 'styles';
  /** Code, markup, an address or a style sheet. */
  text: string;
  decoded: boolean;
  /** For every visitor, as the page loads. */
  always: boolean;
  /** What a forward depends on: where the visitor comes from, or the browser as the page loads. */
  asks?: 'referrer' | 'userAgent';
}

type Call = ESTree.CallExpression | ESTree.NewExpression;

const CALL_SINKS: [name: RegExp, kind: Effect['kind'], argument: number][] = [
  [/^(eval|execScript|setTimeout|setInterval|(\$|jQuery)\.globalEval)$/, 'runs', 0],
  [/^(Function|Blob)$|\.(constructor|createTextNode)$/, 'runs', -1],
  [/^eval\.call$/, 'runs', 1],
  [/\.(write(ln)?|createContextualFragment|html|append|prepend)$/, 'writes', 0],
  [/\.insertAdjacentHTML$/, 'writes', 1],
  [/^(document\.)?location\.(replace|assign)$/, 'leads', 0],
  [/^(open|fetch|importScripts|WebSocket|Worker)$|\.(getScript|sendBeacon)$/, 'loads', 0],
  [/\.open$/, 'loads', 1],
];
const ASSIGNMENT_SINKS: [name: RegExp, kind: Effect['kind']][] = [
  [/^(document\.)?location(\.href)?$/, 'leads'],
  [/\.(src|href|action)$/, 'loads'],
  [/\.(innerHTML|outerHTML|srcdoc)$/, 'writes'],
  [/\.(text|textContent)$/, 'runs'],
];
const SELECTOR_PREFIXES = new Map([
  ['getElementById', '#'],
  ['getElementsByClassName', '.'],
  ['querySelector', ''],
  ['$', ''],
  ['jQuery', ''],
]);
const LOOPS = new Set(['For', 'ForIn', 'ForOf', 'While', 'DoWhile'].map((it) => `${it}Statement`));
const BRANCHES = new Set([
  ...LOOPS,
  'IfStatement',
  'SwitchStatement',
  'ConditionalExpression',
  'LogicalExpression',
  'CatchClause',
  'ClassBody',
]);
const DECODES = /atob|fromC(harCode|odePoint)|unescape|decodeURI|reverse/;
const MAX_QUESTION_LENGTH = 12_000;
const MAX_DEPTH = 250;
const MIN_ENCODED_LENGTH = 12;
// A later forward is a session's time-out, after the visitor has seen the page.
export const MAX_FORWARD_SECONDS = 60;

/** What one piece of code would do. Null if it cannot be parsed. */
export function findEffects(source: string, budget: Budget): Effect[] | null {
  const program = parseScript(source);
  if (program === null) return null;
  const folder = new Folder(budget);
  const hasTable =
    /_0x|\[.shift.\]/.test(source) && learnStringTable(nodesOf(program), source, folder, budget);
  const reader = new EffectReader(folder, budget, questionsIn(program, source));
  reader.visitBody(program.body, true);
  const isObfuscated = hasTable || /\b_0x[\da-f]{4}/.test(source);
  const effects = reader.finish().map((effect) => ({
    ...effect,
    decoded:
      effect.kind === 'styles'
        ? false
        : isObfuscated || (effect.decoded && !isInSight(effect, source, budget)),
  }));

  const unsettled = effects.filter(({ text }) => text.startsWith(GAP));
  if (unsettled.length === 0 || !DECODES.test(source)) return effects;
  const runs = unsettled.some(({ kind }) => kind === 'runs' || kind === 'writes');
  for (const text of crackConstants(program, budget)) {
    const kind = /^(https?:)?\/\//.test(text) ? 'loads' : /^\s*</.test(text) ? 'writes' : 'runs';
    if (runs || kind === 'loads') effects.push({ kind, text, decoded: true, always: false });
  }
  return effects;
}

/** Worked out when first needed, since few scripts have both a question and a forward. */
function questionsIn(program: Node, source: string): (node: Node) => Effect['asks'] {
  let parts: Record<'referrer' | 'userAgent' | 'atLoad', Set<Node>> | undefined;
  const on = (property: string): Set<Node> =>
    source.includes(`.${property}`) ? dependingOn(property, program) : new Set();
  return (node) => {
    if (source.length > MAX_QUESTION_LENGTH || !/\.(referrer|userAgent)/.test(source))
      return undefined;
    parts ??= { referrer: on('referrer'), userAgent: on('userAgent'), atLoad: runAtLoad(program) };
    if (parts.referrer.has(node)) return 'referrer';
    return parts.userAgent.has(node) && parts.atLoad.has(node) ? 'userAgent' : undefined;
  };
}

/** Whether an address names its host openly, whatever else in it was decoded. */
function isInSight({ kind, text }: Effect, source: string, budget: Budget): boolean {
  if (kind !== 'loads' && kind !== 'leads') return false;
  const host = /\/\/([^/?#]+)/.exec(text.slice(0, 300))?.[1] ?? '';
  return (budget.left -= source.length / 100) > 0 && source.includes(host);
}

function crackConstants(program: Node, budget: Budget): string[] {
  return nodesOf(program).flatMap((node) => {
    const constant = constantOf(node);
    if (constant.length < MIN_ENCODED_LENGTH || (budget.left -= constant.length) <= 0) return [];
    return crack(constant) ?? [];
  });
}

function constantOf(node: Node): string | number[] {
  if (node.type === 'Literal') return typeof node.value === 'string' ? node.value : '';
  const items: (Node | null)[] =
    node.type === 'ArrayExpression'
      ? node.elements
      : node.type === 'CallExpression'
        ? node.arguments
        : [];
  const values = items.map((item) => (item?.type === 'Literal' ? item.value : null));
  return values.every((value) => typeof value === 'number') ? values : '';
}

class EffectReader {
  private readonly effects: Effect[] = [];
  /** A function is read where it is written, and again at its first few calls. */
  private readonly readings = new Map<FunctionNode, number>();
  private readonly selectors = new Map<string, string>();
  /** The attributes of the frames that the script makes, by the variable that holds each. */
  private readonly frames = new Map<string, Map<string, string>>();
  /** What the script sets on parts of the page as it loads, by selector. */
  private readonly styles = new Map<string, string>();
  private depth = 0;
  private exits = 0;
  private loops = 0;
  private hasOwnLocation = false;

  constructor(
    private readonly folder: Folder,
    private readonly budget: Budget,
    private readonly questionBefore: (node: Node) => Effect['asks'],
  ) {}

  finish(): Effect[] {
    for (const attributes of this.frames.values()) {
      const written = [...attributes].map(
        ([name, value]) => `${name}="${value.replaceAll('"', '')}"`,
      );
      this.effects.push({
        kind: 'writes',
        text: `<iframe ${written.join(' ')}>`,
        decoded: false,
        always: false,
      });
    }
    for (const [selector, style] of this.styles)
      this.effects.push({
        kind: 'styles',
        text: `${selector}{${style}}`,
        decoded: false,
        always: true,
      });
    return this.effects;
  }

  visitBody(statements: Node[], always: boolean): void {
    for (const node of statements)
      if (node.type === 'FunctionDeclaration' && node.id)
        this.folder.functions.set(node.id.name, node);
    const { exits } = this;
    // What follows a possible return is no longer for every visitor.
    for (const node of statements) this.visit(node, always && this.exits === exits);
  }

  private visit(node: Node, always: boolean): void {
    if (node.type === 'Identifier' || node.type === 'Literal') return;
    if (this.depth > MAX_DEPTH || this.budget.left-- <= 0) return;
    this.depth += 1;
    if (isFunction(node)) this.enter(node, [], false);
    else if (node.type === 'BlockStatement') this.visitBody(node.body, always);
    else if (node.type === 'CallExpression' || node.type === 'NewExpression')
      this.visitCall(node, always);
    else {
      const isSure = always && !BRANCHES.has(node.type);
      const loops = Number(LOOPS.has(node.type));
      this.loops += loops;
      for (const child of childrenOf(node)) this.visit(child, isSure);
      this.loops -= loops;
      if (node.type === 'VariableDeclarator' && node.init)
        this.assign(node.id, node.init, always, 'declares');
      else if (node.type === 'AssignmentExpression')
        this.assign(node.left, node.right, always, node.operator);
      else if (node.type === 'ImportExpression') this.add('loads', node.source, always);
      else if (node.type === 'ReturnStatement' || node.type === 'ThrowStatement') this.exits += 1;
    }
    this.depth -= 1;
  }

  private enter(target: FunctionNode, given: Node[], always: boolean): void {
    const readings = this.readings.get(target) ?? 0;
    const { body } = target;
    if (readings >= 4 || !body) return;
    this.readings.set(target, readings + 1);
    const { exits } = this;
    this.folder.inScope(target.params, given, () => this.visit(body, always));
    this.exits = exits;
  }

  private assign(target: Node, value: Node, always: boolean, how: string): void {
    const { folder } = this;
    const name = target.type === 'Identifier' ? target.name : folder.nameOf(target);
    if (/^(document\.body\.)?onload$/.test(name)) this.callBack(value, always);
    if (isFunction(value)) return void folder.functions.set(name, value);

    if (how === 'declares') folder.declare(name);
    this.hasOwnLocation ||= how === 'declares' && name === 'location';
    const isVariable = how === 'declares' || (target.type === 'Identifier' && this.hasOwnLocation);
    const sink = isVariable ? undefined : ASSIGNMENT_SINKS.find(([pattern]) => pattern.test(name));
    if (sink !== undefined) this.add(sink[1], value, always);
    // What a loop builds up, only running it would tell.
    if (this.loops > 0 && how !== 'declares') folder.forget(name);
    else folder.bind(name, value, how === '+=');
    const selector = this.selectorOf(value);
    if (selector !== null) this.selectors.set(name, selector);
    if (value.type === 'CallExpression' && this.makesFrame(value)) this.frames.set(name, new Map());
    if (target.type !== 'MemberExpression') return;

    const [, isStyle, key = ''] =
      /(\.style)?\.(src|style|width|height|cssText|(?<=\.style\.)\w+)$/.exec(name) ?? [];
    if (key === '') return;
    const given = textOf(folder.fold(value));
    if (isStyle && target.object.type === 'MemberExpression')
      this.set(
        target.object.object,
        'style',
        key === 'cssText' ? given : `${key}:${given}`,
        always,
      );
    else this.set(target.object, key, given, always);
  }

  private makesFrame(call: ESTree.CallExpression): boolean {
    const isMaker = this.folder.nameOf(call.callee).endsWith('.createElement');
    return isMaker && textOf(this.folder.fold(call.arguments[0])) === 'iframe';
  }

  /** Notes an attribute that is given to a new frame, or a style given to a part of the page. */
  private set(element: Node, attribute: string, value: string, always: boolean): void {
    const frame = element.type === 'Identifier' ? this.frames.get(element.name) : undefined;
    const before = attribute === 'style' ? `${frame?.get('style') ?? ''};` : '';
    frame?.set(attribute, `${before}${value}`.slice(0, 2048));
    const selector = attribute === 'style' ? this.selectorOf(element) : null;
    if (selector !== null && always)
      this.styles.set(selector, `${this.styles.get(selector) ?? ''}${value};`.slice(0, 2048));
  }

  private selectorOf(node: Node): string | null {
    if (node.type === 'Identifier') return this.selectors.get(node.name) ?? null;
    const call = node.type === 'MemberExpression' && node.computed ? node.object : node;
    if (call.type !== 'CallExpression') return null;
    const prefix = SELECTOR_PREFIXES.get(this.folder.nameOf(call.callee).replace('document.', ''));
    return prefix === undefined
      ? null
      : prefix + textOf(this.folder.fold(call.arguments[0])).slice(0, 200);
  }

  private visitCall(call: Call, always: boolean): void {
    const callee = call.callee as Node;
    const given: Node[] = call.arguments;
    const name = this.folder.nameOf(callee);
    const object = callee.type === 'MemberExpression' ? callee.object : null;
    if (isFunction(callee)) this.enter(callee, given, always);
    else if (name === '?.call' && isFunction(object)) this.enter(object, given.slice(1), always);
    else this.visit(callee, always);
    for (const argument of given) this.visit(argument, always);
    const declared = this.folder.functions.get(name);
    // With no arguments and under a condition, it would read as it did where it is written.
    if (declared !== undefined && (always || given.length > 0)) this.enter(declared, given, always);

    const [first, second] = given;
    const text = (node: Node | undefined): string => textOf(this.folder.fold(node));
    const isTimer = name === 'setTimeout' || name === 'setInterval';
    const atOnce = always && !(isTimer && Number(text(second)) > MAX_FORWARD_SECONDS * 1000);
    if (isTimer || /^(\$|jQuery)$|\.ready$/.test(name)) this.callBack(first, atOnce);
    else if (/^((document\.)?addEventListener|\?\.on)$/.test(name)) {
      if (/^(load|DOMContentLoaded)$/.test(text(first))) this.callBack(second, always);
    } else if (name === 'open' && /^_(self|top)$/.test(text(second)))
      this.add('leads', first, always);
    else if (object !== null && name.endsWith('.hide'))
      this.set(object, 'style', 'display:none', always);
    else if (object !== null && /\.(css|setAttribute|attr)$/.test(name)) {
      const key = text(first);
      if (key === 'src' || key === 'href') this.add('loads', second, always);
      if (name.endsWith('.css')) this.set(object, 'style', `${key}:${text(second)}`, always);
      else if (/^(src|style|width|height)$/.test(key)) this.set(object, key, text(second), always);
    }
    const sink = CALL_SINKS.find(([pattern]) => pattern.test(name));
    if (sink !== undefined) this.add(sink[1], given.at(name === 'Blob' ? 0 : sink[2]), atOnce);
  }

  private callBack(callback: Node | undefined, always: boolean): void {
    const target =
      callback?.type === 'Identifier' ? this.folder.functions.get(callback.name) : callback;
    if (always && isFunction(target)) this.enter(target, [], true);
  }

  private add(kind: Effect['kind'], node: Node | undefined, always: boolean): void {
    if (node === undefined || isFunction(node)) return;
    const folded = this.folder.fold(node);
    const text = textOf(folded);
    const asks = kind === 'leads' && text.includes('//') ? this.questionBefore(node) : undefined;
    this.effects.push({ kind, text, decoded: folded.decoded, always, ...(asks && { asks }) });
  }
}
