import type { InLanguage } from '../../../core/language/formats';
import { type Html, html } from './html';
import { directionOf } from './tags';

/**
 * An address, a path, or a name that begins with a figure, such as a version. Among right-to-left
 * words its slashes and figures would change places, so it is set apart as a left-to-right text.
 */
const CODE =
  /((?:https?:\/\/|(?<![\w/])[/_.][a-z.])(?:[!-~]*[\w/=])?|(?<![\w.-])\d[\w.]*(?:-[\w.]*\w)+)/i;

/** Markup, so that whoever copies the text gets no unseen character with it. */
export function textHtml({ tag }: InLanguage, text: string): Html {
  if (directionOf(tag) === 'ltr') return html`${text}`;
  const pieces = text.split(CODE);
  return html`${pieces.map((piece, index) => (index % 2 ? html`<bdi dir="ltr">${piece}</bdi>` : piece))}`;
}

/** For right-to-left text that is printed. */
export function withCodesApart(text: string): string {
  return text.replace(new RegExp(CODE, 'gi'), '\u2066$1\u2069');
}
