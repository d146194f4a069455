import { unicodeHost } from '../../../core/readable-host';
import { type Content, type Html, html } from '../../platform/language/html';
import type { Phrase, Say } from '../../platform/language/wording';
import { type Page, pathTo } from './layout';
import type { PageContext } from './visit';

export function notice(text: Content, tone: 'info' | 'problem' = 'info'): Html {
  return html`<div class="notice ${tone}" role="${tone === 'problem' ? 'alert' : 'status'}">${text}</div>`;
}

/** For a page with a Target Summary, in which an international name stands in ASCII. */
export function spelling({ language: { say } }: PageContext, host: string): Content {
  const name = unicodeHost(host);
  return name !== host && notice(say('sign.international', { name, ascii: host }));
}

export function hiddenFields(fields: Record<string, string>): Html {
  return html`${Object.entries(fields).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`,
  )}`;
}

/** A form that is only a button. Whatever changes something is a POST. */
export function actionButton(
  ctx: PageContext,
  path: string,
  label: string,
  options: { look?: 'secondary' | 'danger' | 'quiet'; fields?: Record<string, string> } = {},
): Html {
  return html`<form method="post" action="${pathTo(ctx, path)}">${hiddenFields(options.fields ?? {})}<button class="${options.look}">${label}</button></form>`;
}

export interface Field {
  name: string;
  label: string;
  value: string;
  hint?: string;
  error?: string | undefined;
  optional?: boolean;
  keyboard?: 'url' | 'email';
  autocomplete?: string;
}

// Browsers' own url and email types refuse spellings that we accept, so every field is text.
export function textField({
  name,
  label,
  value,
  hint,
  error,
  optional,
  keyboard,
  autocomplete,
}: Field): Html {
  const id = `ct-scan-${name}`;
  const notes = [hint && `${id}-hint`, error && `${id}-error`].filter(Boolean).join(' ');
  return html`<div class="field">
<label for="${id}">${label}</label>
${hint && html`<p class="muted" id="${id}-hint">${hint}</p>`}
${error && html`<p class="error" id="${id}-error">${error}</p>`}
<input type="text" id="${id}" name="${name}" value="${value}" autocomplete="${autocomplete ?? 'off'}"${[
    keyboard && html` inputmode="${keyboard}" dir="ltr" autocapitalize="none" spellcheck="false"`,
    notes && html` aria-describedby="${notes}"`,
    error && html` aria-invalid="true"`,
    !optional && html` required`,
  ]}>
</div>`;
}

/** The button appears only where its script runs; the text can always be selected. */
export function copyable(say: Say, label: Phrase, value: string): Html {
  return html`<div class="copyable">
<span class="muted">${say(label)}</span>
<code dir="ltr">${value}</code>
<button type="button" class="secondary" hidden data-copied="${say('common.copied')}" aria-label="${say('common.copy_what', { what: say(label) })}">${say('common.copy')}</button>
</div>`;
}

export function newRequestLink(ctx: PageContext, website?: string): Html {
  const query = website === undefined ? '' : `?${new URLSearchParams({ website }).toString()}`;
  return html`<p><a class="button" href="${pathTo(ctx, `/${query}`)}">${ctx.language.say('common.new_request')}</a></p>`;
}

/** For a page that says nothing of what is going on, such as that of an expired link. */
export function stopOffer(ctx: PageContext, path: string): Html {
  return html`<p><a href="${pathTo(ctx, path)}">${ctx.language.say('stop.offer')}</a></p>`;
}

export function lostLinkButton(ctx: PageContext): Html {
  return html`<p><a class="button" href="${pathTo(ctx, '/link')}">${ctx.language.say('link.title')}</a></p>`;
}

type Titled<P> = P extends `${infer Stem}_title` ? Stem & Phrase : never;
/** A phrase that has a title beside it in the catalogue. */
export type Message = Titled<Phrase>;

export function messagePage(
  ctx: PageContext,
  status: number,
  message: Message,
  extra: { host?: string; after?: Content } = {},
): Page {
  const values = { host: extra.host ?? '' };
  const text = ctx.language.say(message, values);
  return {
    status,
    title: ctx.language.say(`${message}_title`, values),
    body: html`<p>${text}</p>${extra.after}`,
  };
}
