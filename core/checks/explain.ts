import {
  type Assessment,
  type Finding,
  HOMEPAGE,
  isSerious,
  type WordedFinding,
  worstFirst,
} from '../assessment';
import {
  type Evidence,
  fillIn,
  type PhraseValues,
  sentencesOf,
  spellOut,
} from '../findings/evidence';
import { FIRST_SENTENCES } from '../findings/first-format';
import { ENGLISH, type InLanguage } from '../language/formats';
import { compileMessage, type Message, type Values } from '../language/message';
import { type Check, clip, type Fixer } from './check';
import { checkOf, EVERY_CHECK } from './registry';
import { setupsOf, snippetFor } from './snippets';
import { sayTerm, sayValue } from './terms';
import { FINDING_WORDING, type FindingPhrase } from './wording';

export interface SayFinding extends InLanguage {
  (phrase: FindingPhrase, values?: Values): string;
}

export interface Explanation {
  title: string;
  why: string;
  fix: string;
  /** Configuration for the server that was seen. It is never translated. */
  snippet: string | null;
  fixer: Fixer;
  group: Check['group'];
}

/** What advice is fitted to. */
export interface AdvisedSite {
  host: string;
  platform: Assessment['platform'];
}

const MAX_PLACES = 5;
const MAX_PLACE_LENGTH = 150;

const english = new Map<FindingPhrase, Message>();

const sayInEnglish: SayFinding = Object.assign(
  (phrase: FindingPhrase, values?: Values) => {
    const message = english.get(phrase) ?? compileMessage(FINDING_WORDING[phrase], ENGLISH);
    english.set(phrase, message);
    return message(values);
  },
  { tag: ENGLISH },
);

/** Programs may read the library's and `--json`'s evidence, so it keeps release 0.2.0's sentences. */
const sayForPrograms: SayFinding = Object.assign(
  (phrase: FindingPhrase, values?: Values) =>
    Object.hasOwn(FIRST_SENTENCES, phrase)
      ? fillIn(FIRST_SENTENCES[phrase as keyof typeof FIRST_SENTENCES], values as PhraseValues)
      : sayInEnglish(phrase, values),
  { tag: ENGLISH },
);

export function sayEvidence(evidence: Evidence, say: SayFinding = sayForPrograms): string {
  const { code, notes, more, ...seen } = evidence;
  const said = Object.entries(seen).map(([name, value = '']): [string, string | number] => [
    name,
    sayValue(say, name, value, name === 'items' && Boolean(more)),
  ]);
  return sentencesOf(
    { code, notes, more, ...Object.fromEntries(said) },
    (each, values) => sayIfKnown(say, `evidence.${each}`, values) ?? spellOut(each, values),
  );
}

export function sayReferences(
  { references = [] }: Pick<Finding, 'references'>,
  say: SayFinding,
): NonNullable<Finding['references']> {
  return references.map(({ label, url }) => ({ label: sayTerm(say, label), url }));
}

/** A finding's evidence, and where it was seen. */
export function sayFound(
  { evidence, resources }: Pick<Finding, 'evidence' | 'resources'>,
  say: SayFinding = sayForPrograms,
): string {
  const what = sayEvidence(evidence, say);
  if (resources === undefined) return what;
  const items = resources
    .slice(0, MAX_PLACES)
    .map((path) => (path === HOMEPAGE ? say('evidence.homepage') : clip(path, MAX_PLACE_LENGTH)));
  const where = sayEvidence({ code: 'seen_on', items, more: resources.length - items.length }, say);
  return `${what}${/[.!?。\p{Pi}\p{Pf}]$/u.test(what) ? '' : '.'} ${where}`;
}

export function worded(finding: Finding, say: SayFinding = sayForPrograms): WordedFinding {
  return { ...finding, evidence: sayFound(finding, say) };
}

export function titleOf(
  { id, subject }: Pick<Finding, 'id' | 'subject'>,
  say: SayFinding = sayInEnglish,
): string {
  return (
    (subject ? sayIfKnown(say, `finding.${id}.title_named`, { subject }) : null) ??
    sayIfKnown(say, `finding.${id}.title`) ??
    say('unknown_finding.title', { id })
  );
}

