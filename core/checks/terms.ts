import type { EvidenceValue } from '../findings/evidence';
import { sayList } from '../language/formats';
import type { SayFinding } from './explain';
import type { FindingPhrase } from './wording';

// Stored evidence has some English of ours among a site's own words. Dismissals are kept under
// hashes of it, so it stays as it is, and is put into the reader's language only when it is shown.

const TERMS: [stored: RegExp, phrase: FindingPhrase][] = [
  [/^inline scripts$/, 'term.inline_scripts'],
  [/^inline event handlers$/, 'term.inline_handlers'],
  [/^scripts from any host$/, 'term.any_host'],
  [/^data: scripts$/, 'term.data_scripts'],
  [/^\(no name\)$/, 'term.no_name'],
  [/^Generator tag: WordPress (?<version>\S+)$/, 'term.generator_tag'],
  [/^flaws that can lead to remote code execution \((?<cves>[^()]*)\)$/, 'term.code_execution'],
  [/^a flaw before (?<version>\S+)$/, 'term.flaw_before'],
  [/^Supported PHP versions$/, 'term.php_support'],
  [/^PHP (?<version>\S+) change log$/, 'term.php_changes'],
  [/^WordPress releases$/, 'term.wordpress_releases'],
  [/^“(?<text>.*)”$/s, 'term.quotation'],
];

const MARKS = new Map<string, FindingPhrase>([
  ['system', 'term.mark_system'],
  ['theme', 'term.mark_theme'],
  ['title', 'term.mark_title'],
  ['language', 'term.mark_language'],
  ['links', 'term.mark_links'],
]);

/** Any other text is given back as it is. */
export function sayTerm(say: SayFinding, stored: string): string {
  for (const [pattern, phrase] of TERMS) {
    const match = pattern.exec(stored);
    if (match) return say(phrase, match.groups);
  }
  return stored;
}

/** A value of evidence, ready for its sentence. A list that `goesOn` has no word before its last item. */
export function sayValue(
  say: SayFinding,
  name: string,
  value: EvidenceValue,
  goesOn: boolean,
): string | number {
  const terms = (texts: string[]): string[] => texts.map((text) => sayTerm(say, text));
  if (name === 'flaws' && typeof value === 'string') {
    const titles = value.split('; ').map((each) => terms(each.split(/(?<=\d\)) and /)));
    return titles.map((each) => sayList(say, each)).join('; ');
  }
  if (!Array.isArray(value)) return value;
  if (name === 'gone') {
    const marks = value.map((mark) => {
      const phrase = MARKS.get(mark);
      return phrase ? say(phrase) : mark;
    });
    return sayList(say, marks);
  }
  return goesOn
    ? terms(value).join(', ')
    : sayList(say, terms(value), { type: 'unit', style: 'short' });
}
