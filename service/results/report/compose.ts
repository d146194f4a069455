import { readableHost } from '../../../core/readable-host';
import { dayOf } from '../../../core/day';
import { SEVERITIES, SOFTWARE_KINDS } from '../../../core/assessment';
import type { Mark } from '../../../core/changes';
import { FIXERS } from '../../../plugin/contract/review';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import type { Config } from '../../../runtime/config';
import { isoTime } from '../../../runtime/time';
import type { Findings } from '../../authorization/queue/results';
import type { RequestEvent } from '../../authorization/requests/events';
import { signedHosts, unprovenHosts } from '../../authorization/requests/hosts';
import type { RequestRow } from '../../platform/tables/requests';
import type { Logo } from './logo';
import { type Phrase, type Say, sayDate, sayList, sayTime } from '../../platform/language/wording';
import type { Fact, Label, Link, ReportDocument } from '../../platform/tables/report-document';
import { listRequests } from './made-requests';
import { type Reading } from './reading';
import { summarize } from './summary';
import { sayObstacleOf } from './why-unread';
import { REPORT_WORDING } from '../../platform/language/report-phrases';
import type { Language } from '../../platform/language/languages';

const LABELS = Object.keys(REPORT_WORDING).flatMap(
  (phrase) => /^report\.label_(.+)/.exec(phrase)?.[1] ?? [],
) as Label[];

export interface ReportSources {
  agency: Pick<Config, 'organization' | 'reply_to' | 'fix_url'>;
  logo: Logo | undefined;
  row: RequestRow;
  events: RequestEvent[];
  /** Those of earlier tries, whose requests reached the site too. */
  earlier?: RequestEvent[];
  scan: Findings | undefined;
  /** Its findings come in order, the first to fix first. The summary and the headline follow from them. */
  reading: Reading;
  notes: string | null;
  revision: number;
  releasedAt: number | null;
  /** When retention is to clear it, if that can be told. */
  deletedAt?: number | null;
}

export function composeReport(language: Language, sources: ReportSources): ReportDocument {
  const { say } = language;
  const { agency, logo, row, events, scan, reading, notes, revision, releasedAt } = sources;
  const { findings } = reading;
  const verdict = summarize(say, reading);
  // A finding that the site is broken says it better, and stands first.
  const trouble = findings.some(({ group }) => group === 'trouble')
    ? null
    : sayObstacleOf(say, row, scan);
  const checkedAt = row.started_at ?? row.created_at;
  const result = scan?.result;
  return {
    format: 1,
    revision,
    language: language.tag,
    direction: language.direction,
    title: say('report.title'),
    dateline: say('report.checked', { date: sayTime(say, checkedAt) }),
    agency: {
      name: agency.organization,
      contact: agency.reply_to ? say('common.contact', { email: agency.reply_to }) : null,
      logo: logo ? { type: logo.type, base64: logo.bytes.toString('base64') } : null,
    },
    target: row.target,
    host: row.host,
    profile: row.profile,
    checkedAt: isoTime(checkedAt),
    releasedAt: isoTime(releasedAt),
    summary: {
      ...verdict,
      intro: [...(revision > 1 ? [say('report.corrected', { revision })] : []), ...reading.intro],
      trouble,
      ask: verdict.actions.length > 0 || trouble !== null ? askLink(say, sources) : null,
      notes,
      caveats: [say('report.caveat_outside'), say('report.caveat_plugins'), ...reading.caveats],
    },
    php: reading.php,
    findings,
    ...sayChanges(say, reading),
    ...(reading.sections && { sections: reading.sections }),
    seen: reading.seen,
    software: reading.software,
    passed: reading.passed,
    notChecked: reading.notChecked,
    scope: scopeFacts(say, sources),
    limits: say(reading.coverage ? 'report.limits_site' : 'report.limits'),
    ...(reading.coverage && { coverage: reading.coverage }),
    advisories: reading.advisories,
    data: reading.data,
    ...listRequests(
      say,
      { events, earlier: sources.earlier ?? [] },
      isSiteResult(result) ? result.requests : [],
    ),
    ...(row.imported_at !== null && {
      requestNotes: [say('report.requests_imported', { count: row.http_admitted })],
    }),
    words: {
      labels: wordsFor(LABELS, (name) => say(`report.label_${name}`)),
      severities: wordsFor(SEVERITIES, (name) => say(`report.severity_${name}`)),
      fixers: wordsFor(FIXERS, (name) => say(`report.fixer_${name}`)),
      software: wordsFor(SOFTWARE_KINDS, (name) => say(`report.software_${name}`)),
    },
  };
}

function sayChanges(say: Say, { changes, findings }: Reading): Pick<ReportDocument, 'changes'> {
  if (changes === undefined) return {};
  const marked = (wanted: Mark): number => findings.filter(({ mark }) => mark === wanted).length;
  const counts = say('report.changes', {
    date: sayDate(say, changes.since),
    added: marked('new'),
    still: marked('still_present'),
    fixed: changes.fixed.length,
    open: changes.notAssessed.length,
  });
  const others = (phrase: Phrase, { length: count }: unknown[] = []): string[] =>
    count > 0 ? [say(phrase, { count })] : [];
  const text = [
    counts,
    ...others('report.changes_no_longer_seen', changes.noLongerSeen),
    ...others('report.changes_withdrawn', changes.withdrawn),
  ].join(' ');
  return { changes: { ...changes, text } };
}

function askLink(say: Say, { agency, row }: ReportSources): Link | null {
  const subject = encodeURIComponent(say('report.ask_subject', { host: row.host }));
  const url = agency.fix_url ?? (agency.reply_to && `mailto:${agency.reply_to}?subject=${subject}`);
  return url ? { label: say('report.ask'), url: new URL(url).href } : null;
}

function scopeFacts(say: Say, { row, releasedAt, deletedAt }: ReportSources): Fact[] {
  const deletion =
    deletedAt && say('report.scope_deleted_on', { date: sayDate(say, dayOf(deletedAt)) });
  const signer = { name: row.contact_name, date: sayTime(say, row.accepted_at) };
  const entries = [
    ['common.website', row.target],
    ['report.scope_signed', say('report.scope_signed_by', signer)],
    ['report.scope_hosts', sayList(say, signedHosts(row).map(readableHost))],
    ['report.scope_unproven', sayList(say, unprovenHosts(row))],
    ['report.scope_profile', row.profile],
    ['report.scope_released', releasedAt === null ? '' : sayTime(say, releasedAt)],
    ['report.scope_deleted', deletion],
  ] as const;
  // Not flattened like a site's text: some scripts spell names with joiners.
  return entries.flatMap(([label, text]) => (text ? [{ label: say(label), text }] : []));
}

function wordsFor<Name extends string>(
  names: readonly Name[],
  word: (name: Name) => string,
): Record<Name, string> {
  return Object.fromEntries(names.map((name) => [name, word(name)])) as Record<Name, string>;
}
