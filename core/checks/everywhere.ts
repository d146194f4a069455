import { HOMEPAGE, worstFirst } from '../assessment';
import type { EvidenceValue } from '../findings/evidence';
import { gistOf } from '../findings/fingerprint';
import {
  type Check,
  type CheckOutcome,
  examples,
  findingsIn,
  type Found,
  type SitePage,
} from './check';
import type { Further } from './further';
import { findingOf } from './results';

type Sighted = [resource: string, found: Found];

const MAX_OTHER_QUOTES = 3;

/**
 * Runs a check on all else that was read, and makes one finding of each subject however many pages
 * have it. Where nothing is found, the homepage's outcome stands.
 */
export function everywhere(
  id: string,
  { onPage, onAnswer, onScript }: Check,
  atHome: CheckOutcome | null,
  home: SitePage,
  { pages, followed, scripts }: Further,
): CheckOutcome | null {
  if (!onPage && !onAnswer && !onScript) return atHome;
  const sighted: Sighted[] = [];
  const note = (resource: string, outcome: CheckOutcome | null = null): void => {
    for (const found of findingsIn(outcome)) sighted.push([resource, found]);
  };
  for (const page of pages) note(page.resource, onPage?.(page, home));
  for (const link of followed) {
    const resource = link.reading?.url?.pathname ?? HOMEPAGE;
    // A link that ends at a homepage, this one or the twin's, adds nothing to what that showed.
    if (resource !== HOMEPAGE) note(resource, onAnswer?.(link));
  }
  for (const file of scripts) note(file.resource, onScript?.(file, home));
  // The order in which pages were read must not make a dismissed finding look new.
  sighted.sort(([a], [b]) => Number(a > b) - Number(a < b));
  sighted.unshift(...findingsIn(atHome).map((found): Sighted => [HOMEPAGE, found]));

  const subjects = new Set(sighted.map(([, { subject }]) => subject));
  const merged = [...subjects].flatMap((subject) =>
    merge(
      id,
      sighted.filter(([, found]) => found.subject === subject),
    ),
  );
  return merged.length > 0 ? merged : atHome;
}

/** The worst sighting leads. What the others add is in its evidence, so that dismissing it hides nothing unsaid. */
function merge(id: string, sighted: Sighted[]): Found[] {
  const [lead, ...others] = sighted.map(([, found]) => found).sort(worstFirst);
  if (lead === undefined) return [];
  const evidence = { ...lead.evidence };
  const own = listOf(evidence.items);
  const added = distinct(
    others.flatMap(({ evidence: { items } }) => listOf(items)),
    own,
  );
  if (own.length > 0 && added.length > 0) {
    const { items, more = 0 } = examples(own, added);
    const unnamed = more + (evidence.more ?? 0);
    Object.assign(evidence, { items }, unnamed > 0 && { more: unnamed });
  } else if (own.length === 0) {
    const quoted = ({ evidence: { quote, text, host } }: Found): string[] =>
      listOf(quote ?? text ?? host);
    const quotes = distinct(others.flatMap(quoted), quoted(lead)).slice(0, MAX_OTHER_QUOTES);
    const notes = [...(evidence.notes ?? []), 'elsewhere'];
    if (quotes.length > 0)
      Object.assign(evidence, { notes, elsewhere: quotes.map((it) => `“${it}”`) });
  }
  const sightings = [...new Set(sighted.map(([, found]) => gistOf(findingOf(id, found))))].sort();
  return [
    {
      ...lead,
      evidence,
      ...(sightings.length > 1 && { sightings }),
      resources: distinct(
        sighted.map(([resource]) => resource),
        [],
      ),
    },
  ];
}

function listOf(value: EvidenceValue | undefined): string[] {
  return value === undefined ? [] : [value].flat().map(String);
}

function distinct(items: string[], known: string[]): string[] {
  return [...new Set(items)].filter((item) => !known.includes(item));
}
