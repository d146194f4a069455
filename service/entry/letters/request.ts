import { signedMethod } from '../../../plugin/contract/profiles';
import { linkUrl, mintLink } from '../../authorization/links/links';
import { showedTrouble } from '../../authorization/series/sightings';
import type { LinkPurpose } from '../../platform/tables/access';
import { isCheckAsked } from '../../authorization/control/request-check';
import { needsReminder, provenMeanwhile } from '../../authorization/control/same-site';
import { isFlooded } from '../../authorization/intake/flood';
import { evidenceOf } from '../../authorization/intake/evidence';
import { foldIntoClientMail } from '../../authorization/invitations/mail';
import { isEnabled } from '../../authorization/queue/kill-switch';
import { reportLetter } from './report';
import { isLive } from '../../authorization/requests/liveness';
import { appendEvent } from '../../authorization/requests/events';
import { LockedRequest } from '../../authorization/requests/locked-request';
import { applyTimers } from '../../authorization/requests/timers';
import { isOpen } from '../../authorization/requests/states';
import { sayLastDay } from '../pages/series';
import { builderSteps } from '../views/builder-steps';
import { seriesOf, stateOf } from '../../authorization/series/row';
import type { SeriesRow } from '../../platform/tables/series';
import { type Block, fact, heading, paragraph, verbatim } from '../../platform/language/blocks';
import { type Phrase, type Say, sayLabel, sayTime } from '../../platform/language/wording';
import type { Correspondence, MailKind } from '../../platform/outbox/kinds';
import type { Letter } from '../../platform/outbox/message';
import { queueWebhook } from '../../platform/webhooks/calls';
import { mailedToken } from '../../authorization/links/mailed';
import { noteReportSent } from '../../authorization/clients/record';
import { findRequest } from '../../authorization/requests/row';
import { languageOfRequest } from '../../authorization/clients/language';
import { RECIPIENT_NAMED } from './care';

declare module '../../platform/outbox/kinds' {
  interface KindNames {
    contact: keyof typeof KINDS;
  }
}

/** Whoever typed the address may not own it. Pausing stops these, and all other mail goes first. */
const TO_UNCONFIRMED = {
  priority: 'unconfirmed',
  room: async (ctx) => ((await isEnabled(ctx)) ? Infinity : 0),
  // Whoever got in after the limit was reached must not wait behind the junk.
  newestFirst: (ctx, now) => isFlooded(ctx, ctx.db, now),
} satisfies Partial<MailKind<LockedRequest>>;

const KINDS = {
  // It goes to an unconfirmed address, so it repeats nothing that a stranger typed but the host.
  confirmation: {
    ...TO_UNCONFIRMED,
    async write(request, { say }) {
      const { row } = request;
      if (row.state !== 'awaiting_confirmation') return null;
      return {
        subject: say('mail.confirmation_subject', { host: row.host }),
        blocks: [
          paragraph(
            say('mail.confirmation', { host: row.host, date: sayTime(say, row.confirm_by) }),
          ),
          await button(request, say, 'confirm', 'mail.confirm_link'),
          paragraph(say('mail.not_you')),
          ...(await stopLink(request, say)),
        ],
      };
    },
  },

  waiting_list: {
    ...TO_UNCONFIRMED,
    async write(request, { say }) {
      return {
        subject: say('mail.waiting_list_subject'),
        blocks: [
          paragraph(say('mail.waiting_list')),
          await button(request, say, 'waiting', 'mail.waiting_list_link'),
          paragraph(say('mail.not_you')),
        ],
      };
    },
  },

  next_steps: {
    async write(request, { say }) {
      const { state } = request.row;
      if (state === 'cancelled' || state === 'expired') return null;
      const proof = isCheckAsked(request.row) ? 'mail.next_steps_kept' : 'mail.next_steps_control';
      const text = state === 'awaiting_control' ? proof : 'mail.next_steps';
      return statusLetter(
        request,
        say,
        'mail.next_steps_subject',
        text,
        ...(text === 'mail.next_steps_control' ? tagOffer(request, say) : []),
      );
    },
  },

  status_link: {
    write: (request, { say }) =>
      statusLetter(request, say, 'mail.status_link_subject', 'mail.status_link'),
  },

  reminder: {
    async write(request, { say }) {
      const { row, tx } = request;
      if (row.state !== 'awaiting_control' || !(await needsReminder(tx.db, row))) return null;
      const text = (await provenMeanwhile(tx.db, row)) ? 'mail.reminder_second' : 'mail.reminder';
      return statusLetter(
        request,
        say,
        'mail.reminder_subject',
        text,
        ...(text === 'mail.reminder' ? tagOffer(request, say) : []),
      );
    },
  },

  proof_found: {
    async write(request, { say }) {
      if (request.row.revoked_at !== null || request.row.stopped_at !== null) return null;
      const text = request.row.routine === 1 ? 'mail.proof_found_routine' : 'mail.proof_found';
      return statusLetter(request, say, 'mail.proof_found_subject', text);
    },
  },

  proof_lost: {
    async write(request, { say }) {
      const series = await liveSeries(request);
      if (!series?.proof_lost_at) return null;
      const text = series.suspension === null ? 'mail.proof_lost' : 'proofs.suspended_client';
      const cause: Phrase[] = (await showedTrouble(request.tx.db, request.row))
        ? ['series.site_trouble']
        : [];
      return statusLetter(request, say, 'mail.proof_lost_subject', text, ...cause);
    },
  },

  series_ending: {
    async write(request, { say }) {
      const series = await liveSeries(request);
      if (series === undefined) return null;
      const values = {
        host: request.row.host,
        date: sayLastDay(say, series),
      };
      const url = `${await freshUrl(request, 'status')}/again`;
      return {
        subject: say('mail.series_ending_subject', values),
        blocks: [
          paragraph(say('mail.series_ending', values)),
          { kind: 'button', label: say('mail.renew_link'), url },
          paragraph(say('mail.private')),
        ],
      };
    },
  },

  accepted_copy: {
    async write(request, { say }) {
      const { row, tx } = request;
      const evidence = await evidenceOf(tx.db, row);
      // Being live includes that the terms still reproduce their hash.
      if (!evidence || row.confirmed_at === null || !(await isLive(request))) return null;
      const { summary, signature, statement, contract } = evidence;
      const terms = summary === null ? null : evidence.terms;
      return {
        subject: say('mail.accepted_copy_subject', { host: row.host }),
        blocks: [
          paragraph(say('mail.accepted_copy', { date: sayTime(say, row.accepted_at) })),
          terms !== null && paragraph(say('mail.accepted_attached')),
          summary !== null && heading(say('sign.summary')),
          summary !== null && verbatim(summary),
          contract !== null && verbatim(contract),
          statement !== null && paragraph(statement),
          signature !== null && fact(say('mail.accepted_signature'), signature),
          fact(say('mail.accepted_version'), row.terms_version),
          fact(say('mail.accepted_terms_hash'), row.terms_hash),
          row.summary_hash !== null && fact(say('mail.accepted_summary_hash'), row.summary_hash),
        ].filter((block) => block !== false),
        attachments: terms === null ? [] : [termsAttachment(row.terms_version, terms)],
      };
    },
  },

  recipient_named: RECIPIENT_NAMED,

  report: {
    async write(request, language) {
      const letter = await reportLetter(request, language);
      if (letter === null) return null;
      const link = await button(request, language.say, 'status', 'mail.report_link');
      return { ...letter, blocks: [...letter.blocks, link] };
    },
    async handedOver({ db }, { request_id, state }, now) {
      const row = state === 'accepted' ? await findRequest(db, request_id ?? 0) : undefined;
      if (row === undefined) return;
      await queueWebhook(db, row.id, 'report.sent', now);
      await noteReportSent(db, row.mailbox, now);
    },
  },
} satisfies Record<string, MailKind<LockedRequest>>;

