import type { Knex } from 'knex';
import { type Finding, worstFirst } from '../../../core/assessment';
import { identityOf, type OpenFinding, SITE_CHANGED } from '../../../core/changes';
import { gistOf } from '../../../core/findings/fingerprint';
import { sha256 } from '../../../plugin/contract/hashing';
import type { Decision } from '../../../plugin/contract/review';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { type Dismissal, dismissals } from '../../platform/tables/review';
import { staleSites } from '../../platform/tables/sites';
import type { Context } from '../../platform/context';
import { atSites } from './at-sites';
import { hasLapsed, isOfStandIn } from './stand-ins';
import { findingKey } from './reviews';

// A dismissal holds for the check that it was made in, and for the same contact's later checks of
// the site. Undoing it is a row too, so that the checks between the two stay as they were reviewed.
// A reviewer's rating lasts in the same way.
// Closing a finding that was not assessed works backwards: it covers what earlier checks saw of it.
// A review closes it in a later check. From the site's entry it is closed in the last check that saw it.
// What was seen on several pages has a row for each sighting too, as the next sample may have fewer.
// What stood in for the site is dismissed only until the site is back: the next outage is another one.
// To dismiss `site-changed` is to accept the new site, with which later checks are then compared.

export type Check = Pick<RequestRow, 'id' | 'mailbox' | 'site'>;
type Reader = Pick<Context, 'db' | 'log'>;

/** Those of `dismissalsAt` the check's site that bear on it, the latest first. */
export async function bearingOn(
  reader: Reader,
  check: Check,
  known: SiteDismissal[],
): Promise<Dismissal[]> {
  const bearing = [];
  for (const row of known) {
    if (row.mailbox !== check.mailbox || row.made_in > check.id) continue;
    if (!(await hasLapsed(reader, row.finding_key, row.made_in, check))) bearing.push(row);
  }
  return bearing;
}

/** The dismissal that stands for a finding of the check `id`, if one does. */
function dismissalOf(known: Dismissal[], id: number, finding: Finding): Dismissal | undefined {
  if (finding.id === SITE_CHANGED)
    return known.find((row) => isAcceptance(row) && row.made_in === id);
  const latest = latestOn(known, id, finding);
  const parts = (finding.sightings ?? []).map((part) => known.find((row) => row.gist === part));
  const isUndoneSince = (row?: Dismissal): boolean =>
    row?.undone === 1 && row.made_in > (latest?.made_in ?? 0);
  if (latest?.undone === 0 && !parts.some(isUndoneSince)) return latest;
  return parts.every((row) => row?.undone === 0) ? parts[0] : undefined;
}

/** The dismissal or the rating that stands for a finding of the check `id`, if one does. */
export function lastingOf(known: Dismissal[], id: number, finding: Finding): Dismissal | undefined {
  if (known.length === 0) return undefined;
  return dismissalOf(known, id, finding) ?? ratingOf(known, id, finding);
}

/** New evidence may be worse, so it ends a rating unless that is higher than the check's own. */
function ratingOf(known: Dismissal[], id: number, finding: Finding): Dismissal | undefined {
  if (known.every(({ severity }) => severity === null)) return undefined;
  const same = latestOn(known, id, finding);
  if (same) return same.severity === null ? undefined : same;
  const anyEvidence = gistOfAny(finding);
  const latest = known.find(({ gist }) => gist === anyEvidence);
  const { severity } = latest ?? {};
  return severity && worstFirst({ severity }, finding) < 0 ? latest : undefined;
}

function latestOn(known: Dismissal[], id: number, finding: Finding): Dismissal | undefined {
  const [key, gist] = [findingKey(finding), gistOf(finding)];
  return known.find(
    (row) =>
      row.gist === gist || (row.finding_key === key && (row.gist === null || row.made_in === id)),
  );
}

function gistOfAny(finding: Finding): string {
  return sha256(`any evidence of ${identityOf(finding)}`);
}

export type SiteDismissal = Dismissal & Pick<Check, 'site' | 'mailbox'>;

/** Of all contacts, the latest first. What only a hold keeps from erasure is not used. */
export async function dismissalsAt(db: Knex, sites: string[]): Promise<SiteDismissal[]> {
  return atSites(db, dismissals.table, sites)
    .whereNull('erased_at')
    .orderBy('made_in', 'desc')
    .orderBy('dismissals.id', 'desc')
    .select<SiteDismissal[]>('dismissals.*', 'site', 'mailbox');
}

export function isAcceptance({
  finding_key,
  undone,
}: Pick<Dismissal, 'finding_key' | 'undone'>): boolean {
  return undone === 0 && finding_key.startsWith(`${SITE_CHANGED}:`);
}

export function acceptedChecks(known: Dismissal[]): number[] {
  return known.filter(isAcceptance).map(({ made_in }) => made_in);
}

/** What has closed a finding since the check `id` saw it, if anything has. */
export function closingOf(
  known: Dismissal[],
  id: number,
  finding: Finding | OpenFinding,
): Dismissal | undefined {
  const [inReview, atSite] = [closingKey(finding), siteClosingKey(finding)];
  return known.find(
    ({ made_in, finding_key }) =>
      (finding_key === inReview && made_in > id) || (finding_key === atSite && made_in >= id),
  );
}

export function isClosedAtSite({ finding_key }: Dismissal): boolean {
  return finding_key.startsWith(AT_SITE);
}

const AT_SITE = 'gone:';

function closingKey(finding: Finding | OpenFinding): string {
  return `closed:${sha256(identityOf(finding)).slice(0, 16)}`;
}

function siteClosingKey(finding: Finding | OpenFinding): string {
  return AT_SITE + closingKey(finding);
}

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
