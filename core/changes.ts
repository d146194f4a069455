import { isItemCheck } from './advisories/item-checks';
import { isVersion } from './advisories/version-range';
import { branchOf, compareVersions, startsLong } from './advisories/versions';
import {
  type AdvisedAssessment,
  type Assessment,
  type CheckResults,
  type Finding,
  HOMEPAGE,
  isOwnPage,
  isWordPress,
} from './assessment';
import { NAMESERVERS_CHANGED } from './domain/name-servers';
import { isLinkMended } from './checks/links';
import { isDropped } from './checks/named';
import { checkOf } from './checks/registry';
import { wasGoneAround } from './checks/twin';

// The one rule for what became of a finding. The report, Sites and the digest all follow it.

/** What shows a trouble where no homepage is read: the DNS, or the answer to the look for the proof. */
export const SOURCES = ['dns', 'answer'] as const;
export type Source = (typeof SOURCES)[number];

/** All that is remembered of a finding from one check to the next. It holds no evidence. */
export interface OpenFinding extends Omit<Finding, 'evidence' | 'references'> {
  /** Where an earlier check saw it, and no later one has looked. */
  unread?: string[];
  /** The version that the advisories matched, if the site showed one. */
  version?: string;
  /** The security release that it lacked. On a branch that has ended, `fixedIn` is a later one. */
  release?: string;
  /** It is the basic profile's verdict, and follows no advisory. */
  byVerdict?: true;
  source?: Source;
  /** Today's check would not have raised it. */
  obsolete?: true;
  /** The last check that could tell did not show its plugin or theme. */
  noLongerSeen?: true;
}

export type Mark = 'new' | 'still_present';

/**
 * What became of a finding that a check did not make again.
 * - `fixed`: the same resource was read as the site's own or answered 404, the check ran, and the site changed.
 * - `withdrawn`: the site is as it was, and the advisories or the check no longer hold that against it.
 * - `noLongerSeen`: the page does not show its plugin or theme. A minifier looks like a removal.
 *   Or the site no longer names the pages and scripts that had it, which are then not asked for.
 *   Or the source of a trouble no longer shows it, and the site's own page has yet to be read.
 * - `notAssessed`: anything else.
 */
export type Fate = 'fixed' | 'withdrawn' | 'noLongerSeen' | 'notAssessed';

/** What a comparison reads of a check. */
export interface Checked
  extends
    CheckResults,
    Pick<
      Assessment,
      'read' | 'gone' | 'named' | 'unverified' | 'marks' | 'links' | 'domain' | 'software' | 'php'
    > {
  advisories: AdvisedAssessment['advisories'] | null;
  cleared?: AdvisedAssessment['cleared'];
  /** Those that were asked again, and that answered. */
  sources?: Source[];
  /** The hosts that answered over HTTPS. */
  hosts?: string[];
  /** The basic profile reads two versions, and sees no plugin or theme. */
  basic?: true;
}

type Versions = Pick<Checked, 'php' | 'software'>;

export interface Changes<Earlier> extends Record<Fate, Earlier[]> {
  /** This check's findings, but for those that are about the check itself. */
  present: { finding: Finding & Pick<OpenFinding, 'unread'>; mark: Mark }[];
}

export const SITE_CHANGED = 'site-changed';

const TEMPLATE_PAGES = 6;
const MAX_UNREAD = 50;

const OF_PHP = new Set(['php-cve', 'php-end-of-life']);

export function openFindingOf(
  finding: Finding & Pick<OpenFinding, 'byVerdict' | 'source' | 'unread'>,
): OpenFinding {
  const { id, subject, kind, severity, fixedIn, evidence, byVerdict, source } = finding;
  const { resources, unread } = finding;
  const check = checkOf(id);
  const version = check?.needs === 'advisories' ? evidence.version : undefined;
  const release = id === 'php-cve' ? evidence.release : undefined;
  return {
    id,
    ...(subject !== undefined && { subject }),
    ...(kind !== undefined && { kind }),
    ...(resources && { resources }),
    ...(unread && { unread }),
    severity,
    ...(fixedIn !== undefined && { fixedIn }),
    ...(typeof version === 'string' && { version }),
    ...(typeof release === 'string' && { release }),
    ...(byVerdict && { byVerdict }),
    ...(source && { source }),
    ...(check?.isWithdrawn?.(finding) && { obsolete: true }),
  };
}

/** The same in every check that makes this finding, whatever its evidence, severity and pages. */
export function identityOf({ id, kind, subject }: Omit<OpenFinding, 'severity'>): string {
  return [id, kind, subject].filter((part) => part !== undefined).join(':');
}

