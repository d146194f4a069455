import { version } from '../../../package.json';
import {
  type BridgeAnswer,
  type BridgeBody,
  type BridgeRoute,
  CONTRACT_VERSION,
} from '../../../plugin/contract/bridge';
import { sha256 } from '../../../plugin/contract/hashing';
import { isoTime, SECOND } from '../../../runtime/time';
import type { BridgeCaller } from '../http/bridge-auth';
import { whyUnmailed } from '../../authorization/intake/confirmation-mail';
import { linkUrl } from '../../authorization/links/links';
import { mailHealth } from '../../ops/monitoring/mail';
import { disconnect, setConnected, siteName } from '../../platform/wordpress/sites';
import type { ClientLimiter } from '../http/client-limiter';
import { queueHealth } from '../../ops/monitoring/overview';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { writeLastingFact } from '../../platform/journal/lasting-facts';
import { acceptRequest, type IntakeRefusal, isIntakeOpen } from '../../authorization/intake/accept';
import { parseDetails } from '../../authorization/intake/details';
import { targetSummary } from '../../../plugin/contract/profiles';
import { signingLanguages, signingTexts } from '../../authorization/intake/signing-texts';
import { transportKind } from '../../platform/outbox/deliver';
import { latestMail } from '../../platform/outbox/outbox';
import { detailsForm } from '../pages/form-views';
import { notice } from '../pages/parts';
import { type PageResponse, respond } from '../pages/respond';
import { refuseIfErased } from '../../compliance/privacy/site-posts';
import { isEnabled } from '../../authorization/queue/kill-switch';
import { knownWorkers } from '../../authorization/queue/roster';
import { ActionRefusal } from '../../platform/refusal';
import { findRequest } from '../../authorization/requests/row';
import type { RequestRow } from '../../platform/tables/requests';
import { refresh } from '../../platform/settings/refresh';
import { acceptanceOf } from './request-post';
import { visitorAddress } from './visitor-address';
import type { Language } from '../../platform/language/languages';
import { forVisitor } from '../pages/visit';
import { html } from '../../platform/language/html';
import { ONCE } from '../pages/form-series';
import { unofferedWords } from '../pages/unoffered';

export type BridgeHandlers = {
  [Route in BridgeRoute]: (
    body: BridgeBody<Route>,
    caller: BridgeCaller,
    /** The languages that the reader asks for. */
    wishes: string[],
  ) => Promise<Route extends 'page' ? PageResponse : BridgeAnswer<Route>>;
};

const WHY_NOT_ACCEPTED: Record<Exclude<IntakeRefusal, 'disabled'>, string> = {
  details_invalid: 'The website, name, email address or digest is not in its canonical form.',
  binding_required:
    'These terms need bound evidence: the exact terms and Target Summary, with their digests.',
  binding_mismatch:
    'The terms or the Target Summary do not match their digests, or the summary is not the canonical one.',
  terms_outdated:
    'These terms are not the ones served, and their version is not listed in terms_policy.',
  window_closed: 'The window in authorization_end_at has ended.',
  time_invalid:
    'The time of acceptance is in the future, or so long ago that the authorization has expired.',
};

