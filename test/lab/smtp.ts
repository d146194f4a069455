import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import PostalMime, { type Attachment } from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import type { Certificate } from './certificates';
import { ADDRESSES } from './network';
import { waitFor } from './wait';

export const MAIL_HOST = 'mail.example.org';

const PORT = 587;
const ACCOUNT = { username: 'agency', password: 'lab-password' };

export interface ReceivedMail {
  /** From the envelope, not from the headers. */
  recipients: string[];
  subject: string;
  text: string;
  html: string;
  attachments: Attachment[];
  /** When it arrived. */
  at: number;
}

/** How a hand-off goes wrong once the whole message has been sent. */
export type Breakage = 'kept_unanswered' | 'dropped_unanswered' | 'deferred';

/** A submission server as a mail provider runs one: STARTTLS, then a password. */
export class MailServer {
  readonly url = `smtp://${ACCOUNT.username}:${ACCOUNT.password}@${MAIL_HOST}:${PORT}`;
  readonly received: ReceivedMail[] = [];
  /** Asked about each message. */
  breakageFor: (mail: ReceivedMail) => Breakage | undefined = () => undefined;
  /** Makes it as slow as a real provider. */
  beforeAnswering?: () => Promise<unknown>;
  private readonly inboxes = new Map<string, ReceivedMail[]>();
  private readonly server: SMTPServer;

  constructor({ certificateFile, keyFile }: Certificate) {
    this.server = new SMTPServer({
      name: MAIL_HOST,
      cert: readFileSync(certificateFile),
      key: readFileSync(keyFile),
      disableReverseLookup: true,
      closeTimeout: 100,
      onAuth: ({ username, password }, _session, done) =>
        username === ACCOUNT.username && password === ACCOUNT.password
          ? done(null, { user: username })
          : done(new Error('Wrong user name or password')),
      onData: (stream, session, done) => this.take(stream, session).then(() => done(), done),
    });
  }

  async start(): Promise<void> {
    await once(this.server.listen(PORT, ADDRESSES.mail), 'listening');
    // Tests kill services in the middle of a connection.
    this.server.on('error', () => undefined);
  }

  mailTo(address: string): ReceivedMail[] {
    return [...(this.inboxes.get(address) ?? [])];
  }

  waitForMail(address: string, fits: (mail: ReceivedMail) => unknown): Promise<ReceivedMail> {
    return waitFor(`mail to ${address}`, () => this.mailTo(address).find(fits));
  }

  stop(): Promise<void> {
    return new Promise((resolve) => this.server.close(resolve));
  }

  private async take(stream, { id, envelope }): Promise<void> {
    const recipients = envelope.rcptTo.map(({ address }) => address);
    const { subject, text, html, attachments } = await PostalMime.parse(await buffer(stream));
    const mail = { recipients, subject, text, html, attachments, at: Date.now() };
    await this.beforeAnswering?.();
    const breakage = this.breakageFor(mail);
    if (breakage === 'deferred') throw Object.assign(new Error('Try later'), { responseCode: 451 });
    if (breakage !== 'dropped_unanswered') this.keep(mail);
    if (breakage) [...this.server.connections].find((each) => each.id === id)?.close();
  }

  private keep(mail: ReceivedMail): void {
    this.received.push(mail);
    for (const to of mail.recipients) this.inboxes.set(to, [...this.mailTo(to), mail]);
  }
}
