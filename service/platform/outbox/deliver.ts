import { retryDelay } from '../../../runtime/back-off';
import { errorMessage } from '../../../runtime/errors';
import { scrub } from '../../../runtime/log';
import { DAY } from '../../../runtime/time';
import type { Context } from '../context';
import { transact } from '../context/transaction';
import { SchemaMismatch } from '../db/schema';
import type { Addressee, Correspondence, MailKind, MailRegistry } from './kinds';
import { localMailbox } from './local-mailbox';
import { buildMessage, type Letter } from './message';
import { type MailRow, outbox } from '../tables/mail';
import { smtpTransport } from './smtp';
import type { HandOff, Transport } from './transport';
import { wordpressTransport } from './wordpress';

const GIVE_UP_AFTER_MS = 3 * DAY;
/** The error itself may quote a statement with its values. */
const UNWRITTEN: HandOff = {
  outcome: 'deferred',
  fault: 'It could not be written. The service’s log says why.',
};

interface Rules {
  correspondence: Correspondence<unknown>;
  kind: MailKind<unknown>;
}

interface Claimed {
  mail: MailRow;
  to: Addressee;
  letter: Letter;
}

export function transportKind({ config, current }: Context): 'smtp' | 'wordpress' | 'local' {
  if (config.smtp_url) return 'smtp';
  return current.wordpress?.mailUrl ? 'wordpress' : 'local';
}

function transportOf(ctx: Context, identity: string | undefined): Transport {
  const { config, current } = ctx;
  if (config.smtp_url) return smtpTransport(ctx, config.smtp_url);
  const url = current.wordpress?.mailUrl;
  return url ? wordpressTransport(ctx, url) : localMailbox(config, identity);
}

/** Undefined for a kind that only a later release knows. Its nodes will send it. */
export function rulesOf(
  registry: MailRegistry,
  mail: Pick<MailRow, 'recipient' | 'kind'>,
): Rules | undefined {
  const correspondence = registry[mail.recipient] as Correspondence<unknown> | undefined;
  const kind = correspondence?.kinds[mail.kind];
  return kind && { correspondence, kind };
}

/** Hands one mail over, unless another process has taken it. */
export async function deliver(ctx: Context, registry: MailRegistry, mail: MailRow): Promise<void> {
  const handOver = await claim(ctx, registry, mail);
  await handOver?.();
}

/** Takes a mail and writes it. Gives the slow rest of the work, if there is any. */
export async function claim(
  ctx: Context,
  registry: MailRegistry,
  due: MailRow,
): Promise<(() => Promise<void>) | undefined> {
  const rules = rulesOf(registry, due);
  if (rules === undefined) return undefined;
  try {
    const claimed = await claimAndWrite(ctx, rules, due);
    if (claimed === null) return undefined;
    return async () => recordTry(ctx, rules, claimed.mail, await handOff(ctx, claimed));
  } catch (err) {
    if (err instanceof SchemaMismatch) throw err;
    ctx.log.error({ err, mail: due.id }, 'a mail could not be written');
    await recordTry(ctx, rules, due, UNWRITTEN);
    return undefined;
  }
}

/** The claim and the hashes of the mail's links are committed before anything leaves. */
async function claimAndWrite(ctx: Context, rules: Rules, due: MailRow): Promise<Claimed | null> {
  const { correspondence, kind } = rules;
  const { id, attempts } = due;
  return transact(ctx, async (tx) => {
    const found = await correspondence.lock(tx, due);
    if (found === undefined) return null;
    const { locked, to } = found;
    const now = await ctx.clock.shared(tx.db);
    const claim = {
      state: 'unknown',
      attempts: attempts + 1,
      due_at: now,
      first_tried_at: due.first_tried_at ?? now,
      handed_at: now,
      outcome: null,
      fault: null,
    } as const;
    const matched = await outbox(tx.db).where({ id, attempts, state: 'pending' }).update(claim);
    if (matched === 0) return null;

    const mail = { ...due, ...claim };
    const write = async (): Promise<Letter | null> => kind.write(locked, to.language, mail);
    const letter = await (correspondence.around?.(locked, to.language, mail, write) ?? write());
    if (letter !== null) return { mail, to, letter };
    await outbox(tx.db).where({ id }).update({ state: 'skipped', handed_at: null });
    return null;
  });
}

async function handOff(ctx: Context, { to, letter }: Claimed): Promise<HandOff> {
  let message;
  try {
    message = await buildMessage(ctx, to.address, to.language, letter);
  } catch (error) {
    return { outcome: 'deferred', fault: errorMessage(error) };
  }
  const send = transportOf(ctx, to.identity);
  const result = await send(message);
  // A report's mail also links to its PDF.
  const attachments = message.attachments.filter((file) => file.contentType !== 'application/pdf');
  const canShrink = attachments.length < message.attachments.length;
  return 'isTooLarge' in result && canShrink ? send({ ...message, attachments }) : result;
}

/** `mail` is the row as it was claimed, or as it still waits if it could not be written. */
async function recordTry(
  ctx: Context,
  { correspondence, kind }: Rules,
  mail: MailRow,
  result: HandOff,
): Promise<void> {
  const { outcome } = result;
  const fault =
    outcome === 'accepted' ? null : scrub(result.fault).replace(/\s+/g, ' ').slice(0, 300);
  const isClaimed = mail.state !== 'pending';
  await transact(ctx, async (tx, rollBack) => {
    const now = await ctx.clock.shared(tx.db);
    const attempts = isClaimed ? mail.attempts : mail.attempts + 1;
    const tried = { attempts, first_tried_at: mail.first_tried_at ?? now, outcome, fault };
    const record = { ...tried, ...stateAfter(outcome, tried, kind, now) };
    // These come first, since a request is always locked before its mail.
    await correspondence.handedOver?.(tx, { ...mail, ...record }, now);
    await kind.handedOver?.(tx, { ...mail, ...record }, now);
    // A hand-off that was given up stays uncertain: what followed has relied on that.
    const unchanged = isClaimed
      ? { outcome: null }
      : { state: mail.state, attempts: mail.attempts };
    const row = await outbox(tx.db).where({ id: mail.id }).forUpdate().first('id');
    const matched = await outbox(tx.db)
      .where({ id: mail.id, ...unchanged })
      .update(record);
    if (row && matched === 0) rollBack(undefined);
  });
  const about = {
    request: mail.request_id ?? undefined,
    invitation: mail.invitation_id ?? undefined,
    kind: mail.kind,
  };
  const level = fault === null ? 'info' : 'warn';
  ctx.log[level]({ ...about, outcome, fault: fault ?? undefined }, 'mail handed over');
}

function stateAfter(
  outcome: HandOff['outcome'],
  { attempts, first_tried_at }: Pick<MailRow, 'attempts' | 'first_tried_at'>,
  { triedOnce }: MailKind<unknown>,
  now: number,
): Pick<MailRow, 'state'> & Partial<Pick<MailRow, 'due_at'>> {
  if (outcome === 'accepted') return { state: 'accepted' };
  if (outcome === 'uncertain') return { state: 'unknown' };
  // The wait for its turn does not count against the days for which a mail is tried.
  if (outcome === 'refused' || triedOnce || now - (first_tried_at ?? now) > GIVE_UP_AFTER_MS)
    return { state: 'failed' };
  return { state: 'pending', due_at: now + retryDelay(attempts - 1) };
}
