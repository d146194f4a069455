import {
  chmodSync,
  chownSync,
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
} from 'node:fs';
import { parseAllDocuments, stringify } from 'yaml';
import type { Lab } from '../lab/lab';
import { IMAGE } from './podman';

/**
 * One pod for each StatefulSet of the manifest, with its containers as they are written. Podman 4.3
 * knows no StatefulSet, and would give the worker every key, so this does a cluster's part.
 */
export function podsOfManifest(lab: Lab, keys: string): string {
  const manifest = readFileSync('deployment/kubernetes.yaml', 'utf8');
  return parseAllDocuments(manifest.replace(/registry\.example\.com\/\S+/g, IMAGE))
    .map((document) => JSON.parse(JSON.stringify(document)))
    .filter(({ kind }) => kind === 'StatefulSet')
    .map((set) => stringify(podOf(set, lab, keys)))
    .join('---\n');
}

function podOf({ metadata, spec: { template, volumeClaimTemplates } }, lab: Lab, keys: string) {
  const { spec } = template;
  const claims = volumeClaimTemplates.map((claim) => claim.metadata);
  spec.volumes = [...spec.volumes, ...claims].map((volume) => {
    if (volume.emptyDir) return volume;
    const path = emptyVolume(lab, spec.securityContext?.fsGroup);
    if (volume.secret) copySecret(keys, path, volume.secret.items);
    return { name: volume.name, hostPath: { path, type: 'Directory' } };
  });

  spec.volumes.push({ name: 'lab', hostPath: { path: lab.authority.file, type: 'File' } });
  for (const container of [...(spec.initContainers ?? []), ...spec.containers]) {
    container.imagePullPolicy = 'Never';
    container.volumeMounts.push({ name: 'lab', mountPath: '/lab.pem', readOnly: true });
    (container.env ??= []).push({ name: 'NODE_EXTRA_CA_CERTS', value: '/lab.pem' });
  }
  // Or podman restarts an init container that has succeeded, for ever.
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec: { ...spec, restartPolicy: 'Never' } };
}

/** A cluster's volume belongs to root, whoever owns the folder that it covers in the image. */
function emptyVolume(lab: Lab, group: number | undefined): string {
  const path = mkdtempSync(`${lab.folder}/volume-`);
  chownSync(path, 0, group ?? 0);
  chmodSync(path, group === undefined ? 0o755 : 0o2775);
  return path;
}

function copySecret(keys: string, volume: string, items?): void {
  for (const { key, path = key, mode = 0o644 } of items ??
    readdirSync(keys).map((key) => ({ key }))) {
    copyFileSync(`${keys}/${key}`, `${volume}/${path}`);
    chownSync(`${volume}/${path}`, 0, 0);
    chmodSync(`${volume}/${path}`, mode);
  }
}