export function explainFinding(
  finding: Pick<Finding, 'id' | 'subject' | 'fixedIn'> & Partial<Pick<Finding, 'evidence'>>,
  { host, platform }: AdvisedSite,
  say: SayFinding = sayInEnglish,
): Explanation {
  const { id, fixedIn } = finding;
  const check = checkOf(id);
  const { fixer = 'developer', group = 'other' } = check ?? {};
  const part = (name: string): string | null => sayIfKnown(say, `finding.${id}.${name}`);
  const isHeader = check?.headers !== undefined;
  const fix = [
    part(`fix_for.${finding.evidence?.code}`) ?? part('fix') ?? say('unknown_finding.fix'),
    fixedIn === undefined
      ? null
      : (sayIfKnown(say, `finding.${id}.fixed_in`, { version: fixedIn }) ??
        say('finding.fixed_in', { version: fixedIn })),
    ...(isHeader
      ? whereToSetHeader(platform, say)
      : setupsOf(platform).map((s) => part(`fix.${s}`))),
    platform.cdn === null
      ? null
      : sayIfKnown(say, isHeader ? 'header_fix.cdn' : `finding.${id}.fix.cdn`, {
          cdn: platform.cdn,
        }),
  ];
  return {
    title: titleOf(finding, say),
    why: part('why') ?? say('unknown_finding.why'),
    fix: fix.filter((sentence) => sentence !== null).join(' '),
    snippet: check ? snippetFor(check, platform, host) : null,
    fixer: typeof fixer === 'string' ? fixer : fixer(platform),
    group,
  };
}

export function explainPassed(id: string, say: SayFinding = sayInEnglish): string {
  return sayIfKnown(say, `finding.${id}.passed`) ?? say('unknown_finding.passed', { id });
}

export function explainNotChecked(
  { id, reason }: Assessment['notChecked'][number],
  say: SayFinding = sayInEnglish,
): { check: string; reason: string } {
  return {
    check: sayIfKnown(say, `finding.${id}.name`) ?? id,
    reason:
      sayIfKnown(say, `not_checked.${reason}`, { reason }) ?? say('not_checked.other', { reason }),
  };
}

/** How to let the scanner past a firewall that `detectFirewall` named. */
export function explainFirewall(name: string, say: SayFinding = sayInEnglish): string {
  const slug = name.toLowerCase().replace(/[ -]/g, '_');
  return sayIfKnown(say, `firewall.${slug}`, { name }) ?? say('firewall.other', { name });
}

type Rated = Pick<Finding, 'id' | 'severity'>;

/** A broken or tampered site first, then the worst first, then known flaws. Other ties keep their order. */
export function sortFindings<Item extends Rated>(findings: readonly Item[]): Item[] {
  const isFlaw = ({ id }: Rated): boolean => checkOf(id)?.group === 'vulnerability';
  return findings.toSorted(
    (a, b) =>
      Number(isTrouble(b)) - Number(isTrouble(a)) ||
      worstFirst(a, b) ||
      placeOfTrouble(a) - placeOfTrouble(b) ||
      Number(isFlaw(b)) - Number(isFlaw(a)),
  );
}

/** The registry's, so that the report, Sites and the digest lead with the same one. */
function placeOfTrouble(finding: Rated): number {
  return isTrouble(finding) ? EVERY_CHECK.findIndex(([id]) => id === finding.id) : 0;
}

/** One that a reviewer has rated down takes its place among the rest. */
export function isTrouble({ id, severity }: Rated): boolean {
  return checkOf(id)?.group === 'trouble' && isSerious({ severity });
}

function whereToSetHeader(platform: Assessment['platform'], say: SayFinding): string[] {
  const setups = setupsOf(platform);
  if (setups.length === 0) return [say('header_fix')];
  return setups.map((setup) => say(`header_fix.${setup}`));
}

function sayIfKnown(say: SayFinding, phrase: string, values?: PhraseValues): string | null {
  return Object.hasOwn(FINDING_WORDING, phrase) ? say(phrase as FindingPhrase, values) : null;
}
