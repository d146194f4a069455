import { type Finding, worstFirst } from '../../../core/assessment';
import {
  compareFindings,
  type Mark,
  openFindingOf,
  identityOf,
  SITE_CHANGED,
  versionBehind,
} from '../../../core/changes';
import { fromFirstFormat } from '../../../core/findings/first-format';
import { ruleFor } from '../../../core/policy';
import { profileOf } from '../../../plugin/contract/profiles';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import { isoTime } from '../../../runtime/time';
import { type RequestRow, requests } from '../../platform/tables/requests';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { findingsIfSound } from '../../authorization/queue/results';
import type { Transaction } from '../../platform/context/transaction';
import { currentPolicy } from '../policy/current';
import { TURNED_OFF } from '../policy/telling';
import { closingOf, dismissalsAt, isClosedAtSite } from './dismissals';
import { earlierKey, type SavedReview } from './reviews';
import type {
  EarlierFinding,
  ReportChanges,
  ReportDocument,
  ReportFinding,
} from '../../platform/tables/report-document';
import type { History } from './history';
import type { Reading } from '../report/reading';
import { findReport } from '../report/reports';
import { titleOf } from '../../../core/checks/explain';
import type { Language } from '../../platform/language/languages';
import { isPhrase } from '../../platform/language/wording';

// A client sees only released reports, so a report is compared with the last of those. What a
// reviewer left out of that one, or a check in between found, was never told and is not brought up.

export interface Comparison extends Required<Omit<ReportChanges, 'text'>> {
  /** The earlier report's, which its titles are in. */
  language: string;
  /** By identity. */
  marks: Map<string, Pick<ReportFinding, 'mark' | 'unread'>>;
  /** What a reviewer added to the earlier report. No machine can tell whether that is fixed. */
  manual: EarlierFinding[];
}

type ReportedRequest = Pick<
  RequestRow,
  'id' | 'started_at' | 'created_at' | 'revoked_at' | 'findings_cleared_at'
>;

/** Null if this contact has had no report on the site, or the last one may no longer be used. */
export async function compareWithLastReport(
  { tx, row: { id, mailbox, site } }: LockedRequest,
  { checked, unaccepted }: History,
): Promise<Comparison | null> {
  const { db } = tx;
  const told: ReportedRequest[] = await requests(db)
    .where({ mailbox, site })
    .where('id', '<', id)
    .whereNotNull('reported_at')
    .orderBy('id', 'desc')
    .select('id', 'started_at', 'created_at', 'revoked_at', 'findings_cleared_at');
  const [last] = told;
  const report = last && isUsable(last) ? await findReport(db, last.id) : undefined;
  if (last === undefined || report === undefined) return null;
  const { document } = report;

  const checks = new Map(
    told.filter(isUsable).map((row) => [isoTime(row.started_at ?? row.created_at), row.id]),
  );
  const listed = listedIn(document, await storedFindings(tx, last.id));
  const carried: EarlierFinding[] = [];
  const { notAssessed = [], noLongerSeen } = document.changes ?? {};
  for (const finding of [...notAssessed, ...(noLongerSeen ?? [])]) {
    const check = checks.get(finding.seenAt);
    // A title is carried on only while the check that last saw it is itself kept.
    if (check === undefined) continue;
    carried.push(noLongerSeen ? finding : await withVersion(tx, check, finding));
  }
  const seenIn = ({ seenAt }: EarlierFinding): number => checks.get(seenAt) ?? id;
  const earlier = [...listed, ...carried].filter((finding) =>
    // A change that was accepted is over, and not fixed.
    finding.id === SITE_CHANGED ? unaccepted.has(seenIn(finding)) : !isManual(finding),
  );
  const { rules } = await currentPolicy(db);
  const { present, ...gone } = compareFindings(
    earlier.filter((finding) => ruleFor(rules, finding)?.rating !== 'off'),
    checked,
  );
  // What a check finds once it is on again may have been there all along.
  const wereOff = document.notChecked.filter(({ reason }) => reason === TURNED_OFF);
  const comparable = present.filter(({ finding }) => !wereOff.some((off) => off.id === finding.id));

  // What this review closes stays listed, so that it can be undone there.
  const closings = (await dismissalsAt(db, [site])).filter(
    (each) => each.made_in !== id || isClosedAtSite(each),
  );
  const isOpen = (finding: EarlierFinding): boolean =>
    !closingOf(closings, seenIn(finding), finding);
  return {
    since: document.checkedAt,
    language: document.language,
    marks: new Map(
      comparable.map(({ finding, mark }) => [
        identityOf(finding),
        { mark, ...(finding.unread && { unread: finding.unread }) },
      ]),
    ),
    fixed: gone.fixed.map((finding) => seenAs(finding, false)),
    withdrawn: gone.withdrawn.map((finding) => seenAs(finding, false)),
    noLongerSeen: gone.noLongerSeen.filter(isOpen).map((finding) => seenAs(finding, true)),
    notAssessed: gone.notAssessed.filter(isOpen).map((finding) => seenAs(finding, false)),
    manual: listed.filter(isManual),
  };
}

