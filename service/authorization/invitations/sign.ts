import { recipientOf } from '../../../core/mailbox';
import { sha256 } from '../../../plugin/contract/hashing';
import type { SignedTerm } from '../../../plugin/contract/series';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { requests } from '../../platform/tables/requests';
import { storeAcceptance } from '../intake/accept';
import { type Acceptance, acceptanceFault } from '../intake/acceptance';
import { markConfirmed } from '../intake/confirm';
import { defaultTwin, type Details, targetSummary } from '../../../plugin/contract/profiles';
import { MAX_NAME_LENGTH } from '../intake/contact';
import type { SigningTexts } from '../intake/signing-texts';
import { endOfDay, lastDayAfter } from '../series/term';
import { queueWebhook } from '../../platform/webhooks/calls';
import { mailClient } from './mail';
import { seriesBehind } from './move';
import { changeInvitation, KEPT_MS, lockInvitation, sitesOf, stateOf } from './rows';
import {
  type InvitationRow,
  type InvitedSite,
  invitedSites,
} from '../../platform/tables/invitations';
import { endReminders } from './end';

export interface Offer {
  site: InvitedSite;
  details: Details & { term: SignedTerm };
  summary: string;
  /** It would take over from a series under a narrower profile. */
  isMove: boolean;
  /** The client left its twin out before, so none is on offer. */
  staysAlone: boolean;
}

/** What the client would sign today, site by site. `exact` leaves the www twins out. */
export async function offersOf(
  ctx: Context,
  { row, now }: { row: InvitationRow; now: number },
  exact: boolean,
  summaryForm: string | null = null,
): Promise<Offer[]> {
  const { profile } = ctx.config;
  const moving = await seriesBehind(ctx, ctx.db, now, { mailbox: row.mailbox });
  const alone = await sitesSignedAlone(ctx, row);
  return (await sitesOf(ctx.db, row)).map((site) => {
    const twin = defaultTwin(site.target, profile);
    const staysAlone = twin !== null && alone.has(site.site);
    const details = {
      target: site.target,
      name: row.contact_name || row.contact_email.slice(0, MAX_NAME_LENGTH),
      email: row.contact_email,
      twin: exact || staysAlone ? null : twin,
      term: { frequency: site.frequency, endsOn: lastDayAfter(now, site.months) },
    };
    const isMove = moving.some((each) => each.site === site.site);
    return {
      site,
      details,
      summary: targetSummary(details, profile, summaryForm),
      isMove,
      staysAlone,
    };
  });
}

/** Where the client's last regular checks left the twin out. A renewal does not put it back for them. */
async function sitesSignedAlone(
  { db }: Context,
  { contact_email, mailbox }: InvitationRow,
): Promise<Set<string>> {
  const signed = await requests(db)
    .where({ recipient: recipientOf(contact_email), run_number: 1, mailbox })
    .whereNotNull('series_id')
    .whereNotNull('confirmed_at')
    .orderBy('id')
    .select('site', 'twin');
  const latest = new Map(signed.map(({ site, twin }) => [site, twin]));
  return new Set([...latest.keys()].filter((site) => latest.get(site) === null));
}

export interface Signature {
  /** The sentence beside the box, as it was shown. */
  statement: string;
  name: string;
  /** The tag of the page's language. */
  language: string;
  terms: SigningTexts;
  termsShownDigest: string;
  /** The id of the last site that the page showed, ticked or not. */
  lastShown: number;
  /** Each with the digest of the Target Summary that the page showed. */
  chosen: (Offer & { shownDigest: string })[];
}

/**
 * One signature gives each chosen site its own acceptance and series, or none. The link that brought
 * the client here proved the mailbox. False if what they saw is not what would be stored.
 */
export async function signInvitation(
  ctx: Context,
  id: number,
  signature: Signature,
): Promise<boolean> {
  const signed = signature.chosen.map((offer) => ({
    ...offer,
    acceptance: acceptanceOf(ctx, offer, signature),
  }));
  if (signed.some(({ acceptance }) => acceptanceFault(acceptance, true) !== null)) return false;
  return transact<boolean>(ctx, async (tx, rollBack) => {
    const invitation = await lockInvitation(tx, id);
    // The other half of a double click, or a withdrawal, got here first. The next page says which.
    if (!invitation || stateOf(invitation.row, invitation.now) !== 'open') return true;
    const { row, now } = invitation;
    // A Stop may have taken a site out since the offers were read.
    const offered = new Set((await sitesOf(tx.db, row)).map((site) => site.id));
    if (signed.some(({ site }) => !offered.has(site.id))) return false;
    // An import may have added one, which would count as left out though the client never saw it.
    if ([...offered].some((site) => site > signature.lastShown)) return false;
    let lastMoment = now;
    for (const { site, acceptance, details } of signed) {
      const request = await storeAcceptance(
        tx,
        acceptance,
        sha256(`${row.identity} ${site.target}`),
      );
      if (typeof request === 'string') return rollBack(false);
      await markConfirmed(request, { invitation: id });
      await queueWebhook(tx.db, request.row.id, 'request.confirmed', now);
      await invitedSites(tx.db).where({ id: site.id }).update({ request_id: request.row.id });
      lastMoment = Math.max(lastMoment, endOfDay(details.term.endsOn));
    }
    await changeInvitation(invitation, {
      state: 'signed',
      answered_at: now,
      kept_until: lastMoment + KEPT_MS,
    });
    await endReminders(tx, row);
    await mailClient(invitation, 'signed');
    return true;
  });
}

function acceptanceOf(
  { config }: Context,
  { site, details, summary, shownDigest }: Signature['chosen'][number],
  { name, language, terms, termsShownDigest, statement }: Signature,
): Acceptance {
  return {
    ...details,
    submission: `invitation ${site.invitation_id}`,
    profile: config.profile,
    termsVersion: terms.version,
    termsSha256: terms.sha256,
    language,
    termsLanguage: terms.language,
    summaryForm: terms.summaryForm,
    binding: {
      termsText: terms.text,
      termsShownDigest,
      summaryText: summary,
      summarySha256: sha256(summary),
      summaryShownDigest: shownDigest,
    },
    signature: name,
    statement,
    invited: true,
  };
}
