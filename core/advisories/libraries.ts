import type { Software } from '../assessment';
import type { CheckOutcome } from '../checks/check';
import { type AdvisoryData, canClear, type Vulnerability } from './data';
import { affects, flawsIn, linksTo, NAMED_AT_MOST, severityOf } from './flaws';
import { compareVersions } from './versions';

/** They add fixes to the copies that they ship, and leave the number as it is. */
const PATCHING_SYSTEMS = new Map([
  ['wordpress', 'WordPress'],
  ['drupal', 'Drupal'],
  ['joomla', 'Joomla'],
]);

export function checkLibrary(library: Software, data: AdvisoryData, now: Date): CheckOutcome {
  const { name, version, about } = library;
  const list = data.libraries;
  if (list === null) return { reason: 'no_library_list' };
  if (version === null) return { reason: 'version_unknown' };
  const known = list.vulnerabilitiesOf('library', name);
  const present = flawsIn(version, known);
  const named = present.slice(0, NAMED_AT_MOST);
  if (named[0] === undefined)
    return canClear(list, 'releases', now) ? 'passed' : { reason: 'not_covered' };

  const flaws = named.map(({ title }) => title).join('; ');
  const code = present.length > named.length ? 'library_worst_flaws' : 'library_flaws';
  const seen = { code, name, version, count: present.length, flaws } as const;
  const found = {
    subject: name,
    kind: 'library',
    references: linksTo(named),
    ...(about?.seenOn && { resources: [about.seenOn] }),
  } as const;
  const partOf = about?.partOf;
  const system = PATCHING_SYSTEMS.get(partOf ?? '');
  if (system !== undefined)
    return {
      ...found,
      severity: 'info',
      evidence: { ...seen, system, notes: ['library_shipped'] },
    };
  const severity = severityOf(named[0].score);
  const fixedIn = firstSound(version, known);
  return {
    ...found,
    // A plugin uses little of a library, and only its maker can replace the copy.
    severity: partOf !== undefined && severity === 'high' ? 'medium' : severity,
    evidence: { ...seen, ...(partOf && { partOf, notes: ['library_part_of'] }) },
    ...(fixedIn !== undefined && { fixedIn }),
  };
}

/** The nearest one, since a library's next series often breaks the code that uses it. */
function firstSound(version: string, known: Vulnerability[]): string | undefined {
  return (
    known
      .flatMap(({ patched }) => patched)
      // The list often names the trial release that first had a fix.
      .map((release) => release.replace(/-.*/, ''))
      .filter((release) => compareVersions(release, version) > 0)
      .sort(compareVersions)
      .find((release) => !known.some((flaw) => affects(flaw, release)))
  );
}
