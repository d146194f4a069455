import { checksOf, isPhp } from '../../../core/advisories/exposure';
import { isItemCheck, listsFlaws } from '../../../core/advisories/item-checks';
import { isVersion } from '../../../core/advisories/version-range';
import { isWordPress, SEVERITIES, type Severity, worstFirst } from '../../../core/assessment';
import {
  type Checked,
  compareFindings,
  identityOf,
  type OpenFinding,
  openFindingOf,
  SITE_CHANGED,
} from '../../../core/changes';
import { isTrouble, sortFindings } from '../../../core/checks/explain';
import { type Baseline, followSite } from '../../../core/site-change';
import type { Judge, Judgement } from '../review/judge';
import type { Matcher } from './matcher';
import {
  type Counts,
  type Found,
  type Item,
  type SiteFindingRow,
  siteFindings,
  type SiteRow,
  type SiteRunRow,
  type SiteSoftwareRow,
} from '../../platform/tables/sites';
import { toJson } from '../../platform/tables/columns';
import { itemKey, type Run, storable } from './runs';

type Known = Omit<
  SiteFindingRow,
  'site_id' | 'identity' | 'finding' | 'subject' | 'found' | 'own_severity' | 'policy'
> & {
  found: Found;
};
type Seen = Omit<SiteSoftwareRow, 'site_id'>;
type Point = Omit<SiteRunRow, 'site_id' | 'trouble' | keyof Counts>;
type Head = Omit<SiteRow, 'id' | 'site' | 'series_id' | 'request_id' | 'needs_look'>;

/** What a site's next check is compared with, to tell whether it is still the same site. */
export interface Past {
  baseline: Baseline | null;
  /** The checks in which a person accepted a changed site. */
  accepted: number[];
}

export interface Stored {
  site: SiteRow;
  findings: SiteFindingRow[];
  software: SiteSoftwareRow[];
}

/** What is known of one site. It takes checks in their order, and touches no database. */
export class SiteState {
  private readonly findings = new Map<string, Known>();
  private readonly software = new Map<string, Seen>();
  /** The checks that were added, with what was open after each but the latest. */
  private readonly earlier: { point: Point; open: Known[] }[] = [];
  latest: Point | undefined;
  private baselineId: number | null = null;
  private assessed: Pick<SiteRow, 'assessed_id' | 'assessed_at'> = {
    assessed_id: null,
    assessed_at: null,
  };
  private certificate: Pick<SiteRow, 'certificate_id' | 'certificate_expires_at'> = {
    certificate_id: null,
    certificate_expires_at: null,
  };

  constructor(
    private readonly matcher: Matcher,
    private readonly past: Past,
    stored?: Stored,
  ) {
    if (stored === undefined) return;
    const { request_id, checked_at: at, result, reason, ...site } = stored.site;
    if (result !== 'none' && at !== null) this.latest = { request_id, at, result, reason };
    this.assessed = { assessed_id: site.assessed_id, assessed_at: site.assessed_at };
    this.baselineId = site.baseline_id;
    const { certificate_id, certificate_expires_at } = site;
    this.certificate = { certificate_id, certificate_expires_at };
    for (const row of stored.findings)
      this.findings.set(row.identity, { ...row, found: siteFindings.read(row, 'found') });
    for (const row of stored.software) this.software.set(itemKey(row), { ...row });
  }

  /** Drops all that rests on a check whose findings have gone. */
  forget(id: number): void {
    for (const known of [this.findings, this.software])
      for (const [key, { request_id }] of known) if (request_id === id) known.delete(key);
    if (this.assessed.assessed_id === id) this.assessed = { assessed_id: null, assessed_at: null };
    if (this.certificate.certificate_id === id)
      this.certificate = { certificate_id: null, certificate_expires_at: null };
  }

