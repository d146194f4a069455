import type { HandOff } from './transport';

/** What is known of a hand-off that failed, whether we spoke to the mail server or WordPress did. */
export interface Failure {
  /** The SMTP command that failed, such as `RCPT TO`. `DATA` also stands for the message itself. */
  command: string | null;
  /** The server's answer to it, from its code on. */
  reply: string | null;
  /** Nothing that was seen rules out that a server has taken the message. */
  mayHaveLeft: boolean;
  fault: string;
}

/** RFC 3463's codes for an address that is bad or gone, and a mailbox that is disabled or full. */
const RECIPIENT_STATUS = /^5\.(1\.(0|1|2|3|4|6|10)|2\.(1|2))$/;
/** RFC 5321's answers to a recipient that is malformed, unknown or full. */
const RECIPIENT_CODE = /^(501|55[0-3]|556)/;
/** Microsoft 365 has no code of its own for an unknown recipient. */
const MICROSOFT_UNKNOWN = /5\.4\.1 Recipient address rejected/i;
/** Postfix and Exim put off their verdict on the sender until the recipient is named. */
const ABOUT_SENDER = /sender|\bfrom address|\bhelo\b|client host|STOREDRV\.Submission/i;
/** Exim gives no status code, so its words are all that there is to go by. */
const ABOUT_US =
  /relay|authenticat|log ?in|\btls\b|prohibit|denied|not (permitted|allowed)|policy|block|black ?list|spam|suspend|limit|too many|per (hour|day)|(daily|hourly|sending) quota/i;
const TOO_LARGE = /^552[ -](5\.3\.4|5\.2\.3|message (size|is too|too))/i;

/**
 * Only the recipient's own fault ends a mail. A quota, an unverified sender or a relay refusal
 * is permanent to the mail server too, but somebody can mend it, and the mail waits for that.
 */
export function classify({ command, reply, mayHaveLeft, fault }: Failure): HandOff {
  const isAboutMessage = command === 'DATA' && /^[45]\d\d/.test(reply ?? '');
  if (mayHaveLeft && !isAboutMessage) return { outcome: 'uncertain', fault };
  if (TOO_LARGE.test(reply ?? '')) return { outcome: 'deferred', fault, isTooLarge: true };
  return { outcome: blamesRecipient(command, reply ?? '') ? 'refused' : 'deferred', fault };
}

function blamesRecipient(command: string | null, reply: string): boolean {
  if (!reply.startsWith('5') || (command !== 'RCPT TO' && command !== 'DATA')) return false;
  // Addresses and links may hold any word.
  const words = reply.replace(/\S*(@|:\/\/)\S*/g, '');
  if (ABOUT_SENDER.test(words)) return false;
  const status = /^\d{3}[ -]#?(5\.\d{1,3}\.\d{1,3})\b/.exec(reply)?.[1] ?? '5.0.0';
  if (status !== '5.0.0') return RECIPIENT_STATUS.test(status) || MICROSOFT_UNKNOWN.test(words);
  return command === 'RCPT TO' && RECIPIENT_CODE.test(reply) && !ABOUT_US.test(words);
}
