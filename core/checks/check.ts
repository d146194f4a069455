import type { AdvisoryData } from '../advisories/data';
import type { Assessment, Finding, Section } from '../assessment';
import type { Evidence, EvidenceValue } from '../findings/evidence';
import type { Observation } from '../observation';
import type { PageOutline } from '../page-outline';
import type { Header } from '../php-verdict';
import type { Trouble } from '../troubles/answer';
import type { Reading } from '../troubles/reading';
import type { Followed, Further, ScriptFile } from './further';
import type { Policy } from './policies';
import type { FINDING_WORDING, FindingPhrase } from './wording';

type ReasonOf<Phrase> = Phrase extends `not_checked.${infer Reason}` ? Reason : never;
/** A reason cannot be given without wording for it. */
export type Reason = ReasonOf<FindingPhrase>;

type AfterCases<Text> = Text extends `${string}}}${infer Rest}` ? Rest : '';
type NamesIn<Text> = Text extends `${string}{${infer Head}}${infer Rest}`
  ? Head extends `${infer Name}, ${infer Format}`
    ? Name | NamesIn<Format extends `${string}{${string}` ? AfterCases<Rest> : Rest>
    : Head | NamesIn<Rest>
  : never;
type EvidenceOf<Phrase extends FindingPhrase> = Phrase extends `evidence.${infer Code}`
  ? { code: Code } & Record<NamesIn<(typeof FINDING_WORDING)[Phrase]>, EvidenceValue>
  : never;
/** Evidence cannot be given without wording for its code, or without a value that the wording needs. */
export type KnownEvidence = Evidence & EvidenceOf<FindingPhrase>;

export type Found = Omit<Finding, 'id' | 'evidence'> & { evidence: KnownEvidence };

/** Several findings of one check differ in their subject. */
export type CheckOutcome = 'passed' | { reason: Reason } | Found | Found[];

export const NOT_ASSESSED: CheckOutcome = { reason: 'page_not_assessed' };

/** A page that is the site's own, read once for all checks. */
export interface SitePage {
  url: URL;
  isHttps: boolean;
  headers: readonly Header[];
  /** The value of a header, with repeated lines joined. */
  header: (name: string) => string;
  askedAs: string | undefined;
  redirects: NonNullable<Observation['redirects']>;
  outline: PageOutline;
  reading: Reading;
  /** The enforced Content Security Policies. */
  policies: Policy[];
  /** Why the outline may lack something that the page has. */
  gap: 'not_html' | 'page_cut' | 'page_too_complex' | null;
  asOf: Date;
}

/** What was decided about the homepage before any check ran. */
export interface Answered {
  /** Null unless it is the site's own page. */
  site: SitePage | null;
  whyNotOwn: KnownEvidence | null;
  /** What answered in the site's place, if that is known. */
  trouble: Trouble | null;
  /** The page, where a fatal PHP error is all that the site gave. */
  errorPage?: PageOutline;
  asOf: Date;
}

export type Setup = 'apache' | 'nginx' | 'wordpress';
export type Fixer = 'you' | 'host' | 'developer';

/** A run that gives null is left out of the results. */
type Run =
  | { needs: 'observation'; run(seen: Observation, answered: Answered): CheckOutcome | null }
  /** Run only on the site's own page. */
  | { needs: 'page'; run(site: SitePage, seen: Observation): CheckOutcome | null }
  /** The same, but left out under a profile that reads only the homepage. */
  | { needs: 'site'; run(home: SitePage, further: Further): CheckOutcome }
  /** Run outside the sandbox, whenever a result is read. */
  | {
      needs: 'advisories';
      run(seen: Assessment, data: AdvisoryData, now: Date): CheckOutcome | null;
    }
  /** Raised by comparing a check with the site's earlier ones. */
  | { needs: 'history' };

/** One entry of the registry. */
export type Check = Run & {
  /** `trouble` leads every list. `coverage` says how far the check got, and is no fault of the site. */
  group: 'trouble' | 'vulnerability' | 'header' | 'other' | 'coverage';
  section: Section;
  fixer: Fixer | ((platform: Assessment['platform']) => Fixer);
  /** How it judges each of the site's own inner pages, whatever stood in for one, and each script file. */
  onPage?: (page: SitePage, home: SitePage) => CheckOutcome | null;
  onAnswer?: (link: Followed) => Found | null;
  onScript?: (file: ScriptFile, home: SitePage) => Found | Found[] | null;
  /** Findings that one piece of work mends share this, and are one item of advice. */
  action?: 'headers' | 'cookies' | 'php' | 'certificate' | 'redirect' | 'links';
  /** It was made if these passed. A check that is listed only when it finds something needs this. */
  madeWith?: string[];
  /** It judges each host on the way to the page. A finding's subject is then a host. */
  perHost?: true;
  /** Takes out of the evidence what varies between visits, so that a dismissal lasts. */
  steady?: (evidence: string) => string;
  /** Whether an earlier release raised this finding for something that the check now lets pass. */
  isWithdrawn?: (finding: Finding) => boolean;
  /** The headers that mend it. */
  headers?: Record<string, string>;
  /** Configuration that mends it. `{hosts}` stands for the site's names; null says to offer none. */
  snippets?: Partial<Record<Setup | 'cdn' | 'any', string | null>>;
};

const MAX_EXAMPLES = 5;
const MAX_EXAMPLE_LENGTH = 300;

export function findingsIn(outcome: CheckOutcome | null): Found[] {
  return outcome === null || outcome === 'passed' || 'reason' in outcome ? [] : [outcome].flat();
}

/** Finding nothing is a pass only if there was nowhere left to look. */
export function passedIfWhole({ gap }: SitePage): CheckOutcome {
  return gap === null ? 'passed' : { reason: gap };
}

/** Earlier groups come first. Which few of many are shown does not depend on the page's order. */
export function examples(...groups: string[][]): { items: string[]; more?: number } {
  const isTooMany = new Set(groups.flat()).size > MAX_EXAMPLES;
  const distinct = [...new Set(groups.flatMap((items) => (isTooMany ? items.toSorted() : items)))];
  const shown = distinct.slice(0, MAX_EXAMPLES).map((item) => clip(item, MAX_EXAMPLE_LENGTH));
  const more = distinct.length - shown.length;
  return { items: shown, ...(more > 0 && { more }) };
}

/** Makes a site's text fit on one line of a given length, with nothing that steers a display. */
export function clip(text: string, length: number): string {
  const fitted = text.length > length ? `${text.slice(0, length - 1)}…` : text;
  return fitted.replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/gu, ' ');
}

export function headerLines(headers: readonly Header[], name: string): string[] {
  return headers.filter(([given]) => given.toLowerCase() === name).map(([, value]) => value);
}

/** The members of a comma-separated header, in lower case. */
export function tokensOf(value: string): string[] {
  return value.split(',').map((token) => token.trim().toLowerCase());
}
