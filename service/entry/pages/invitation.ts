import { signedMethod } from '../../../plugin/contract/profiles';
import { PROFILES } from '../../../plugin/contract/profiles';
import { derivedToken, passOnLink } from '../../authorization/links/links';
import { requestCheck } from '../../authorization/control/request-check';
import { signingTexts } from '../../authorization/intake/signing-texts';
import { demandOpen, signatureIn } from './form';
import { EXACT_FIELD, NAMES_FIELD, wantsExact, wasShown } from './form-views';
import { earlierChecks, isEmptied, wayOut } from './invitation-leave';
import { SWITCH_FIELD } from './language-switch';
import { pathTo } from './layout';
import { unofferedPage } from './unoffered';
import { openInvitation, STATUS_LINK_MS } from './open-link';
import { actionButton, hiddenFields, messagePage, stopOffer } from './parts';
import { type PageContext, type PageRoutes, PageRefusal, type Reply, type Visit } from './visit';
import { signedHosts } from '../../authorization/requests/hosts';
import { type Content, html } from '../../platform/language/html';
import type { OpenedInvitation } from '../../authorization/invitations/links';
import { resendToClient } from '../../authorization/invitations/mail';
import { sitesOf, stateOf } from '../../authorization/invitations/rows';
import { offersOf, signInvitation } from '../../authorization/invitations/sign';
import {
  clientSites,
  type SignedSite,
  withoutSuperseded,
} from '../../authorization/invitations/signed-sites';
import { LAST_SITE_FIELD, type Signing, signingPage, siteField } from './invitation-signing';
import { sitesPage } from './invitation-sites';

/** One link: before signing it opens the invitation, and afterwards the client's sites. */
export function invitationPages(ctx: PageContext): PageRoutes {
  return {
    '/invite/:token': {
      async get(visit) {
        const opened = await openInvitation(ctx, 'invite', visit.token);
        return opened.row.state === 'signed'
          ? sitesPage(ctx, opened, await sitesBehind(ctx, opened))
          : signingPage(ctx, opened, await signingOf(ctx, opened, visit));
      },
      post: (visit) => sign(ctx, visit),
    },
    '/invite/:token/look': { post: (visit) => look(ctx, visit) },
    '/invite/:token/site': { post: (visit) => openSite(ctx, visit) },
    '/invite/:token/resend': {
      async post({ token, spend }) {
        const { row } = await openInvitation(ctx, 'invite', token);
        spend();
        await resendToClient(ctx, row.id);
        return { redirect: '/link/sent' };
      },
    },
    '/invite/:token/leave': wayOut(ctx, 'invite', '/leave'),
    '/leave/:token': wayOut(ctx, 'leave', ''),
  };
}

async function signingOf(
  ctx: PageContext,
  opened: OpenedInvitation,
  visit: Visit,
): Promise<Signing> {
  const state = stateOf(opened.row, opened.now);
  const ended = (await isEmptied(ctx, opened.row)) ? 'emptied' : state;
  if (ended !== 'open' && ended !== 'signed') {
    const after = await earlierChecks(ctx, opened.row, `${opened.path}/leave`);
    throw new PageRefusal(messagePage(ctx, 410, `invite.${ended}`, { after }));
  }
  await demandOpen(ctx);
  if (!PROFILES[ctx.config.profile].allowsSeries)
    throw new PageRefusal(messagePage(ctx, 503, 'error.closed'));
  const exact = wantsExact(visit);
  const terms = await signingTexts(ctx, ctx.language);
  if (terms === null) {
    const page = await unofferedPage(ctx, opened.path, await keptChoices(ctx, opened, visit));
    const decline = html`<p><a href="${pathTo(ctx, `${opened.path}/leave`)}">${ctx.language.say('invite.decline')}</a></p>`;
    throw new PageRefusal({ ...page, body: [page.body, decline] });
  }
  return { terms, offers: await offersOf(ctx, opened, exact, terms.summaryForm), exact };
}

/** What was ticked and typed, or every site if the form has not been shown yet. */
async function keptChoices(
  ctx: PageContext,
  { row }: OpenedInvitation,
  visit: Visit,
): Promise<Content> {
  const isPosted = visit.field(SWITCH_FIELD) !== '';
  const sites = await sitesOf(ctx.db, row);
  const ticked = sites
    .map((site) => siteField({ site }))
    .filter((name) => !isPosted || visit.field(name) !== '');
  return hiddenFields({
    ...Object.fromEntries(ticked.map((name) => [name, 'yes'])),
    [EXACT_FIELD]: wantsExact(visit) ? 'yes' : '',
    [LAST_SITE_FIELD]: isPosted ? visit.field(LAST_SITE_FIELD) : String(sites.at(-1)?.id),
    signature: visit.field('signature'),
  });
}

