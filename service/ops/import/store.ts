import { randomHex } from '../../../plugin/contract/hashing';
import type { Transaction } from '../../platform/context/transaction';
import { evidenceHash, evidenceOf, originOf } from '../../authorization/intake/evidence';
import { keepTermsText } from '../../authorization/intake/terms';
import { journal } from '../../platform/journal/record';
import { outbox } from '../../platform/tables/mail';
import { saveFindings } from '../../authorization/queue/results';
import { composeReport } from '../../results/report/compose';
import { scanReading } from '../../results/review/draft-report';
import { addReport, listRevisions, markDelivered } from '../../results/report/reports';
import { insertRequest } from '../../authorization/requests/create';
import { countProgress } from '../../authorization/requests/daily-counts';
import { appendEvents, eventsOf, type RequestEvent } from '../../authorization/requests/events';
import { type EventKind, requests } from '../../platform/tables/requests';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { writeReview } from '../../results/review/reviews';
import { acceptances } from '../../platform/tables/intake';
import { reviews } from '../../platform/tables/review';
import { historyOf, importDetail } from './history';
import { type OriginalHold, storeHold } from './hold';
import type { ImportedEnding } from './outcome';
import type { Signing } from './signing';
import {
  findClient,
  mentionIn,
  noteClients,
  noteReportSent,
} from '../../authorization/clients/record';

export interface Plan {
  key: string;
  signing: Signing;
  outcome: ImportedEnding;
  hold: OriginalHold | null;
}

const REVIEWER = 'WordPress';
/** These may follow an import without making the request ours. */
const IDLE: EventKind[] = [
  'hold_placed',
  'hold_released',
  'link_resent',
  'mail_accepted',
  'assigned',
];

/** Whether the request was reviewed, revoked, cleared or erased here since it was last imported. */
export function wasWorkedOn(events: RequestEvent[]): boolean {
  const since = events.slice(events.findLastIndex(({ kind }) => kind === 'imported') + 1);
  return since.some(({ kind }) => !IDLE.includes(kind));
}

export async function storeNew(tx: Transaction, plan: Plan, now: number): Promise<LockedRequest> {
  const { columns, identity, evidence, terms } = plan.signing;
  if (terms !== null) await keepTermsText(tx.db, terms);
  const request = await insertRequest(
    tx,
    { ...columns, identity: identity ?? randomHex(32), intake_key: plan.key, imported_at: now },
    evidence,
  );
  await storeOutcome(request, plan, []);
  return request;
}

/** Holds, revocations and later dates always arrive. The rest does unless it would undo work done here. */
export async function storeAgain(request: LockedRequest, plan: Plan): Promise<void> {
  await mendEvidence(request, plan.signing);
  const events = await eventsOf(request.tx.db, request.row.id);
  const { state, columns } = plan.outcome;
  const isNewlyRevoked = columns.revoked_at !== null && request.row.revoked_at === null;
  if (isNewlyRevoked) journal(request, 'revoked');
  // Findings that the original has cleared since go by our own retention, which also knows our holds.
  const isClearedThere = columns.findings_cleared_at !== null && state === request.row.state;
  if (!wasWorkedOn(events) && !isClearedThere) return storeOutcome(request, plan, events);
  await storeProtection(request, plan);
  if (!isNewlyRevoked) return;
  await request.update({ revoked_at: columns.revoked_at });
  await request.record('revoked', { by: REVIEWER });
}

/** Sound evidence is never replaced. Faulty evidence is, once it has been mended in WordPress. */
async function mendEvidence(request: LockedRequest, signing: Signing): Promise<void> {
  const { tx, row } = request;
  const stored = await evidenceOf(tx.db, row);
  if (!stored || evidenceHash(row, stored) !== row.evidence_hash) return;
  const isMended = originOf(stored)?.faults.length !== 0 && signing.origin.faults.length === 0;
  const identity = signing.identity ?? row.identity;
  if (!isMended && identity === row.identity) return;
  const evidence = isMended ? signing.evidence : stored;
  const signed = { ...row, identity };
  if (isMended) {
    const { terms_hash, contact_name, contact_email, summary_hash } = signing.columns;
    const parties = Object.entries({ terms_hash, contact_name, contact_email, summary_hash });
    if (parties.some(([column, value]) => row[column as keyof typeof row] !== value)) return;
    if (signing.terms !== null) await keepTermsText(tx.db, signing.terms);
    await acceptances(tx.db).where({ request_id: row.id }).update(signing.evidence);
  }
  await request.update({ identity, evidence_hash: evidenceHash(signed, evidence) });
}

