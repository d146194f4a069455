import { readableHost } from '../../../core/readable-host';
import { hostOf } from '../../../core/target';
import { sha256 } from '../../../plugin/contract/hashing';
import { defaultTwin } from '../../../plugin/contract/profiles';
import type { SigningTexts } from '../../authorization/intake/signing-texts';
import {
  EXACT_FIELD,
  namesButton,
  signatureFields,
  type SignatureErrors,
  summaryBlock,
} from './form-views';
import { type Page, pathTo } from './layout';
import { hiddenFields, notice } from './parts';
import { type Html, html } from '../../platform/language/html';
import { sayDate, sayList } from '../../platform/language/wording';
import type { OpenedInvitation } from '../../authorization/invitations/links';
import { sayTerm } from './invitation-words';
import type { Offer } from '../../authorization/invitations/sign';
import type { PageContext } from './visit';
import { TYPED_FORM } from './language-switch';

/** With more, the summaries are folded, so that the list and the signature stay in sight. */
const UNFOLDED = 3;

/** The id of the last site on the page, ticked or not. */
export const LAST_SITE_FIELD = 'last_site';

export interface Signing {
  terms: SigningTexts;
  offers: Offer[];
  exact: boolean;
  /** All of them, unless the form has come back. */
  ticked?: Offer[];
  /** Since the page was last shown. */
  added?: Offer[];
  signature?: string;
  errors?: SignatureErrors;
  /** What was on the page is not what would be stored, so it is shown afresh. */
  changed?: boolean;
}

/** A ticked box carries the digest of the Target Summary beside it. */
export function siteField({ site }: Pick<Offer, 'site'>): string {
  return `site_${site.id}`;
}

export function signingPage(
  ctx: PageContext,
  { row, path }: OpenedInvitation,
  signing: Signing,
): Page {
  const { config, language } = ctx;
  const { say } = language;
  const { terms, offers, exact, ticked = offers, signature = '', errors, changed } = signing;
  const added = (signing.added ?? []).map(({ site }) => readableHost(hostOf(site.target)));
  const contact = row.contact_name
    ? `${row.contact_name} (${row.contact_email})`
    : row.contact_email;
  const hasTwins = offers.some(
    ({ site, staysAlone }) => !staysAlone && defaultTwin(site.target, config.profile),
  );
  const both = offers.some(({ staysAlone }) => staysAlone)
    ? 'invite.names_others'
    : 'invite.names_both';
  const card = (offer: Offer): Html => html`<section class="card site">
<label class="tick"><input type="checkbox" name="${siteField(offer)}" value="${sha256(offer.summary)}"${ticked.includes(offer) && html` checked`}><span><strong>${readableHost(hostOf(offer.site.target))}</strong><br>${sayTerm(say, offer.site)} (${say('invite.until', { date: sayDate(say, offer.details.term.endsOn) })})${offer.staysAlone && html`<br>${say('invite.name_alone')}`}</span></label>
<details${offers.length <= UNFOLDED && html` open`}><summary>${say('sign.summary')}</summary>${summaryBlock(offer.summary, terms.summaryForm && terms.language)}</details>
</section>`;
  return {
    status: changed || added.length > 0 ? 409 : errors ? 422 : 200,
    isStep: true,
    switchesAt: path,
    title: say('invite.title'),
    body: html`${added.length > 0 && notice(say('invite.added', { count: added.length, hosts: sayList(say, added) }), 'problem')}${changed && notice(say('invite.changed'), 'problem')}${errors && notice(say('form.fix'), 'problem')}
<p>${say(offers.some(({ isMove }) => isMove) ? 'invite.move_intro' : 'invite.intro', { contact })}</p>
<form method="post" action="${pathTo(ctx, path)}" id="${TYPED_FORM}">
${hiddenFields({ terms_digest: terms.sha256, [LAST_SITE_FIELD]: String(offers.at(-1)?.site.id), [EXACT_FIELD]: exact ? 'yes' : '' })}
<h2>${say('invite.sites_heading')}</h2>
<p>${say('invite.sites_hint')}</p>
${ticked.length === 0 && html`<p class="error">${say('invite.none_chosen')}</p>`}
${offers.map(card)}
${hasTwins && html`<p>${say(exact ? 'invite.names_exact' : both)}</p>`}
${signatureFields(ctx, terms, { signature, errors, statement: 'invite.statement' })}
<p class="muted">${say('invite.kept_proof')}</p>
<button>${say('invite.submit')}</button>
${hasTwins && namesButton(exact, say(exact ? 'invite.with_twins' : 'invite.without_twins'), pathTo(ctx, path))}
</form>
<p><a href="${pathTo(ctx, `${path}/leave`)}">${say('invite.decline')}</a></p>`,
  };
}