/**
 * Compares a check with what was open before it. `now` is null for a scan that left no result.
 * What is present, no longer seen or not assessed is what the next check is compared with.
 */
export function compareFindings<Earlier extends OpenFinding>(
  earlier: readonly Earlier[],
  now: Checked | null,
): Changes<Earlier> {
  const found = (now?.findings ?? []).filter(isFault);
  const before = new Map(earlier.map((finding) => [identityOf(finding), finding]));
  const still = new Set(found.map(identityOf));
  const changes: Changes<Earlier> = {
    present: found.map((finding) => {
      const known = before.get(identityOf(finding));
      if (known === undefined) return { finding, mark: 'new' };
      const unread = unreadOf(known, now)
        .filter((resource) => !resourcesOf(finding).includes(resource))
        .slice(0, MAX_UNREAD);
      return {
        finding: unread.length > 0 ? { ...finding, unread } : finding,
        mark: 'still_present',
      };
    }),
    fixed: [],
    withdrawn: [],
    noLongerSeen: [],
    notAssessed: [],
  };
  const canTell = now !== null && speaksForTheSite(now, earlier);
  for (const finding of earlier) {
    if (!isFault(finding) || still.has(identityOf(finding))) continue;
    const isUnseen = finding.source !== undefined && now?.sources?.includes(finding.source);
    const unread = isUnseen ? 'noLongerSeen' : asItWas(finding);
    changes[canTell ? fateOf(finding, now) : unread].push(finding);
  }
  return changes;
}

/** Some findings only say how far the check got. They are neither new nor fixed. */
export function isFault({ id }: { id: string }): boolean {
  return checkOf(id)?.group !== 'coverage';
}

/** Whether it is about what pages or scripts held, and not about software or what a source showed. */
export function wasOnPages({ resources, kind, source }: OpenFinding): boolean {
  return resources !== undefined && kind === undefined && source === undefined;
}

/** Nothing ends on the word of a stand-in, of an unverified server, or of a site that nobody accepted. */
function speaksForTheSite(now: Checked, earlier: readonly OpenFinding[]): boolean {
  const doubts = [...earlier, ...now.findings, ...now.notChecked];
  const mayBeAnother = doubts.some(({ id }) => id === SITE_CHANGED);
  return isOwnPage(now) && !now.unverified && (!mayBeAnother || now.passed.includes(SITE_CHANGED));
}

function asItWas({ noLongerSeen }: OpenFinding): Fate {
  return noLongerSeen ? 'noLongerSeen' : 'notAssessed';
}

function fateOf(finding: OpenFinding, now: Checked): Fate {
  const { id } = finding;
  const unread = unreadOf(finding, now);
  if (unread.length > 0) {
    const isOut = unread.every((resource) => isDropped(resource, now.named));
    return isOut && hasRun(finding, now) ? 'noLongerSeen' : asItWas(finding);
  }
  if (checkOf(id)?.needs === 'advisories') return fateOfVersion(finding, now);
  // The basic profile would take a defaced or parked page for the site.
  if (now.basic) return asItWas(finding);
  if (!hasRun(finding, now) || !hasReachedHost(finding, now)) return 'notAssessed';
  // Name servers that have stayed are in time taken for the domain's own, but nothing was put back.
  if (id === NAMESERVERS_CHANGED && now.domain?.moved) return 'withdrawn';
  if (id === 'link-broken' && !isLinkMended(finding.subject ?? '', now.links)) return 'notAssessed';
  return finding.obsolete ? 'withdrawn' : 'fixed';
}

function resourcesOf({ resources = [HOMEPAGE] }: Pick<Finding, 'resources'>): string[] {
  return resources;
}

/** The places of a finding that would have to be read before it can end. */
function unreadOf(finding: OpenFinding, now: Checked | null): string[] {
  const read = [...(now?.read ?? []), ...(now?.gone ?? [])];
  const seenOn = resourcesOf(finding);
  const missed = seenOn.filter((resource) => !read.includes(resource));
  // What the homepage and many other pages share is in their template, which most of them show well
  // enough. Otherwise nothing in the footer of a blog could ever end: its posts leave the sample.
  const isInTemplate = seenOn.includes(HOMEPAGE) && seenOn.length >= TEMPLATE_PAGES;
  const isShown = isInTemplate && read.includes(HOMEPAGE) && missed.length * 2 < seenOn.length;
  const older = (finding.unread ?? []).filter((resource) => !read.includes(resource));
  return [...(isShown ? [] : missed), ...older];
}

