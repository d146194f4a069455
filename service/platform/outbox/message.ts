import { isLoopbackUrl } from '../../../runtime/config';
import type { Context } from '../context';
import { type Block, blocksToHtml, blocksToText } from '../language/blocks';
import { type Html, html } from '../language/html';
import type { Message } from './transport';
import type { Language } from '../language/languages';

export interface Letter {
  subject: string;
  /** What blocks cannot lay out. It stands before them, and brings its own heading. */
  body?: { html: Html; text: string };
  blocks: Block[];
  /** A POST to it ends the series that the mail is about (RFC 8058). */
  unsubscribeUrl?: string;
  /** Content that is slow to make is a function, which runs after the commit. */
  attachments?: {
    filename: string;
    content: Buffer | (() => Promise<Buffer>);
    contentType: string;
  }[];
}

export const MAIL_STYLES: Record<Block['kind'], string> = {
  heading: 'font-size:18px;line-height:1.3;margin:28px 0 8px',
  text: 'margin:0 0 14px;white-space:pre-line;overflow-wrap:anywhere',
  verbatim:
    'white-space:pre-wrap;overflow-wrap:anywhere;font-size:13px;background:#f3f5f7;padding:12px;border-radius:6px',
  fact: 'margin:0 0 4px;overflow-wrap:anywhere',
  button:
    'display:inline-block;background:#1d4f91;color:#ffffff;font-weight:600;text-decoration:none;padding:12px 20px;border-radius:6px',
  link: 'color:#1d4f91',
};

export function renderMail(ctx: Context, language: Language, letter: Letter): string {
  const { subject, body, blocks } = letter;
  const heading = html`<p style="margin:0 0 4px;color:#525d6b">${ctx.config.organization}</p>
<h1 style="font-size:22px;line-height:1.3;margin:0 0 20px;overflow-wrap:anywhere">${subject}</h1>
`;
  return html`<!doctype html>
<html lang="${language.tag}" dir="${language.direction}">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${subject}</title></head>
<body style="margin:0;background:#ffffff;color:#1c2430;font:16px/1.5 system-ui,-apple-system,'Segoe UI',sans-serif">
<div style="max-width:600px;margin:0 auto;padding:24px 20px">
${body?.html ?? heading}${blocksToHtml(language, blocks, MAIL_STYLES)}</div>
</body>
</html>
`.text;
}

export async function buildMessage(
  ctx: Context,
  to: string,
  language: Language,
  letter: Letter,
): Promise<Message> {
  const { organization, reply_to, mail_from } = ctx.config;
  const { subject, body, blocks, attachments = [] } = letter;
  const from =
    mail_from ?? `ct-scan@${isLoopbackUrl(ctx.url) ? 'localhost' : new URL(ctx.url).hostname}`;
  return {
    from: { name: organization, address: from },
    to,
    replyTo: reply_to,
    unsubscribeUrl: letter.unsubscribeUrl,
    subject: subject.replace(/\s+/g, ' '),
    text: `${body ? `${body.text}\n` : ''}${blocksToText(language, blocks)}\n-- \n${organization}\n`,
    html: renderMail(ctx, language, letter),
    attachments: await Promise.all(
      attachments.map(async ({ content, ...file }) => ({
        ...file,
        content: typeof content === 'function' ? await content() : content,
      })),
    ),
  };
}