async function storeProtection(request: LockedRequest, { outcome, hold }: Plan): Promise<void> {
  const { closed_at, retain_until } = request.row;
  const { closedAt, retainUntil } = outcome;
  await request.update({
    closed_at: closedAt ?? closed_at ?? request.now,
    retain_until: retainUntil === null ? retain_until : Math.max(retainUntil, retain_until ?? 0),
    retention_at: 0,
  });
  if (hold) await storeHold(request, hold);
}

async function storeOutcome(
  request: LockedRequest,
  plan: Plan,
  known: RequestEvent[],
): Promise<void> {
  const { db } = request.tx;
  const { id } = request.row;
  const { state, columns, findings, review, mail } = plan.outcome;
  // Not a transition: this is what happened elsewhere, and it leads to no open state.
  await requests(db).where({ id }).update({ state });
  await countProgress(db, request.row, { ...request.row, state });
  request.row = { ...request.row, state };
  await request.update(columns);

  const events = historyOf(plan.signing, plan.outcome)
    .filter(({ kind, at }) => !known.some((event) => event.kind === kind && event.at === at))
    .map((event) => ({ ...event, request_id: id }));
  if (events.length > 0) await appendEvents(db, events);
  if (findings) await saveFindings(db, id, findings);
  if (review) {
    await writeReview(request, { summary: review.notes, decisions: {} }, REVIEWER);
    await reviews(db).where({ request_id: id }).update({ saved_at: review.at });
  }
  if (mail) {
    // Never `pending`, so that nothing is sent.
    const about = { request_id: id, kind: 'report' } as const;
    const times = { created_at: mail.at, due_at: mail.at, handed_at: mail.at };
    await outbox(db)
      .where({ ...about, created_at: mail.at })
      .delete();
    await outbox(db).insert({
      recipient: 'contact',
      ...about,
      ...times,
      state: mail.state,
      attempts: 1,
    });
  }
  await storeClient(request, plan.outcome);
  await storeReport(request, plan.outcome);
  await storeProtection(request, plan);
  await request.record('imported', importDetail(plan.signing, plan.outcome));
}

/** Old data renames no client who is known here. */
async function storeClient(
  { tx: { db }, row }: LockedRequest,
  { mail }: ImportedEnding,
): Promise<void> {
  if (row.confirmed_at === null || row.erased_at !== null) return;
  const known = await findClient(db, row.mailbox);
  const mention = known?.contact_name ? { email: known.contact_email, name: '' } : mentionIn(row);
  await noteClients(db, [mention], row.confirmed_at);
  if (mail?.state === 'accepted') await noteReportSent(db, row.mailbox, mail.at);
}

/** The original kept no copy of what it mailed, so the report is made again, and says so. */
async function storeReport(
  request: LockedRequest,
  { review, deliveredAt }: ImportedEnding,
): Promise<void> {
  const { row, tx } = request;
  const { config } = tx.ctx;
  const language = request.tx.ctx.languages.unstated;
  if (row.reported_at === null || row.findings_cleared_at !== null) return;
  if ((await listRevisions(tx.db, row.id)).length > 0) {
    if (deliveredAt !== null) await markDelivered(tx.db, row.id, 1, deliveredAt);
    return;
  }
  const notes = review?.notes ?? null;
  const document = composeReport(language, {
    ...(await scanReading(request, language)),
    agency: config,
    logo: undefined,
    row,
    events: [],
    notes,
    revision: 1,
    releasedAt: row.reported_at,
  });
  document.summary.intro.unshift(language.say('report.rebuilt'));
  await addReport(tx.db, row.id, {
    revision: 1,
    reviewer: REVIEWER,
    reviewed_at: row.reported_at,
    notes,
    document,
    delivered_at: deliveredAt,
  });
}
