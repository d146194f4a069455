import { unicodeHost } from '../../../core/readable-host';
import { hasKnownEnding, hostOf } from '../../../core/target';
import { sha256 } from '../../../plugin/contract/hashing';
import type { Typed } from '../../authorization/intake/details';
import { defaultTwin, type Details, targetSummary } from '../../../plugin/contract/profiles';
import type { SigningTexts } from '../../authorization/intake/signing-texts';
import { type Content, type Html, html } from '../../platform/language/html';
import { type Phrase, sayDate } from '../../platform/language/wording';
import { keptSeriesFields, ONCE, type SeriesFields, seriesInputs } from './form-series';
import { LANGUAGE_FIELD, type Page, pathTo } from './layout';
import { type Field, hiddenFields, notice, spelling, textField } from './parts';
import type { PageContext, Visit } from './visit';
import { SIGNED_ENGLISH } from '../../authorization/intake/translations';
import { directionOf } from '../../platform/language/tags';
import { TYPED_FORM } from './language-switch';
import { textHtml } from '../../platform/language/codes';

export const TRAP_FIELD = 'leave_empty';

/** Filled in when the customer leaves the www twin out. */
export const EXACT_FIELD = 'exact_host';

/** The button that asks for the same page with the www twins left out (`exact`) or put back (`both`). */
export const NAMES_FIELD = 'names';

const STATEMENT_FIELD = 'statement_digest';

export function wantsExact({ field }: Visit): boolean {
  return field(NAMES_FIELD) === '' ? field(EXACT_FIELD) !== '' : field(NAMES_FIELD) === 'exact';
}

/** It is part of the form, so that what was typed and ticked comes back. */
export function namesButton(isExact: boolean, label: string, action: string): Html {
  return html`<p class="others"><button class="quiet" formaction="${action}" formnovalidate name="${NAMES_FIELD}" value="${isExact ? 'both' : 'exact'}">${label}</button></p>`;
}

/** What the first step passes on untouched. */
export interface Kept {
  exact?: boolean;
  signature?: string;
  /** Absent where the next step is to follow the browser. */
  language?: string;
}

export function detailsPage(
  ctx: PageContext,
  typed: Typed,
  {
    errors = {},
    message,
    repeat,
    kept,
  }: {
    errors?: Partial<Typed>;
    message?: string | undefined;
    repeat?: SeriesFields;
    kept?: Kept;
  } = {},
): Page {
  const { say } = ctx.language;
  const failed = Object.keys(errors).length > 0;
  return {
    status: failed ? 422 : 200,
    isStep: true,
    switchesAt: '/edit',
    kicker: say('form.step'),
    title: say('form.title'),
    body: [
      message && notice(message),
      failed && notice(say('form.fix'), 'problem'),
      detailsForm(ctx, typed, errors, repeat, { ...kept, language: ctx.language.tag }),
    ],
  };
}

export function detailsForm(
  ctx: PageContext,
  typed: Typed,
  errors: Partial<Typed> = {},
  repeat = ONCE,
  { exact, signature, language }: Kept = {},
): Html {
  const { say } = ctx.language;
  const field = (name: keyof Typed): Field => ({
    name,
    label: say(`form.${name}`),
    value: name === 'website' ? inOwnLetters(typed.website) : typed[name],
    error: errors[name],
  });
  return html`<p>${say('form.intro')}</p>
<form method="post" action="${pathTo(ctx, '/')}" id="${TYPED_FORM}">
${textField({ ...field('website'), hint: say('form.website_hint'), keyboard: 'url', autocomplete: 'url' })}
${textField({ ...field('name'), autocomplete: 'name' })}
${textField({ ...field('email'), hint: say('form.email_hint'), keyboard: 'email', autocomplete: 'email' })}
${seriesInputs(ctx, repeat)}
${hiddenFields({ ...(exact && { [EXACT_FIELD]: 'yes' }), ...(signature && { signature }), ...(language && { [LANGUAGE_FIELD]: language }) })}
${trap(ctx)}
${needs(ctx)}
<button class="wp-element-button">${say('form.submit')}</button>
</form>
<p class="muted">${say('form.limits')}</p>`;
}

function inOwnLetters(website: string): string {
  return website.replace(/(?<=^https?:\/\/)[^/]+/, unicodeHost);
}

export type SignatureErrors = Partial<Record<'signature' | 'accept', string | undefined>>;

export interface Signing {
  details: Details;
  repeat: SeriesFields;
  submission: string;
  /** The website as it was typed in the first step. */
  website?: string;
  signature?: string;
  errors?: SignatureErrors;
  /** What was on the page is not what would be stored, so it is shown afresh. */
  changed?: boolean;
}

