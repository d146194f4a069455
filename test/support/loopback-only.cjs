// Outside the lab, no test may reach a source of advisories, whatever its settings are.
// jest loads this before each suite, and `ctScan` before each command.
const dns = require('node:dns');
const { isIP } = require('node:net');

const { TEST_LAB, TEST_MARIADB_URL } = process.env;
const allowed = ['localhost', TEST_MARIADB_URL && new URL(TEST_MARIADB_URL).hostname];

if (!TEST_LAB) {
  // A proxy would look the name up itself.
  for (const name of Object.keys(process.env))
    if (/^https?_proxy$/i.test(name)) delete process.env[name];

  // The suites of one process share this module.
  const lookup = dns.lookup.unguarded ?? dns.lookup;
  const guarded = (name, ...rest) => {
    if (!name || isIP(name) || allowed.includes(name)) return lookup(name, ...rest);
    const message = `Outside the lab, tests do not look up ${name}`;
    process.stderr.write(`${message}\n`);
    process.nextTick(rest.at(-1), Object.assign(new Error(message), { code: 'ENOTFOUND' }));
    return {};
  };
  dns.lookup = Object.assign(guarded, { unguarded: lookup });
}
