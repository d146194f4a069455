import { chownSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { variableOf } from '../../runtime/config';
import type { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { checkSandbox, checkStop, expectThat, initArguments, scanASite } from './checks';
import { podsOfManifest } from './pods';
import { command, IMAGE, inspect, podman, waitForLog } from './podman';

const DOMAIN = 'cluster.example.org';
const DATABASE = { MYSQL_DATABASE: 'ct_scan', MYSQL_USER: 'ct_scan', MYSQL_PASSWORD: 'lab' };
const [SERVICE, WORKER] = ['ct-scan-service', 'ct-scan-worker-worker'];

/** Follows the manual's steps for deployment/kubernetes.yaml, with podman in the place of a cluster. */
export async function tryKubernetes(lab: Lab): Promise<void> {
  const variables = (values: object) =>
    Object.entries(values).map(([name, value]) => `--env=${name}=${value}`);
  // Podman's DNS server passes on no question about the root, so the worker tests it by this name.
  await lab.dns.publish({ name: 'a.root-servers.net', type: 'A', value: ADDRESSES.dns });
  await podman('network', 'create', 'cluster');
  await podman(
    'run',
    '--detach',
    '--name=mysql',
    '--network=cluster',
    ...variables(DATABASE),
    'mysql:8.4',
  );
  await waitForLog('mysql', 'ready for connections');

  const home = `${lab.folder}/home`;
  mkdirSync(home);
  chownSync(home, 1000, 1000);
  const given = { CT_SCAN_PRIVATE_PEERS: 'mysql', CT_SCAN_TRUSTED_PROXIES: 'uniquelocal' };
  await podman(
    ...[
      'run',
      '--rm',
      '--network=cluster',
      `--volume=${home}:/var/lib/ct-scan`,
      ...variables(given),
    ],
    ...[IMAGE, ...initArguments(lab), '--no-test-mail', '--url', `https://${DOMAIN}`],
    ...['--database-url', 'mysql://ct_scan:lab@mysql/ct_scan'],
  );
  const settings = Object.entries(JSON.parse(readFileSync(`${home}/config.json`, 'utf8'))).map(
    ([key, value]) => [variableOf(key), `${value}`],
  );
  const encoded = [...settings, ...Object.entries(given)].map(([name, value]) => [
    name,
    btoa(value),
  ]);
  writeFileSync(`${home}/settings`, JSON.stringify(Object.fromEntries(encoded)));
  await podman('secret', 'create', 'ct-scan-settings', `${home}/settings`);
  const file = `${lab.folder}/pods.yaml`;
  writeFileSync(file, podsOfManifest(lab, `${home}/keys`));
  await podman('kube', 'play', '--network=cluster', file);
  console.log('ok  kube play');

  // The Ingress.
  const { IPAddress } = (await inspect(SERVICE)).NetworkSettings.Networks.cluster;
  const nginx = `location / { proxy_pass http://${IPAddress}:8787; proxy_set_header Host $host; }`;
  await lab.addSite({ host: DOMAIN, nginx });

  await checkSandbox(WORKER);
  await scanASite(lab, `https://${DOMAIN}`, SERVICE);
  expectThat(
    'the worker’s probe passes',
    (await command(WORKER, 'worker', 'health')).healthy,
    true,
  );
  await checkStop(WORKER, SERVICE);
}
