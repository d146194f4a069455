import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse, parseAllDocuments } from 'yaml';
import { NON_PUBLIC_RANGES } from '../../core/address';
import { variableOf } from '../../runtime/config';
import { settingsSchema } from '../../runtime/settings';

const read = (name: string) => readFileSync(`deployment/${name}`, 'utf8');
const { worker, service, resolver } = parse(read('compose/compose.yaml'), { merge: true }).services;

test('the firewall policies follow the address table', () => {
  const { status, stderr } = spawnSync(process.execPath, ['scripts/egress.mjs', '--check']);
  expect([status, `${stderr}`]).toEqual([0, '']);

  const policy = parseAllDocuments(read('kubernetes.yaml')).at(-1).toJS();
  const excepted = policy.spec.egress.at(-1).to.map(({ ipBlock }) => ipBlock.except);
  expect(excepted).toEqual([NON_PUBLIC_RANGES.ipv4, NON_PUBLIC_RANGES.ipv6]);
});

test('the worker’s container has no port, no other secret and no other privilege', () => {
  expect(worker).toMatchObject({
    read_only: true,
    cap_drop: ['ALL'],
    cap_add: ['SETUID', 'SETGID', 'KILL'],
    security_opt: ['no-new-privileges:true'],
    networks: ['work'],
    volumes: [expect.stringMatching(/^worker-key:.*:ro$/), expect.stringMatching(/^spool:/)],
  });
  expect(Object.keys(worker)).toEqual(expect.arrayContaining(['mem_limit', 'cpus', 'pids_limit']));
  expect([worker.ports, worker.privileged]).toEqual([undefined, undefined]);
  expect(Object.keys(worker.environment).join()).not.toMatch(/DATABASE|EGRESS_ENFORCED/);
});

test('the compose file and its firewall agree on the addresses', () => {
  const policy = read('compose/egress.nft');
  expect(policy).toContain(`SERVICE = ${service.networks.work.ipv4_address}\n`);
  expect(policy).toContain(`RESOLVER = ${resolver.networks.work.ipv4_address}\n`);
  expect(new URL(worker.environment.CT_SCAN_SITE_URL).hostname).toBe(
    service.networks.work.ipv4_address,
  );
});

test('the worker’s AppArmor profile allows each capability that its unit has', () => {
  const [, name] = /^AppArmorProfile=-(.+)/m.exec(read('vps/namespaces.conf'));
  const profile = read('apparmor/ct-scan').split(`\nprofile ${name} `)[1];
  const held = read('vps/ct-scan-worker.service').match(/(?<=CAP_)\w+/g);
  expect(profile).toContain(`capability ${held.join(' ').toLowerCase()},`);
});

test('the recipes name only settings that exist', () => {
  const known = ['home', ...Object.keys(settingsSchema.shape)].map(variableOf);
  const files =
    'Dockerfile compose/compose.yaml kubernetes.yaml vps/ct-scan vps/ct-scan.service vps/ct-scan-worker.service';
  const named = files.split(' ').flatMap((name) => read(name).match(/CT_SCAN_\w+/g));
  expect(named.filter((variable) => !known.includes(variable))).toEqual([]);
});
