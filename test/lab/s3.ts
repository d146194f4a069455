import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { sign } from 'aws4';
import { Daemon } from './daemon';
import { freePort } from './ports';
import { findProgram } from './programs';

const BUCKET = 'uploads';
const PARTS = ['master', 'volume', 'filer', 's3'];

export interface S3Server {
  /** A value for `uploads_url`. */
  url(prefix: string): string;
  stop(): Promise<void>;
}

export function findSeaweedFs(): string | undefined {
  const installedByTests = resolve('.cache/seaweedfs/bin/weed');
  return existsSync(installedByTests) ? installedByTests : findProgram('weed');
}

/** Starts a throwaway SeaweedFS on loopback, with one bucket. It checks every signature. */
export async function startS3(): Promise<S3Server> {
  const folder = mkdtempSync(join(tmpdir(), 'ct-scan-s3-'));
  const accessKey = 'tests';
  // Real secrets hold characters that a URL must escape.
  const secretKey = `${randomBytes(12).toString('hex')}/+`;
  const identity = { name: 'tests', credentials: [{ accessKey, secretKey }], actions: ['Admin'] };
  writeFileSync(`${folder}/s3.json`, JSON.stringify({ identities: [identity] }));

  const ports = await portOptions();
  // No option moves these sockets.
  const sockets = PARTS.map(
    (part) => `/tmp/seaweedfs-${part}-grpc-${ports[`${part}.port.grpc`]}.sock`,
  );
  const remove = () => {
    for (const path of [folder, ...sockets]) rmSync(path, { recursive: true, force: true });
  };
  const host = `127.0.0.1:${ports['s3.port']}`;
  const options = {
    ...ports,
    dir: folder,
    ip: '127.0.0.1',
    'master.peers': 'none',
    'master.telemetry': false,
    'master.volumeSizeLimitMB': 256,
    'volume.minFreeSpace': '100MiB',
    'filer.localSocket': `${folder}/filer.sock`,
    s3: true,
    's3.config': `${folder}/s3.json`,
    's3.localSocket': `${folder}/s3.sock`,
    's3.port.iceberg': 0,
  };
  const flags = Object.entries(options).map(([name, value]) => `-${name}=${value}`);
  const server = new Daemon(findSeaweedFs(), [`-logdir=${folder}`, 'server', ...flags]);

  const put = (path: string, body?: string) => {
    const request = { service: 's3', host, method: 'PUT', path, body };
    const { headers } = sign(request, { accessKeyId: accessKey, secretAccessKey: secretKey });
    // fetch adds its own, and refuses two once undici is loaded.
    delete headers['Content-Length'];
    return fetch(`http://${host}${path}`, {
      method: 'PUT',
      headers: headers as Record<string, string>,
      body,
    }).then(
      ({ ok }) => ok,
      () => false,
    );
  };
  try {
    await server.ready(() => put(`/${BUCKET}`));
    // A new server holds up writes for its first 15 seconds.
    await server.ready(() => put(`/${BUCKET}/ready`, 'yes'));
  } catch (error) {
    remove();
    throw error;
  }
  return {
    url: (prefix) =>
      `http://${accessKey}:${encodeURIComponent(secretKey)}@${host}/${BUCKET}/${prefix}`,
    stop: () => server.stop('SIGKILL').then(remove),
  };
}

async function portOptions(): Promise<Record<string, number>> {
  const names = PARTS.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = new Set<number>();
  while (ports.size < names.length) ports.add(await freePort());
  return Object.fromEntries([...ports].map((port, index) => [names[index], port]));
}
