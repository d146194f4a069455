import { signingLanguages } from '../../authorization/intake/signing-texts';
import { type Content, html } from '../../platform/language/html';
import { switchButton, TYPED_FORM } from './language-switch';
import { LANGUAGE_FIELD, type Page, pathTo } from './layout';
import { hiddenFields } from './parts';
import type { PageContext } from './visit';

/** What to tell the reader of a language that has no terms, before they type anything. */
export async function unofferedWords(ctx: PageContext): Promise<string | undefined> {
  const offered = await signingLanguages(ctx);
  if (offered.includes(ctx.language)) return undefined;
  return ctx.language.say('form.unoffered', { languages: offered.map(({ name }) => name) });
}

/** In place of the signing page. Each button posts what was typed so far to `path` again. */
export async function unofferedPage(ctx: PageContext, path: string, typed: Content): Promise<Page> {
  const { say, tag } = ctx.language;
  const buttons = (await signingLanguages(ctx)).map((language) => switchButton(language, null));
  return {
    isStep: true,
    switchesAt: path,
    title: say('sign.unoffered_title'),
    body: html`<p>${say('sign.unoffered')}</p>
<form method="post" action="${pathTo(ctx, path)}" id="${TYPED_FORM}">${typed}${hiddenFields({ [LANGUAGE_FIELD]: tag })}
<div class="actions">${buttons}</div>
</form>`,
  };
}