/** What the scanner found in a check. The advisories' findings are not stored. */
async function storedFindings({ db, ctx }: Transaction, id: number): Promise<Finding[]> {
  const result = (await findingsIfSound(ctx.log, db, id))?.result;
  return isSiteResult(result) ? result.assessment.findings : [];
}

function listedIn(document: ReportDocument, stored: Finding[]): EarlierFinding[] {
  const evidenceOf = new Map(stored.map((each) => [identityOf(each), each.evidence]));
  return document.findings.map((finding) => {
    const shown = asFinding(finding);
    const evidence = evidenceOf.get(identityOf(shown)) ?? shown.evidence;
    const open = openFindingOf({ ...shown, evidence, unread: finding.unread });
    // The evidence is in the agency's own words here.
    const version = finding.group === 'vulnerability' && versionBehind(open, document);
    return {
      ...open,
      ...(version && { version }),
      ...(profileOf(document)?.scan === 'header' && !isManual(finding) && { byVerdict: true }),
      title: finding.title,
      seenAt: document.checkedAt,
    };
  });
}

/** A report of release 0.2.0 carried findings on without their version. The one that listed them has it. */
async function withVersion(
  tx: Transaction,
  id: number,
  finding: EarlierFinding,
): Promise<EarlierFinding> {
  const report = await findReport(tx.db, id);
  const listed = report ? listedIn(report.document, await storedFindings(tx, id)) : [];
  return listed.find((each) => earlierKey(each) === earlierKey(finding)) ?? finding;
}

function seenAs(finding: EarlierFinding, isUnseen: boolean): EarlierFinding {
  const marked = { ...finding };
  if (isUnseen) marked.noLongerSeen = true;
  else delete marked.noLongerSeen;
  return marked;
}

export function withMarks(reading: Reading, comparison: Comparison | null): Reading {
  const findings = reading.findings.map((finding, index) => {
    const marked = comparison?.marks.get(identityOf(reading.unworded[index] as Finding));
    return { ...finding, ...marked };
  });
  return { ...reading, findings };
}

/** Once the reviewer's findings have joined: one is still present if its title is the same. */
export function withChanges(
  reading: Reading,
  comparison: Comparison | null,
  { decisions }: SavedReview,
  language: Language,
): Reading {
  if (comparison === null) return reading;
  const { since, fixed, withdrawn, manual } = comparison;
  const titles = reading.findings.filter(isManual).map(({ title }) => title);
  const isListed = (finding: EarlierFinding): boolean => !decisions[earlierKey(finding)];
  const notAssessed = stillOpen(comparison, titles).filter(isListed);
  const noLongerSeen = comparison.noLongerSeen.filter(isListed);
  const worded = (finding: EarlierFinding): EarlierFinding =>
    retitled(finding, comparison, language);
  const markOf = ({ title }: ReportFinding): Mark =>
    manual.some((earlier) => isSameTitle(earlier.title, title)) ? 'still_present' : 'new';
  return {
    ...reading,
    findings: reading.findings.map((finding) =>
      isManual(finding) ? { ...finding, mark: markOf(finding) } : finding,
    ),
    changes: {
      since,
      fixed: fixed.map(worded),
      withdrawn: withdrawn.map(worded),
      noLongerSeen: noLongerSeen.map(worded),
      notAssessed: notAssessed.map(worded),
    },
  };
}

/** For a reader of another language than the earlier report's. What a reviewer wrote stays as it is. */
export function retitled(
  finding: EarlierFinding,
  comparison: Comparison,
  { tag, say }: Language,
): EarlierFinding {
  if (comparison.language === tag || !isPhrase(`finding.${finding.id}.title`)) return finding;
  return { ...finding, title: titleOf(finding, say) };
}

/** What was not assessed, with the earlier reviewer's findings that this one has not repeated. */
export function stillOpen(comparison: Comparison, manualTitles: string[]): EarlierFinding[] {
  const unrepeated = comparison.manual.filter(
    (earlier) => !manualTitles.some((title) => isSameTitle(earlier.title, title)),
  );
  return [...comparison.notAssessed, ...unrepeated].sort(worstFirst);
}

function isSameTitle(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** Erasure revokes, even where a hold keeps the findings. */
function isUsable({ revoked_at, findings_cleared_at }: ReportedRequest): boolean {
  return revoked_at === null && findings_cleared_at === null;
}

function isManual({ id }: { id: string }): boolean {
  return id === 'manual';
}

function asFinding(finding: ReportFinding): Finding {
  const { id, severity, evidence, subject, kind, resources, fixedIn } = finding;
  return fromFirstFormat({
    id,
    severity,
    evidence,
    ...(subject !== null && { subject }),
    ...(kind && { kind }),
    ...(resources && { resources }),
    ...(fixedIn && { fixedIn }),
  });
}