export const TO_CONTACTS: Correspondence<LockedRequest> = {
  kinds: KINDS,

  async lock(tx, { request_id }) {
    const request = await LockedRequest.lock(tx, request_id ?? 0);
    if (request === undefined) return undefined;
    await applyTimers(request);
    const { contact_email: address, identity } = request.row;
    return {
      locked: request,
      to: { address, identity, language: await languageOfRequest(request) },
    };
  },

  /** Every mail about a series that has not ended carries the way to stop it. */
  async around(request, { say }, { kind }, write) {
    if (request.row.erased_at !== null || (await foldIntoClientMail(request, kind))) return null;
    const letter = await write();
    // That list is about every request of the mailbox.
    if (letter === null || kind === 'waiting_list' || !(await liveSeries(request))) return letter;
    const url = await freshUrl(request, 'stop');
    const blocks = [...letter.blocks, ...stopBlocks(request, say, url)];
    return { ...letter, blocks, unsubscribeUrl: url };
  },

  async handedOver({ db }, { request_id, kind, state }, at) {
    if (state === 'accepted')
      await appendEvent(db, request_id ?? 0, { kind: 'mail_accepted', at, detail: { kind } });
  },
};

async function liveSeries({ tx, row, now }: LockedRequest): Promise<SeriesRow | undefined> {
  const series = await seriesOf(tx.db, row);
  return series && stateOf(series, now) !== 'ended' ? series : undefined;
}

export function termsAttachment(
  version: string,
  text: string,
): NonNullable<Letter['attachments']>[number] {
  return {
    filename: `terms-${version}.txt`,
    content: Buffer.from(text),
    contentType: 'text/plain; charset=utf-8',
  };
}

async function statusLetter(
  request: LockedRequest,
  say: Say,
  subject: Phrase,
  ...texts: (Phrase | Block)[]
): Promise<Letter> {
  const { host } = request.row;
  return {
    subject: say(subject, { host }),
    blocks: [
      ...texts.map((text) => (typeof text === 'string' ? paragraph(say(text, { host })) : text)),
      await button(request, say, 'status', 'mail.open_status'),
      paragraph(say('mail.private')),
      ...(await stopLink(request, say)),
    ],
  };
}

function tagOffer({ row }: LockedRequest, say: Say): Block[] {
  if (!signedMethod(row, 'meta_tag')) return [];
  const steps = builderSteps(say).map(([builder, text]) => sayLabel(say, builder, text));
  return [say('mail.tag'), ...steps, say('mail.tag_after')].map((text) => paragraph(text));
}

async function freshUrl(request: LockedRequest, purpose: LinkPurpose): Promise<string> {
  const { tx, row } = request;
  const token = mailedToken(tx.ctx, row.contact_email, row.site);
  return linkUrl(tx.ctx, purpose, await mintLink(request, purpose, token));
}

async function button(
  request: LockedRequest,
  say: Say,
  purpose: LinkPurpose,
  label: Phrase,
): Promise<Block> {
  return { kind: 'button', label: say(label), url: await freshUrl(request, purpose) };
}

async function stopLink(request: LockedRequest, say: Say): Promise<Block[]> {
  if (!isOpen(request.row.state) || request.row.series_id !== null) return [];
  return stopBlocks(request, say, await freshUrl(request, 'stop'));
}

function stopBlocks({ row }: LockedRequest, say: Say, url: string): Block[] {
  const label = say('stop.link', { host: row.host });
  return [paragraph(say('mail.stop')), { kind: 'link', label, url }];
}