  add(run: Run): void {
    // A look that shows no trouble, and follows none, says only that the proof is gone or unseen.
    const isAfterTrouble = this.unended().some(({ found }) => found.source !== undefined);
    if (run.isLeftOut && !run.checked?.findings.length && !(run.checked && isAfterTrouble)) return;
    const { id: request_id, at, result, reason } = run;
    const counted = this.unended().filter(({ found }) => !found.noLongerSeen);
    if (this.latest)
      this.earlier.push({ point: this.latest, open: counted.map((known) => ({ ...known })) });
    this.latest = { request_id, at, result, reason };

    const checked = this.follow(run);
    const changes = compareFindings(this.unended().map(asOpen), checked);
    for (const { known } of changes.fixed) end(known, 'fixed', at);
    for (const { known } of changes.withdrawn) end(known, 'withdrawn', null);
    for (const { known } of changes.noLongerSeen) carry(known, true);
    for (const { known } of changes.notAssessed) carry(known, false);
    for (const { finding } of changes.present) this.open(finding, { request_id, seen_at: at }, at);

    if (run.certificateExpiresAt !== null) {
      const certificate_expires_at = run.certificateExpiresAt;
      this.certificate = { certificate_id: request_id, certificate_expires_at };
    }
    if (run.software === null) return;
    this.assessed = { assessed_id: request_id, assessed_at: at };
    if (run.sawAll) this.software.clear();
    for (const item of run.software) {
      const matched = this.matcher.match(item).digest;
      this.software.set(itemKey(item), { ...item, matched, request_id, seen_at: at });
    }
  }

  /** Applies today's advisories to the versions that were seen. That alone never fixes anything. */
  rematch(): void {
    for (const seen of this.software.values()) {
      const { checked, digest, ...match } = this.matcher.match(seen);
      const isOutdated = digest !== seen.matched;
      seen.matched = digest;
      const { request_id, seen_at, kind, name } = seen;
      for (const id of checksOf(seen)) {
        const flaws = listsFlaws(id) ? match.flaws : [];
        const about = isItemCheck(id) ? { kind, subject: name } : {};
        const key = keyOf({ id, ...about });
        const known = this.findings.get(key);
        const isOfThisVersion = known?.request_id === request_id && !hasEnded(known);
        if (isOfThisVersion && flaws.length > 0) known.found.flaws = flaws;
        if (!isOutdated || (isOfThisVersion && known.found.byVerdict)) continue;
        const finding = checked.findings.find((each) => each.id === id);
        if (finding) {
          const found = { ...finding, ...(flaws.length > 0 && { flaws }) };
          this.open(found, { request_id, seen_at }, this.matcher.now);
        } else if (isOfThisVersion && isWithdrawnBy(checked, known)) end(known, 'withdrawn', null);
      }
    }
  }

  /** The checks that saw the findings on which a count may rest. */
  toJudge(): number[] {
    const counted = [...this.unended(), ...this.earlier.flatMap(({ open }) => open)];
    return [...new Set(counted.map(({ request_id }) => request_id))];
  }

  rows(judge: Judge): {
    head: Head;
    runs: Omit<SiteRunRow, 'site_id'>[];
    findings: Omit<SiteFindingRow, 'site_id'>[];
    software: Seen[];
  } {
    const findings = Array.from(this.findings, ([identity, known]) => {
      const { found, request_id, carried, since, seen_at, fixed_at } = known;
      const judged = judge.of(request_id, found);
      const wasRated = hasEnded(known) && known.severity !== found.severity;
      return {
        identity,
        finding: found.id,
        subject: storable(found.subject ?? ''),
        request_id,
        state: stateOf(known, judged),
        severity: wasRated ? known.severity : judged.severity,
        own_severity: found.severity,
        policy: judged.rule?.rating ?? null,
        found: toJson(found),
        carried,
        since,
        seen_at,
        fixed_at,
      };
    });
    const open = findings.filter(({ state }) => state === 'open');
    const counts = countsOf(open.map(({ severity }) => severity));
    const trouble = troubleOf(open);
    const software = [...this.software.values()];
    const versionOf = (item: Item | undefined): string | null =>
      item && isVersion(item.version) ? item.version : null;
    const result = this.latest?.result ?? 'none';
    return {
      head: {
        ...counts,
        result,
        reason: this.latest?.reason ?? null,
        trouble,
        no_longer_seen: findings.filter(({ state }) => state === 'no_longer_seen').length,
        carried: open.filter(({ carried }) => carried === 1).length,
        weight: weightOf(counts, trouble !== null, result === 'assessed'),
        checked_at: this.latest?.at ?? null,
        ...this.assessed,
        baseline_id: this.baselineId,
        php: versionOf(software.find(isPhp)),
        wordpress: versionOf(software.find(isWordPress)),
        ...this.certificate,
      },
      runs: [
        ...this.earlier.map(({ point, open: then }) => {
          const rated = then.flatMap(({ request_id, found, carried }) => {
            const { state, isClosed, severity } = judge.of(request_id, found);
            return state === 'open' && !isClosed ? { finding: found.id, severity, carried } : [];
          });
          const severities = rated.map(({ severity }) => severity);
          return { ...point, trouble: troubleOf(rated), ...countsOf(severities) };
        }),
        ...(this.latest ? [{ ...this.latest, trouble, ...counts }] : []),
      ],
      findings,
      software,
    };
  }

