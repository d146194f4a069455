import type { AdvisedAssessment, Finding, Severity } from './assessment';

/** All that is remembered of a finding from one check to the next. It holds no evidence. */
export interface OpenFinding {
  id: string;
  subject?: string;
  /** A plugin and a theme can have the same slug. */
  kind?: 'plugin' | 'theme';
  severity: Severity;
}

export type Mark = 'new' | 'still_present';

/** What a comparison reads of an assessment. */
export type Checked = Pick<AdvisedAssessment, 'findings' | 'passed' | 'software'> & {
  advisories: AdvisedAssessment['advisories'] | null;
};

export interface Changes<Earlier> {
  /** This check's findings, but for those that are about the check itself. */
  present: { finding: Finding; mark: Mark }[];
  fixed: Earlier[];
  notAssessed: Earlier[];
  /** What the next check is compared with: all that is present, and all that was not assessed. */
  open: (Earlier | OpenFinding)[];
}

/** These say how far the check got. They are no faults, so they are neither new nor fixed. */
const ABOUT_THE_CHECK = new Set(['page-not-assessed', 'page-cut']);

/** These checks are listed only when they find something. They were made if these others passed. */
const MADE_WITH = new Map([
  ['certificate-chain-incomplete', ['certificate-invalid']],
  ['https-redirect-detour', ['https-redirect-missing']],
  ['https-redirect-other-host', ['https-redirect-missing', 'hsts-missing']],
]);

/** These rest on versions in the page, which the unread part of a cut page may contradict. */
const NEED_WHOLE_PAGE = new Set(['wordpress-outdated', 'component-vulnerable']);

const COMPONENT_KIND = /^(?:The page loads|Every version of) the (plugin|theme) /;

export function openFindingOf({ id, subject, severity, evidence }: Finding): OpenFinding {
  const kind = id === 'component-vulnerable' && COMPONENT_KIND.exec(evidence)?.[1];
  return {
    id,
    ...(subject !== undefined && { subject }),
    ...((kind === 'plugin' || kind === 'theme') && { kind }),
    severity,
  };
}

/** The same in every check that makes this finding, whatever its evidence and severity. */
export function identityOf(finding: Finding | OpenFinding): string {
  const { id, kind, subject } = 'evidence' in finding ? openFindingOf(finding) : finding;
  return [id, kind, subject].filter((part) => part !== undefined).join(':');
}

/**
 * Compares a check with what was open before it: `[]` at first, and then the last comparison's
 * `open`. `now` is null for a scan that left no assessment, or one of another profile.
 */
export function compareFindings<Earlier extends OpenFinding>(
  earlier: readonly Earlier[],
  now: Checked | null,
): Changes<Earlier> {
  const found = (now?.findings ?? []).filter(isFault);
  const before = new Set(earlier.map(identityOf));
  const still = new Set(found.map(identityOf));
  const gone = earlier.filter((finding) => isFault(finding) && !still.has(identityOf(finding)));
  const isCleared = now === null ? () => false : clearedBy(now);
  const notAssessed = gone.filter((finding) => !isCleared(finding));
  return {
    present: found.map((finding) => ({
      finding,
      mark: before.has(identityOf(finding)) ? 'still_present' : 'new',
    })),
    fixed: gone.filter(isCleared),
    notAssessed,
    open: [...found.map(openFindingOf), ...notAssessed],
  };
}

export function isFault({ id }: { id: string }): boolean {
  return !ABOUT_THE_CHECK.has(id);
}

/** Whether the very check behind a finding that is not there now was made. */
function clearedBy({ passed, software, advisories }: Checked): (finding: OpenFinding) => boolean {
  const feedIsCurrent = advisories?.components?.stale === false;
  const withVersion = new Set(
    software.flatMap(({ kind, name, version }) =>
      /^v?\d/i.test(version ?? '') ? `${kind}:${name}` : [],
    ),
  );
  return ({ id, kind, subject }) => {
    if (!passed.includes('page-not-assessed')) return false;
    if (NEED_WHOLE_PAGE.has(id) && !passed.includes('page-cut')) return false;
    // One outcome stands for all plugins and themes, so it says nothing about this one.
    if (id === 'component-vulnerable')
      return feedIsCurrent && withVersion.has(`${String(kind)}:${String(subject)}`);
    return (MADE_WITH.get(id) ?? [id]).every((check) => passed.includes(check));
  };
}
