import { readableHost } from '../../../core/readable-host';
import { hostOf } from '../../../core/target';
import { showedTrouble } from '../../authorization/series/sightings';
import { INVITATION } from '../../../plugin/contract/invitations';
import { SERIES_LIMITS } from '../../../plugin/contract/series';
import { DAY, HOUR } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { evidenceOfEach } from '../../authorization/intake/evidence';
import { isIntakeOpen } from '../../authorization/intake/accept';
import { countOf } from '../../platform/db/count';
import type { Correspondence, MailKind } from '../../platform/outbox/kinds';
import type { Letter } from '../../platform/outbox/message';
import { outbox } from '../../platform/tables/mail';
import { termsAttachment } from './request';
import { sayLastDay } from '../pages/series';
import { type Block, fact, heading, paragraph, verbatim } from '../../platform/language/blocks';
import { type Phrase, type Say, sayLabel, sayTime } from '../../platform/language/wording';
import { closeIfOptedOut } from '../../authorization/invitations/end';
import { freshUrl } from '../../authorization/invitations/links';
import {
  ASKING_KINDS,
  changeInvitation,
  KEPT_MS,
  type LockedInvitation,
  lockInvitation,
  sitesOf,
} from '../../authorization/invitations/rows';
import { type SignedSite, signedSites } from '../../authorization/invitations/signed-sites';
import { sayHosts, sayTerm } from '../pages/invitation-words';
import { seriesBehind } from '../../authorization/invitations/move';
import {
  needsReminder,
  putOffNextReminder,
  restartReminders,
} from '../../authorization/invitations/reminders';
import { languageOfClient } from '../../authorization/clients/language';

declare module '../../platform/outbox/kinds' {
  interface KindNames {
    client: keyof typeof KINDS;
  }
}

type ClientMail = MailKind<LockedInvitation>;

const KINDS = {
  invitation: {
    // So an import holds up nobody's confirmation.
    priority: 'bulk',
    room: roomForInvitations,
    write: (invitation, { say }) => invitationLetter(invitation, say),
  },
  invitation_reminder: {
    priority: 'bulk',
    room: roomForInvitations,
    write: (invitation, { say }) => reminderLetter(invitation, say),
  },
  signed: { write: (invitation, { say }) => signedCopy(invitation, say) },
  sites_link: news('invite.sites_link', () => true),
  reminder: news(
    'invite.reminder',
    ({ row, state }) => state === 'pending' && row.state === 'awaiting_control',
  ),
  proof_found: news('invite.proof_found', ({ state }) => state === 'active'),
  proof_lost: news('invite.proof_lost', ({ state }) => state === 'paused'),
  series_ending: news(
    'invite.series_ending',
    ({ state, series }, now) =>
      (state === 'active' || state === 'paused') &&
      series.ends_at - now <= SERIES_LIMITS.reminderDays * DAY,
  ),
} satisfies Record<string, ClientMail>;

export const TO_CLIENTS: Correspondence<LockedInvitation> = {
  kinds: KINDS,

  async lock(tx, { invitation_id }) {
    const invitation = await lockInvitation(tx, invitation_id ?? 0);
    if (invitation === undefined) return undefined;
    const { contact_email: address, identity } = invitation.row;
    const language = await languageOfClient(tx.ctx, tx.db, invitation.row.mailbox);
    return { locked: invitation, to: { address, identity, language } };
  },

  /** Every mail to a client carries the way out. */
  async around(invitation, { say }, { kind }, write) {
    const letter = await write();
    if (letter === null) return null;
    const [text, label]: [Phrase, Phrase] = ASKING_KINDS.includes(kind)
      ? ['invite.mail_unwanted', 'invite.decline']
      : ['mail.stop', 'series.stop'];
    const url = await freshUrl(invitation, 'leave');
    const wayOut: Block[] = [paragraph(say(text)), { kind: 'link', label: say(label), url }];
    return { ...letter, blocks: [...letter.blocks, ...wayOut], unsubscribeUrl: url };
  },
};

/** Invitations and their reminders keep to one pace, and wait while nobody can sign. */
async function roomForInvitations(ctx: Context, now: number): Promise<number> {
  const recent = outbox(ctx.db)
    .where({ recipient: 'client' })
    .whereIn('kind', ASKING_KINDS)
    .where('handed_at', '>', now - HOUR);
  const room = ctx.config.invitation_hourly_limit - (await countOf(recent));
  return room > 0 && (await isIntakeOpen(ctx)) ? room : 0;
}

/** An invitation is good from when its mail leaves. */
async function invitationLetter(invitation: LockedInvitation, say: Say): Promise<Letter | null> {
  const { row, now } = invitation;
  if (row.state !== 'open' || (await closeIfOptedOut(invitation))) return null;
  const expires_at = now + INVITATION.validDays * DAY;
  await changeInvitation(invitation, { expires_at, kept_until: expires_at + KEPT_MS });
  await restartReminders(invitation);
  return askingLetter(invitation, say, false);
}

async function reminderLetter(invitation: LockedInvitation, say: Say): Promise<Letter | null> {
  if (!(await needsReminder(invitation)) || (await closeIfOptedOut(invitation))) return null;
  await putOffNextReminder(invitation);
  return askingLetter(invitation, say, true);
}

