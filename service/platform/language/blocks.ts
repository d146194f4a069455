import { type InLanguage, sayLabel } from '../../../core/language/formats';
import { textHtml } from './codes';
import { type Html, html } from './html';
import { directionOf } from './tags';

/** Mails and reports are lists of blocks, so that their text and HTML forms cannot drift apart. */
export type Block =
  | { kind: 'heading' | 'text' | 'verbatim'; text: string }
  | { kind: 'fact'; label: string; text: string }
  | { kind: 'button' | 'link'; label: string; url: string };

export const heading = (text: string): Block => ({ kind: 'heading', text });
export const paragraph = (text: string): Block => ({ kind: 'text', text });
export const verbatim = (text: string): Block => ({ kind: 'verbatim', text });
export const fact = (label: string, text: string): Block => ({ kind: 'fact', label, text });

/** Text from a scanned site, flattened so that it cannot pose as lines of our own. */
export function foreignText(text: string): string {
  const flat = text.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ').trim();
  return flat.length > 300 ? `${flat.slice(0, 300)}…` : flat;
}

export function blocksToText(language: InLanguage, blocks: Block[]): string {
  const texts = blocks.map((block, index) => {
    const gap = block.kind === 'fact' && blocks[index + 1]?.kind === 'fact' ? '\n' : '\n\n';
    return blockToText(language, block) + gap;
  });
  return `${texts.join('').trimEnd()}\n`;
}

function blockToText(language: InLanguage, block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `${block.text}\n${'-'.repeat(Math.min(block.text.length, 72))}`;
    case 'fact':
      return sayLabel(language, block.label, block.text);
    case 'button':
    case 'link':
      return `${sayLabel(language, block.label)}\n${block.url}`;
    default:
      return block.text.trimEnd();
  }
}

/** Mail programs ignore style sheets, so mail passes a style for each kind. Pages use the classes. */
export function blocksToHtml(
  language: InLanguage,
  blocks: Block[],
  styles?: Record<Block['kind'], string>,
): Html {
  return html`${blocks.map((block) => {
    const look = styles ? html`style="${styles[block.kind]}"` : html`class="${block.kind}"`;
    switch (block.kind) {
      case 'heading':
        return html`<h2 ${look}>${block.text}</h2>\n`;
      case 'fact':
        return html`<p ${look}><strong>${sayLabel(language, block.label)}</strong> ${textHtml(language, block.text)}</p>\n`;
      case 'button':
      case 'link':
        return html`<p><a ${look} href="${block.url}">${block.label}</a></p>\n`;
      case 'verbatim':
        return html`<pre ${look}${directionOf(language.tag) === 'rtl' && html` dir="auto"`}>${textHtml(language, block.text)}</pre>\n`;
      case 'text':
        return html`<p ${look}>${textHtml(language, block.text)}</p>\n`;
    }
  })}`;
}
