import { type Content, type Html, html } from '../../platform/language/html';
import type { Language } from '../../platform/language/languages';
import { inLanguage, type Page, pathTo } from './layout';
import type { PageContext, PageRoutes } from './visit';

/** The name of the switch's buttons. */
export const SWITCH_FIELD = 'switch_to';

/** The id of the form that a page's `switchesAt` sends. */
export const TYPED_FORM = 'ct-scan-typed';

/** Followed by a link's token. It is no page's own path, since a POST to some of those is a Stop. */
const SWITCH_PATH = '/language';

/** `chooseLanguage` has stored the choice by now, and this leads back to the page. */
export function switchPages(): PageRoutes {
  return {
    [`${SWITCH_PATH}/:token`]: {
      post: ({ field }) => ({
        redirect: /^(\/[\w-][\w.-]*)+$/.test(field('back')) ? field('back') : '/',
      }),
    },
  };
}

export function switchButton({ tag, name }: Language, attributes: Content): Html {
  return html`<button name="${SWITCH_FIELD}" value="${tag}" lang="${tag}" ${attributes}>${name}</button>`;
}

/** It follows the page's own form, whose first button is the one that Enter presses. */
export function languageSwitch(
  ctx: PageContext,
  { switchesAt }: Page,
  here: { path: string; token: string },
): Content {
  const { language: current, languages } = ctx;
  if (languages.all.length < 2) return null;
  const choices = (offer: (language: Language) => Html): Html[] =>
    languages.all.map((language) =>
      language === current
        ? html`<span lang="${language.tag}" aria-current="true">${language.name}</span>`
        : offer(language),
    );
  let content: Content;
  if (switchesAt !== undefined) {
    const sends = html`form="${TYPED_FORM}" formaction="${pathTo(ctx, switchesAt)}" formnovalidate`;
    content = choices((language) => switchButton(language, sends));
  } else if (ctx.mayKeepLanguage) {
    const action = pathTo(ctx, `${SWITCH_PATH}/${here.token}`);
    content = html`<form method="post" action="${action}"><input type="hidden" name="back" value="${here.path}">${choices((language) => switchButton(language, null))}</form>`;
  } else {
    content = choices(({ tag, name }) => {
      const path = inLanguage(here.path, tag);
      return html`<a href="${pathTo({ ...ctx, unasked: undefined }, path)}" lang="${tag}" hreflang="${tag}">${name}</a>`;
    });
  }
  return html`<nav class="languages" aria-label="${current.say('common.language')}">${content}</nav>`;
}
