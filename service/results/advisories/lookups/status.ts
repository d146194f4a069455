import { isStale } from '../../../../core/advisories/data';
import { siteSoftware } from '../../../platform/tables/sites';
import { sound } from '../copy';
import { answersOf } from '../current';
import type { SourceStatus } from '../status';
import { mayLookUp, readCopies, type Store } from '../store';
import { subjectOf } from './answers';
import { PLACES } from './places';

const ASKED = [
  { what: 'listing', source: 'plugin-directory', subject: 'releases', url: PLACES.directory },
  { what: 'flaws', source: 'wpvulnerability', subject: 'flaws', url: PLACES.flaws },
] as const;

/** The sources that are asked slug by slug, each with the day of its latest answer. */
export async function lookupStatuses(store: Store, nowMs: number): Promise<SourceStatus[]> {
  const copies = await readCopies(store);
  const answers = answersOf(copies);
  const isOn = mayLookUp(store.config);
  const inUse = isOn ? await subjectsInUse(store) : [];
  return ASKED.map(({ what, source, subject, url }) => {
    const asOf = answers.latest(what);
    // An answer that no site needs is not asked for again, so its age is no fault.
    const isNeeded = inUse.some((each) => answers.timeOf(what, each) !== undefined);
    return {
      source,
      subject: `${subject} of plugins and themes`,
      url,
      using: asOf === null ? 'none' : 'stored',
      asOf,
      stale: isNeeded && asOf !== null && isStale({ asOf }, 'components', new Date(nowMs)),
      damaged: isOn && copies.lookups !== sound(copies.lookups),
      attribution: null,
      remark: isOn ? 'looked up for what the sites run' : 'lookups are off',
    };
  });
}

async function subjectsInUse({ db }: Store): Promise<string[]> {
  if (db === undefined) return [];
  const rows = await siteSoftware(db).whereIn('kind', ['plugin', 'theme']).distinct('kind', 'name');
  return rows.flatMap(({ kind, name }) =>
    kind === 'plugin' || kind === 'theme' ? subjectOf({ kind, name }) : [],
  );
}
