import type { Knex } from 'knex';
import type { Progress } from '../../../runtime/progress';
import { MINUTE } from '../../../runtime/time';
import { outageSince } from '../../authorization/queue/outages';
import { lockUnerased } from '../../authorization/requests/row';
import type { Context } from '../../platform/context';
import { isDuplicateKey } from '../../platform/db/faults';
import { transact } from '../../platform/context/transaction';
import { addMail } from '../../platform/outbox/outbox';
import { type MailRow, outbox } from '../../platform/tables/mail';
import { inChunks } from '../../../runtime/lists';
import { type Change, gather } from './gather';
import type { Digest } from './letter';
import { worstItemFirst } from './news';
import { type DigestRow, digests, latestDigest } from './rows';
import { entries, type Item, type Outage, storedDigests } from '../../platform/tables/digest';
import { toJson } from '../../platform/tables/columns';
import { unlessDamaged } from '../../platform/tables/damaged';

/** Longer than any hand-off takes. */
const ABANDONED_AFTER_MS = 10 * MINUTE;
const ROWS_A_STATEMENT = 200;
const MAX_DOUBTFUL = 10;

const NEVER_LEFT = {
  state: 'failed',
  outcome: 'deferred',
  fault: 'Its turn did not come in time.',
} as const;
const CUT_SHORT = {
  state: 'unknown',
  outcome: 'uncertain',
  fault: 'The process ended during the hand-off.',
} as const;

type Reader = Pick<Context, 'db' | 'log'>;

/** `mail_id` is null if there was nothing to tell. */
export type MadeDigest = Digest & { mail_id: number | null };

/** What a digest that was sent now would say. It marks nothing as told. */
export async function previewDigest(ctx: Context, progress?: Progress): Promise<Digest> {
  const lastId = (await latestDigest(ctx.db))?.id ?? 0;
  const items = itemsOf(await gather(ctx, lastId, progress));
  const outage = await untoldOutage(ctx);
  return { id: lastId + 1, items, outage, doubtful: await doubtfulDigests(ctx.db) };
}

/**
 * Makes the digest that follows `last`, with a mail unless there is no news. Null if another
 * process has made that one, or is still sending `last`.
 */
export async function makeDigest(
  ctx: Context,
  last: DigestRow | undefined,
  progress?: Progress,
): Promise<MadeDigest | null> {
  if (last?.state === 'sending' && !(await giveUp(ctx, last.id))) return null;
  const id = (last?.id ?? 0) + 1;
  const doubtful = await doubtfulDigests(ctx.db);
  const outage = await untoldOutage(ctx);
  return store(ctx, { id, outage, doubtful }, await gather(ctx, id - 1, progress));
}

/** What the mail is to say as it leaves. Null if an erasure has since taken all its news. */
export async function digestInMail(reader: Reader, mail_id: number): Promise<Digest | null> {
  const { db } = reader;
  const { id = 0 } = (await storedDigests(db).where({ mail_id }).first()) ?? {};
  const digest = { id, ...(await storedNews(reader, id)), doubtful: await doubtfulDigests(db) };
  return isQuiet(digest) ? null : digest;
}

export async function storedNews(
  reader: Reader,
  id: number,
): Promise<Pick<Digest, 'items' | 'outage'>> {
  const { db, log } = reader;
  const row = await storedDigests(db).where({ id }).first();
  const outage = (row && unlessDamaged(log, () => storedDigests.read(row, 'outage'))) ?? null;
  return { items: await storedItems(reader, id), outage };
}

async function untoldOutage({ db, clock }: Context): Promise<Outage | null> {
  const lastTold = await latestDigest(db, 'quiet', 'accepted', 'unknown');
  return outageSince(db, lastTold?.made_at ?? 0, await clock.shared(db));
}

async function storedItems({ db, log }: Reader, digest_id: number): Promise<Item[]> {
  const stored = await entries(db).where({ digest_id }).select('site', 'digest_id', 'item');
  return stored
    .flatMap((row) => unlessDamaged(log, () => entries.read(row, 'item')) ?? [])
    .sort(worstItemFirst);
}

