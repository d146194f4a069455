import type { Software } from '../assessment';
import type { CheckOutcome } from '../checks/check';
import { dayOf } from '../day';
import { type AdvisoryData, canClear, isDatedSystem } from './data';
import { compareVersions } from './versions';

const TITLES = { drupal: 'Drupal', joomla: 'Joomla', typo3: 'TYPO3' };

/** A version may be only a first number, as in Drupal's generator tag. It then stands for all its series. */
export function checkSystem(
  { name, version }: Software,
  data: AdvisoryData,
  now: Date,
): CheckOutcome | null {
  // A hosted system has no version for its customers to look after.
  if (!isDatedSystem(name)) return version === null ? null : { reason: 'not_covered' };
  if (version === null) return { reason: 'version_unknown' };
  const support = data.systems[name];
  const today = dayOf(now);
  const all = Object.entries(support.lastDay)
    .map(([series, day]) => ({ series, day, hasEnded: day !== null && day < today }))
    .sort((a, b) => compareVersions(a.series, b.series));
  const own = all.filter(({ series }) => isPartOf(version, series) || isPartOf(series, version));
  const later = all.filter((it) => !own.includes(it) && compareVersions(it.series, version) > 0);

  if (own.length === 0 && later[0]?.hasEnded !== true)
    return { reason: later.length === 0 ? 'newer_than_data' : 'not_covered' };
  if (own.some(({ hasEnded }) => !hasEnded)) {
    if (own.some(({ hasEnded }) => hasEnded)) return { reason: 'version_unknown' };
    return canClear(support, 'releases', now) ? 'passed' : { reason: 'not_covered' };
  }
  // The data may not yet have the series that followed.
  if (!version.includes('.') && later.length === 0) return { reason: 'not_covered' };

  const day = own.at(-1)?.day;
  const seen = { system: TITLES[name], version };
  const next = later.find(({ hasEnded }) => !hasEnded)?.series;
  return {
    severity: 'high',
    evidence: day ? { code: 'system_ended_on', day, ...seen } : { code: 'system_ended', ...seen },
    subject: name,
    kind: 'core',
    // In as many numbers as the site shows, so that the next check can tell that it has moved there.
    ...(next && { fixedIn: version.includes('.') ? next : next.replace(/\..*/, '') }),
    references: [{ label: 'endoflife.date', url: `https://endoflife.date/${name}` }],
  };
}

function isPartOf(version: string, series: string): boolean {
  return `${version}.`.startsWith(`${series}.`);
}
