import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from '../../runtime/config';
import { createLogger } from '../../runtime/log';
import { SECOND } from '../../runtime/time';
import { exportProofs } from '../../service/authorization/control/export';
import { showOnce } from '../../service/entry/commands/recovery-key';
import { type Service, startService } from '../../service/entry/wiring/start';
import { sayEnglish } from '../../service/platform/language/wording';
import { startWorker } from '../../worker';
import { Pacer } from '../../worker/supervisor/pacer';
import { DemoClock } from './clock';
import { type SampleWeb, startSampleWeb } from './sample-web';
import { makeSamples, type Samples } from './samples';

const SETTINGS = {
  port: 0,
  // The demo is offline, and this also turns the lookups off.
  advisory_updates: false,
  organization: 'Sample Agency',
  operator_email: 'team@agency.example.com',
  fix_url: 'https://agency.example.com/contact',
  backup_at: 'off',
  care_covers: 'hosting',
};

/** A real service and a real worker, in a temporary home, with samples in place of the internet. */
export interface Stage {
  service: Service;
  clock: DemoClock;
  samples: Samples;
  web: SampleWeb;
  /** The DNS records that prove control, by name. */
  proofs: Map<string, string>;
  /** One sentence on how scanners are confined. */
  isolation: string;
}

/** The second between two requests passes on the demo's clock, so nobody has to sit through it. */
class NoPauses extends Pacer {
  override quietAt(): number {
    return -Infinity;
  }
}

/** Sets the stage at the time `start`, and clears it away however `use` ends. */
export async function withStage(
  start: number,
  use: (stage: Stage) => Promise<void>,
): Promise<void> {
  // Windows may name its temporary folder by a short alias, under which Node cannot watch files.
  const home = await mkdtemp(join(await realpath(tmpdir()), 'ct-scan-demo-'));
  const undo: (() => unknown)[] = [() => rm(home, { recursive: true, force: true, maxRetries: 5 })];
  try {
    await writeFile(join(home, 'config.json'), JSON.stringify(SETTINGS));
    // Not the real environment: the demo must never touch an operator's database or mail server.
    const config = loadConfig({ CT_SCAN_HOME: home });
    const log = createLogger('error');
    const clock = new DemoClock(start);
    const service = await startService(config, log, clock);
    undo.push(() => service.stop());
    // Or the overview would ask for a key to backups that are never made.
    await showOnce(service.ctx, { isPrivate: true });

    const samples = makeSamples();
    const proofs = new Map<string, string>();
    const web = await startSampleWeb(Object.values(samples), {
      async proofsAt(name) {
        if (!proofs.has(name)) await publishInvited(service, proofs);
        return [proofs.get(name) ?? []].flat();
      },
      dialled: () => clock.moveTo(clock.now() + SECOND),
    });
    undo.push(() => web.close());

    const worker = await startWorker({
      config,
      log,
      serviceUrl: service.localUrl,
      trial: true,
      network: web.network,
      playedTime: { now: () => clock.now(), pacer: new NoPauses() },
      extraCertificates: web.certificate,
    });
    undo.push(() => worker.stop());
    await use({ service, clock, samples, web, proofs, isolation: worker.isolation });
  } finally {
    for (const step of undo.reverse()) await step();
  }
}

/** The sample agency runs the DNS of the clients whom it invites. */
async function publishInvited({ ctx }: Service, proofs: Stage['proofs']): Promise<void> {
  const exported = await exportProofs(ctx, { format: 'zone' }, sayEnglish);
  for (const { record } of exported.proofs) proofs.set(record.name, record.value);
}
