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
import { findSpam } from './signs/spam-content';
import { findSpamTerms } from './signs/spam-words';

/** Where honest sites send a phone: to their app, a hosted mobile version, or a question about consent. */
const FOR_PHONES =
  /(^|\.)((apps|itunes)\.apple\.com|play\.google\.com|app\.link|onelink\.me|page\.link|adjust\.com|adj\.st|dudamobile\.com|multiscreensite\.com|ampproject\.org|consent\.(google|yahoo)\.com|privacy-mgmt\.com|consentmanager\.net|cookiebot\.com|onetrust\.com|usercentrics\.eu|contentpass\.net|privacygate\.nl|myprivacy\.dpgmedia\.(nl|be|net))$/;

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

/** The same page can go to all, with a script that picks out those who come from a search. */
export function findSearchForward(page: Reading, { forSearchers }: PageScripts): Found | null {
  const hosts = forSearchers
    .flatMap((address) => hostIn(address, page) ?? [])
    .filter((host) => isStranger(host, page));
  return hosts.length === 0 ? null : found({ code: 'cloaked_by_script', ...examples(hosts) });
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