export function bridgeHandlers(ctx: Context, limiter: ClientLimiter): BridgeHandlers {
  return {
    async connect({ connected }, { user, site }) {
      if (site === undefined || !user?.capabilities.includes('manage'))
        throw new ActionRefusal('forbidden', 'Only someone who may manage ct-scan can do that.');
      await (connected ? setConnected(ctx, [siteName(site.address)], true) : disconnect(ctx, site));
      return { connected };
    },

    async hello({ pages_url: pagesUrl, mail_url: mailUrl, take_over }, { user }) {
      if (take_over && !user?.capabilities.includes('manage')) {
        throw new ActionRefusal(
          'forbidden',
          'Only someone who may manage ct-scan can move it to this site.',
        );
      }
      const isOurs = take_over || continues(ctx.current.wordpress?.pagesUrl ?? pagesUrl, pagesUrl);
      if (
        isOurs &&
        (ctx.current.wordpress?.pagesUrl !== pagesUrl || ctx.current.wordpress.mailUrl !== mailUrl)
      ) {
        await transact(ctx, (tx) =>
          writeLastingFact(tx, 'wordpress', JSON.stringify({ pagesUrl, mailUrl })),
        );
        await refresh(ctx);
        ctx.signals.emit('site');
      }
      const now = await ctx.clock.shared(ctx.db);
      const age = (at: number | null | undefined): number | null =>
        at ? Math.max(0, Math.floor((now - at) / SECOND)) : null;
      return {
        contract: CONTRACT_VERSION,
        version,
        registered_pages_url: ctx.current.wordpress?.pagesUrl ?? pagesUrl,
        mail_transport: transportKind(ctx),
        mail: await mailHealth(ctx, now),
        enabled: await isEnabled(ctx),
        worker_seen_seconds_ago: age((await knownWorkers(ctx.db))[0]?.last_seen_at),
        queue_age_seconds: age((await queueHealth(ctx, now)).oldestAt),
      };
    },

    page({ pages_url, ...visit }, { visitor }, wishes) {
      const client = visitorAddress(ctx.config, visitor);
      return respond(forVisitor(ctx, wishes, pages_url), limiter, { ...visit, client });
    },

    async form({ pages_url }, _caller, wishes) {
      const reader = forVisitor(ctx, wishes, pages_url);
      const { say, tag, direction } = reader.language;
      const open = await isIntakeOpen(ctx);
      const warning = await unofferedWords(reader);
      // If we lack the page's language, each visitor's browser decides from the second step on.
      const kept = reader.hasBrowserLanguage ? { language: tag } : {};
      const form = open
        ? [
            warning && notice(warning),
            detailsForm(reader, { website: '', name: '', email: '' }, {}, ONCE, kept),
          ]
        : notice(say('error.closed_title'));
      const languages = ctx.languages.all.map(({ tag, name }) => ({ tag, name }));
      return { open, html: html`${form}`.text, language: tag, direction, languages };
    },

    async offer(typed, _caller, wishes) {
      const reader = forVisitor(ctx, wishes);
      const { language } = reader;
      if (!(await isIntakeOpen(ctx))) throw closed(language);
      const parsed = parseDetails(ctx, language, typed);
      if (!parsed.ok) {
        const [field = '', message = ''] = Object.entries(parsed.errors)[0] ?? [];
        throw new ActionRefusal('details_invalid', message, field);
      }
      const { target, name, email } = parsed.details;
      const offered = await signingLanguages(ctx);
      const preferred = [
        ...wishes.map((wish) => ctx.languages.match(wish)),
        language,
        ctx.languages.fallback,
      ];
      const signedIn = preferred.find((each) => each && offered.includes(each)) ?? offered[0];
      const terms = signedIn && (await signingTexts(ctx, signedIn));
      if (!signedIn || !terms) throw closed(language);
      const summary = targetSummary(parsed.details, ctx.config.profile, terms.summaryForm);
      return {
        target,
        name,
        email,
        terms_version: terms.version,
        terms_text: terms.text,
        terms_sha256: terms.sha256,
        summary_text: summary,
        summary_sha256: sha256(summary),
        statement: signedIn.say('sign.statement'),
        language: signedIn.tag,
        notice: (await unofferedWords(reader)) ?? '',
      };
    },

    async acceptance(post, { visitor, user }, wishes) {
      const acceptance = await acceptanceOf(ctx, post);
      const { language } = forVisitor(ctx, [acceptance.language ?? '', ...wishes]);
      await refuseIfErased(ctx, acceptance.email, acceptance.acceptedAt ?? 0);
      const { config, clock } = ctx;
      // One that is handed over later comes from cron or an admin's screen, not from its signer.
      const signer =
        visitor === '' || user?.capabilities.length ? null : visitorAddress(config, visitor);
      const spend = (): void => {
        if (
          signer === null ||
          limiter.take(signer, config.client_hourly_limit, clock.local()) === 0
        )
          return;
        // Final, or the bridge would simply hand it over again without the address.
        throw new ActionRefusal('client_quota', language.say('error.too_many'), 'visitor');
      };
      const standing = signer === null ? undefined : limiter.standingOf(signer, clock.local());
      const intake = await acceptRequest(ctx, acceptance, spend, standing);
      if (!intake.ok) {
        if (intake.reason === 'disabled') throw closed(language);
        throw new ActionRefusal(intake.reason, WHY_NOT_ACCEPTED[intake.reason], 'meta');
      }
      const row = (await findRequest(ctx.db, intake.id)) as RequestRow;
      const mail = await latestMail(ctx.db, { request_id: row.id, kind: 'confirmation' });
      const isHeld = !mail && (await whyUnmailed(ctx, row, await clock.shared(ctx.db))) === 'held';
      return {
        job_id: row.id,
        identity: row.identity,
        status: row.state,
        authorization_expires_at: isoTime(row.expires_at),
        confirmation_email_status: mail?.state ?? (isHeld ? 'held' : 'listed'),
        ...(isHeld && { continue_url: linkUrl(ctx, 'sent', intake.sentToken) }),
      };
    },
  };
}

/** Links follow their site to https and to or from www, but never back to plain http. */
function continues(registered: string, pagesUrl: string): boolean {
  const isDowngrade = registered.startsWith('https:') && pagesUrl.startsWith('http:');
  return siteName(registered) === siteName(pagesUrl) && !isDowngrade;
}

function closed(language: Language): ActionRefusal {
  return new ActionRefusal('disabled', language.say('error.closed_title'));
}
