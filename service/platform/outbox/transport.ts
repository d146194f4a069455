import MailComposer from 'nodemailer/lib/mail-composer';
import type { HandOffOutcome } from '../tables/mail';

export interface Message {
  from: { name: string; address: string };
  to: string;
  replyTo: string | undefined;
  unsubscribeUrl?: string | undefined;
  subject: string;
  text: string;
  html: string;
  attachments: { filename: string; content: Buffer; contentType: string }[];
}

export type HandOff =
  | { outcome: 'accepted' }
  | { outcome: Exclude<HandOffOutcome, 'accepted'>; fault: string; isTooLarge?: true };

export type Transport = (message: Message) => Promise<HandOff>;

export function toMime({ to, unsubscribeUrl, ...message }: Message): Promise<Buffer> {
  const headers = {
    'Auto-Submitted': 'auto-generated',
    ...(unsubscribeUrl !== undefined && {
      // Prepared, because mail programs do not find an address that is folded or encoded.
      'List-Unsubscribe': { prepared: true, value: `<${unsubscribeUrl}>` },
      'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
    }),
  };
  return new MailComposer({
    ...message,
    to: { name: '', address: to },
    headers,
    newline: 'windows',
  })
    .compile()
    .build();
}
