import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { type Config, loadConfig } from '../../../runtime/config';
import { setUpHome } from '../../../runtime/home';
import { readKey, workerKeyFile } from '../../../runtime/keys';
import { createLogger } from '../../../runtime/log';
import { startWorker, type Worker, type WorkerOptions } from '../../../worker';
import { openSpool, type Spool } from '../../../worker/supervisor/spool';
import { inherited } from '../../lab/product';
import { FakeInternet } from './fake-internet';
import { FakeService } from './fake-service';

/** A home, a service and some sites, for real workers to work on. */
export class Rig {
  readonly home = mkdtempSync(join(tmpdir(), 'ct-scan-worker-'));
  readonly config: Config = loadConfig({
    ...inherited(),
    CT_SCAN_HOME: this.home,
    CT_SCAN_CONCURRENCY: '8',
  });
  readonly spool: Spool = openSpool(this.config);
  readonly internet = new FakeInternet(this.home);
  readonly service: FakeService;
  logged = '';
  private readonly workers: Worker[] = [];

  private constructor() {
    setUpHome(this.config);
    this.service = new FakeService(readKey(workerKeyFile(this.config)));
  }

  static async create(): Promise<Rig> {
    const rig = new Rig();
    await Promise.all([rig.service.listen(), rig.internet.listen()]);
    return rig;
  }

  async startWorker(options: Partial<WorkerOptions> = {}): Promise<Worker> {
    const worker = await startWorker({
      config: this.config,
      log: createLogger('debug', { write: (line) => (this.logged += line) }),
      serviceUrl: this.service.url,
      trial: true,
      slackMs: 3000,
      network: this.internet,
      extraCertificates: readFileSync(this.internet.authority.file, 'utf8'),
      ...options,
    });
    this.workers.push(worker);
    return worker;
  }

  /** Bundles a program from this folder, and gives the bundle's path. */
  bundle(name: string): string {
    const outfile = join(this.home, `${name}.js`);
    buildSync({
      entryPoints: [join(__dirname, `${name}.ts`)],
      outfile,
      bundle: true,
      platform: 'node',
    });
    return outfile;
  }

  async close(): Promise<void> {
    this.internet.close();
    await Promise.all(this.workers.map((worker) => worker.stop()));
    this.service.close();
    rmSync(this.home, { recursive: true });
  }
}

/** Gives a test a rig of its own. */
export function withRig(body: (rig: Rig) => Promise<void>): () => Promise<void> {
  return async () => {
    const rig = await Rig.create();
    try {
      await body(rig);
    } finally {
      await rig.close();
    }
  };
}
