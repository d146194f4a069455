import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { z } from 'zod';

// In order: backup.json, home.json, tables/NAME/N.jsonl.gz, uploads/KEY, contents.json, digest.
// In format 2, home.json, the tables and the uploads are encrypted.

export const HEAD = 'backup.json';
export const HOME = 'home.json';
export const CONTENTS = 'contents.json';
export const DIGEST = 'digest';
const TABLES = 'tables/';
export const UPLOADS = 'uploads/';

export const head = z.object({
  format: z.literal([1, 2]),
  /** The public half of the recovery key. */
  recipient: z.string().optional(),
  version: z.string(),
  taken_at: z.iso.datetime(),
  database: z.enum(['sqlite', 'mysql']),
  migrations: z.array(z.string()),
  /** `next_id` is kept so that the id of a deleted row is not given out again. */
  tables: z.record(
    z.string(),
    z.object({ columns: z.array(z.string()), next_id: z.int().nullable() }),
  ),
});
export type Head = z.infer<typeof head>;

export const home = z.object({
  settings: z.record(z.string(), z.unknown()),
  /** Base64, by the setting that names the file. */
  files: z.record(z.string(), z.base64()),
  /** Base64, by path within the home's folder of languages. */
  languages: z.record(z.string().regex(/^([^./\\\0][^/\\\0]*(\/|$))+$/), z.base64()).default({}),
  /** Base64, by file name. */
  keys: z.record(z.string().regex(/^(?!\.)[^/\\\0]+$/), z.base64()),
});
export type Home = z.infer<typeof home>;

export const contents = z.object({
  rows: z.record(z.string(), z.int()),
  uploads: z.int(),
  /** Uploads that the store had lost or changed. */
  gaps: z.array(z.string()),
});
export type Contents = z.infer<typeof contents>;

/** Values in the order of the table's columns. */
export type Row = (string | number | null)[];

export function partName(table: string, number: number): string {
  return `${TABLES}${table}/${number}.jsonl.gz`;
}

export function tableOf({ name }: { name: string }): string | undefined {
  return name.startsWith(TABLES) ? name.split('/')[1] : undefined;
}

export function packRows(lines: string[]): Promise<Buffer> {
  return promisify(gzip)(`${lines.join('\n')}\n`, { level: 1, chunkSize: 256 * 1024 });
}

export async function rowsOf(packed: Buffer): Promise<Row[]> {
  const text = await promisify(gunzip)(packed, { chunkSize: 256 * 1024 });
  return text
    .toString()
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line) as Row);
}
