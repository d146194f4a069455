import { BUNDLED_ADVISORIES } from '../../../core/advisories/bundled';
import { type AdvisoryData, type Dated, isStale } from '../../../core/advisories/data';
import { readFacts } from '../../platform/db/installation';
import { sound, type SourceName } from './copy';
import { dataOf } from './current';
import { SOURCES } from './sources';
import { readCopies, type Store } from './store';

export interface SourceStatus {
  source: SourceName | 'plugin-directory' | 'wpvulnerability';
  subject: string;
  url: string;
  using: 'stored' | 'bundled' | 'none';
  asOf: string | null;
  stale: boolean;
  /** The stored copy cannot be read. An update replaces it. */
  damaged: boolean;
  attribution: string | null;
  /** Of a lookup: why it may have no recent answer. */
  remark?: string;
}

export async function sourceStatuses(store: Store, nowMs: number): Promise<SourceStatus[]> {
  const copies = await readCopies(store);
  const data = dataOf(copies);
  // No update can freshen the feed then, so its age is nothing to be told about.
  const isKeyRemoved =
    store.config.wordfence_api_key === undefined &&
    store.db !== undefined &&
    (await readFacts(store.db)).wordfence_key === '';
  return SOURCES.map(({ name, subject, url, credit }) => {
    const inUse = partOf(data, name);
    const copy = sound(copies[name]);
    const stored = copy?.asOf === inUse?.asOf ? copy : undefined;
    const fallback = partOf(BUNDLED_ADVISORIES, name) === null ? 'none' : 'bundled';
    // What is bundled about other systems says only what has ended, which stays true.
    const isTimeless = stored === undefined && name.startsWith('endoflife.date-');
    const ages = !isTimeless && !(name === 'wordfence' && isKeyRemoved);
    const kind = name === 'wordfence' ? 'components' : 'releases';
    return {
      source: name,
      subject,
      url,
      using: stored === undefined ? fallback : 'stored',
      asOf: inUse?.asOf ?? null,
      stale: inUse !== null && ages && isStale(inUse, kind, new Date(nowMs)),
      damaged: copies[name] !== copy,
      attribution: inUse && (stored?.attribution ?? credit),
    };
  });
}

function partOf(data: AdvisoryData, source: SourceName): Dated | null {
  const parts: Partial<Record<SourceName, Dated | null>> = {
    'php.net': data.phpReleases,
    'endoflife.date': data.phpSupport,
    'wordpress.org': data.wordpress,
    wordfence: data.components,
    'retire.js': data.libraries,
    'endoflife.date-drupal': data.systems.drupal,
    'endoflife.date-joomla': data.systems.joomla,
    'endoflife.date-typo3': data.systems.typo3,
  };
  return parts[source] ?? null;
}
