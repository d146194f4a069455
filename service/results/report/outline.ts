import type { Section as SectionId } from '../../../core/assessment';
import { groupBy } from '../../../runtime/lists';
import { paragraph, verbatim } from '../../platform/language/blocks';
import type { ReportDocument, ReportFinding } from '../../platform/tables/report-document';
import {
  anchorOf,
  badgeOf,
  type Card,
  factBlocks,
  list,
  paragraphIf,
  type Part,
  table,
  under,
} from './parts';
import { changeParts, hasManyChanges, summaryParts } from './summary-parts';
import { sayLabel } from '../../../core/language/formats';

export interface Section {
  /** Empty in a report that is all one section. */
  title: string;
  parts: Part[];
}

/** The summary comes first. A report that has no sections, as all of release 0.2.0, has its detail in one. */
export function outline(document: ReportDocument): Section[] {
  const { labels } = document.words;
  const { sections } = document;
  const cards = (id?: SectionId): Part[] =>
    document.findings.flatMap((finding, index) =>
      finding.section === id ? findingCard(document, finding, index) : [],
    );
  const detail = sections
    ? [
        {
          title: labels.changes,
          parts: hasManyChanges(document, 'page') ? changeParts(document) : [],
        },
        { title: labels.by_reviewer, parts: under(labels.findings, cards()) },
        ...sections.map(({ id, title }) => ({
          title,
          parts: [...under(labels.findings, cards(id)), ...restOf(document, id)],
        })),
      ]
    : [{ title: labels.detail, parts: [...under(labels.findings, cards()), ...restOf(document)] }];
  return [
    { title: labels.summary, parts: summaryParts(document, 'page') },
    ...detail,
    { title: labels.scope, parts: scopeParts(document) },
  ].filter(({ parts }) => parts.length > 0);
}

/** What a section has besides its findings. Without `id`, that of the whole report. */
function restOf(document: ReportDocument, id?: SectionId): Part[] {
  const { seen, software, passed, notChecked, words } = document;
  const { labels } = words;
  const isHere = ({ section = 'site' }: { section?: SectionId }): boolean => !id || section === id;
  const columns = [
    { label: labels.name, share: 0.5 },
    { label: labels.kind, share: 0.25 },
    { label: labels.version, share: 0.25 },
  ];
  const rows = software.map(({ name, kind, version }) => [
    name,
    words.software[kind],
    version ?? labels.version_hidden,
  ]);
  return [
    ...under(id === 'domain' ? labels.records : labels.seen, factBlocks(seen.filter(isHere))),
    ...under(labels.software, table(columns, isHere({ section: 'software' }) ? rows : [])),
    ...under(labels.passed, list(passed.filter(isHere).map(({ text }) => text))),
    ...under(labels.not_checked, list(byReason(notChecked.filter(isHere)))),
  ];
}

function findingCard(
  { words, language }: ReportDocument,
  finding: ReportFinding,
  index: number,
): Card {
  const { labels } = words;
  const { severity, title, snippet } = finding;
  return {
    kind: 'card',
    severity,
    badge: badgeOf(words, severity, [finding]),
    title,
    anchor: anchorOf(index),
    pictures: (finding.images ?? []).map((image) => ({
      ...image,
      label: sayLabel({ tag: language }, labels.image, title),
    })),
    body: [
      ...factBlocks([
        { label: labels.evidence, text: finding.evidence },
        { label: labels.why, text: finding.why },
        ...(finding.policy ? [finding.policy] : []),
        { label: labels.fixer, text: words.fixers[finding.fixer] },
        { label: labels.fix, text: finding.fix },
        { label: labels.fix_by, text: finding.fixBy?.text ?? '' },
      ]),
      ...(snippet ? [verbatim(snippet)] : []),
      ...finding.references.map((link) => ({ kind: 'link' as const, ...link })),
    ],
  };
}

function scopeParts(document: ReportDocument): Part[] {
  const { scope, limits, coverage, data, advisories, requests, requestNotes } = document;
  const { labels } = document.words;
  const columns = [
    { label: labels.time, share: 0.25 },
    { label: labels.address, share: 0.57 },
    { label: labels.status, share: 0.18 },
  ];
  const rows = requests.map(({ at, when, what, outcome }) => [
    when ?? at?.slice(0, 19).replace('T', ' ') ?? '–',
    what,
    outcome,
  ]);
  return [
    ...factBlocks(scope),
    ...under(labels.limits, [paragraph(limits), ...paragraphIf(coverage?.read)]),
    ...under(labels.unread, factBlocks(coverage?.unread ?? [])),
    ...under(labels.data, [
      ...factBlocks(data),
      ...paragraphIf(advisories?.components?.attribution),
    ]),
    ...under(labels.requests, [...table(columns, rows), ...requestNotes.map(paragraph)]),
  ];
}

/** When a page was not read, one reason covers dozens of checks. */
function byReason(notChecked: ReportDocument['notChecked']): string[] {
  return [...groupBy(notChecked, ({ why }) => why)].map(
    ([why, same]) => `${same.map(({ check }) => check).join('; ')}. ${why}`,
  );
}
