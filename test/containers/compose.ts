import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Daemon } from '../lab/daemon';
import type { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { checkSandbox, checkStop, expectThat, initArguments, scanASite } from './checks';
import { command, IMAGE, inspect, podman, run, runHealthChecks } from './podman';

const DOMAIN = 'checks.example.org';
const [SERVICE, WORKER] = ['ct-scan-service-1', 'ct-scan-worker-1'];

/** Follows the manual's steps for deployment/compose, with podman in the place of Docker's engine. */
export async function tryCompose(lab: Lab): Promise<void> {
  const socket = `${lab.folder}/podman.sock`;
  const engine = new Daemon(
    'podman',
    ['system', 'service', '--time=0', `unix://${socket}`],
    process.env,
  );
  lab.onStop(() => engine.stop());
  await engine.ready(() => existsSync(socket));
  await lab.dns.publish({ name: DOMAIN, type: 'A', value: ADDRESSES.spare });

  const files = [
    '--progress=quiet',
    '--file',
    'deployment/compose/compose.yaml',
    '--file',
    writeOverride(lab),
  ];
  const env = {
    DOCKER_HOST: `unix://${socket}`,
    DOMAIN,
    DATABASE_PASSWORD: 'lab',
    EXPOSE: 'pages',
  };
  async function compose(...args: string[]): Promise<string> {
    let isDone = false;
    const done = run('docker-compose', [...files, ...args], env).finally(() => (isDone = true));
    const keepChecking = async () => {
      while (!isDone) await runHealthChecks().then(() => sleep(2000));
    };
    return (await Promise.all([done, keepChecking()]))[0];
  }

  await run('nft', ['-I', 'deployment', '-f', 'deployment/compose/egress.nft']);
  await compose('run', '--rm', 'service', ...initArguments(lab));
  await compose('up', '--detach', '--wait');
  console.log('ok  init, and up --wait');

  await checkSandbox(WORKER);
  await scanASite(lab, `https://${DOMAIN}`, SERVICE);

  const { HostConfig: limits } = await inspect(WORKER);
  expectThat('the worker has its limits', [limits.Memory, limits.PidsLimit], [768 * 2 ** 20, 192]);
  const faults = (await command(WORKER, 'doctor')).filter(({ status }) => status !== 'ok');
  expectThat('doctor finds no fault with the worker', faults, []);
  await checkFirewall();
  await checkRefusal();
  await command(SERVICE, 'backup');
  await compose('run', '--rm', 'reconcile');
  console.log('ok  backup, and reconcile');
  await checkStop(WORKER, SERVICE);
}

async function checkFirewall(): Promise<void> {
  const refused = async () =>
    Number(
      /packets (\d+)/.exec(await run('nft', ['list', 'chain', 'inet', 'ct_scan', 'public_web']))[1],
    );
  expectThat('the firewall refused nothing that the worker needs', await refused(), 0);
  const dial = `net.connect(587, '${ADDRESSES.mail}', () => process.exit()).on('error', ({ code }) => console.log(code))`;
  expectThat(
    'it keeps the worker from the lab’s mail server',
    await podman('exec', WORKER, 'node', '--eval', dial),
    'EHOSTUNREACH',
  );
}

async function checkRefusal(): Promise<void> {
  const ended = await podman(
    ...['run', '--rm', '--timeout=120', '--network=none', '--user=0', `--volumes-from=${WORKER}`],
    ...['--cap-drop=ALL', '--cap-add=SETUID,SETGID', '--env=CT_SCAN_HOME=/var/lib/ct-scan-worker'],
    ...['--env=CT_SCAN_SITE_URL=http://127.0.0.1:8787', IMAGE, 'worker'],
  ).catch((error) => error);
  expectThat(
    'without KILL a worker refuses, and says why',
    [ended.code, /needs the capabilities/.test(ended.stderr)],
    [1, true],
  );
}

/** The lab's own certificates and root zone, in the place of the internet's. */
function writeOverride(lab: Lab): string {
  const write = (name: string, text: string): string => {
    writeFileSync(`${lab.folder}/${name}`, text);
    return `${lab.folder}/${name}`;
  };
  const read = (file: string) => readFileSync(file, 'utf8');
  const { certificateFile, keyFile } = lab.authority.issue([DOMAIN]);
  const pem = write('caddy.pem', read(certificateFile) + read(keyFile));
  const caddy = read('deployment/Caddyfile').replace(
    '\theader Strict',
    '\ttls /lab.pem /lab.pem\n$&',
  );
  const unbound = `${read('deployment/unbound.conf')}
  module-config: iterator
stub-zone:
  name: "."
  stub-addr: ${ADDRESSES.dns}
`;
  const trusting = `
    environment: { NODE_EXTRA_CA_CERTS: /lab.pem }
    volumes: ['${lab.authority.file}:/lab.pem:ro']`;
  return write(
    'override.yaml',
    `services:
  caddy:
    # The lab's sites have these ports on the other addresses.
    ports: !override ['${ADDRESSES.spare}:80:80', '${ADDRESSES.spare}:443:443']
    volumes: ['${write('Caddyfile', caddy)}:/etc/caddy/Caddyfile:ro', '${pem}:/lab.pem:ro']
  resolver:
    volumes: ['${write('unbound.conf', unbound)}:/etc/unbound/ct-scan.conf:ro']
  service: ${trusting}
  worker: ${trusting}
`,
  );
}