function hasRun({ id }: OpenFinding, now: Checked): boolean {
  const { passed, findings, notChecked } = now;
  const { madeWith, needs, perHost } = checkOf(id) ?? {};
  const isOnPages = needs === 'page' || needs === 'site';
  // It passes only if every subject does.
  const others = findings.filter((other) => other.id === id);
  if (others.length > 0 && isOnPages && !perHost && wasAllRead(now)) return true;
  if (id === 'twin-broken' && notChecked.some((check) => check.id === id)) return false;
  return passed.includes(id) || madeWith?.every((check) => passed.includes(check)) === true;
}

function wasAllRead({ passed, notChecked }: Checked): boolean {
  const isTooComplex = notChecked.some(({ reason }) => reason === 'page_too_complex');
  return passed.includes('page-cut') && !isTooComplex;
}

/** What was wrong with one of the site's names is not mended by going around that name. */
function hasReachedHost({ id, subject }: OpenFinding, { hosts = [], findings }: Checked): boolean {
  if (checkOf(id)?.perHost !== true) return true;
  if (subject !== undefined) return hosts.includes(subject);
  // The page's host of that time may be the one that is out of reach now.
  return !findings.some(wasGoneAround);
}

function fateOfVersion(finding: OpenFinding, now: Checked): Fate {
  const { id, byVerdict } = finding;
  const { passed } = now;
  if (byVerdict && now.php.verdict === 'fixed_version_reported') return 'fixed';
  // The others rest on versions in the page, which the unread part of a cut page may contradict.
  if (!OF_PHP.has(id) && !passed.includes('page-cut')) return asItWas(finding);
  if (isItemCheck(id)) {
    if (now.basic) return asItWas(finding);
    if (softwareBehind(finding, now) === undefined) return 'noLongerSeen';
  }
  const version = versionBehind(finding, now);
  // That a plugin is closed or abandoned does not depend on its version.
  if (version === null)
    return isOfAnyVersion(id) && isPassed(finding, now) ? 'withdrawn' : 'notAssessed';
  if (startsLong(version) && finding.version !== undefined && !startsLong(finding.version))
    return 'notAssessed';
  if (isOutgrown(finding, version, now)) return 'fixed';
  if (!isPassed(finding, now)) return 'notAssessed';
  return byVerdict || hasMoved(finding, version) ? 'fixed' : 'withdrawn';
}

/** Whether current advisories have nothing against the version that the site shows now. */
function isPassed(finding: OpenFinding, { passed, cleared = [] }: Checked): boolean {
  return isItemCheck(finding.id)
    ? cleared.includes(identityOf(finding))
    : passed.includes(finding.id);
}

function isOfAnyVersion(id: string): boolean {
  return id === 'component-closed' || id === 'component-abandoned';
}

/** A partial or old list passes no version, but it does know where the flaws that it named end. */
function isOutgrown(finding: OpenFinding, version: string, now: Checked): boolean {
  const { id, release: fixedIn = finding.fixedIn } = finding;
  // A later branch can have the same flaw, so a list must have had its say on this version too.
  const list = id === 'component-vulnerable' ? now.advisories?.components : now.advisories;
  if (!list) return false;
  if (id === 'php-end-of-life') {
    const reason = now.notChecked.find((check) => check.id === id)?.reason;
    return reason === 'newer_than_data' && hasMoved(finding, version);
  }
  const isRelease = (id === 'php-cve' ? /^\d+\.\d+\.\d+$/ : /^v?\d+(\.\d+)*$/i).test(version);
  return fixedIn !== undefined && isRelease && compareVersions(version, fixedIn) >= 0;
}

/** Where the earlier version was hidden, nothing shows that the site changed. */
function hasMoved({ id, version: earlier }: OpenFinding, version: string): boolean {
  if (earlier === undefined) return false;
  return id === 'php-end-of-life' ? branchOf(earlier) !== branchOf(version) : earlier !== version;
}

function softwareBehind(
  { id, kind, subject }: OpenFinding,
  { software }: Versions,
): Versions['software'][number] | undefined {
  return software.find((each) =>
    id === 'wordpress-outdated' ? isWordPress(each) : each.kind === kind && each.name === subject,
  );
}

/** The version that an advisory's finding is about, as a check saw it. */
export function versionBehind(finding: OpenFinding, seen: Versions): string | null {
  if (OF_PHP.has(finding.id)) return seen.php.version;
  const version = softwareBehind(finding, seen)?.version ?? null;
  return isVersion(version) ? version : null;
}
