import { SITE_CHANGED } from '../../../core/changes';
import type { AdminInput } from '../../../plugin/contract/admin-routes';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { withRequest } from '../../authorization/requests/with-request';
import type { Context } from '../../platform/context';
import { ActionRefusal } from '../../platform/refusal';
import { acceptAtSite, closeAtSite, reopenAtSite } from '../review/record-dismissals';
import { findSite } from './detail';
import { type SiteFindingRow, siteFindings, staleSites } from '../../platform/tables/sites';
import { phrased } from '../../platform/language/phrased';

// What a person decides from a site's entry. Call `catchUp` before and after.

export async function closeFinding(
  ctx: Context,
  { site, finding: typed, request_id, undo = false }: AdminInput<'closeFinding'>,
  by: string,
): Promise<void> {
  const row = await findFinding(ctx, site, typed);
  if (request_id !== undefined && request_id !== row.request_id) throw seenSince();
  if (row.finding === SITE_CHANGED) {
    const message = phrased('refusal.changed_site_not');
    throw new ActionRefusal('finding_present', message);
  }
  if (!undo && row.carried === 0) {
    throw new ActionRefusal(
      'finding_present',
      phrased('refusal.latest_check_still', { identity: row.identity, request_id: row.request_id }),
    );
  }
  const found = siteFindings.read(row, 'found');
  await decideIn(ctx, row.request_id, (request) =>
    (undo ? reopenAtSite : closeAtSite)(request, found, by),
  );
}

export async function acceptSite(
  ctx: Context,
  { site, request_id }: AdminInput<'acceptSite'>,
  by: string,
): Promise<void> {
  const entry = await findSite(ctx, site);
  const row = await siteFindings(ctx.db)
    .where({ site_id: entry.id, identity: SITE_CHANGED })
    .first();
  if (row === undefined || row.state === 'fixed') {
    const message = phrased('refusal.no_change_waits', { site: entry.site });
    throw new ActionRefusal('site_unchanged', message);
  }
  if (request_id !== undefined && request_id !== row.request_id) throw seenSince();
  const change = siteFindings.read(row, 'found');
  await decideIn(ctx, row.request_id, (request) => acceptAtSite(request, change, by));
}

async function findFinding(ctx: Context, site: string, typed: string): Promise<SiteFindingRow> {
  const rows = await siteFindings(ctx.db)
    .where({ site_id: (await findSite(ctx, site)).id })
    .whereNotIn('state', ['fixed', 'withdrawn'])
    .orderBy('identity');
  const name = typed.trim();
  const exact = rows.find(({ identity }) => identity === name);
  const fitting = exact
    ? [exact]
    : rows.filter(({ finding, subject }) => name !== '' && [finding, subject].includes(name));
  if (fitting[0] === undefined)
    throw new ActionRefusal('finding_not_found', phrased('refusal.site_no_open', { name }));
  if (fitting.length === 1) return fitting[0];
  const keys = fitting.map(({ identity }) => identity).join(', ');
  throw new ActionRefusal(
    'input_invalid',
    phrased('refusal.fits_several_findings', { name, keys }),
    'finding',
  );
}

/** The check's lock puts an erasure wholly before the decision, or after it. */
function decideIn(
  ctx: Context,
  id: number,
  decide: (request: LockedRequest) => Promise<void>,
): Promise<void> {
  return withRequest(ctx, id, async (request) => {
    const { site, erased_at, findings_cleared_at } = request.row;
    if (erased_at !== null || findings_cleared_at !== null)
      throw new ActionRefusal('findings_cleared', phrased('refusal.findings_deleted', { id }));
    await decide(request);
    await staleSites(request.tx.db).insert({ site, request_id: id });
  });
}

function seenSince(): ActionRefusal {
  return new ActionRefusal('stale', phrased('refusal.site_checked_again'));
}
