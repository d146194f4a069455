import type { Knex } from 'knex';
import type { AdminAnswer } from '../../../plugin/contract/admin-routes';
import {
  type Invitation,
  INVITATION_STATES,
  type InvitationFilter,
  type InvitationState,
} from '../../../plugin/contract/invitations';
import { groupBy } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import { searchRanges } from '../requests/search';
import { troubledMail } from '../requests/troubled-mail';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { demandCurrent } from '../../platform/journal/guard';
import { shownState } from '../../platform/outbox/outbox';
import { outbox } from '../../platform/tables/mail';
import { countOf } from '../../platform/db/count';
import { ActionRefusal } from '../../platform/refusal';
import { uninvite } from './end';
import { mailClient } from './mail';
import { type LockedInvitation, lockInvitation, stateOf } from './rows';
import { type InvitationRow, invitations, invitedSites } from '../../platform/tables/invitations';
import { offerStanding, signaturesOf } from '../clients/standing';
import { phrased } from '../../platform/language/phrased';

const PAGE = 50;

type Query = ReturnType<typeof invitations>;

export async function listInvitations(
  ctx: Context,
  { state, search = '', cursor, limit = PAGE }: InvitationFilter,
): Promise<AdminAnswer<'listInvitations'>> {
  const { db } = ctx;
  const now = await ctx.clock.shared(db);
  const counts = {} as Record<InvitationState, number>;
  for (const each of INVITATION_STATES)
    counts[each] = await countOf(inState(matching(db, search), each, now));
  const query = state ? inState(matching(db, search), state, now) : matching(db, search);
  if (cursor !== undefined) void query.where('id', '<', cursor);
  const rows = await query.orderBy('id', 'desc').limit(limit + 1);
  const items = await shownInvitations(db, rows.slice(0, limit), now);
  return { items, next_cursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null, counts };
}

function matching(db: Knex, search: string): Query {
  const text = search.trim().toLowerCase();
  if (text === '') return invitations(db);
  const { site, mailbox } = searchRanges(text);
  return invitations(db).where((any) => {
    void any.whereBetween('mailbox', mailbox);
    if (site)
      void any.orWhereIn('id', invitedSites(db).whereBetween('site', site).select('invitation_id'));
  });
}

function inState(query: Query, state: InvitationState, now: number): Query {
  if (state === 'expired') return query.where({ state: 'open' }).where('expires_at', '<=', now);
  if (state !== 'open') return query.where({ state });
  return query
    .where({ state })
    .where((any) => void any.whereNull('expires_at').orWhere('expires_at', '>', now));
}

export async function shownInvitations(
  db: Knex,
  rows: InvitationRow[],
  now: number,
): Promise<Invitation[]> {
  const ids = rows.map(({ id }) => id);
  const sites = groupBy(
    await invitedSites(db).whereIn('invitation_id', ids).orderBy('id'),
    (site) => site.invitation_id,
  );
  const signedIds = [...sites.values()].flat().flatMap(({ request_id }) => request_id ?? []);
  const signed = await signaturesOf(db, now, signedIds);
  const byRequest = new Map(signed.map((each) => [each.request_id, each]));
  const mails = await outbox(db).whereIn('invitation_id', ids).orderBy('id');
  // News is shown only while it is in trouble, since the overview then sends people here.
  const troubled = await troubledMail(db, now).whereIn('invitation_id', ids).orderBy('id');
  const latest = new Map(
    mails
      .filter(
        ({ kind, state }) =>
          kind === 'invitation' ||
          (kind === 'invitation_reminder' && state !== 'skipped') ||
          kind === 'signed' ||
          kind === 'sites_link',
      )
      .concat(troubled)
      .map((mail) => [mail.invitation_id, mail]),
  );
  return rows.map((row) => {
    const mail = latest.get(row.id);
    return {
      id: row.id,
      state: stateOf(row, now),
      email: row.contact_email,
      name: row.contact_name,
      invited_by: row.invited_by,
      created_at: isoTime(row.created_at),
      expires_at: isoTime(row.expires_at),
      answered_at: isoTime(row.answered_at),
      mail: {
        state: mail ? shownState(mail, now) : 'skipped',
        handed_at: isoTime(mail?.handed_at ?? null),
        fault: mail?.fault ?? null,
      },
      sites: (sites.get(row.id) ?? []).map((site) => {
        const { target, frequency, months, request_id } = site;
        const { state, at } =
          (request_id !== null && byRequest.get(request_id)) ||
          offerStanding({ ...row, ...site }, now);
        return {
          target,
          frequency,
          months,
          request_id,
          state,
          stopped_at: isoTime(state === 'stopped' ? at : null),
        };
      }),
    };
  });
}

async function change(
  ctx: Context,
  id: number,
  work: (invitation: LockedInvitation) => Promise<void>,
): Promise<Invitation> {
  await demandCurrent(ctx);
  return transact(ctx, async (tx) => {
    const invitation = await lockInvitation(tx, id);
    if (invitation === undefined)
      throw new ActionRefusal('invitation_not_found', phrased('refusal.no_invitation', { id }));
    await work(invitation);
    const [view] = await shownInvitations(
      tx.db,
      await invitations(tx.db).where({ id }),
      invitation.now,
    );
    return view as Invitation;
  });
}

/** An expired one is good again from when its mail leaves. */
export function resendInvitation(ctx: Context, id: number): Promise<Invitation> {
  return change(ctx, id, async (invitation) => {
    const { tx, row, now } = invitation;
    if (row.state === 'signed') return mailClient(invitation, 'sites_link');
    if (row.state !== 'open')
      throw new ActionRefusal(
        'not_resent',
        phrased('refusal.invitation_not_sent', { id, state: row.state }),
      );
    // By the order of the offers, since a site may have joined an earlier invitation.
    const later = tx
      .db({ own: invitedSites.table })
      .join({ other: invitedSites.table }, 'other.site', 'own.site')
      .where({ 'own.invitation_id': id, 'own.stopped_at': null })
      .whereRaw('other.id > own.id and other.invitation_id <> own.invitation_id')
      .select('other.invitation_id');
    const rival = (await invitations(tx.db).whereIn('id', later)).find((each) =>
      ['open', 'signed'].includes(stateOf(each, now)),
    );
    if (rival)
      throw new ActionRefusal(
        'not_resent',
        phrased('refusal.invitation_since_covered', { id: rival.id, older: id }),
      );
    await mailClient(invitation, 'invitation');
  });
}

export function withdrawInvitation(ctx: Context, id: number): Promise<Invitation> {
  return change(ctx, id, async ({ tx, row }) => {
    if (row.state === 'open') await uninvite(tx, row);
    else if (row.state === 'signed')
      throw new ActionRefusal('not_withdrawn', phrased('refusal.invitation_signed_end', { id }));
    else if (row.state === 'declined')
      throw new ActionRefusal(
        'not_withdrawn',
        phrased('refusal.invitation_declined_nothing', { id }),
      );
  });
}
