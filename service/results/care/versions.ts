import { isPhp } from '../../../core/advisories/exposure';
import { isVersion } from '../../../core/advisories/version-range';
import { compareVersions, startsLong } from '../../../core/advisories/versions';
import { isComponent } from '../../../core/assessment';
import { DAY } from '../../../runtime/time';
import type { SiteFacts } from '../../platform/tables/care-document';
import type { Item } from '../../platform/tables/sites';
import { itemKey } from '../sites/runs';
import type { Bounds } from './month';
import type { OwnCheck } from './story';

/** From an older sight of the site, nothing says that a change belongs to this month. */
const RECENT_MS = 45 * DAY;

/**
 * What showed one version and later another. `checks` are those that read the client's own site.
 * What hides its version, appears or disappears has not been seen to change.
 */
export function versionChanges(checks: OwnCheck[], month: Bounds): SiteFacts['versions'] {
  const opening = checks.findLast(({ at }) => at < month.from && at >= month.from - RECENT_MS);
  const spans = new Map<string, { from: string; last: Item }>();
  let previous: OwnCheck['seen'] = null;
  for (const check of checks) {
    if ((check.at < month.from && check !== opening) || check.seen === previous) continue;
    previous = check.seen;
    for (const last of check.seen?.software ?? []) {
      if (!isTold(last) || !isVersion(last.version)) continue;
      spans.set(itemKey(last), { from: spans.get(itemKey(last))?.from ?? last.version, last });
    }
  }
  return [...spans.values()]
    .flatMap(({ from, last: { kind, name, version: to } }) => {
      const order = compareVersions(to, from);
      // Beside 1.2.3, a number like 20270301 is more likely a cache buster than a release.
      if (order === 0 || startsLong(from) !== startsLong(to)) return [];
      return { kind, name, from, to, isBack: order < 0 };
    })
    .sort((a, b) => (itemKey(a) < itemKey(b) ? -1 : 1));
}

function isTold(item: Item): boolean {
  return item.kind === 'core' || isComponent(item) || isPhp(item);
}
