import type { z } from 'zod';
import type { AdvisoryData } from '../../../../core/advisories/data';
import type { SourceName } from '../copy';
import type { JsonMember } from '../json-entries';

/** What a source's document comes to. */
export interface Reading {
  count: number;
  body: Buffer;
  /** The day that the document itself shows it to be from. */
  writtenOn?: string;
  /** For the operator: what was left out. */
  note?: string;
  attribution?: string;
}

export interface Source {
  name: SourceName;
  url: string;
  /** What it tells us. */
  subject: string;
  credit: string;
  /** After decompression. */
  maxBytes: number;
  /** Whether a document that has this among its first entries is this source's. */
  recognizes(entry: JsonMember): boolean;
  /** Throws if the document is unsound. With `held`, also if it is behind what is already known. */
  read(entries: AsyncIterable<JsonMember>, held: AdvisoryData | null): Promise<Reading>;
}

export const SMALL_DOCUMENT_BYTES = 16 * 2 ** 20;

/** A sound document that seems to have lost something. `--force` takes it anyway. */
export class Suspicious extends Error {}

export async function readWhole<Value>(
  entries: AsyncIterable<JsonMember>,
  schema: z.ZodType<Value>,
): Promise<Value> {
  const pairs: [string, unknown][] = [];
  for await (const { key, value } of entries) pairs.push([key, value]);
  const parsed = schema.safeParse(Object.fromEntries(pairs));
  if (!parsed.success) throw new Error(`unexpected content: ${firstIssue(parsed.error)}`);
  return parsed.data;
}

export function firstIssue({ issues: [issue] }: z.ZodError): string {
  return `${issue?.path.join('.')}: ${issue?.message}`.slice(0, 200);
}

export function hasField(value: unknown, name: string): boolean {
  return typeof value === 'object' && value !== null && name in value;
}

export function jsonBody(value: object): Buffer {
  return Buffer.from(`${JSON.stringify(value)}\n`);
}
