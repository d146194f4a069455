import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { WORKER_ROUTES, type WorkerRoute } from '../../../plugin/contract/worker-routes';
import { SECOND } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { WORKER_SILENCE_MS } from '../../authorization/queue/roster';
import { obstacleOf } from './readiness';
import { readState } from './state';
import type { EndedScan } from '../../authorization/queue/record-receipt';

const SCAN_SECONDS = [1, 2, 3, 5, 10, 20, 30, 60, 120, 180];
const MAX_WORKERS = 1000;

/** Counters are this node's own. Gauges are the installation's, read at each scrape. */
export class Metrics {
  private readonly registry = new Registry();
  readonly contentType = this.registry.contentType;
  private readonly quarantines = new Map<string, { count: number; at: number }>();
  private readonly calls = new Counter({
    name: 'ct_scan_worker_calls_total',
    help: 'Calls of workers, by route and by outcome: ok, or the reason for the refusal.',
    labelNames: ['route', 'outcome'],
    registers: [this.registry],
  });
  private readonly admissions = new Counter({
    name: 'ct_scan_admissions_total',
    help: 'Requests to a site that were asked for, by kind and by outcome: ok, or the reason for the refusal.',
    labelNames: ['kind', 'outcome'],
    registers: [this.registry],
  });
  private readonly scans = new Histogram({
    name: 'ct_scan_scan_duration_seconds',
    help: 'From the start of a scan to its receipt, by the state that it ended in.',
    labelNames: ['outcome'],
    buckets: SCAN_SECONDS,
    registers: [this.registry],
  });

  constructor(private readonly ctx: Context) {
    collectDefaultMetrics({ register: this.registry });
    // A series that first appears at 1 shows no increase.
    for (const route of Object.keys(WORKER_ROUTES))
      for (const outcome of ['ok', 'ct_scan_auth_invalid']) this.calls.inc({ route, outcome }, 0);
    for (const outcome of ['completed', 'failed', 'failed_unknown']) this.scans.zero({ outcome });
  }

  /** `asked` is the call's body, if it was read and valid. */
  workerAnswered(route: WorkerRoute, asked: unknown, outcome: string): void {
    this.calls.inc({ route, outcome });
    const kind = (asked as { kind?: string } | undefined)?.kind;
    // A probe asks whether a job is still live, and lets no request out.
    if (kind === 'http' || kind === 'control') this.admissions.inc({ kind, outcome });
  }

  scanEnded({ outcome, durationMs }: EndedScan): void {
    this.scans.observe({ outcome }, durationMs / SECOND);
  }

  workerReported(name: string | undefined, quarantined: string | undefined): void {
    if (name === undefined || !/^\d{1,6}$/.test(quarantined ?? '')) return;
    // Without a process id, so that a worker's restart replaces what it said before.
    const machine = name.replace(/:\d+$/, '');
    if (this.quarantines.size >= MAX_WORKERS) this.quarantines.clear();
    this.quarantines.set(machine, { count: Number(quarantined), at: this.ctx.clock.local() });
  }

  async scrape(): Promise<string> {
    // Made anew, so that a database which does not answer leaves no stale figure behind.
    const gauges = new Registry();
    const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
      new Gauge({ name: `ct_scan_${name}`, help, labelNames, registers: [gauges] });
    const obstacle = await obstacleOf(this.ctx);
    gauge('ready', 'Whether this node is ready for traffic.').set(Number(obstacle === null));
    gauge('quarantined_receipts', 'Receipts in the quarantines of this node’s workers.').set(
      this.quarantined(),
    );
    const canRead = obstacle !== 'database' && obstacle !== 'schema';
    for (const { name, help, value } of canRead ? await readState(this.ctx) : []) {
      if (typeof value === 'number') gauge(name, help).set(value);
      else {
        const byState = gauge(name, help, ['state']);
        for (const [state, count] of Object.entries(value)) byState.set({ state }, count);
      }
    }
    return Registry.merge([this.registry, gauges]).metrics();
  }

  private quarantined(): number {
    const since = this.ctx.clock.local() - WORKER_SILENCE_MS;
    return [...this.quarantines.values()]
      .filter(({ at }) => at > since)
      .reduce((sum, { count }) => sum + count, 0);
  }
}
