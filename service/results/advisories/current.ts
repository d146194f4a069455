import { advise } from '../../../core/advisories/advise';
import { BUNDLED_ADVISORIES } from '../../../core/advisories/bundled';
import {
  type AdvisoryData,
  type Dated,
  type DatedSystem,
  type SystemSupport,
} from '../../../core/advisories/data';
import type { AdvisedAssessment, Assessment } from '../../../core/assessment';
import { openIndex } from './component-index';
import { type Copy, sound, SOURCE_NAMES } from './copy';
import { Answers, lookupsOf } from './lookups/answers';
import { type Copies, readCopies, type Store } from './store';

export interface CurrentData extends AdvisoryData {
  /** It changes whenever a stored copy does. */
  stamp: string;
}

export async function adviseNow(
  store: Store,
  assessment: Assessment,
  nowMs: number,
): Promise<AdvisedAssessment> {
  return advise(assessment, await currentData(store), new Date(nowMs));
}

export async function currentData(store: Store): Promise<CurrentData> {
  return dataOf(await readCopies(store));
}

/** For each source, the newer of the bundled data and the stored copy. */
export function dataOf(copies: Copies): CurrentData {
  const { phpReleases, phpSupport, phpFlaws, wordpress } = BUNDLED_ADVISORIES;
  const releases = newerOf(phpReleases, sound(copies['php.net']));
  const support = newerOf(phpSupport, sound(copies['endoflife.date']));
  const feed = sound(copies.wordfence);
  const libraries = sound(copies['retire.js']);
  const system = (name: DatedSystem): SystemSupport =>
    newerOf(BUNDLED_ADVISORIES.systems[name], sound(copies[`endoflife.date-${name}`]));
  const indexes = { plugin: sound(copies['plugin-index']), theme: sound(copies['theme-index']) };
  return {
    // php.net is asked about one major version. The branches before it no longer change.
    phpReleases: { ...releases, branches: { ...phpReleases.branches, ...releases.branches } },
    phpSupport: { ...support, lastDay: { ...phpSupport.lastDay, ...support.lastDay } },
    phpFlaws,
    wordpress: newerOf(wordpress, sound(copies['wordpress.org'])),
    components: feed === undefined ? null : once(feed, openIndex),
    libraries: libraries === undefined ? null : once(libraries, openIndex),
    systems: { drupal: system('drupal'), joomla: system('joomla'), typo3: system('typo3') },
    lookups: lookupsOf(answersOf(copies), indexes),
    stamp: SOURCE_NAMES.map((source) => sound(copies[source])?.savedAt).join(),
  };
}

export function answersOf({ lookups }: Copies): Answers {
  const copy = sound(lookups);
  return copy === undefined ? new Answers() : once(copy, () => new Answers(copy));
}

function newerOf<List extends Dated>(bundled: List, copy: Copy | undefined): List {
  if (copy === undefined || copy.asOf < bundled.asOf) return bundled;
  return once(copy, ({ asOf, body }) => ({ ...(JSON.parse(body.toString()) as List), asOf }));
}

const opened = new WeakMap<Copy, unknown>();

function once<Value>(copy: Copy, open: (copy: Copy) => Value): Value {
  if (!opened.has(copy)) opened.set(copy, open(copy));
  return opened.get(copy) as Value;
}
