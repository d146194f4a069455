import { parse } from 'tldts';
import {
  type CheckOutcome,
  examples,
  type Found,
  type KnownEvidence,
  type SitePage,
} from '../checks/check';
import type { Further } from '../checks/further';
import { passedIfAllRead, sitePage } from '../checks/site-page';
import type { Page } from '../observation';
import { plainText } from '../page-content';
import { headerValue } from '../php-verdict';
import { judgeObservation } from './observed';
import { quoted } from './quote';
import type { Reading } from './reading';
import type { PageScripts } from './scripts/page-scripts';
import { findHiddenFrames } from './signs/hidden-frames';
import { findDisguisedHosts, hostIn } from './signs/script-hosts';
import { isKnownService } from './signs/services';
import { findSpam } from './signs/spam-content';
import { findSpamTerms } from './signs/spam-words';

/** Where honest sites send a phone: to their app, a hosted mobile version, or a question about consent. */
const FOR_PHONES =
  /(^|\.)((apps|itunes)\.apple\.com|play\.google\.com|app\.link|onelink\.me|page\.link|adjust\.com|adj\.st|dudamobile\.com|multiscreensite\.com|ampproject\.org|consent\.(google|yahoo)\.com|privacy-mgmt\.com|consentmanager\.net|cookiebot\.com|onetrust\.com|usercentrics\.eu|contentpass\.net|privacygate\.nl|myprivacy\.dpgmedia\.(nl|be|net))$/;

/** Age gates and the like send those whom they turn away to one of these. */
const SEARCH_ENGINES = /^(www\.)?(google|bing|yahoo|duckduckgo)(\.com?)?\.[a-z]{2,3}$/;

const found = (evidence: KnownEvidence): Found => ({ severity: 'high', evidence });

/** What a phone that comes from a search engine gets, and others do not. A difference alone is no sign. */
export function checkCloaking(home: SitePage, { beyond: { fromSearch } }: Further): CheckOutcome {
  const scripted = findSearchForward(home.reading, home.reading.scripts);
  if (fromSearch === null) return scripted ?? { reason: 'search_visit_unread' };
  if (isSameAnswer(fromSearch.page, home.reading.page)) return scripted ?? passedIfAllRead(home);
  const { answer, reading } = judgeObservation(fromSearch);
  if (answer.kind === 'trouble' && answer.id === 'site-defaced')
    return found({ code: 'cloaked_text', quote: answer.evidence.quote });
  if (answer.kind === 'trouble' && answer.id === 'redirects-elsewhere') {
    const { code, host } = answer.evidence;
    if (code !== 'file_forwarded' && isStranger(host, home.reading))
      return found({ code: 'cloaked_forward', items: [host] });
    return scripted ?? { reason: 'mobile_elsewhere' };
  }
  if (answer.kind !== 'own' || !reading?.url)
    return (
      scripted ?? { reason: answer.kind === 'forward' ? 'mobile_elsewhere' : 'search_visit_unread' }
    );

  const sign =
    findAddition(reading, home.reading) ?? scripted ?? findSearchForward(reading, reading.scripts);
  if (sign !== null) return sign;
  return passedIfAllRead(sitePage(reading, reading.url, fromSearch.redirects, home.asOf));
}

/** Most sites give both visitors the very same, which then need not be read twice. */
function isSameAnswer(shown: Page | null, usual: Page): boolean {
  return (
    shown?.status === usual.status &&
    headerValue(shown.headers, 'refresh') === headerValue(usual.headers, 'refresh') &&
    Buffer.compare(shown.body, usual.body) === 0
  );
}

/** The same page can go to all, with a script that picks out phones or those who come from a search. */
export function findSearchForward(page: Reading, scripts: PageScripts): Found | null {
  const strangers = (addresses: string[]): string[] =>
    addresses
      .flatMap((address) => hostIn(address, page) ?? [])
      .filter((host) => isStranger(host, page) && !SEARCH_ENGINES.test(host));
  const hosts = strangers(scripts.forSearchers);
  if (hosts.length > 0) return found({ code: 'cloaked_by_script', ...examples(hosts) });
  const others = strangers(scripts.forPhones).filter((host) => !isKnownService(host));
  return others.length === 0 ? null : found({ code: 'cloaked_for_phones', ...examples(others) });
}

/** The hosts that fill a page with nothing of its own. An app's empty shell has a title, or own files. */
function findFillers({ outline, page }: Reading, home: Reading): string[] {
  const isEmpty = page.status === 200 && outline.title === '' && outline.textLength === 0;
  if (!isEmpty || home.outline.textLength === 0) return [];
  const hosts = outline.resources
    .filter(({ kind }) => kind === 'script' || kind === 'embed')
    .flatMap(({ address }) => home.hostOf(address) ?? []);
  const isOthers = hosts.every((host) => isStranger(host, home));
  return isOthers ? hosts.filter((host) => !isKnownService(host)) : [];
}

/** A sign that only this visitor's page has. What the ordinary one has too is a finding of its own. */
function findAddition(shown: Reading, home: Reading): Found | null {
  const spam = findSpam(shown, shown.hiddenLinks, home);
  if (spam !== null && findSpam(home, home.hiddenLinks) === null)
    return found({ code: 'cloaked_text', quote: quoted(spam.quote) });
  // A mobile version folds away much that the other shows, so hiding alone is not enough.
  const linked = new Set(home.links.map(({ host }) => host));
  const link = shown.hiddenLinks.find(
    ({ host, text }) =>
      !linked.has(host) && findSpamTerms(`${plainText(text)} | ${host}`).length > 0,
  );
  if (link)
    return found({ code: 'cloaked_text', quote: quoted(plainText(link.text) || link.host) });
  const fillers = findFillers(shown, home);
  if (fillers.length > 0) return found({ code: 'cloaked_shell', ...examples(fillers) });
  const hostsOf = (page: Reading): string[] => [
    ...findDisguisedHosts(page),
    ...findHiddenFrames(page),
  ];
  const usual = hostsOf(home);
  const hosts = hostsOf(shown).filter((host) => !usual.includes(host));
  return hosts.length === 0 ? null : found({ code: 'cloaked_code', ...examples(hosts) });
}

function isStranger(host: string, home: Reading): boolean {
  if (!home.isForeign(host) || FOR_PHONES.test(host)) return false;
  // example.mobi beside example.com. Under other endings, anybody can have the same name.
  const [other, own] = [parse(host), parse(home.site)];
  const isMobileName = other.publicSuffix === 'mobi' || /^(m|mobile?)$/.test(other.subdomain ?? '');
  return !(isMobileName && other.domainWithoutSuffix === own.domainWithoutSuffix);
}
