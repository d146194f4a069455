import { isUtf8 } from 'node:buffer';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { isHtmlType } from '../../core/html';
import { isRedirectStatus, type Page } from '../../core/observation';
import { type Header, headerValue } from '../../core/php-verdict';
import { errorMessage, OperatorError } from '../../runtime/errors';
import { type Bytes, type Span, walkItems } from './json-items';

export const MAX_MEGABYTES = 256;
/** Twice the largest page that a scan reads. What is larger is a film or a download. */
export const MAX_ENTRY_MEGABYTES = 32;
const MAX_KEPT_ENTRIES = 1_200_000;
/** The comma in a date is followed by no name and equals sign. */
const BEFORE_NEXT_COOKIE = /, (?=[^\s=;,]+=)/;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

const headers = z
  .array(z.object({ name: z.string(), value: z.string().nullish() }))
  .nullish()
  .transform((fields) =>
    (fields ?? []).flatMap(({ name, value }) => headerLines(name, value ?? '')),
  );

const entry = z.object({
  pageref: z.string().nullish(),
  startedDateTime: z.string().nullish(),
  _resourceType: z.string().nullish(),
  request: z.object({ url: z.string(), headers }),
  timings: z.object({ wait: z.number().nullish() }).nullish().catch(null),
  response: z
    .object({
      status: z.int().nullish(),
      headers,
      redirectURL: z.string().nullish(),
      content: z
        .object({
          size: z.number().nullish(),
          mimeType: z.string().nullish(),
          text: z.string().nullish(),
          encoding: z.string().nullish(),
          _file: z.string().nullish(),
        })
        .nullish(),
    })
    .nullish(),
});
const frame = z.object({ log: z.object({ entries: z.array(z.never()) }) });

/** A body that Playwright has saved as a file of its own. */
interface Attachment {
  size: number;
  read(): Buffer;
}
export type Attachments = (name: string) => Attachment | undefined;

export interface Exchange {
  url: URL;
  status: number;
  headers: Header[];
  entry: z.infer<typeof entry>;
  attachment: Attachment | undefined;
  /** Once it has been read. */
  body?: Buffer;
}

/** All that is held of an entry. `likely` is a page or a frame; an `asset` is a script or a version file. */
interface Stub extends Span {
  kind: 'page' | 'likely' | 'asset';
  /** 0 for an entry that names no page. */
  pageNumber: number;
  startedAt: number;
  place: number;
}

/** The entries of an HTTP Archive that can matter, in the order of time. Each stays in the file until it is needed. */
export class Archive {
  readonly stubs: Stub[] = [];
  /** Entries that were passed over for their size. */
  oversized = 0;
  isPaged = false;
  private readonly places: Int32Array;

