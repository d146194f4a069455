import { promisify } from 'node:util';
import { gunzipSync, gzip } from 'node:zlib';
import type { Knex } from 'knex';
import { demandSchema } from '../../platform/db/schema';
import { advisoryParts } from '../../platform/tables/advisories';
import { type Copy, decodeCopy, encodeCopy, type SourceName, type StoredCopy } from './copy';

/** Well inside the 1 MB that the strictest servers allow a statement. */
const PART_CHARACTERS = 256 * 1024;

/** When each source's copy was saved. */
export async function savedTimes(db: Knex): Promise<Map<SourceName, number>> {
  const rows = await advisoryParts(db).where({ part: 0 }).select('source', 'saved_at');
  return new Map(rows.map(({ source, saved_at }) => [source as SourceName, saved_at]));
}

/** Gives `held()` itself if that is the same copy, so that callers who ask together unpack only one. */
export async function readCopyRows(
  db: Knex,
  source: SourceName,
  held: () => Copy | undefined,
): Promise<StoredCopy | undefined> {
  // One statement, so that no part is from another update.
  const parts = await advisoryParts(db).where({ source }).select('part', 'saved_at', 'content');
  const savedAt = parts[0]?.saved_at;
  if (savedAt === undefined) return undefined;
  if (held()?.savedAt === savedAt) return held();
  const packed = parts.sort((a, b) => a.part - b.part).map(({ content }) => content);
  return decodeCopy(() => gunzipSync(Buffer.from(packed.join(''), 'base64')), savedAt);
}

/** Replaces the source's copy in one transaction, unless that one was saved as late or later. */
export async function writeCopyRows(db: Knex, source: SourceName, copy: Copy): Promise<void> {
  // As text, which a backup can hold.
  const packed = (await promisify(gzip)(encodeCopy(copy))).toString('base64');
  const contentOf = (part: number): string =>
    packed.slice(part * PART_CHARACTERS, (part + 1) * PART_CHARACTERS);
  const saved_at = copy.savedAt;
  await db.transaction(async (trx) => {
    // Writers take turns at the first part's row, which the first of them has to make.
    await advisoryParts(trx)
      .insert({ source, part: 0, saved_at: -1, content: '' })
      .onConflict(['source', 'part'])
      .merge(['part']);
    const replaced = await advisoryParts(trx)
      .where({ source, part: 0 })
      .where('saved_at', '<', saved_at)
      .update({ saved_at, content: contentOf(0) });
    if (replaced === 0) return;
    await advisoryParts(trx).where({ source }).where('part', '>', 0).delete();
    for (let part = 1; part * PART_CHARACTERS < packed.length; part += 1)
      await advisoryParts(trx).insert({ source, part, saved_at, content: contentOf(part) });
    // As `transact` does, which needs a service's context: a download can outlast the start of an upgrade.
    await demandSchema(trx);
  });
}
