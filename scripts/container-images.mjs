// Builds the recipes' images into a store of their own, on stand-ins for the public base images.
// It uses Debian's packages and the npm registry, and pulls nothing.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { ROOT } from './project.mjs';

const FOLDER = join(tmpdir(), 'ct-scan-containers');
/** The lab has an empty /run of its own, so podman there starts as after a reboot. */
const STATE = '/run/ct-scan-containers';
export const IMAGE_FOLDERS = [FOLDER, STATE];

const PROGRAMS = ['podman', 'runc', 'catatonit', 'debootstrap', 'iptables', 'docker-compose'];
const DEBIAN = 'docker.io/library/debian:trixie-slim';
const STAND_INS = { node: '24-trixie-slim', caddy: '2', mysql: '8.4' };

const run = (program, ...args) =>
  execFileSync(program, args, { cwd: ROOT, stdio: ['ignore', 2, 2] });

export function buildImages() {
  const missing = PROGRAMS.filter((name) => spawnSync(name, ['--version']).error);
  if (process.getuid() !== 0) missing.push('root');
  if (missing.length > 0) throw new Error(`The containers need ${missing.join(', ')}.`);
  configurePodman();
  if (spawnSync('podman', ['image', 'exists', DEBIAN]).status !== 0) importDebian();

  const context = gatherNode();
  for (const [name, tag] of Object.entries(STAND_INS)) {
    build(
      `docker.io/library/${name}:${tag}`,
      'test/containers/stand-ins.Dockerfile',
      name,
      context,
    );
  }
  build('ct-scan-resolver', 'deployment/Dockerfile', 'resolver', '.');
  build('ct-scan', 'deployment/Dockerfile', 'ct-scan', '.');
}

/** The seccomp profile and the capabilities stay podman's own. */
function configurePodman() {
  mkdirSync(FOLDER, { recursive: true });
  process.env.CONTAINERS_STORAGE_CONF = join(FOLDER, 'storage.conf');
  writeFileSync(
    process.env.CONTAINERS_STORAGE_CONF,
    `[storage]
driver = "overlay"
graphroot = "${FOLDER}/images"
runroot = "${STATE}/storage"
# Or the store stays mounted when podman has ended.
options.overlay.skip_mount_home = "true"
`,
  );
  process.env.CONTAINERS_CONF = join(FOLDER, 'containers.conf');
  writeFileSync(
    process.env.CONTAINERS_CONF,
    `[containers]
# Podman's own are above what some machines allow.
default_ulimits = ["nofile=8192:8192", "nproc=4096:4096"]
[engine]
# Docker's runtime. Unlike crun, it also runs where cgroups of both versions are mounted.
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "${STATE}/engine"
[network]
network_backend = "netavark"
network_config_dir = "${STATE}/networks"
`,
  );
}

function importDebian() {
  const tree = join(FOLDER, 'debian');
  run('debootstrap', '--variant=minbase', '--include=libstdc++6', 'trixie', tree);
  run('tar', '--create', '--file', `${tree}.tar`, '--directory', tree, '--exclude=*.deb', '.');
  const path = 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
  run('podman', 'import', '--change', path, `${tree}.tar`, DEBIAN);
}

/** The Node that runs this, with its npm, its headers and the libraries that came with it. */
function gatherNode() {
  const context = join(FOLDER, 'context');
  const prefix = join(process.execPath, '../..');
  const copy = (from, to, options) =>
    cpSync(from, join(context, to), { recursive: true, ...options });
  copy('/etc/ssl/certs/ca-certificates.crt', 'ca-certificates.crt');
  copy(join(ROOT, 'test/containers/start-mysql.sh'), 'start-mysql.sh');
  if (existsSync(join(context, 'node'))) return context;

  for (const part of ['bin/node', 'bin/npm', 'bin/npx', 'lib/node_modules/npm', 'include/node']) {
    copy(join(prefix, part), join('node', part), { verbatimSymlinks: true });
  }
  const libraries = `${execFileSync('ldd', [process.execPath])}`.match(/\/\S+/g);
  for (const library of libraries.filter((path) => path.startsWith(`${prefix}/bin/../`))) {
    copy(library, join('node/lib', basename(library)), { dereference: true });
  }
  return context;
}

function build(tag, file, target, context) {
  console.error(`Building ${tag}…`);
  run(
    ...[
      'podman',
      'build',
      '--quiet',
      '--layers',
      '--pull-never',
      '--isolation=chroot',
      '--network=host',
    ],
    ...['--tag', tag, '--file', file, '--target', target, context],
  );
}
