import type { Context } from '../context';
import type { Transaction } from '../context/transaction';
import type { Language } from '../language/languages';
import type { Letter } from './message';
import type { MailRow, Recipient } from '../tables/mail';

/** The names of each recipient's kinds. The registry adds them here, so a misspelt one does not compile. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface KindNames {}

/** Due mail leaves in this order, and within one priority the oldest first. */
export const PRIORITIES = ['urgent', 'normal', 'unconfirmed', 'bulk'] as const;

/** One kind of mail. `Locked` is what it is about, locked until the mail's claim has been committed. */
export interface MailKind<Locked> {
  /** Writes the mail and mints its links, or gives null if nothing calls for it any more. */
  write(locked: Locked, language: Language, mail: MailRow): Letter | null | Promise<Letter | null>;
  /** `normal` unless given. */
  priority?: (typeof PRIORITIES)[number];
  /** How many may leave now. The rest wait, and that does not count as a try. */
  room?(ctx: Context, now: number): number | Promise<number>;
  /** Whether the newest is to leave first just now, and not the oldest. */
  newestFirst?(ctx: Context, now: number): Promise<boolean>;
  /** It fails the first time that it is put off. Any other is tried for three days. */
  triedOnce?: true;
  /** Runs in the transaction that records a hand-off. `mail` is the row as that leaves it. */
  handedOver?(tx: Transaction, mail: MailRow, now: number): Promise<void>;
}

/** It is looked up when the mail leaves, so the outbox holds no address. */
export interface Addressee {
  address: string;
  language: Language;
  /** Of the request or invitation. By it an erasure finds the mail in the local mailbox. */
  identity?: string;
}

/** All the mail to one sort of recipient. Its `room` and `handedOver` apply beside each kind's own. */
export interface Correspondence<Locked> extends Pick<MailKind<Locked>, 'room' | 'handedOver'> {
  kinds: Record<string, MailKind<Locked>>;
  /** Undefined if there is nobody to write to. The mail is then left as it is. */
  lock(tx: Transaction, mail: MailRow): Promise<{ locked: Locked; to: Addressee } | undefined>;
  /** What applies to every kind. It calls `write`, unless the mail is to be skipped. */
  around?(
    locked: Locked,
    language: Language,
    mail: MailRow,
    write: () => Promise<Letter | null>,
  ): Promise<Letter | null>;
}

export type MailRegistry = Record<Recipient, Correspondence<unknown>>;
