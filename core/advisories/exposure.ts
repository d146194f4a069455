import {
  type Finding,
  isComponent,
  isWordPress,
  type Severity,
  type Software,
  worstFirst,
} from '../assessment';
import type { CheckOutcome } from '../checks/check';
import { resultsOf } from '../checks/results';
import { comparableVersion, knownFlaws } from './components';
import { type AdvisoryData, isDatedSystem, type PhpFlaw, type Vulnerability } from './data';
import { distinct, flawsIn, linksTo, severityOf } from './flaws';
import { checkEach, itemChecksOf } from './item-checks';
import { checkPhpFixes, checkPhpSupport } from './php';
import { branchOf, compareVersions } from './versions';
import { checkWordPress } from './wordpress';

// What the advisories say about one piece of software, apart from any page that it was seen on.

export interface Exposed {
  /** Otherwise the version does not tell. */
  certain: boolean;
  severity: Severity;
  advisories: NonNullable<Finding['references']>;
}

export function isPhp({ kind, name }: Pick<Software, 'kind' | 'name'>): boolean {
  return kind === 'server' && name === 'php';
}

/** The ids of the advisory checks that bear on it. */
export function checksOf(item: Pick<Software, 'kind' | 'name'>): string[] {
  if (isWordPress(item)) return ['wordpress-outdated'];
  return isPhp(item) ? ['php-cve', 'php-end-of-life'] : itemChecksOf(item);
}

/** By the id of each advisory check that bears on it. */
export function outcomesFor(
  item: Software,
  data: AdvisoryData,
  now: Date,
): [string, CheckOutcome | null][] {
  if (isWordPress(item))
    return [['wordpress-outdated', checkWordPress(item.version, data.wordpress, now)]];
  if (!isPhp(item)) return itemChecksOf(item).map((id) => [id, checkEach(id, [item], data, now)]);
  return [
    ['php-cve', checkPhpFixes(item.version, data, now)],
    ['php-end-of-life', checkPhpSupport(item.version, data, now)],
  ];
}

/** `wanted` is in lower case: a name, a CVE, or an advisory's id or address. Null means all. */
export function exposureOf(
  item: Software,
  wanted: string | null,
  data: AdvisoryData,
  now: Date,
): Exposed | null {
  const reference = wanted === item.name.toLowerCase() ? null : wanted;
  if (isComponent(item) || item.kind === 'library') {
    const flaws = isComponent(item)
      ? knownFlaws(item, data)
      : (data.libraries?.vulnerabilitiesOf(item.kind, item.name) ?? []);
    return componentExposure(
      comparableVersion(item.version, flaws),
      flaws.filter(
        ({ cve, url, aliases = [] }) =>
          reference === null || [cve, ...aliases].some((label) => refersTo(reference, label, url)),
      ),
    );
  }
  if (reference === null) return releaseExposure(outcomesFor(item, data, now));
  const flaw = isPhp(item) ? phpFlawOf(reference, data) : undefined;
  return flaw ? phpExposure(item.version, flaw, data, now) : null;
}

/** Whether the data has anything under this name, so that a misspelt one cannot pass for an all-clear. */
export function isAdvised(wanted: string, data: AdvisoryData): boolean {
  return (
    wanted === 'php' ||
    wanted === 'wordpress' ||
    phpFlawOf(wanted, data) !== undefined ||
    isDatedSystem(wanted) ||
    [data.components, data.lookups, data.libraries].some((list) => list?.mentions(wanted))
  );
}

function refersTo(reference: string, label: string | null, url: string): boolean {
  const address = url.toLowerCase();
  return (
    label?.toLowerCase() === reference || address === reference || address.endsWith(`/${reference}`)
  );
}

function phpFlawOf(reference: string, { phpFlaws }: AdvisoryData): PhpFlaw | undefined {
  return phpFlaws.find(
    ({ title, references }) =>
      title
        .toLowerCase()
        .match(/cve-[\d-]+|^\w+(?= \()/g)
        ?.some((name) => name === reference) === true ||
      references.some(({ label, url }) => refersTo(reference, label, url)),
  );
}

function componentExposure(version: string | null, flaws: Vulnerability[]): Exposed | null {
  const present = flawsIn(version, flaws);
  const listed = (present.length > 0 || version !== null ? present : distinct(flaws))
    .map((flaw) => ({ ...flaw, severity: severityOf(flaw.score) }))
    .sort(worstFirst);
  if (listed[0] === undefined) return null;
  return {
    certain: present.length > 0,
    severity: listed[0].severity,
    advisories: linksTo(listed),
  };
}

function releaseExposure(outcomes: [string, CheckOutcome | null][]): Exposed | null {
  const found = resultsOf(outcomes)
    // A WordPress that is only not the newest has every security fix.
    .findings.filter(({ id, severity }) => id !== 'wordpress-outdated' || severity !== 'low')
    .sort(worstFirst);
  if (found[0] !== undefined) {
    const advisories = found.flatMap(({ references = [] }) => references);
    return { certain: true, severity: found[0].severity, advisories };
  }
  return outcomes.some(([, outcome]) => hidesFixes(outcome))
    ? { certain: false, severity: 'high', advisories: [] }
    : null;
}

function phpExposure(
  version: string | null,
  { severity, references, fixedIn }: PhpFlaw,
  data: AdvisoryData,
  now: Date,
): Exposed | null {
  const perhaps = { certain: false, severity, advisories: references };
  if (version === null || hidesFixes(checkPhpFixes(version, data, now))) return perhaps;
  const fix = fixedIn.find((release) => branchOf(release) === branchOf(version));
  if (fix !== undefined)
    return compareVersions(version, fix) < 0 ? { ...perhaps, certain: true } : null;
  // Nobody says whether a branch that had ended has the flaw.
  return fixedIn.every((release) => compareVersions(version, release) > 0) ? null : perhaps;
}

function hidesFixes(outcome: CheckOutcome | null): boolean {
  const reason = outcome !== null && outcome !== 'passed' && 'reason' in outcome && outcome.reason;
  return reason === 'version_unknown' || reason === 'vendor_build';
}