  constructor(
    private readonly bytes: Bytes,
    readonly file: string,
    private readonly attachments: Attachments = () => undefined,
  ) {
    let index = 0;
    let attachedBytes = 0;
    const assets = new Set<string>();
    const keep = (span: Span): void => {
      if (span.length > MAX_ENTRY_MEGABYTES * 1e6) this.oversized += 1;
      const exchange = this.parse(span, index++);
      if (exchange === null) return;
      const { pageref, startedDateTime, response } = exchange.entry;
      this.isPaged ||= Boolean(pageref);
      const found = kindOf(exchange);
      if (found === 'other' && !isAsset(exchange)) return;
      if (this.stubs.length === MAX_KEPT_ENTRIES)
        throw new RangeError(`it has more than ${MAX_KEPT_ENTRIES} pages, frames and scripts`);
      const size = exchange.attachment?.size ?? 0;
      if (size > MAX_ENTRY_MEGABYTES * 1e6) this.oversized += 1;
      else if (size > 0) {
        // Each page is read, though many share one body. A script that many pages load is read once.
        const key = `${placeOf(exchange.url)} ${response?.content?._file ?? ''}`;
        if (found !== 'other' || !assets.has(key)) attachedBytes += size;
        if (found === 'other') assets.add(key);
      }
      if (attachedBytes > MAX_MEGABYTES * 1e6)
        throw new RangeError(`its pages and scripts have more than ${MAX_MEGABYTES} MB`);
      this.stubs.push({
        offset: span.offset,
        length: span.length,
        kind: found === 'other' ? 'asset' : found,
        pageNumber: pageref ? hashOf(pageref) || 1 : 0,
        startedAt: Date.parse(startedDateTime ?? '') || 0,
        place: placeOf(exchange.url),
      });
    };
    try {
      this.demand(frame, walkItems(bytes, 'entries', keep), []);
    } catch (error) {
      if (error instanceof RangeError)
        throw new OperatorError(`--har: ${file} is too large: ${error.message}.`);
      if (!(error instanceof SyntaxError)) throw error;
      // Some parser messages quote the text, which may hold a password.
      const cause = errorMessage(error).replace(/, (\.\.\.)?".*| (in JSON )?at position.*/s, '');
      throw new OperatorError(`--har: ${file} is not valid JSON: ${cause}`);
    }
    this.stubs.sort((a, b) => a.startedAt - b.startedAt);
    this.places = new Int32Array(this.stubs.length).map((_, at) => this.stubs[at]?.place ?? 0);
  }

  at(index: number): Exchange {
    const stub = this.stubs[index];
    const exchange = stub && this.parse(stub, index);
    if (!exchange) throw new OperatorError(`${this.file} changed while it was being read.`);
    return exchange;
  }

  /** The entries from `from` on that have this address, with any query. */
  *withPathOf(url: URL, from = 0): Generator<[index: number, exchange: Exchange]> {
    const place = placeOf(url);
    for (let at = from; (at = this.places.indexOf(place, at)) >= 0; at += 1) {
      const exchange = this.at(at);
      if (exchange.url.origin === url.origin && exchange.url.pathname === url.pathname)
        yield [at, exchange];
    }
  }

  private parse({ offset, length }: Span, index: number): Exchange | null {
    if (length > MAX_ENTRY_MEGABYTES * 1e6) return null;
    const json: unknown = JSON.parse(this.bytes(offset, length).toString());
    const read = this.demand(entry, json, ['log', 'entries', index]);
    const url = URL.parse(read.request.url);
    if (url === null || !/^https?:$/.test(url.protocol)) return null;
    if (/[#@]/.test(url.href)) url.hash = url.username = url.password = '';
    const { response } = read;
    const name = response?.content?._file;
    return {
      url,
      status: response?.status ?? 0,
      headers: response?.headers ?? [],
      entry: read,
      attachment: name ? this.attachments(name) : undefined,
    };
  }

  private demand<T>(schema: z.ZodType<T>, json: unknown, path: PropertyKey[]): T {
    const parsed = schema.safeParse(json);
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    const place = [...path, ...(issue?.path ?? [])].join('.');
    throw new OperatorError(`${this.file} is not a HAR file: ${place}: ${issue?.message ?? ''}`);
  }
}

/** Small enough for the engine to keep without an object of its own. */
function hashOf(text: string): number {
  return crc32(text) >> 1;
}

function placeOf({ origin, pathname }: URL): number {
  return hashOf(origin + pathname);
}

export function hasBody({ entry, attachment }: Exchange): boolean {
  const size = attachment?.size ?? 0;
  return Boolean(entry.response?.content?.text) || (size > 0 && size <= MAX_ENTRY_MEGABYTES * 1e6);
}

function isAsset(exchange: Exchange): boolean {
  const isNamedSo = /\.m?js$|\/(style\.css|readme\.txt)$/i.test(exchange.url.pathname);
  const mimeType = exchange.entry.response?.content?.mimeType ?? '';
  return hasBody(exchange) && (isNamedSo || /script/i.test(mimeType));
}

/** Browsers join repeated headers with newlines, and Safari joins cookies with commas. */
function headerLines(name: string, value: string): Header[] {
  if (name.startsWith(':')) return [];
  const lines = value.split(/\r?\n/);
  const field = name.toLowerCase();
  const values =
    field === 'set-cookie' ? lines.flatMap((line) => line.split(BEFORE_NEXT_COOKIE)) : lines;
  return values.map((line) => [field, line]);
}

function kindOf(exchange: Exchange): 'page' | 'likely' | 'other' {
  const { request, response, _resourceType: type } = exchange.entry;
  const destination = headerValue(request.headers, 'sec-fetch-dest');
  if (destination !== '') return destination === 'document' ? 'page' : 'other';
  // Chrome calls a frame a document too.
  if (type) return type.toLowerCase() === 'document' ? 'likely' : 'other';
  const types = [
    headerValue(request.headers, 'accept'),
    headerValue(exchange.headers, 'content-type'),
    response?.content?.mimeType ?? '',
  ];
  return types.some(isHtmlType) || isRedirectStatus(exchange.status) ? 'likely' : 'other';
}

export function pageOf(exchange: Exchange): Page {
  const { url, status, headers, entry } = exchange;
  const page = { url: url.href, status, headers };
  if (!hasBody(exchange)) return { ...page, body: new Uint8Array(), cut: true };
  const body = (exchange.body ??= bodyOf(exchange));
  // Firefox keeps only the first megabyte.
  return { ...page, body, cut: (entry.response?.content?.size ?? 0) > body.length };
}

function bodyOf({ entry, attachment }: Exchange): Buffer {
  const { text, encoding } = entry.response?.content ?? {};
  if (text && encoding === 'base64') return Buffer.from(text, 'base64');
  const bytes = text ? Buffer.from(text) : (attachment?.read() ?? Buffer.alloc(0));
  // The browser has decoded text already. The mark overrules whatever charset the page names.
  return isUtf8(bytes) ? Buffer.concat([BYTE_ORDER_MARK, bytes]) : bytes;
}
