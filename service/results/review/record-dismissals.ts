import type { Knex } from 'knex';
import type { Finding } from '../../../core/assessment';
import { type OpenFinding, SITE_CHANGED } from '../../../core/changes';
import { gistOf } from '../../../core/findings/fingerprint';
import type { Decision } from '../../../plugin/contract/review';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { type Dismissal, dismissals } from '../../platform/tables/review';
import { staleSites } from '../../platform/tables/sites';
import { AT_SITE, closingKey, gistOfAny, isAcceptance, siteClosingKey } from './dismissals';
import { findingKey } from './reviews';
import { isOfStandIn } from './stand-ins';

// Writes the rows that dismissals.ts reads.

/** `request` is the last check that saw it. */
export async function closeAtSite(
  request: LockedRequest,
  finding: Finding,
  by: string,
): Promise<void> {
  if (await addOnce(request, siteClosingKey(finding), '', by))
    await request.record('finding_closed', { by });
}

export async function acceptAtSite(
  request: LockedRequest,
  change: Finding,
  by: string,
): Promise<void> {
  if (await addOnce(request, findingKey(change), 'Accepted as the new site.', by))
    await noteAcceptance(request, by);
}

async function addOnce(
  { tx, row, now }: LockedRequest,
  finding_key: string,
  reason: string,
  by: string,
): Promise<boolean> {
  const own = { request_id: row.id, made_in: row.id, finding_key };
  if (await dismissals(tx.db).where(own).first()) return false;
  const decided = { decided_by: by, decided_at: now };
  await dismissals(tx.db).insert({ ...own, gist: null, undone: 0, reason, ...decided });
  return true;
}

/** `by` is null if it was undone. Either way the site's checks have to be read again. */
async function noteAcceptance(request: LockedRequest, by: string | null): Promise<void> {
  const { tx, row } = request;
  if (by !== null) await request.record('site_accepted', { by });
  await staleSites(tx.db).insert({ site: row.site, request_id: row.id, afresh: 1 });
}

export async function reopenAtSite(
  request: LockedRequest,
  finding: Finding,
  by: string,
): Promise<void> {
  const own = { request_id: request.row.id, finding_key: siteClosingKey(finding) };
  if ((await dismissals(request.tx.db).where(own).delete()) > 0)
    await request.record('finding_reopened', { by });
}

export interface Decided {
  finding: Finding;
  decision: Decision;
  /** What an earlier check's review had decided. */
  inherited: Dismissal | undefined;
}

type Made = Pick<Dismissal, 'finding_key' | 'gist' | 'undone' | 'severity' | 'reason'>;

/** What makes a decision last. */
export function rowsFor(
  finding: Finding,
  { action, severity, reason = '' }: Decision,
  inherited?: Dismissal,
): Made[] {
  const [key, whole] = [findingKey(finding), gistOf(finding)];
  const isDismissal = action === 'dismiss';
  const isOfRating = action === 'rerate' || (!isDismissal && Boolean(inherited?.severity));
  const others = [...(finding.sightings ?? []), ...(isOfRating ? [gistOfAny(finding)] : [])];
  return [...new Set([whole, ...others])].map((gist) => ({
    finding_key: gist === whole ? key : `${key}:${gist.slice(0, 8)}`,
    gist,
    undone: isDismissal ? 0 : 1,
    severity: (action === 'rerate' && severity) || null,
    reason,
  }));
}

/** Replaces what this review has dismissed, rated, undone or closed. What is unchanged keeps its author and date. */
export async function recordDismissals(
  request: LockedRequest,
  decided: Decided[],
  closed: OpenFinding[],
  by: string,
): Promise<void> {
  const { tx, row, now } = request;
  const own = (): ReturnType<typeof dismissals> =>
    dismissals(tx.db)
      .where({ request_id: row.id, made_in: row.id, batch: null })
      .whereNot('finding_key', 'like', `${AT_SITE}%`);
  const before = await own();
  if (before.length > 0) await own().delete();
  const made = [...new Set(closed.map(closingKey))].map((finding_key): Made => ({
    finding_key,
    gist: null,
    undone: 0,
    severity: null,
    reason: '',
  }));
  for (const { finding, decision, inherited } of decided)
    if (decision.action !== 'confirm' || inherited)
      made.push(...rowsFor(finding, decision, inherited));
  // A form that was opened before the site was accepted says nothing about it, and leaves that alone.
  if (!decided.some(({ finding }) => finding.id === SITE_CHANGED))
    made.push(...before.filter(isAcceptance));
  const isAccepted = made.some(isAcceptance);
  if (isAccepted !== before.some(isAcceptance))
    await noteAcceptance(request, isAccepted ? by : null);
  for (const { finding_key, gist, undone, severity, reason } of made) {
    const same = before.find(
      (old) =>
        old.finding_key === finding_key &&
        old.undone === undone &&
        old.severity === severity &&
        old.reason === reason,
    );
    await dismissals(tx.db).insert({
      request_id: row.id,
      made_in: row.id,
      finding_key,
      gist,
      undone,
      severity,
      reason,
      decided_by: same?.decided_by ?? by,
      decided_at: same?.decided_at ?? now,
    });
  }
}

/** Before findings age out: their dismissals move to the contact's latest request for the site. */
export async function passOnDismissals(db: Knex, ageing: RequestRow[]): Promise<void> {
  const ids = ageing.map(({ id }) => id);
  const rows = await dismissals(db).whereIn('request_id', ids);
  // The check that showed the site back would age out too, and the dismissal would hold again.
  const lasting = rows.filter(({ finding_key }) => !isOfStandIn(finding_key));
  for (const { id, mailbox, site, erased_at } of ageing) {
    const own = lasting.filter(({ request_id }) => request_id === id).map((row) => row.id);
    if (erased_at !== null || own.length === 0) continue;
    const heir = await requests(db)
      .where({ mailbox, site, erased_at: null, findings_cleared_at: null })
      .where('id', '>', id)
      .whereNotIn('id', ids)
      .whereNotNull('confirmed_at')
      .orderBy('id', 'desc')
      .forUpdate()
      .first('id');
    if (heir) await dismissals(db).whereIn('id', own).update({ request_id: heir.id });
  }
}
