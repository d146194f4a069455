// The programs that tests need, under their Debian names, and how to install them.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SEARCH_PATH = [process.env.PATH, '/usr/sbin', '/sbin'].join(delimiter);

const POLICY_FILE = '/usr/sbin/policy-rc.d';
const BOOT_UNITS = '/etc/systemd/system/multi-user.target.wants';

const SEAWEEDFS = fileURLToPath(new URL('../.cache/seaweedfs', import.meta.url));

const passes = (line) => () =>
  spawnSync('sh', ['-c', line], { env: { PATH: SEARCH_PATH }, stdio: 'ignore' }).status === 0;
const program = (name) => passes(`command -v ${name}`);
const phpExtension = (name) => passes(`php --ri ${name}`);
const file = (path) => () => existsSync(path);

const MARIADB = { 'mariadb-server': program('mariadbd') };

/** For each requirement of the tests and the linter: its packages, and whether each is there. */
const PACKAGES = {
  mariadb: MARIADB,
  chromium: { 'chromium-headless-shell': program('chromium-headless-shell') },
  phpcs: { 'php-codesniffer': program('phpcs') },
  certutil: { 'libnss3-tools': program('certutil') },
  pdftotext: { 'poppler-utils': program('pdftotext') },
  faketime: { faketime: program('faketime') },
  caddy: { caddy: program('caddy') },
  firewall: { nftables: program('nft') },
  s3: { 'seaweedfs (conda-forge)': () => program('weed')() || existsSync(`${SEAWEEDFS}/bin/weed`) },
  lab: {
    ...MARIADB,
    'util-linux': program('unshare'),
    iproute2: program('ip'),
    openssl: program('openssl'),
    nsd: program('nsd'),
    'nginx-light': program('nginx'),
    'php-cli': program('php'),
    'php-fpm': program(`php-fpm$(php -r 'echo PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION;')`),
    'php-mysql': phpExtension('mysqli'),
    'php-curl': phpExtension('curl'),
    'php-xml': phpExtension('xml'),
    'php-mbstring': phpExtension('mbstring'),
    wordpress: file('/usr/share/wordpress/wp-load.php'),
    'wordpress-theme-twentytwentythree': file(
      '/usr/share/wordpress/wp-content/themes/twentytwentythree',
    ),
  },
};

export const REQUIREMENTS = Object.keys(PACKAGES);

export function missingPackages(requirements) {
  const probes = Object.assign({}, ...requirements.map((name) => PACKAGES[name]));
  return Object.keys(probes).filter((name) => !probes[name]());
}

/** What stays missing shows up as a skip. */
export function installSystemPackages(requirements) {
  installFromDebian(requirements.filter((name) => name !== 's3'));
  if (requirements.includes('s3')) installSeaweedFs();
}

/** Debian has no S3 server. Does nothing without micromamba. */
function installSeaweedFs() {
  if (missingPackages(['s3']).length === 0 || !program('micromamba')()) return;
  console.error('Installing seaweedfs…');
  const args = ['create', '--yes', '--quiet', '-p', SEAWEEDFS, '-c', 'conda-forge', 'seaweedfs'];
  const { signal } = spawnSync('micromamba', args, { stdio: ['ignore', 'ignore', 2] });
  if (signal) throw new Error('The installation was interrupted.');
}

/** Does nothing unless this is root on Debian or Ubuntu. */
function installFromDebian(requirements) {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return;
  const missing = missingPackages(requirements);
  if (missing.length === 0) return;

  console.error(`Installing ${missing.join(', ')}…`);
  withoutStartingServices(() => {
    aptGet('update');
    // By requirement, so that a release which lacks one package still gets the others.
    for (const requirement of requirements) {
      const packages = missingPackages([requirement]);
      if (packages.length > 0) aptGet('install', '--no-install-recommends', ...packages);
    }
  });
}

function aptGet(...args) {
  const { signal } = spawnSync('apt-get', ['-qq', '-o', 'DPkg::Lock::Timeout=120', ...args], {
    env: { ...process.env, PATH: SEARCH_PATH, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 2],
  });
  if (signal) throw new Error('The installation was interrupted.');
}

/** Debian starts a server when it is installed, and again at each boot. Tests start their own. */
function withoutStartingServices(install) {
  const bootUnits = () => (existsSync(BOOT_UNITS) ? readdirSync(BOOT_UNITS) : []);
  const unitsBefore = bootUnits();
  const hasOwnPolicy = existsSync(POLICY_FILE);
  if (!hasOwnPolicy) writeFileSync(POLICY_FILE, '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  // With a listener, Ctrl-C ends apt-get alone, and the policy is still taken away.
  const outlive = () => undefined;
  process.on('SIGINT', outlive);
  try {
    install();
  } finally {
    if (!hasOwnPolicy) rmSync(POLICY_FILE);
    process.off('SIGINT', outlive);
    const added = bootUnits().filter((unit) => !unitsBefore.includes(unit));
    if (added.length > 0) spawnSync('systemctl', ['disable', ...added], { stdio: 'ignore' });
  }
}
