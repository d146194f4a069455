import type { Knex } from 'knex';
import { type Finding, worstFirst } from '../../../core/assessment';
import { identityOf, type OpenFinding, SITE_CHANGED } from '../../../core/changes';
import { gistOf } from '../../../core/findings/fingerprint';
import { sha256 } from '../../../plugin/contract/hashing';
import type { RequestRow } from '../../platform/tables/requests';
import { type Dismissal, dismissals } from '../../platform/tables/review';
import type { Context } from '../../platform/context';
import { atSites } from './at-sites';
import { hasLapsed } from './stand-ins';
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

export function gistOfAny(finding: Finding): string {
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

export const AT_SITE = 'gone:';

export function closingKey(finding: Finding | OpenFinding): string {
  return `closed:${sha256(identityOf(finding)).slice(0, 16)}`;
}

export function siteClosingKey(finding: Finding | OpenFinding): string {
  return AT_SITE + closingKey(finding);
}
