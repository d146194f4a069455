import { stat } from 'node:fs/promises';
import { hmac } from '../../../plugin/contract/hashing';
import { homePath } from '../../../runtime/config';
import type { Context } from '../context';
import { SQLITE_FILE } from '../db/connect';
import { type Facts, jsonFact, writeFact, writeFactOnce } from '../db/installation';
import type { FactValue } from '../tables/db';
import { memoryOf } from './compare';
import { sayEnglish } from '../language/wording';

// A restored or copied installation is on standby: its original may still be at work, and may have
// taken Stops and erasures of which this one knows nothing.

export type Standby = FactValue<'standby'>;

/** Homes that are made afresh at each start would otherwise pile up. */
const NODES_KEPT = 50;

export function describeStandby({ cause }: Standby): string {
  return sayEnglish('refusal.standby', { cause });
}

export const GO_LIVE = sayEnglish('refusal.go_live');

export async function standBy(
  { db, clock }: Pick<Context, 'db' | 'clock'>,
  cause: Standby['cause'],
): Promise<Standby> {
  const standby = { cause, since: await clock.shared(db) };
  await writeFactOnce(db, 'standby', JSON.stringify(standby));
  return standby;
}

/** Null if this is the live one. It costs nothing while the database names the place that was checked. */
export async function standbyOf(ctx: Context, facts: Facts): Promise<Standby | null> {
  const isChecked = facts.place !== undefined && facts.place === memoryOf(ctx).place;
  const noticed = isChecked ? null : await noticeCopy(ctx, facts);
  return jsonFact(facts, 'standby') ?? noticed;
}

/**
 * MariaDB dates a table by its file's last change of owner or mode, which a restart may bring. A running
 * service keeps up with that, or the next new node would take the live database for a copy.
 */
export async function followPlace(ctx: Context, facts: Facts): Promise<void> {
  if (ctx.config.database_url !== undefined && facts.place === memoryOf(ctx).place)
    await noticeCopy(ctx, facts, { hasStayed: true });
}

/**
 * The database records when its own file or tables were made, which no copy shares. On MySQL that
 * time may also change in place, so there a home that has used this address before vouches for it.
 */
async function noticeCopy(
  ctx: Context,
  facts: Facts,
  { hasStayed = false } = {},
): Promise<Standby | null> {
  const here = await placeOf(ctx);
  const known = jsonFact(facts, 'place') ?? { ...here, nodes: [] };
  const isVouchedFor = hasStayed || (here.node !== null && known.nodes.includes(here.node));
  // Two new disks give out the same inodes, so those count only where no time can be had.
  const isItself = known.made && here.made ? known.made === here.made : known.inode === here.inode;
  const isSame = known.database === here.database && (isItself || isVouchedFor);
  const standby = isSame ? null : await standBy(ctx, 'copied');

  const nodes = new Set([
    ...(isSame ? known.nodes : []),
    ...(here.node === null ? [] : [here.node]),
  ]);
  const place = JSON.stringify({
    database: here.database,
    made: here.made,
    inode: here.inode,
    nodes: [...nodes].slice(-NODES_KEPT),
  } satisfies FactValue<'place'>);
  if (place !== facts.place) await writeFact(ctx.db, 'place', place);
  memoryOf(ctx).place = place;
  return standby;
}

async function placeOf({
  config,
  db,
  secret,
}: Context): Promise<Omit<FactValue<'place'>, 'nodes'> & { node: string | null }> {
  if (config.database_url === undefined)
    return { database: '', ...(await birthOf(homePath(config, SQLITE_FILE))), node: null };
  // No upgrade alters this table.
  const [[{ name, made }]] = (await db.raw(
    `select table_schema as name, unix_timestamp(create_time) as made from information_schema.tables
      where table_schema = database() and table_name = 'installation'`,
  )) as [[{ name: string; made: number | null }]];
  const home = await birthOf(config.home);
  const node = `node|${home.made ?? home.inode}|${new URL(config.database_url).host}`;
  return { database: name, made: String(made), inode: '', node: hmac(secret, node).slice(0, 16) };
}

/** Both outlast restarts, renaming and being mounted elsewhere. The device's number would not. */
async function birthOf(path: string): Promise<{ inode: string; made: string | null }> {
  const [file, other] = await Promise.all([
    stat(path, { bigint: true }),
    stat('/proc/self', { bigint: true }).catch(() => undefined),
  ]);
  // Linux gives no birth for /proc. If one shows there, Node is passing off the time of change as it.
  const isTrue = file.birthtimeNs > 0n && (other?.birthtimeNs ?? 0n) === 0n;
  return { inode: String(file.ino), made: isTrue ? String(file.birthtimeNs) : null };
}
