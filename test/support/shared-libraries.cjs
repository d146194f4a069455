// jest loads each library again for every suite, which takes longer than many suites run, and it
// cannot load ES modules. These are loaded by Node instead, once for the process.
const { createRequire } = require('node:module');
const { isDate } = require('node:util').types;
const Runtime = require('jest-runtime').default;
require('./loopback-only.cjs');

// A suite has its own `Date`, `RegExp` and so on. Of those, these libraries ask only for a `Date`.
Object.defineProperty(Date, Symbol.hasInstance, { value: isDate });

const SHARED = [
  ...['@exodus/bytes', 'age-encryption', 'better-sqlite3', 'entities', 'file-type', 'fontkit'],
  ...['gettext-parser', 'html-encoding-sniffer', 'htmlparser2', 'image-meta', 'intl-messageformat'],
  ...['knex', 'linebreak', 'meriyah', 'mysql2', 'node-diff3', 'nodemailer', 'postal-mime'],
  ...['sharp', 'stream-json', 'tldts'],
];

module.exports = class extends Runtime {
  requireModule(from, name, ...rest) {
    const isShared = SHARED.some((library) => `${name}/`.startsWith(`${library}/`));
    return isShared ? createRequire(from)(name) : super.requireModule(from, name, ...rest);
  }
};
