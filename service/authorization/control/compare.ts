import { CONTROL, type ControlMethod } from '../../../plugin/contract/control';
import type { Mismatch } from '../../../plugin/contract/obstacles';

/** The observed value that proves control, if there is one. */
export function findProof(
  method: ControlMethod,
  observed: string[],
  token: string,
): string | undefined {
  return method === 'dns_txt'
    ? observed.find((record) => record === CONTROL.recordPrefix + token)
    : observed.map(fileContent).find((content) => content === token);
}

/** What the customer most likely got wrong. Only for observations that hold no proof. */
export function diagnose(method: ControlMethod, observed: string[], token: string): Mismatch {
  if (method === 'dns_txt') return diagnoseRecords(observed, token);
  const contents = observed.map(fileContent);
  return method === 'meta_tag'
    ? diagnoseTags(contents, token)
    : diagnoseFile(contents[0] ?? '', token);
}

function diagnoseTags(contents: string[], token: string): Mismatch {
  const near = contents.find((content) => content.includes(token));
  if (near !== undefined) return diagnoseSurroundings(near, token);
  return contents.some((content) => token.includes(content))
    ? 'value_incomplete'
    : 'value_different';
}

function fileContent(text: string): string {
  return text.replace(/^\ufeff?[ \t\r\n]*/, '').replace(/(?<![ \t\r\n])[ \t\r\n]+$/, '');
}

function diagnoseRecords(records: string[], token: string): Mismatch {
  const value = CONTROL.recordPrefix + token;
  if (records.length === 0) return 'no_record';
  const near = records.find((record) => record.includes(value));
  if (near !== undefined) return diagnoseSurroundings(near, value);
  if (records.some((first) => records.some((second) => first + second === value)))
    return 'record_split';
  if (records.some((record) => record.includes(token))) return 'record_token_only';
  const ours = records.filter((record) => record.includes(CONTROL.recordPrefix));
  if (ours.length === 0) return 'record_unrelated';
  return ours.some((record) => value.startsWith(record)) ? 'value_incomplete' : 'value_different';
}

function diagnoseFile(content: string, token: string): Mismatch {
  if (content === '') return 'file_empty';
  if (content.startsWith('<')) return 'file_html';
  if (content.startsWith('{\\rtf')) return 'file_rich_text';
  if (content.startsWith(CONTROL.recordPrefix)) return 'file_has_prefix';
  if (!content.includes(token))
    return token.includes(content) ? 'value_incomplete' : 'value_different';
  if (content.startsWith(token) && content.includes('<')) return 'file_text_added';
  return content.includes('\n') ? 'file_several_lines' : diagnoseSurroundings(content, token);
}

function diagnoseSurroundings(text: string, value: string): Mismatch {
  if (/^[\s\\"'“”„‘’]*["'“”„‘’][\s\\]*$/.test(text.replace(value, ''))) return 'value_quoted';
  return text.startsWith(value) ? 'value_text_after' : 'value_text_before';
}
