import type { Served } from './serve';
import {
  ourFindings,
  ourVerdict,
  type PeerResult,
  type Report,
  type Subject,
  SUBJECTS,
  theirVerdict,
  type Verdict,
} from './subjects';

export interface Opinions {
  site: Served;
  ours: Report;
  theirs: Record<string, PeerResult>;
  chromium: Verdict | undefined;
}

export function disputedSubjects({ ours, theirs }: Opinions): Subject[] {
  return (Object.keys(SUBJECTS) as Subject[]).filter(
    (subject) =>
      theirVerdict(subject, theirs[SUBJECTS[subject].test]) !== ourVerdict(subject, ours),
  );
}

/** A site's rows in the table of README.md, all but their last cell: the explanation. */
export function rowsOf(opinions: Opinions): string[][] {
  const { site, ours, theirs, chromium } = opinions;
  const rows = new Map<string, Subject[]>();
  for (const subject of disputedSubjects(opinions)) {
    const found = ourFindings(subject, ours).map((id) => `\`${id}\``);
    const verdicts = [
      theirVerdict(subject, theirs[SUBJECTS[subject].test]),
      found.join(', ') || ourVerdict(subject, ours),
      (subject === site.subject && chromium) || '',
    ].join('|');
    rows.set(verdicts, [...(rows.get(verdicts) ?? []), subject]);
  }
  return Array.from(rows, ([verdicts, subjects]) => [
    subjects.join(', '),
    site.label,
    ...verdicts.split('|'),
  ]);
}

/** The rows of the manual's table that have an explanation, without it. */
export function explainedRows(manual: string): string[][] {
  return manual
    .split('\n')
    .filter((line) => line.startsWith('|'))
    .map((line) => line.split('|').map((cell) => cell.trim()))
    .map((cells) => cells.slice(1, -1))
    .filter((cells) => cells.length === 6 && /^(fine|fault)$/.test(cells[2]) && cells[5] !== '')
    .map((cells) => cells.slice(0, 5));
}
