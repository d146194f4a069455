import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type Format, formatOf } from './formats';
import { ActionRefusal } from '../refusal';
import { phrased } from '../language/phrased';

const HEAD_BYTES = 8192;
// The "binary data bytes" of the WHATWG MIME Sniffing standard.
// eslint-disable-next-line no-control-regex
const BINARY = /[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]/;
const MARKUP = /^\s*<(!doctype|\?xml|\?php|html|head|body|script|iframe|svg)[\s>]/i;

/** What the file really is. Refuses content of another kind than its name claims. */
export async function sniffFormat(path: string, claimed: Format): Promise<Format> {
  const head = decode(await buffer(createReadStream(path, { end: HEAD_BYTES - 1 })));
  if (MARKUP.test(head)) throw mismatch(claimed, 'markup');
  const isText = !BINARY.test(head);
  // Signatures would misread text: a letter that starts with "BM" is not a bitmap.
  if (claimed.kind === 'text' && isText) return claimed;
  // Sites that generate PDFs often send a blank line first, and readers accept it.
  if (claimed.kind === 'pdf' && /^\s*%PDF-/.test(head)) return claimed;

  const extension = await extensionBySignature(path);
  // The old Office formats, Outlook messages and any encrypted Office file share one container.
  if (extension === 'cfb' && claimed.kind === 'office') return claimed;
  const found = formatOf(extension === 'apng' ? 'png' : extension);
  if (found?.kind === claimed.kind) return found;
  if (found?.kind === 'image' && claimed.kind === 'scan') return found;

  if (extension) throw mismatch(claimed, 'known', extension);
  throw mismatch(claimed, isText ? 'text' : 'unknown');
}

/** Windows saves "Unicode" text as UTF-16, in which every other byte looks binary. */
function decode(head: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[head.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(head);
}

async function extensionBySignature(path: string): Promise<string | undefined> {
  const { fileTypeFromFile } = await import('file-type/node');
  return (await fileTypeFromFile(path))?.ext;
}

function mismatch(claimed: Format, content: string, found = ''): Error {
  const message = phrased('refusal.name_ends_but', {
    extension: claimed.extension,
    content,
    found,
  });
  return new ActionRefusal('file_content_mismatch', message, 'file');
}
