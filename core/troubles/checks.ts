import {
  type Answered,
  type Check,
  type CheckOutcome,
  examples,
  type Found,
  type SitePage,
} from '../checks/check';
import type { Followed, ScriptFile } from '../checks/further';
import { passedIfAllRead } from '../checks/site-page';
import { plainText } from '../page-content';
import type { Observation } from '../observation';
import type { Trouble, TroubleId } from './answer';
import { findForward } from './forward';
import { quoted } from './quote';
import type { Reading } from './reading';
import type { PageScripts } from './scripts/page-scripts';
import { findHiddenFrames } from './signs/hidden-frames';
import { findCompromisedHosts, findDisguisedHosts, hostIn } from './signs/script-hosts';
import { isKnownService } from './signs/services';
import { findSpam } from './signs/spam-content';

const CRITICAL: TroubleId[] = ['site-down', 'site-defaced', 'installer-open'];

/** A trouble as the finding of its id. */
function foundOf({ id, evidence }: Trouble): Found {
  return { severity: CRITICAL.includes(id) ? 'critical' : 'high', evidence };
}

/** For a trouble that was seen where no checks are run. */
export function findingsOfTrouble(trouble: Trouble | null): (Found & { id: TroubleId })[] {
  return trouble === null ? [] : [{ id: trouble.id, ...foundOf(trouble) }];
}

/** The check for one of the things that can answer in a site's place. */
export function answeredWith(
  id: TroubleId,
): (seen: Observation, answered: Answered) => Found | null {
  return ({ beyond }, { trouble }) => {
    if (trouble?.id !== id) return null;
    const found = foundOf(trouble);
    const isOutage = id === 'site-down' && beyond?.firstLook;
    return isOutage ? { ...found, evidence: { ...found.evidence, notes: ['down_twice'] } } : found;
  };
}

/** The same for an inner page. */
export function linkAnsweredWith(id: TroubleId): (link: Followed) => Found | null {
  return ({ answer }) => (answer.kind === 'trouble' && answer.id === id ? foundOf(answer) : null);
}

/** A link may well lead off the site. A whole page whose script takes its readers away is another matter. */
export function checkInnerForward({ answer, reading }: Followed): Found | null {
  if (answer.kind !== 'trouble' || answer.id !== 'redirects-elsewhere' || !reading) return null;
  const { code, host } = answer.evidence;
  const isMeant = code !== 'by_script' || findForward(reading)?.stub || isKnownService(host);
  return isMeant ? null : foundOf(answer);
}

export function checkFileForward({ scripts }: ScriptFile, { reading }: SitePage): Found | null {
  // One in disguise is reported as the script that it is.
  const host = scripts.effects
    .filter(({ kind, always, decoded }) => kind === 'leads' && always && !decoded)
    .flatMap(({ text }) => hostIn(text, reading) ?? [])
    .find((each) => each.includes('.') && reading.isForeign(each) && !isKnownService(each));
  return host === undefined
    ? null
    : foundOf({ id: 'redirects-elsewhere', evidence: { code: 'by_script', host } });
}

export function checkHiddenLinks(site: SitePage): CheckOutcome {
  const links = site.reading.hiddenLinks;
  const [first] = links;
  if (first === undefined) return passedIfAllRead(site);
  const hosts = examples(links.map(({ host }) => host));
  const quote = quoted(plainText(first.text));
  const notes = [`hidden_${first.hiding.way}`, ...(quote === '' ? [] : ['link_reads'])];
  return { severity: 'high', evidence: { code: 'hidden_links', ...hosts, quote, notes } };
}

export function checkSpam(site: SitePage, home?: SitePage): CheckOutcome {
  const spam = findSpam(site.reading, site.reading.hiddenLinks, home?.reading);
  if (spam === null) return passedIfAllRead(site);
  return { severity: 'high', evidence: { code: `spam_${spam.place}`, quote: quoted(spam.quote) } };
}

/** A sign in code: in a page's own, or in a `file` that the page loads. */
type CodeSign = (page: Reading, file?: PageScripts) => Found[];

// One finding for all hosts: attackers change theirs daily, and the old one must not read as fixed.
export const disguisedScripts: CodeSign = (page, file) => {
  const hosts = findDisguisedHosts(page, file);
  if (hosts.length === 0) return [];
  return [{ severity: 'high', evidence: { code: 'disguised_script', ...examples(hosts) } }];
};

export const hiddenFrames: CodeSign = (page, file) => {
  const hosts = findHiddenFrames(page, file);
  if (hosts.length === 0) return [];
  return [{ severity: 'high', evidence: { code: 'hidden_frames', ...examples(hosts) } }];
};

export const compromisedHosts: CodeSign = (page, file) =>
  findCompromisedHosts(page, file).map(({ domain, year }) => ({
    severity: 'high',
    subject: domain,
    evidence: { code: 'compromised_host', domain, year: String(year) },
  }));

/** The parts of a registry entry that look for a sign on every page and in every script file. */
export function inAllCode(
  sign: CodeSign,
): Pick<Check, 'onPage' | 'onScript'> & { run(site: SitePage): CheckOutcome } {
  const run = (site: SitePage): CheckOutcome => {
    const found = sign(site.reading);
    return found.length === 0 ? passedIfAllRead(site) : found;
  };
  return { run, onPage: run, onScript: ({ scripts }, home) => sign(home.reading, scripts) };
}