/** What certainly did not leave counts as untold again. */
export async function settleDigest(db: Knex, mail: Pick<MailRow, 'id' | 'state'>): Promise<void> {
  const latest = await storedDigests(db).orderBy('id', 'desc').first();
  // Otherwise a later digest has given it up, and points to its entries.
  if (latest?.mail_id !== mail.id) return;
  if (mail.state === 'failed') await entries(db).where({ digest_id: latest.id }).delete();
  else await dropReplaced(db, latest.id);
}

/** Ends a mail that has waited, or been under way, for too long. Says whether the digest is settled. */
async function giveUp(ctx: Context, id: number): Promise<boolean> {
  return transact(ctx, async ({ db }) => {
    const overdue = (await ctx.clock.shared(db)) - ABANDONED_AFTER_MS;
    const { mail_id, made_at = 0 } = (await storedDigests(db).where({ id }).first()) ?? {};
    const mail = await outbox(db)
      .where({ id: mail_id ?? 0 })
      .forUpdate()
      .first();
    if (mail?.fault !== null || (mail.state !== 'pending' && mail.state !== 'unknown')) return true;
    if ((mail.handed_at ?? made_at) > overdue) return false;
    const end = mail.state === 'pending' ? NEVER_LEFT : CUT_SHORT;
    await outbox(db).where({ id: mail.id }).update(end);
    await settleDigest(db, { id: mail.id, ...end });
    return true;
  });
}

function itemsOf(changes: Change[]): Item[] {
  return changes.flatMap(({ item }) => item ?? []).sort(worstItemFirst);
}

function isQuiet({ items, outage, doubtful }: Digest): boolean {
  return items.length === 0 && outage === null && doubtful.length === 0;
}

/** Mail of unknown fate is never sent twice. Digests point to it until one is known to have left. */
async function doubtfulDigests(db: Knex): Promise<Digest['doubtful']> {
  return digests(db)
    .where({ state: 'unknown' })
    .where('id', '>', (await latestDigest(db, 'accepted'))?.id ?? 0)
    .where('items', '>', 0)
    .orderBy('id', 'desc')
    .limit(MAX_DOUBTFUL)
    .select('id', 'made_at', 'items');
}

/** Records the changes that still stand as told, in the transaction that writes their mail. */
async function store(
  ctx: Context,
  { id, outage, doubtful }: Omit<Digest, 'items'>,
  changes: Change[],
): Promise<MadeDigest | null> {
  return transact(ctx, async (tx) => {
    const { db } = tx;
    const made_at = await ctx.clock.shared(db);
    await storedDigests(db).insert({ id, made_at, items: 0, outage: outage && toJson(outage) });
    const stored: Change[] = [];
    const inLockOrder = changes.toSorted((a, b) => a.request_id - b.request_id);
    for (const some of inChunks(inLockOrder, ROWS_A_STATEMENT)) {
      const unerased = await lockUnerased(
        db,
        some.map(({ request_id }) => request_id),
      );
      const kept = some.filter(({ request_id }) => unerased.includes(request_id));
      if (kept.length === 0) continue;
      stored.push(...kept);
      await entries(db).insert(
        kept.map(({ site, request_id, told, item }) => ({
          site,
          digest_id: id,
          request_id,
          told,
          item: item && toJson(item),
        })),
      );
    }
    const digest = { id, items: itemsOf(stored), outage, doubtful };
    const mail_id = isQuiet(digest)
      ? null
      : await addMail(tx, { recipient: 'operator', kind: 'digest' }, made_at);
    await storedDigests(db).where({ id }).update({ mail_id, items: digest.items.length });
    if (mail_id === null) await dropReplaced(db, id);
    return { ...digest, mail_id };
  }).catch((error: unknown) => {
    if (isDuplicateKey(error)) return null;
    throw error;
  });
}

/** An entry that held no news is of no more use once a later one for its site stands. */
async function dropReplaced(db: Knex, digest_id: number): Promise<void> {
  const sites = await entries(db).where({ digest_id }).pluck('site');
  for (const some of inChunks(sites, ROWS_A_STATEMENT))
    await entries(db)
      .whereIn('site', some)
      .where('digest_id', '<', digest_id)
      .whereNull('item')
      .delete();
}
