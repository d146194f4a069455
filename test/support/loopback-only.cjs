// Outside the lab, no test may reach a source of advisories, whatever its settings are.
// Each of jest's processes loads this first, and so does each command that `ctScan` runs.
const dns = require('node:dns');
const { isIP } = require('node:net');

const { TEST_LAB, TEST_MARIADB_URL } = process.env;
const allowed = ['localhost', TEST_MARIADB_URL && new URL(TEST_MARIADB_URL).hostname];

if (!TEST_LAB) {
  // A proxy would look the name up itself.
  for (const name of Object.keys(process.env))
    if (/^https?_proxy$/i.test(name)) delete process.env[name];

  const { lookup } = dns;
  dns.lookup = (name, ...rest) => {
    if (!name || isIP(name) || allowed.includes(name)) return lookup(name, ...rest);
    const message = `Outside the lab, tests do not look up ${name}`;
    process.stderr.write(`${message}\n`);
    process.nextTick(rest.at(-1), Object.assign(new Error(message), { code: 'ENOTFOUND' }));
    return {};
  };
}