async function askingLetter(
  invitation: LockedInvitation,
  say: Say,
  isReminder: boolean,
): Promise<Letter> {
  const { tx, row, now } = invitation;
  const sites = await sitesOf(tx.db, row);
  const hosts = sayHosts(
    say,
    sites.map(({ target }) => hostOf(target)),
  );
  const moving = await seriesBehind(tx.ctx, tx.db, now, { mailbox: row.mailbox });
  const isMove = sites.some(({ site }) => moving.some((each) => each.site === site));
  const subject = isMove ? 'invite.mail_move_subject' : 'invite.mail_subject';
  return {
    subject: say(isReminder ? 'invite.mail_reminder_subject' : subject, { hosts }),
    blocks: [
      ...(row.contact_name
        ? [paragraph(say('invite.mail_greeting', { name: row.contact_name }))]
        : []),
      ...(isReminder ? [paragraph(say('invite.mail_reminder'))] : []),
      paragraph(say(isMove ? 'invite.mail_move' : 'invite.mail')),
      paragraph(
        say(isMove ? 'invite.mail_move_steps' : 'invite.mail_steps', {
          date: sayTime(say, row.expires_at ?? now),
        }),
      ),
      ...sites.map((site) => fact(readableHost(hostOf(site.target)), sayTerm(say, site))),
      await button(invitation, say, 'invite.mail_link'),
      paragraph(say('invite.mail_private')),
    ],
  };
}

/** One mail for what a request from the form gets two: the next step, and the copy of what was signed. */
async function signedCopy(invitation: LockedInvitation, say: Say): Promise<Letter | null> {
  const { ctx, db } = invitation.tx;
  const sites = await signedSites(db, invitation.row, invitation.now);
  const [first] = sites;
  if (!first || sites.every(({ state }) => state === 'ended')) return null;
  const letter = {
    subject: say('invite.signed_subject', { hosts: hostsOf(say, sites) }),
    blocks: [
      paragraph(say('invite.signed')),
      await button(invitation, say, 'invite.sites_link'),
      paragraph(say('mail.private')),
    ],
  };
  if (!ctx.config.send_accepted_copy) return letter;

  const evidence = await evidenceOfEach(
    db,
    sites.map(({ row }) => row.id),
  );
  const { terms, signature, statement } = evidence.get(first.row.id) ?? {};
  const { accepted_at, terms_version, terms_hash } = first.row;
  const copy = [
    heading(say('invite.copy_heading')),
    paragraph(
      `${say('mail.accepted_copy', { date: sayTime(say, accepted_at) })} ${say('mail.accepted_attached')}`,
    ),
    paragraph(statement ?? ''),
    fact(say('mail.accepted_signature'), signature ?? ''),
    fact(say('mail.accepted_version'), terms_version),
    fact(say('mail.accepted_terms_hash'), terms_hash),
    ...sites.flatMap(({ row }) => [
      heading(sayLabel(say, say('sign.summary'), readableHost(row.host))),
      verbatim(evidence.get(row.id)?.summary ?? ''),
      fact(say('mail.accepted_summary_hash'), row.summary_hash ?? ''),
    ]),
  ];
  return {
    ...letter,
    blocks: [...letter.blocks, ...copy],
    attachments: [termsAttachment(terms_version, terms ?? '')],
  };
}

/** Its wording is the two phrases that are named after it. */
type Topic = {
  [Each in Phrase]: Each extends `${infer Name}_mail`
    ? `${Name}_subject` extends Phrase
      ? Name
      : never
    : never;
}[Phrase];

/** A mail about those of a client's sites that it `concerns`, as they stand when it is written. */
function news(topic: Topic, concerns: (site: SignedSite, now: number) => boolean): ClientMail {
  return {
    async write(invitation, { say }, { kind }) {
      const { tx, row, now } = invitation;
      const sites = await signedSites(tx.db, row, now);
      const concerned = sites.filter((site) => concerns(site, now));
      if (concerned.length === 0) return null;
      const listed =
        kind === 'proof_found' ? sites.filter(({ state }) => state !== 'ended') : concerned;
      const detail = ({ state, series }: SignedSite): string =>
        kind === 'series_ending'
          ? say('invite.until', { date: sayLastDay(say, series) })
          : say(`invite.state_${state}`);
      const causes = [];
      for (const site of kind === 'proof_lost' ? concerned : []) {
        if (site.series.suspension !== null)
          causes.push(paragraph(say('proofs.suspended_client', { host: site.row.host })));
        if (await showedTrouble(tx.db, { id: site.series.latest_id }))
          causes.push(paragraph(say('series.site_trouble', { host: site.row.host })));
      }
      return {
        subject: say(`${topic}_subject`, { hosts: hostsOf(say, concerned) }),
        blocks: [
          paragraph(say(`${topic}_mail`)),
          ...listed.map((site) => fact(readableHost(site.row.host), detail(site))),
          ...causes,
          await button(invitation, say, 'invite.sites_link'),
          paragraph(say('mail.private')),
        ],
      };
    },
  };
}

function hostsOf(say: Say, sites: SignedSite[]): string {
  return sayHosts(
    say,
    sites.map(({ row }) => row.host),
  );
}

async function button(invitation: LockedInvitation, say: Say, label: Phrase): Promise<Block> {
  return { kind: 'button', label: say(label), url: await freshUrl(invitation, 'invite') };
}