  /** Compares the check with the site as it was. A change that was accepted is over, and not fixed. */
  private follow({ id, checked }: Run): Checked | null {
    const { baseline, accepted } = this.past;
    const seenIn = this.findings.get(SITE_CHANGED)?.request_id ?? Infinity;
    if (accepted.some((each) => seenIn <= each && each <= id)) this.findings.delete(SITE_CHANGED);
    if (checked === null) return null;
    const followed = followSite(baseline, id, checked, accepted);
    this.past.baseline = followed.baseline;
    this.baselineId = followed.baseline?.id ?? null;
    return followed.checked;
  }

  private unended(): Known[] {
    return [...this.findings.values()].filter((known) => !hasEnded(known));
  }

  private open(found: Found, seen: Pick<Known, 'request_id' | 'seen_at'>, since: number): void {
    const stored = this.findings.get(keyOf(found));
    const known = stored && !hasEnded(stored) ? stored : undefined;
    const worseAt = known && worstFirst(found, known.found) < 0 ? since : known?.found.worseAt;
    this.findings.set(keyOf(found), {
      ...seen,
      found: worseAt === undefined ? found : { ...found, worseAt },
      state: 'open',
      severity: found.severity,
      carried: seen.request_id === this.latest?.request_id ? 0 : 1,
      since: known?.since ?? since,
      fixed_at: null,
    });
  }
}

function hasEnded({ state }: Known): boolean {
  return state === 'fixed' || state === 'withdrawn';
}

function stateOf(known: Known, { state, isClosed }: Judgement): Known['state'] {
  if (hasEnded(known)) return known.state;
  if (state !== 'open') return state;
  if (isClosed) return 'dismissed';
  return known.found.noLongerSeen ? 'no_longer_seen' : 'open';
}

function end(known: Known, state: Known['state'], fixed_at: number | null): void {
  Object.assign(known, { state, fixed_at, carried: 0 });
}

function carry(known: Known, isUnseen: boolean): void {
  known.carried = 1;
  known.found = { ...known.found };
  if (isUnseen) known.found.noLongerSeen = true;
  else delete known.found.noLongerSeen;
}

function asOpen(known: Known): OpenFinding & { known: Known } {
  const { noLongerSeen } = known.found;
  return { ...openFindingOf(known.found), ...(noLongerSeen && { noLongerSeen }), known };
}

function isWithdrawnBy(sameVersion: Checked, known: Known): boolean {
  return compareFindings([asOpen(known)], sameVersion).withdrawn.length > 0;
}

function keyOf(finding: Parameters<typeof identityOf>[0]): string {
  return storable(identityOf(finding));
}

/** What the latest check saw goes before what it could not assess. */
function troubleOf(
  open: Pick<SiteFindingRow, 'finding' | 'severity' | 'carried'>[],
): string | null {
  const troubles = open.map((row) => ({ ...row, id: row.finding })).filter(isTrouble);
  return sortFindings(troubles).sort((a, b) => a.carried - b.carried)[0]?.id ?? null;
}

function countsOf(severities: (Severity | null)[]): Counts {
  const counts = { critical: 0, high: 0, medium: 0, low: 0, info: 0 };
  for (const severity of severities) if (severity !== null) counts[severity] += 1;
  return counts;
}

/** A trouble outweighs all else. One worse finding outweighs any number of lesser ones, and an unknown site notes alone. */
function weightOf(counts: Counts, isInTrouble: boolean, isAssessed: boolean): number {
  return SEVERITIES.flatMap((severity) =>
    severity === 'info' ? [isAssessed ? 0 : 1, counts.info] : counts[severity],
  ).reduce((weight, count) => weight * 100 + Math.min(count, 99), Number(isInTrouble));
}