async function sign(ctx: PageContext, visit: Visit): Promise<Reply> {
  const opened = await openInvitation(ctx, 'invite', visit.token);
  if (opened.row.state === 'signed') return { redirect: opened.path };
  const signing = await signingOf(ctx, opened, visit);
  const lastShown = Number(visit.field(LAST_SITE_FIELD)) || 0;
  // The client has not unticked what an import added since, whichever button they pressed.
  const added = signing.offers.filter(({ site }) => lastShown > 0 && site.id > lastShown);
  const ticked = signing.offers.filter(
    (offer) => added.includes(offer) || visit.field(siteField(offer)) !== '',
  );
  const again = { ...signing, ticked, added, signature: visit.field('signature') };
  if (added.length > 0 || visit.field(NAMES_FIELD) !== '' || visit.field(SWITCH_FIELD) !== '')
    return signingPage(ctx, opened, again);
  const signature = signatureIn(ctx, visit);
  if (!signature.ok || ticked.length === 0)
    return signingPage(ctx, opened, { ...again, errors: signature.ok ? {} : signature.errors });

  const statement = ctx.language.say('invite.statement');
  if (!wasShown(visit, statement)) return signingPage(ctx, opened, { ...again, changed: true });
  const isStored = await signInvitation(ctx, opened.row.id, {
    statement,
    language: ctx.language.tag,
    name: signature.value,
    terms: signing.terms,
    termsShownDigest: visit.field('terms_digest'),
    lastShown,
    chosen: ticked.map((offer) => ({ ...offer, shownDigest: visit.field(siteField(offer)) })),
  });
  return isStored
    ? { redirect: opened.path }
    : signingPage(ctx, opened, { ...again, changed: true });
}

async function sitesBehind(
  ctx: PageContext,
  { row, mailedAt, now, path }: OpenedInvitation,
): Promise<SignedSite[]> {
  if (row.state !== 'signed') throw new PageRefusal(messagePage(ctx, 400, 'error.bad_request'));
  if (now - mailedAt <= STATUS_LINK_MS)
    return withoutSuperseded(await clientSites(ctx.db, row, now));
  const after = actionButton(ctx, `${path}/resend`, ctx.language.say('link.submit'));
  throw new PageRefusal(
    messagePage(ctx, 410, 'link.expired', { after: [after, stopOffer(ctx, `${path}/leave`)] }),
  );
}

async function chosenSite(
  ctx: PageContext,
  visit: Visit,
): Promise<OpenedInvitation & { site: SignedSite; sites: SignedSite[] }> {
  const opened = await openInvitation(ctx, 'invite', visit.token);
  const sites = await sitesBehind(ctx, opened);
  const site = sites.find(({ row }) => String(row.id) === visit.field('site'));
  if (site === undefined) throw new PageRefusal(messagePage(ctx, 400, 'error.bad_request'));
  return { ...opened, site, sites };
}

async function look(ctx: PageContext, visit: Visit): Promise<Reply> {
  const opened = await chosenSite(ctx, visit);
  const { site, sites, path } = opened;
  const method = signedMethod(site.row, visit.field('method'));
  if (method === undefined) return messagePage(ctx, 400, 'error.bad_request');
  const host = signedHosts(site.row).find((signed) => signed === visit.field('host'));
  const place = method === 'dns_txt' ? visit.field('record') : host;
  const refusal = await requestCheck(ctx, site.row.id, method, place);
  if (refusal === null) return { redirect: path };
  return {
    ...(await sitesPage(ctx, opened, sites, `proof.${refusal}`)),
    status: refusal === 'not_waiting' ? 409 : 429,
  };
}

/** Leads to the site's own pages, by a status link that is as old as the mail that this link came in. */
async function openSite(ctx: PageContext, visit: Visit): Promise<Reply> {
  const { site, token, mailedAt } = await chosenSite(ctx, visit);
  const status = derivedToken(ctx, 'status', `${token} ${site.row.identity}`);
  await passOnLink(ctx.db, status, {
    request_id: site.row.id,
    purpose: 'status',
    created_at: mailedAt,
  });
  const to = ['again', 'withdraw', 'recipients'].find((known) => known === visit.field('to'));
  return { redirect: ['/status', status, to].filter(Boolean).join('/') };
}
