import type { ImportPreview, ImportRow } from '../../../plugin/contract/invitations';
import type { Context } from '../../platform/context';
import { ActionRefusal } from '../../platform/refusal';
import { invitations } from '../../platform/tables/invitations';
import { sitePrefix } from '../requests/search';
import { inviteListed } from './import';
import { sitesOf } from './rows';
import { phrased } from '../../platform/language/phrased';

/** Invites the client for what they unticked in this invitation. It is weighed as any import is. */
export async function offerAgain(
  ctx: Context,
  id: number,
  only: string | undefined,
  by: string,
): Promise<ImportPreview> {
  const invitation = await invitations(ctx.db).where({ id }).first();
  if (invitation === undefined)
    throw new ActionRefusal('invitation_not_found', phrased('refusal.no_invitation', { id }));
  const wanted = only === undefined ? undefined : sitePrefix(only.trim().toLowerCase());
  const leftOut = (await sitesOf(ctx.db, invitation)).filter(
    ({ site, request_id }) =>
      invitation.state === 'signed' && request_id === null && site === (wanted ?? site),
  );
  if (leftOut.length === 0)
    throw new ActionRefusal('not_resent', phrased('refusal.invitation_no_such', { id }));
  const rows = leftOut.map(({ target, frequency, months }, at): ImportRow => ({
    line: at + 1,
    verdict: 'ready',
    reason: null,
    message: null,
    website: target,
    email: invitation.contact_email,
    name: invitation.contact_name,
    frequency,
    months,
    language: null,
  }));
  const result = await inviteListed(ctx, { rows, notes: [], offersLeftOut: true }, undefined, by);
  if (result.counts.ready === 0)
    throw new ActionRefusal('not_resent', result.rows[0]?.message ?? '');
  return result;
}
