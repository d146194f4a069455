import { childrenOf, isFunction, type Node, nodesOf } from './syntax';

/** How many variables a value is followed through. */
const MAX_STEPS = 4;

/**
 * The parts of a script that run or not depending on a property such as `referrer`. Names are told
 * apart by their spelling alone, which errs towards too many.
 */
export function dependingOn(property: string, program: Node): Set<Node> {
  const nodes = nodesOf(program);
  const names = new Set([property]);
  const dependent = new Set<Node>();
  const called = new Set<string>();
  const add = (root: Node | null | undefined): void => {
    if (!root || dependent.has(root)) return;
    for (const node of nodesOf(root)) {
      dependent.add(node);
      if (node.type === 'Identifier') called.add(node.name);
    }
  };
  for (let step = 0; step < MAX_STEPS; step += 1) {
    const asking = containing(nodes, (node) => node.type === 'Identifier' && names.has(node.name));
    const returning = containing(nodes, ({ type }) => type === 'ReturnStatement');
    for (const node of nodes) {
      const [name, value] = bindingIn(node) ?? [];
      if (name && value && (asking.has(value) || dependent.has(node))) names.add(name);
      if (name && isFunction(value) && called.has(name)) add(value);

      const test = testOf(node);
      if (test && asking.has(test))
        for (const child of childrenOf(node)) if (child !== test) add(child);
      if (node.type !== 'BlockStatement') continue;
      const exit = node.body.findIndex(
        (each) => each.type === 'IfStatement' && asking.has(each.test) && returning.has(each),
      );
      if (exit >= 0) node.body.slice(exit + 1).forEach(add);
    }
  }
  return dependent;
}

/** The parts that run as the page loads, and not in a function that may wait for a click. */
export function runAtLoad(program: Node): Set<Node> {
  const running = new Set<Node>([program]);
  for (const node of nodesOf(program)) {
    if (!running.has(node)) continue;
    const callee = node.type === 'CallExpression' ? (node.callee as Node) : null;
    const isTimer = callee?.type === 'Identifier' && callee.name === 'setTimeout';
    for (const child of childrenOf(node))
      if (!isFunction(child) || child === callee || isTimer) running.add(child);
  }
  return running;
}

/** `nodes` has parents before their children. */
function containing(nodes: Node[], isWanted: (node: Node) => boolean): Set<Node> {
  const found = new Set<Node>();
  for (const node of nodes.toReversed())
    if (isWanted(node) || childrenOf(node).some((child) => found.has(child))) found.add(node);
  return found;
}

function testOf(node: Node): Node | null {
  if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') return node.test;
  if (node.type === 'SwitchStatement') return node.discriminant;
  return node.type === 'LogicalExpression' ? node.left : null;
}

function bindingIn(node: Node): [name: string, value: Node] | null {
  const [target, value] =
    node.type === 'VariableDeclarator'
      ? [node.id, node.init]
      : node.type === 'AssignmentExpression'
        ? [node.left, node.right]
        : node.type === 'FunctionDeclaration'
          ? [node.id, node]
          : [];
  return target?.type === 'Identifier' && value ? [target.name, value] : null;
}
