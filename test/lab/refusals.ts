import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';

type Step = 'EHLO' | 'AUTH' | 'MAIL' | 'RCPT' | 'DATA' | 'END';

/** Who says it, after which command, what they say, and what must become of the mail. */
export type Refusal = [server: string, step: Step, reply: string, state: string];

// The codes and first words are those of the providers' error lists and of the servers' logs.
// Postmark has only the login here: it takes a mail that it will not send, and reports that elsewhere.
// prettier-ignore
export const REFUSALS: Refusal[] = [
  ['Google', 'EHLO', '421 4.7.0 Try again later, closing connection. (EHLO)', 'pending'],
  ['Google', 'AUTH', '535-5.7.8 Username and Password not accepted.\r\n535 5.7.8 gsmtp', 'pending'],
  ['Google', 'MAIL', '550-5.7.0 Mail relay denied.\r\n550 5.7.0 Invalid credentials for relay', 'pending'],
  ['Google', 'RCPT', '550 5.4.5 Daily SMTP relay limit exceeded', 'pending'],
  ['Google', 'DATA', '550 5.4.5 Daily user sending limit exceeded.', 'pending'],
  ['Google', 'END', '550 5.4.5 Daily sending quota exceeded', 'pending'],
  ['Google', 'RCPT', '550-5.1.1 The email account that you tried to reach does not exist.\r\n550 5.1.1 gsmtp', 'failed'],
  ['Google', 'RCPT', '452 4.2.2 The email account that you tried to reach is over quota.', 'pending'],
  ['Microsoft 365', 'END', '554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException', 'pending'],
  ['Microsoft 365', 'END', '554 5.2.0 STOREDRV.Submission.Exception:SendAsDeniedException', 'pending'],
  ['Microsoft 365', 'RCPT', '550 5.1.8 Access denied, bad outbound sender', 'pending'],
  ['Microsoft 365', 'RCPT', '550 5.7.54 SMTP; Unable to relay recipient in non-accepted domain', 'pending'],
  ['Microsoft 365', 'RCPT', '550 5.4.1 Recipient address rejected: Access denied.', 'failed'],
  ['Amazon SES', 'END', '454 Throttling failure: Daily message quota exceeded', 'pending'],
  ['Amazon SES', 'END', '554 Message rejected: Email address is not verified.', 'pending'],
  ['Amazon SES', 'END', '554 Access denied: User is not authorized to perform ses:SendRawEmail', 'pending'],
  ['Amazon SES', 'MAIL', '530 Authentication required', 'pending'],
  ['Postmark', 'AUTH', '535 5.7.8 Error: authentication failed', 'pending'],
  ['SendGrid', 'AUTH', '451 Authentication failed: Maximum credits exceeded', 'pending'],
  ['SendGrid', 'END', '550 The from address does not match a verified Sender Identity.', 'pending'],
  ['SendGrid', 'RCPT', '551 User does not exist', 'failed'],
  ['Mailgun', 'RCPT', '550 5.7.1 Relaying denied', 'pending'],
  ['Mailgun', 'DATA', '421 Domain example.org is not allowed to send: Sandbox subdomains are for test purposes only.', 'pending'],
  ['Postfix', 'RCPT', '554 5.7.1 <owner@example.net>: Relay access denied', 'pending'],
  ['Postfix', 'RCPT', '550 5.1.0 <checks@example.org>: Sender address rejected: User unknown in virtual mailbox table', 'pending'],
  ['Postfix', 'RCPT', '550 5.1.1 <sender@example.net>: Recipient address rejected: User unknown in relay recipient table', 'failed'],
  ['Exim', 'RCPT', '550 relay not permitted', 'pending'],
  ['Exim', 'RCPT', '550-Verification failed for <checks@example.org>\r\n550-Unrouteable address\r\n550 Sender verify failed', 'pending'],
  ['Exim', 'RCPT', '550 Administrative prohibition', 'pending'],
  ['Exim', 'RCPT', '550 Unrouteable address', 'failed'],
  ['A server that hangs up', 'RCPT', '', 'pending'],
  ['A server that hangs up', 'END', '', 'unknown'],
];

const USUAL = {
  EHLO: '250-mail.example.org\r\n250 AUTH PLAIN',
  AUTH: '235 OK',
  DATA: '354 Go on',
  QUIT: '221 Bye',
};

/** A mail server on loopback that says exactly what `refusal` says. It hangs up for an empty reply. */
export async function startRefusingServer() {
  const sockets = new Set<Socket>();
  const state = {
    /** Gives the answer to a command, or undefined for the usual one. */
    answer: (() => undefined) as (step: string, text: string) => string | Promise<string>,
    refuse(refusal?: Refusal) {
      state.answer = (step) => (step === refusal?.[1] ? refusal[2] : undefined);
    },
    greetings: [] as string[],
    accepted: [] as string[],
    port: 0,
    stop() {
      sockets.forEach((socket) => socket.destroy());
      return once(server.close(), 'close');
    },
  };

  async function converse(socket: Socket) {
    let message: string | undefined;
    let isLoggingIn = false;
    socket.write('220 mail.example.org\r\n');
    for await (const line of createInterface({ input: socket, crlfDelay: Infinity })) {
      if (message !== undefined && line !== '.') {
        message += `${line}\n`;
        continue;
      }
      // PHPMailer sends the password on a line of its own.
      if (line === 'AUTH PLAIN') {
        isLoggingIn = true;
        socket.write('334 \r\n');
        continue;
      }
      const step = message !== undefined ? 'END' : isLoggingIn ? 'AUTH' : line.slice(0, 4);
      if (step === 'EHLO') state.greetings.push(line.slice(5));
      const reply = (await state.answer(step, message ?? line)) ?? USUAL[step] ?? '250 OK';
      if (step === 'END' && reply.startsWith('250')) state.accepted.push(message);
      [message, isLoggingIn] = [reply.startsWith('354') ? '' : undefined, false];
      if (/^(421|221|$)/.test(reply)) return socket.end(reply && `${reply}\r\n`);
      socket.write(`${reply}\r\n`);
    }
  }

  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => undefined));
    converse(socket).catch(() => undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  state.port = (server.address() as { port: number }).port;
  return state;
}
