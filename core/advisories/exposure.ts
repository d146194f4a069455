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
import { affects, checkComponents, comparableVersion, severityOf } from './components';
import type { AdvisoryData, PhpFlaw, Vulnerability } from './data';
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

/** By the id of each advisory check that bears on it. */
export function outcomesFor(
  item: Software,
  data: AdvisoryData,
  now: Date,
): [string, CheckOutcome][] {
  if (isWordPress(item))
    return [['wordpress-outdated', checkWordPress(item.version, data.wordpress, now)]];
  if (isComponent(item))
    return [['component-vulnerable', checkComponents([item], data.components, now)]];
  if (!isPhp(item)) return [];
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
  if (item.kind === 'plugin' || item.kind === 'theme') {
    const flaws = data.components?.vulnerabilitiesOf(item.kind, item.name) ?? [];
    return componentExposure(
      comparableVersion(item.version, flaws),
      flaws.filter(({ cve, url }) => reference === null || refersTo(reference, cve, url)),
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
    data.components?.mentions(wanted) === true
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
  const present = flaws.filter((flaw) => affects(flaw, version));
  const listed = (present.length > 0 || version !== null ? present : flaws)
    .map((flaw) => ({ ...flaw, severity: severityOf(flaw.score) }))
    .sort(worstFirst);
  if (listed[0] === undefined) return null;
  return {
    certain: present.length > 0,
    severity: listed[0].severity,
    advisories: listed.map(({ cve, title, url }) => ({ label: cve ?? title, url })),
  };
}

function releaseExposure(outcomes: [string, CheckOutcome][]): Exposed | null {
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

function hidesFixes(outcome: CheckOutcome): boolean {
  const reason = typeof outcome === 'object' && 'reason' in outcome && outcome.reason;
  return reason === 'version_unknown' || reason === 'vendor_build';
}
