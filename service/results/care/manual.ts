import type { Knex } from 'knex';
import type { FindingText } from '../../../plugin/contract/review';
import { groupBy } from '../../../runtime/lists';
import type { Context } from '../../platform/context';
import { unlessDamaged } from '../../platform/tables/damaged';
import { requests } from '../../platform/tables/requests';
import { manualFindings, reviews } from '../../platform/tables/review';
import type { RowOf } from '../../platform/tables/table';
import { atSites } from '../review/at-sites';
import { earlierKey, tidy } from '../review/reviews';
import { CHECKED_AT } from '../sites/runs';

// No check can show that what a reviewer wrote is fixed. It is open from when its review is saved
// until a later review closes it, or the signer's latest report no longer names it: the next report
// carries it as not assessed, and the one after that has it only if a reviewer wrote it again.

interface OfCheck {
  id: number;
  site: string;
  mailbox: string;
  reported_at: number | null;
}

export interface ManualFinding extends OfCheck, Pick<FindingText, 'title' | 'severity' | 'fixer'> {
  /** The time of the first check for which it was written. */
  since: number;
}

type Reviewed = OfCheck & Pick<RowOf<typeof reviews>, 'request_id' | 'decisions'>;

/** Those above a note that are open now, of every signer. One that was written again is as it was written last. */
export async function openManualFindings(
  { db, log }: Context,
  sites: string[],
): Promise<ManualFinding[]> {
  const written = await ofUsableChecks(db, manualFindings.table, sites)
    .orderBy(['requests.id', 'position'])
    .select<ManualFinding[]>('title', 'severity', 'fixer', db.raw(`${CHECKED_AT} as since`));
  if (written.length === 0) return [];
  const concerned = [...new Set(written.map(({ site }) => site))];
  const signerOf = ({ site, mailbox }: OfCheck): string => `${site} ${mailbox}`;
  const reviewed = await ofUsableChecks(db, reviews.table, concerned).select<Reviewed[]>(
    'request_id',
    'decisions',
  );
  const sent = await requests(db)
    .whereIn('site', concerned)
    .whereNotNull('reported_at')
    .select('id', 'site', 'mailbox', 'reported_at');
  const [reviewsBy, sentBy] = [groupBy(reviewed, signerOf), groupBy(sent, signerOf)];

  const isOver = (finding: ManualFinding): boolean => {
    const later = <Row extends OfCheck>(all: Map<string, Row[]>): Row[] =>
      (all.get(signerOf(finding)) ?? []).filter(({ id }) => id > finding.id);
    const key = earlierKey({ id: 'manual', title: finding.title });
    const closes = (review: Reviewed): boolean =>
      unlessDamaged(log, () => reviews.read(review, 'decisions'))?.[key]?.action === 'dismiss';
    return (
      later(reviewsBy).some(closes) || (finding.reported_at !== null && later(sentBy).length > 1)
    );
  };
  const open = new Map<string, ManualFinding>();
  for (const row of written) {
    const finding = { ...row, title: tidy(row.title) };
    const key = `${signerOf(finding)} ${finding.title.toLowerCase()}`;
    open.set(key, { ...finding, since: open.get(key)?.since ?? finding.since });
  }
  return [...open.values()].filter((finding) => finding.severity !== 'info' && !isOver(finding));
}

function ofUsableChecks(db: Knex, table: string, sites: string[]): Knex.QueryBuilder {
  return atSites(db, table, sites)
    .where({ revoked_at: null, erased_at: null, findings_cleared_at: null })
    .select('requests.id', 'site', 'mailbox', 'reported_at');
}
