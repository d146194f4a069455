import type { Receipt } from '../../plugin/contract/worker-routes';
import type { MailRow } from '../../service/platform/tables/mail';
import type { RequestRow } from '../../service/platform/tables/requests';
import type { SeriesRow } from '../../service/platform/tables/series';
import type { LoggedRequest } from '../lab/nginx';
import type { ReceivedMail } from '../lab/smtp';
import type { Deployment } from './deployment';
import type { Promises } from './workload';

export interface StoredEvent {
  id: number;
  request_id: number;
  kind: string;
  /** In real time, whatever the database's clock said. */
  at: number;
  /** As the database's clock had it. */
  storedAt: number;
  detail: Record<string, unknown>;
  isFolded: boolean;
}

/** All that is known after a run, from those who do not depend on the product's word. */
export interface Evidence {
  promises: Promises[];
  accessLog: LoggedRequest[];
  mails: ReceivedMail[];
  receipts: Receipt[];
  requests: RequestRow[];
  series: SeriesRow[];
  /** In the order in which they were written. */
  events: StoredEvent[];
  outbox: MailRow[];
  /** Those that a restore undid. */
  lostEvents: StoredEvent[];
  /** What `reconcile --apply` left for a person. */
  mismatches: { id: number | null; kind: string; action: string | null; explanation: string }[];
  losses: Deployment['losses'];
  crashes: string[];
}

export async function gatherEvidence(
  deployment: Deployment,
  promises: Promises[],
): Promise<Evidence> {
  const { lab, product, spools, nodes, databaseClock } = deployment;
  await deployment.noteSpooledReceipts();
  // The next spool may hold the answer to what the first leaves open, so only its files count.
  const mismatches = [];
  for (const spool of spools) {
    const lines = await product.mismatches('--apply', '--spool', spool.root);
    const isLast = spool === spools.at(-1);
    mismatches.push(...lines.filter(({ applied, file }) => !applied && (isLast || file)));
  }
  const kept = await deployment.noteHistory();
  const stored = [...deployment.history].map(([key, event]) => ({
    ...event,
    isKept: kept.has(key),
  }));
  const events = inRealTime(stored, databaseClock.offsetsS);
  return {
    promises,
    accessLog: lab.nginx.accessLog().filter(({ host }) => /(plain|hops)-\d+\./.test(host)),
    mails: lab.mail.received,
    receipts: [...deployment.receipts.values()],
    requests: await deployment.query('select * from requests order by id'),
    series: await deployment.query('select * from series'),
    events: events.filter(({ isKept }) => isKept),
    lostEvents: events.filter(({ isKept }) => !isKept),
    outbox: await deployment.query('select * from outbox'),
    mismatches,
    losses: deployment.losses,
    crashes: nodes.flatMap(({ crashes }) => crashes),
  };
}

/** The clock's offsets lie minutes apart and events seconds, so only one offset fits each event. */
function inRealTime(events, offsetsS: number[]): (StoredEvent & { isKept: boolean })[] {
  const offsets = [...new Set(offsetsS)].map((seconds) => seconds * 1000);
  let previous = performance.timeOrigin;
  return events.map((event) => {
    const gap = (offset: number) => Math.abs(event.at - offset - previous);
    previous = event.at - offsets.reduce((best, next) => (gap(next) < gap(best) ? next : best));
    return { ...event, at: previous, storedAt: event.at };
  });
}
