import { wasOnPages } from '../../../core/changes';
import { paragraph } from '../../platform/language/blocks';
import type { Action, EarlierFinding, ReportDocument } from '../../platform/tables/report-document';
import {
  anchorOf,
  badgeOf,
  type Card,
  factBlocks,
  list,
  paragraphIf,
  type Part,
  under,
} from './parts';
import { sayLabel } from '../../../core/language/formats';

/** How many lines the summary may have. A mail has no detail after it, so it says more. */
const ROOM = { page: 44, mail: 80 };
const LETTERS_IN_LINE = { text: 100, fact: 72 };
/** Past this many actions and earlier findings, the summary only counts the earlier ones. */
const FEW_CHANGES = { page: 5, mail: 30 };
const MAX_SEEN_LENGTH = 420;

type Form = keyof typeof ROOM;

export function summaryParts(document: ReportDocument, form: Form): Part[] {
  const { summary, changes } = document;
  const { labels } = document.words;
  const around = (actions: Part[]): Part[] => [
    { kind: 'verdict', tone: summary.tone, text: summary.headline },
    ...summary.intro.map(paragraph),
    ...paragraphIf(changes?.text),
    ...under(labels.trouble, paragraphIf(summary.trouble)),
    ...under(labels.actions, actions),
    ...paragraphIf(summary.more),
    ...(summary.ask ? [{ kind: 'button' as const, ...summary.ask }] : []),
    ...(hasManyChanges(document, form) ? [] : changeParts(document)),
    ...under(labels.notes, paragraphIf(summary.notes)),
    ...under(labels.caveats, list(summary.caveats)),
  ];
  const cards = summary.actions.map((action, index) => actionCard(document, action, index));
  if (document.sections === undefined) return around(cards);

  // The first is always told in full, and each of the rest while there is room.
  const lines = summary.actions.map(({ fixer }, index) =>
    paragraph(`${cards[index]?.title} (${cards[index]?.badge} · ${document.words.fixers[fixer]})`),
  );
  for (let full = cards.length; ; full -= 1) {
    const parts = around([...cards.slice(0, full), ...lines.slice(full)]);
    if (full <= 1 || linesIn(parts) <= ROOM[form]) return parts;
  }
}

export function hasManyChanges(
  { changes, sections, summary }: ReportDocument,
  form: Form,
): boolean {
  if (changes === undefined || sections === undefined) return false;
  const { fixed, notAssessed, withdrawn = [], noLongerSeen = [] } = changes;
  return (
    [summary.actions, fixed, notAssessed, withdrawn, noLongerSeen].flat().length > FEW_CHANGES[form]
  );
}

/** Roughly how many lines of the PDF's text the parts are high. */
function linesIn(parts: Part[]): number {
  const wrapped = (text: string, kind: keyof typeof LETTERS_IN_LINE = 'text'): number =>
    Math.ceil(text.length / LETTERS_IN_LINE[kind]) + 0.3;
  const heightOf = (part: Part): number => {
    if (part.kind === 'card') return 3.2 + linesIn(part.body);
    if (part.kind === 'list') return linesIn(part.items.map(paragraph));
    if (part.kind === 'fact') return wrapped(part.text, 'fact');
    return part.kind === 'text' ? wrapped(part.text) : 3;
  };
  return parts.reduce((sum, part) => sum + heightOf(part), 0);
}

/** Twenty flawed libraries can be one item, whose evidence is all in the detail. */
function shortened(text: string): string {
  const letters = Array.from(text);
  return letters.length > MAX_SEEN_LENGTH ? `${letters.slice(0, MAX_SEEN_LENGTH).join('')}…` : text;
}

export function changeParts({ changes, words, language }: ReportDocument): Part[] {
  if (changes === undefined) return [];
  const { labels, severities } = words;
  const titles = (earlier: EarlierFinding[]): Part[] =>
    list(earlier.map(({ title, severity }) => `${title} (${severities[severity]})`));
  const noted = (note: string, parts: Part[]): Part[] =>
    parts.length > 0 ? [paragraph(note), ...parts] : [];
  // Their titles and severities would read as present faults.
  const { withdrawn = [], noLongerSeen = [] } = changes;
  const unseen = noLongerSeen.map((each) =>
    wasOnPages(each)
      ? each.title
      : sayLabel({ tag: language }, words.software[each.kind ?? 'plugin'], each.subject ?? ''),
  );
  return [
    ...under(labels.not_assessed, noted(labels.not_assessed_note, titles(changes.notAssessed))),
    ...under(labels.no_longer_seen, noted(labels.no_longer_seen_note, list(unseen))),
    ...under(
      labels.withdrawn,
      noted(labels.withdrawn_note, list(withdrawn.map(({ title }) => title))),
    ),
    ...under(labels.fixed, titles(changes.fixed)),
  ];
}

function actionCard(
  { findings, words, sections }: ReportDocument,
  action: Action,
  index: number,
): Card {
  const { labels } = words;
  const { severity, title, why, fixer } = action;
  const [first = 0] = action.findings;
  const finding = findings[first];
  const members = action.findings.flatMap((each) => findings[each] ?? []);
  const seen = members
    .filter(({ group }) => group === 'vulnerability' || group === 'trouble')
    .map(({ evidence }) => evidence);
  const [soonest] = members
    .flatMap(({ fixBy }) => fixBy ?? [])
    .sort((a, b) => a.date.localeCompare(b.date));
  return {
    kind: 'card',
    severity,
    badge: badgeOf(words, severity, members),
    title: `${index + 1}. ${title}`,
    leadsTo: anchorOf(first),
    body: [
      ...paragraphIf(why),
      // An owner needs the versions to pass on, and the steps only where the job is theirs or cannot wait.
      ...factBlocks([
        { label: labels.evidence, text: sections ? shortened(seen.join(' ')) : seen.join(' ') },
        { label: labels.fixer, text: words.fixers[fixer] },
        {
          label: labels.fix,
          text: finding?.fixer === 'you' || finding?.group === 'trouble' ? finding.fix : '',
        },
        { label: labels.fix_by, text: soonest?.text ?? '' },
      ]),
    ],
  };
}
