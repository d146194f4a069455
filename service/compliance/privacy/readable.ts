import { isRecord } from '../../../core/merge';
import type {
  ExportedTable,
  ReadableExport,
  ReadableField,
  SubjectExport,
} from '../../../plugin/contract/privacy';
import { personalTables } from '../../platform/tables/catalogue';
import { reports } from '../../platform/tables/report';
import { reportDocument } from '../../platform/tables/report-document';
import { reportText } from '../../results/report/text';
import { columnLabel } from './labels';
import { careReports } from '../../platform/tables/care';
import { careDocument } from '../../platform/tables/care-document';
import { careText } from '../../results/care/render';
import type { Language } from '../../platform/language/languages';
import { type Say, sayDate, sayLabel } from '../../platform/language/wording';

// An export for the person it is about, which WordPress mails without anybody having read it.

type Group = ReadableExport['groups'][number];

/** Columns, and keys within JSON, that name a member of staff. In WordPress that name is their login. */
const STAFF =
  /^(by|admin|assignee|viewer|reviewer(_\w+)?|(saved|decided|placed|released|invited)_by)$/;
/** Bytes and digests, which say nothing to a reader. */
const UNREADABLE = /^(base64|gist|challenges|(\w+_)?(hash|sha256))$/;

/** Columns, and keys within JSON, whose values are names like `awaiting_control`. */
const CODES = /^((\w+_)?(state|method)|kind|error_code|verdict|end_reason|trouble)$/;

const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/;
const TO_THE_SECOND = { dateStyle: 'long', timeStyle: 'long' } as const;

export function asReadable(
  language: Language,
  { subject, tables, providers }: SubjectExport,
): ReadableExport {
  const { say, sayDeclared } = language;
  const gaps = [
    ...tables
      .filter(({ truncated }) => truncated)
      .map(({ title }) => ({
        name: sayDeclared(title),
        value: say('privacy.export_cut'),
      })),
    ...providers
      .filter(({ status }) => status !== 'ok')
      .map(({ provider }) => ({
        name: provider,
        value: say('privacy.export_unanswered'),
      })),
  ];
  const elsewhere = providers.flatMap((answer) =>
    (answer.status === 'ok' ? answer.sections : []).map(({ name, description, data }) => ({
      title: `${answer.provider}, ${name}`,
      description: description ?? '',
      items: [data]
        .flat()
        .map((item) => fieldsOf(say, '', isRecord(item) ? item : { [name]: item })),
    })),
  );
  const groups = [
    { title: say('privacy.export_missing'), description: '', items: gaps.map((gap) => [gap]) },
    ...tables.map((table) => groupOf(language, table)),
    ...elsewhere,
  ];
  return { subject, groups: groups.filter(({ items }) => items.length > 0) };
}

function groupOf(
  { say, sayDeclared }: Language,
  { table, title, description, rows }: ExportedTable,
): Group {
  const columns = personalTables().find((each) => each.table === table)?.columns ?? {};
  const items = rows.map((row) =>
    Object.entries(ownOnly(row) as typeof row).flatMap(([column, value]) => {
      const { kind, redacted } = columns[column]?.traits ?? {};
      const label = columnLabel(table, column);
      if (label === null || redacted || (kind === 'flag' && value === 0)) return [];
      const isReport =
        (table === reports.table || table === careReports.table) && column === 'body';
      const shown = isReport ? textOfReport(row.body) : kind === 'flag' ? true : value;
      return fieldsOf(say, sayDeclared(label ?? column), shown);
    }),
  );
  return { title: sayDeclared(title), description: sayDeclared(description), items };
}

/** A damaged one is given as it is stored. */
function textOfReport(body: unknown): unknown {
  const report = reportDocument.safeParse(body).data;
  const care = careDocument.safeParse(body).data;
  const text = report ? reportText(report) : care && careText(care);
  return text?.replace(/^-+$|^== | ==$/gm, '') ?? ownOnly(body);
}

function ownOnly(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(ownOnly);
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(
    ([key]) => !STAFF.test(key) && !UNREADABLE.test(key),
  );
  return Object.fromEntries(
    entries.map(([key, inner]) => [
      key,
      CODES.test(key) && typeof inner === 'string' ? wordsOf(inner) : ownOnly(inner),
    ]),
  );
}

/** One field for each plain value, and one line for each entry of a list. */
function fieldsOf(say: Say, name: string, value: unknown): ReadableField[] {
  if (isRecord(value))
    return Object.entries(value).flatMap(([key, inner]) =>
      fieldsOf(say, name ? sayLabel(say, name, wordsOf(key)) : capitalized(wordsOf(key)), inner),
    );
  const isList = Array.isArray(value) && value.some((each) => typeof each === 'object');
  return (isList ? value.map((each) => inWords(say, each)) : inWords(say, value).split('\n'))
    .filter((line) => line.trim() !== '')
    .map((line, index) => ({ name: index === 0 ? name : '', value: line }));
}

function inWords(say: Say, value: unknown): string {
  if (typeof value === 'boolean') return value ? say('privacy.yes') : say('privacy.no');
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') {
    const time = INSTANT.test(value) ? Date.parse(value) : NaN;
    return Number.isNaN(time) ? value : sayDate(say, time, TO_THE_SECOND);
  }
  if (Array.isArray(value)) return value.map((each) => inWords(say, each)).join(', ');
  if (!isRecord(value)) return '';
  return Object.entries(value)
    .map(([key, inner]) => ({ key, text: inWords(say, inner) }))
    .flatMap(({ key, text }) => (text ? `${wordsOf(key)}: ${text}` : []))
    .join('; ');
}

function wordsOf(key: string): string {
  return key.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
}

function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
