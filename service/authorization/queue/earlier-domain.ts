import type { Knex } from 'knex';
import { withNameServerChange } from '../../../core/domain/name-servers';
import type { DomainFacts } from '../../../core/domain/observed';
import type { SiteResult } from '../../../plugin/contract/site-result';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import type { Context } from '../../platform/context';
import { requests } from '../../platform/tables/requests';
import type { LockedRequest } from '../requests/locked-request';
import { findingsIfSound } from './results';

/** How many checks in a row may have failed to learn the name servers. */
const MAX_LOOKED_BACK = 40;

/** Compares the name servers once, as the result arrives. The report, Sites and the digest all read that. */
export async function withEarlierDomain(
  request: LockedRequest,
  result: SiteResult,
): Promise<SiteResult> {
  if (result.assessment.domain === undefined) return result;
  const earlier = await lastKnownDomain(request);
  const assessment = withNameServerChange(result.assessment, earlier, new Date(request.now));
  return { ...result, assessment };
}

export async function domainIn(
  { log }: Context,
  db: Knex,
  id: number,
): Promise<DomainFacts | undefined> {
  const result = (await findingsIfSound(log, db, id))?.result;
  return isSiteResult(result) ? result.assessment.domain : undefined;
}

/** Only the same contact's checks count: a report must not show that somebody else had one. */
async function lastKnownDomain({ row, tx }: LockedRequest): Promise<DomainFacts | null> {
  const { mailbox, site } = row;
  const ids = await requests(tx.db)
    .where({ mailbox, site, state: 'completed', erased_at: null, findings_cleared_at: null })
    .orderBy('id', 'desc')
    .limit(MAX_LOOKED_BACK)
    .pluck('id');
  for (const id of ids) {
    const domain = await domainIn(tx.ctx, tx.db, id);
    if (domain?.nameServers.length) return domain;
  }
  return null;
}
