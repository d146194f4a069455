import { worstFirst } from '../assessment';
import type { CheckOutcome } from '../checks/check';
import { type AdvisoryData, canClear, type PhpSupport } from './data';
import { DAY_MS, dayOf } from '../day';
import { branchOf, compareVersions, newest } from './versions';

const SUPPORT_PAGE = { label: 'Supported PHP versions', url: 'https://endoflife.date/php' };
/** Half a year. A move to a branch with less left would soon have to be made again. */
const WORTH_A_MOVE_MS = 183 * DAY_MS;

export function checkPhpFixes(version: string | null, data: AdvisoryData, now: Date): CheckOutcome {
  if (version === null || !/^\d+\.\d+\.\d/.test(version)) return { reason: 'version_unknown' };
  if (isPrerelease(version)) return { reason: 'not_covered' };
  if (isVendorBuild(version)) return { reason: 'vendor_build' };

  const branch = branchOf(version) ?? '';
  const isLater = (release: string): boolean =>
    branchOf(release) === branch && compareVersions(release, version) > 0;
  const releases = data.phpReleases.branches[branch];
  const flaws = data.phpFlaws.filter((flaw) => flaw.fixedIn.some(isLater)).sort(worstFirst);
  const fixes = [...(releases?.security ?? []), ...flaws.flatMap((flaw) => flaw.fixedIn)];
  const release = newest(fixes.filter(isLater));

  if (release !== undefined) {
    const fixedIn = hasEnded(branch, data.phpSupport, now) ? supportedPhp(data, now) : release;
    const named = flaws.map((flaw) => flaw.title).join(' and ');
    const changes = `https://www.php.net/ChangeLog-${parseInt(branch)}.php#${release}`;
    return [
      {
        severity: flaws[0]?.severity ?? 'high',
        evidence: {
          code: 'php_behind',
          version,
          release,
          ...(named && { flaws: named }),
          notes: named ? ['php_flaws', 'php_backports'] : ['php_backports'],
        },
        ...(fixedIn !== undefined && { fixedIn }),
        references: [
          ...flaws.flatMap((flaw) => flaw.references),
          { label: `PHP ${release} change log`, url: changes },
        ],
      },
    ];
  }
  if (releases === undefined) return beyond(branch, Object.keys(data.phpReleases.branches));
  // Nobody lists the flaws of a branch that has ended.
  if (hasEnded(branch, data.phpSupport, now)) return { reason: 'not_covered' };
  if (compareVersions(version, releases.latest) > 0) return { reason: 'newer_than_data' };
  return canClear(data.phpReleases, 'releases', now) ? 'passed' : { reason: 'not_covered' };
}

export function checkPhpSupport(
  version: string | null,
  data: AdvisoryData,
  now: Date,
): CheckOutcome {
  const support = data.phpSupport;
  const branch = branchOf(version ?? '');
  if (version === null || branch === null) return { reason: 'version_unknown' };
  const lastDay = support.lastDay[branch];
  if (lastDay === undefined) return beyond(branch, Object.keys(support.lastDay));
  if (!hasEnded(branch, support, now)) return 'passed';

  const isVendors = isVendorBuild(version);
  const fixedIn = supportedPhp(data, now);
  return [
    {
      severity: isVendors ? 'low' : 'high',
      evidence: {
        code: 'php_ended',
        version,
        branch,
        lastDay,
        ...(isVendors && { notes: ['php_vendor_build'] }),
      },
      ...(fixedIn !== undefined && { fixedIn }),
      references: [SUPPORT_PAGE],
    },
  ];
}

/** The release to move to from a branch that has ended: the smallest step that lasts a while. */
export function supportedPhp(
  { phpReleases, phpSupport }: AdvisoryData,
  now: Date,
): string | undefined {
  const supportedAt = (time: Date): string[] =>
    Object.entries(phpReleases.branches)
      .filter(([branch]) => branch in phpSupport.lastDay && !hasEnded(branch, phpSupport, time))
      .map(([, { latest }]) => latest)
      .sort(compareVersions);
  return supportedAt(new Date(now.getTime() + WORTH_A_MOVE_MS))[0] ?? supportedAt(now).at(-1);
}

export function hasEnded(branch: string, support: PhpSupport, now: Date): boolean {
  const lastDay = support.lastDay[branch];
  return lastDay !== undefined && dayOf(now) > lastDay;
}

function beyond(branch: string, known: string[]): CheckOutcome {
  return known.every((other) => compareVersions(branch, other) > 0)
    ? { reason: 'newer_than_data' }
    : { reason: 'not_covered' };
}

function isPrerelease(version: string): boolean {
  return /^[\d.]+[-+._~]?(dev|alpha|beta|rc)([\d._-]|$)/i.test(version);
}

function isVendorBuild(version: string): boolean {
  return !/^\d+\.\d+(\.\d+)?$/.test(version) && !isPrerelease(version);
}