/** What the first step took, for a page that passes it on. */
export function keptDetails({ config }: PageContext, { details, repeat }: Signing): Content {
  const isExact = defaultTwin(details.target, config.profile) !== null && !details.twin;
  return [
    hiddenFields({ website: details.target, name: details.name, email: details.email }),
    keptSeriesFields(repeat),
    hiddenFields({ [EXACT_FIELD]: isExact ? 'yes' : '' }),
  ];
}

/** The Target Summary, marked with its own language, which may not be the page's. */
export function summaryBlock(text: string, language: string | null): Html {
  const tag = language ?? SIGNED_ENGLISH;
  return html`<pre class="verbatim" lang="${tag}" dir="${directionOf(tag)}">${textHtml({ tag }, text)}</pre>`;
}

export function signingPage(ctx: PageContext, terms: SigningTexts, signing: Signing): Page {
  const { say } = ctx.language;
  const { details, submission, signature = '', errors, changed } = signing;
  const host = hostOf(details.target);
  const twin = defaultTwin(details.target, ctx.config.profile);
  const summary = targetSummary(details, ctx.config.profile, terms.summaryForm);
  const shown = {
    terms_version: terms.version,
    terms_digest: terms.sha256,
    summary_digest: sha256(summary),
  };
  return {
    status: changed ? 409 : errors ? 422 : 200,
    isStep: true,
    switchesAt: '/',
    kicker: say('sign.step'),
    title: say('sign.title'),
    body: html`${changed && notice(say('sign.changed'), 'problem')}${errors && notice(say('form.fix'), 'problem')}
${!hasKnownEnding(host) && notice(say('sign.odd_ending', { host }), 'problem')}
${/\w\/\w/.test(signing.website ?? '') && notice(say('sign.whole_site', { host }))}
${spelling(ctx, host)}
${details.term && notice(say('sign.standing', { date: sayDate(say, details.term.endsOn) }))}
<form method="post" action="${pathTo(ctx, '/sign')}" id="${TYPED_FORM}">
${keptDetails(ctx, signing)}${hiddenFields({ submission, ...shown })}
<h2>${say('sign.summary')}</h2>
<p>${say('sign.summary_intro')}</p>
${summaryBlock(summary, terms.summaryForm && terms.language)}
${signatureFields(ctx, terms, { signature, errors, statement: 'sign.statement' })}
${trap(ctx)}
<button>${say('sign.submit')}</button>
<p class="others"><button class="quiet" formaction="${pathTo(ctx, '/edit')}" formnovalidate>${say('sign.change')}</button></p>
${twin && namesButton(!details.twin, say(details.twin ? 'sign.without_twin' : 'sign.with_twin', { twin }), pathTo(ctx, '/'))}
</form>`,
  };
}

/** The terms, and the name and the tick that accept them. */
export function signatureFields(
  ctx: PageContext,
  terms: SigningTexts,
  {
    signature,
    errors,
    statement,
  }: { signature: string; errors: SignatureErrors | undefined; statement: Phrase },
): Html {
  const { say } = ctx.language;
  return html`<h2 id="ct-scan-terms">${textHtml(say, say('sign.terms', { version: terms.version }))}</h2>
<div class="terms" tabindex="0" role="region" aria-labelledby="ct-scan-terms" lang="${terms.language}" dir="${directionOf(terms.language)}">${terms.text}</div>
${hiddenFields({ [LANGUAGE_FIELD]: ctx.language.tag, [STATEMENT_FIELD]: sha256(say(statement)) })}
${needs(ctx)}
${textField({ name: 'signature', label: say('sign.signature'), value: signature, error: errors?.signature })}
${errors?.accept && html`<p class="error">${errors.accept}</p>`}
<label class="tick"><input type="checkbox" name="accept" value="yes" required${errors?.signature && !errors.accept && html` checked`}><span>${say(statement)}</span></label>`;
}

/** False if the sentence beside the box has been reworded since the page was shown. */
export function wasShown({ field }: Visit, statement: string): boolean {
  return ['', sha256(statement)].includes(field(STATEMENT_FIELD));
}

function needs({ language: { say } }: PageContext): Html {
  return html`<div class="notice"><strong>${say('form.needs_heading')}</strong><p>${say('form.needs')}</p></div>`;
}

/** People never see it. Programs that fill in every field give themselves away. */
function trap({ language: { say } }: PageContext): Html {
  return html`<div hidden><label>${say('form.trap')} <input type="text" name="${TRAP_FIELD}" tabindex="-1" autocomplete="off"></label></div>`;
}
