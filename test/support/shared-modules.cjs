// jest loads every module again for each suite, so the product would always run cold, and it cannot
// load ES modules. Node loads these instead, once for the process.
const { AsyncLocalStorage } = require('node:async_hooks');
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { isDate } = require('node:util').types;
const { transformFileSync } = require('@swc/core');
const Runtime = require('jest-runtime').default;
require('./loopback-only.cjs');

const TESTS = join(__dirname, '../');
const SCHEMA = join(__dirname, 'schema');
/** A suite that fakes the time, a module or its environment needs its own copy of the product. */
const FAKING = /\bjest\.(mock|spyOn|useFakeTimers)\b|\bprocess\.env\.\w+ = /;
/** Even that suite shares these, which are large or ES modules. */
const LIBRARIES = [
  ...['@exodus/bytes', 'age-encryption', 'better-sqlite3', 'entities', 'file-type', 'fontkit'],
  ...['gettext-parser', 'html-encoding-sniffer', 'htmlparser2', 'image-meta', 'intl-messageformat'],
  ...['knex', 'linebreak', 'meriyah', 'mysql2', 'node-diff3', 'nodemailer', 'postal-mime'],
  ...['playwright-core', 'sharp', 'stream-json', 'tldts'],
];

// A suite has its own `Date`, `RegExp` and so on. Of those, shared modules ask only for a `Date`.
Object.defineProperty(Date, Symbol.hasInstance, { value: isDate });

// jest leaves one of these behind for each suite, and on Node 20 every promise pays for them all.
const storages = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (...parts) {
  storages.add(this);
  return run.apply(this, parts);
};

process.setSourceMapsEnabled(true);
require.extensions['.ts'] = (module, file) => {
  const options = { jsc: { target: 'es2023' }, module: { type: 'commonjs' }, sourceMaps: 'inline' };
  module._compile(transformFileSync(file, { ...options, inlineSourcesContent: false }).code, file);
};

/** The text of a suite, and of what it imports from its own folder. */
function withHelpers(suite) {
  const text = readFileSync(suite, 'utf8');
  const helpers = [...text.matchAll(/^(?:import|}).* '(\.\/.+)';$/gm)];
  const find = createRequire(suite).resolve;
  return [text, ...helpers.map(([, name]) => readFileSync(find(name), 'utf8'))];
}

module.exports = class extends Runtime {
  isFaking = withHelpers(this._testPath).some((text) => FAKING.test(text));

  requireModule(from, name, ...rest) {
    return name && this.isShared(from, name)
      ? createRequire(from)(name)
      : super.requireModule(from, name, ...rest);
  }

  teardown() {
    for (const storage of storages) storage.disable();
    storages.clear();
    super.teardown();
  }

  isShared(from, name) {
    if (LIBRARIES.some((library) => `${name}/`.startsWith(`${library}/`))) return true;
    if (this.isFaking || !from.startsWith(TESTS) || !name.startsWith('.')) return false;
    const file = join(from, '..', name);
    return file === SCHEMA || !file.startsWith(TESTS);
  }
};
