import { checkEach, type ItemCheckId } from '../advisories/item-checks';
import { checkPhpFixes, checkPhpSupport } from '../advisories/php';
import { checkWordPress } from '../advisories/wordpress';
import { type Assessment, isWordPress } from '../assessment';
import { checkExpiry, checkRenewal, ofMail } from '../domain/checks';
import {
  checkDmarcEnforced,
  checkDmarcPresent,
  checkDmarcValid,
  checkMailServers,
  checkSpfClosed,
  checkSpfPresent,
  checkSpfValid,
} from '../domain/mail';
import { steadyAddresses, steadyCookies, steadyErrors } from '../findings/steady';
import {
  answeredWith,
  checkFileForward,
  checkHiddenLinks,
  checkInnerForward,
  checkSpam,
  compromisedHosts,
  disguisedScripts,
  hiddenFrames,
  inAllCode,
  linkAnsweredWith,
} from '../troubles/checks';
import { checkCloaking, findSearchForward } from '../troubles/cloaking';
import { checkBlip, checkSpeed } from './availability';
import {
  checkCertificate,
  checkCertificateChain,
  checkCertificateExpiry,
  checkTlsVersion,
} from './certificate';
import { type Check, NOT_ASSESSED, type SitePage } from './check';
import { checkCookieHttpOnly, checkCookieSameSite, checkCookieSecure } from './cookies';
import { checkCors, checkIsolation } from './cross-origin';
import { checkCspPresent, checkCspStrength } from './csp';
import {
  checkDebugOutput,
  checkDirectoryListing,
  checkErrorPage,
  checkVersionDisclosure,
} from './exposure';
import { checkFraming } from './framing';
import { onEveryHost } from './hosts';
import { checkHstsLength, checkHstsPresent, hstsOnEveryHost } from './hsts';
import {
  checkDowngrade,
  checkHttps,
  checkHttpsRedirect,
  checkRedirectDetour,
  checkRedirectHost,
} from './https';
import { checkLinks } from './links';
import { checkNosniff } from './nosniff';
import { checkReferrer } from './referrer';
import { checkForms, checkIntegrity, checkMixedContent, namesNoPinnable } from './resources';
import { checkSearchVisibility } from './search';
import { checkStaging } from './staging';
import { checkTwin } from './twin';
import type { FindingPhrase } from './wording';

type IdsWith<
  Part extends string,
  Phrase = FindingPhrase,
> = Phrase extends `finding.${infer Id}.${Part}` ? Id : never;

/** An entry without its wording does not compile, and neither does wording without its entry. */
export type CheckId = Extract<
  Extract<IdsWith<'name'>, IdsWith<'title'>>,
  Extract<IdsWith<'why'>, IdsWith<'fix'>>
>;

/** A check that has no words for a pass must say which passes show that it was made. */
type Registry = {
  [Id in CheckId]: Id extends IdsWith<'passed'> ? Check : Check & { madeWith: CheckId[] };
};

const HEADER = {
  needs: 'page',
  group: 'header',
  section: 'protections',
  fixer: 'developer',
  action: 'headers',
} as const;
const COOKIE = {
  needs: 'page',
  group: 'other',
  section: 'protections',
  fixer: 'developer',
  action: 'cookies',
  steady: steadyCookies,
} as const;
const CONTENT = {
  needs: 'page',
  group: 'other',
  section: 'protections',
  fixer: 'developer',
} as const;
const TRANSPORT = { group: 'other', section: 'protections', fixer: 'host' } as const;
const SIGN = { needs: 'page', group: 'trouble', section: 'site', fixer: 'developer' } as const;
const STAND_IN = {
  needs: 'observation',
  group: 'trouble',
  section: 'site',
  fixer: 'host',
} as const;
const DOMAIN = { needs: 'observation', group: 'other', section: 'domain', fixer: 'host' } as const;
const OWN_PAGE: CheckId[] = ['page-not-assessed'];
const ADVISORY = { needs: 'advisories', group: 'vulnerability', section: 'software' } as const;

const HSTS = { 'Strict-Transport-Security': 'max-age=31536000' };
// Report-only, because a pasted policy that is enforced at once would break most sites.
const CSP = {
  'Content-Security-Policy-Report-Only': "script-src 'self'; object-src 'none'; base-uri 'self'",
};

const onEach =
  (id: ItemCheckId): Extract<Check, { needs: 'advisories' }>['run'] =>
  ({ software }, data, now) =>
    checkEach(id, software, data, now);
const runsWordPress = ({ platform, software }: Assessment): boolean =>
  platform.wordpress || software.some(isWordPress);

/** Every check, in the order in which results list them. */
export const CHECKS: Registry = {
  'site-down': { ...STAND_IN, run: answeredWith('site-down'), madeWith: OWN_PAGE },
  'site-defaced': {
    ...STAND_IN,
    run: answeredWith('site-defaced'),
    onAnswer: linkAnsweredWith('site-defaced'),
    madeWith: OWN_PAGE,
  },
  'installer-open': {
    ...STAND_IN,
    run: answeredWith('installer-open'),
    onAnswer: linkAnsweredWith('installer-open'),
    madeWith: OWN_PAGE,
  },
  'site-placeholder': {
    ...STAND_IN,
    run: answeredWith('site-placeholder'),
    fixer: 'you',
    madeWith: OWN_PAGE,
  },
  'redirects-elsewhere': {
    ...STAND_IN,
    run: answeredWith('redirects-elsewhere'),
    onAnswer: checkInnerForward,
    onScript: checkFileForward,
    madeWith: OWN_PAGE,
  },
  'site-changed': {
    needs: 'history',
    group: 'trouble',
    section: 'site',
    fixer: 'you',
    madeWith: OWN_PAGE,
  },
  'address-changed': {
    needs: 'history',
    group: 'trouble',
    section: 'site',
    fixer: 'you',
    madeWith: OWN_PAGE,
  },
  cloaking: {
    ...SIGN,
    needs: 'site',
    run: checkCloaking,
    onPage: ({ reading }) => findSearchForward(reading, reading.scripts),
    onScript: ({ scripts }, home) => findSearchForward(home.reading, scripts),
  },
  'script-suspicious': { ...SIGN, ...inAllCode(disguisedScripts) },
  'frame-hidden': { ...SIGN, ...inAllCode(hiddenFrames) },
  'hidden-links': { ...SIGN, run: checkHiddenLinks, onPage: checkHiddenLinks },
  'spam-content': { ...SIGN, run: (home: SitePage) => checkSpam(home), onPage: checkSpam },
  'script-host-compromised': { ...SIGN, ...inAllCode(compromisedHosts) },

  'page-not-assessed': {
    needs: 'observation',
    run: (_observation, { whyNotOwn }) =>
      whyNotOwn === null ? 'passed' : { severity: 'info', evidence: whyNotOwn },
    group: 'coverage',
    section: 'site',
    fixer: 'you',
  },
  'page-cut': {
    needs: 'page',
    run: (_site, { page }) =>
      page?.cut
        ? { severity: 'info', evidence: { code: 'page_cut', bytes: page.body.length } }
        : 'passed',
    group: 'coverage',
    section: 'site',
    fixer: 'developer',
    steady: () => '',
  },
  'site-blip': {
    needs: 'observation',
    run: checkBlip,
    group: 'coverage',
    section: 'site',
    fixer: 'host',
    madeWith: OWN_PAGE,
  },

  'link-broken': {
    ...CONTENT,
    section: 'site',
    needs: 'site',
    run: checkLinks,
    fixer: 'you',
    action: 'links',
  },
  'staging-address': { ...CONTENT, section: 'site', run: checkStaging, onPage: checkStaging },
  'answer-slow': {
    ...CONTENT,
    section: 'site',
    needs: 'site',
    run: (_home, { seen }) => checkSpeed(seen),
    fixer: 'host',
  },

  'https-missing': {
    ...TRANSPORT,
    perHost: true,
    needs: 'observation',
    run: (observation, { site }) => checkHttps(observation, site?.url ?? null),
  },
  'https-redirect-missing': {
    ...TRANSPORT,
    needs: 'observation',
    // Whatever stood in for the page has probably answered the plain request too.
    run: (observation, { site }) =>
      observation.page && !site ? NOT_ASSESSED : checkHttpsRedirect(observation),
    action: 'redirect',
    snippets: {
      apache:
        'RewriteEngine On\nRewriteCond %{HTTPS} off\nRewriteRule ^ https://%{HTTP_HOST}%{REQUEST_URI} [R=301,L]',
      nginx:
        'server {\n    listen 80;\n    server_name {hosts};\n    return 301 https://$host$request_uri;\n}',
      // A CDN may speak plain HTTP to the server, which would then redirect for ever.
      cdn: null,
    },
  },
  'https-redirect-detour': {
    ...TRANSPORT,
    needs: 'observation',
    run: (observation, { site }) => site && checkRedirectDetour(observation),
    action: 'redirect',
    madeWith: ['https-redirect-missing'],
  },
  'https-redirect-other-host': {
    ...TRANSPORT,
    needs: 'observation',
    run: (observation, { site }) => site && checkRedirectHost(observation, site),
    action: 'redirect',
    madeWith: ['https-redirect-missing', 'hsts-missing'],
  },
  'https-downgrade': {
    ...TRANSPORT,
    needs: 'observation',
    run: checkDowngrade,
    action: 'redirect',
    madeWith: ['https-missing'],
  },
  'twin-broken': {
    ...TRANSPORT,
    section: 'site',
    perHost: true,
    needs: 'observation',
    run: checkTwin,
    madeWith: ['page-not-assessed'],
  },
  'certificate-invalid': {
    ...TRANSPORT,
    section: 'site',
    perHost: true,
    needs: 'observation',
    run: (observation) => onEveryHost(observation, checkCertificate),
    action: 'certificate',
  },
  'certificate-chain-incomplete': {
    ...TRANSPORT,
    section: 'site',
    perHost: true,
    needs: 'observation',
    run: (observation) => onEveryHost(observation, checkCertificateChain),
    madeWith: ['certificate-invalid'],
  },
  'certificate-expiring': {
    ...TRANSPORT,
    section: 'site',
    perHost: true,
    needs: 'observation',
    run: (observation, { asOf }) =>
      onEveryHost(observation, (host) => checkCertificateExpiry(host, asOf)),
    action: 'certificate',
    steady: (text) => text.replace(/, with \d+ of its .*/, ''),
  },
  'tls-old': {
    ...TRANSPORT,
    perHost: true,
    needs: 'observation',
    run: (observation) => onEveryHost(observation, checkTlsVersion),
    snippets: {
      apache: 'SSLProtocol -all +TLSv1.2 +TLSv1.3',
      nginx: 'ssl_protocols TLSv1.2 TLSv1.3;',
    },
  },

  'version-disclosed': {
    ...CONTENT,
    section: 'software',
    run: checkVersionDisclosure,
    fixer: 'host',
    snippets: {
      apache: 'ServerTokens Prod\nHeader unset X-Powered-By\nHeader always unset X-Powered-By',
      nginx:
        'server_tokens off;\nfastcgi_hide_header X-Powered-By;\nproxy_hide_header X-Powered-By;',
      any: 'expose_php = Off',
    },
  },
  'hsts-missing': {
    ...HEADER,
    run: hstsOnEveryHost(checkHstsPresent),
    perHost: true,
    headers: HSTS,
    // The page may have been mended while another host still keeps this from passing.
    madeWith: ['hsts-short'],
  },
  'hsts-short': { ...HEADER, run: hstsOnEveryHost(checkHstsLength), perHost: true, headers: HSTS },
  'csp-missing': { ...HEADER, run: checkCspPresent, headers: CSP },
  'csp-unsafe': { ...HEADER, run: checkCspStrength, headers: CSP },
  'framing-allowed': {
    ...HEADER,
    run: checkFraming,
    headers: { 'X-Frame-Options': 'SAMEORIGIN' },
    steady: (text) => text.replace(/'nonce-[^']*'/g, ''),
  },
  'nosniff-missing': {
    ...HEADER,
    run: checkNosniff,
    headers: { 'X-Content-Type-Options': 'nosniff' },
  },
  'referrer-unsafe': {
    ...HEADER,
    run: checkReferrer,
    headers: { 'Referrer-Policy': 'strict-origin-when-cross-origin' },
  },
  'cross-origin-isolation': {
    ...HEADER,
    run: checkIsolation,
    headers: {
      'Cross-Origin-Opener-Policy': 'same-origin-allow-popups',
      'Cross-Origin-Resource-Policy': 'same-site',
    },
  },
  'cookie-not-secure': {
    ...COOKIE,
    run: checkCookieSecure,
    snippets: { any: 'session.cookie_secure = 1' },
  },
  'cookie-not-httponly': {
    ...COOKIE,
    run: checkCookieHttpOnly,
    snippets: { any: 'session.cookie_httponly = 1' },
  },
  'cookie-samesite': {
    ...COOKIE,
    run: checkCookieSameSite,
    snippets: { any: 'session.cookie_samesite = Lax' },
  },
  'cors-open': { ...CONTENT, run: checkCors },
  'sri-missing': {
    ...CONTENT,
    run: checkIntegrity,
    onPage: checkIntegrity,
    steady: steadyAddresses,
    isWithdrawn: namesNoPinnable,
  },
  'mixed-content': {
    ...CONTENT,
    run: checkMixedContent,
    onPage: checkMixedContent,
    steady: steadyAddresses,
  },
  'form-insecure': { ...CONTENT, run: checkForms, onPage: checkForms, steady: steadyAddresses },
  'debug-output': {
    ...CONTENT,
    section: 'software',
    needs: 'observation',
    run: (_observation, answered) => checkDebugOutput(answered),
    onPage: (site) => checkDebugOutput({ site }),
    onAnswer: checkErrorPage,
    steady: steadyErrors,
    snippets: { wordpress: "define( 'WP_DEBUG', false );", any: 'display_errors = Off' },
  },
  'search-blocked': {
    ...CONTENT,
    section: 'site',
    needs: 'observation',
    run: (observation, { site }) => checkSearchVisibility(observation, site),
    fixer: ({ wordpress }) => (wordpress ? 'you' : 'developer'),
  },
  'directory-listing': {
    ...CONTENT,
    section: 'software',
    run: checkDirectoryListing,
    onPage: checkDirectoryListing,
    fixer: 'host',
    snippets: { apache: 'Options -Indexes', nginx: 'autoindex off;' },
  },

  'domain-expiring': { ...DOMAIN, run: checkExpiry, fixer: 'you' },
  'nameservers-changed': { ...DOMAIN, needs: 'history', fixer: 'you' },
  'caa-blocks-renewal': { ...DOMAIN, run: checkRenewal },
  'mx-broken': { ...DOMAIN, run: ofMail(checkMailServers) },
  'spf-missing': { ...DOMAIN, run: ofMail(checkSpfPresent) },
  'spf-invalid': { ...DOMAIN, run: ofMail(checkSpfValid) },
  'spf-open': { ...DOMAIN, run: ofMail(checkSpfClosed) },
  'dmarc-missing': { ...DOMAIN, run: ofMail(checkDmarcPresent) },
  'dmarc-invalid': { ...DOMAIN, run: ofMail(checkDmarcValid) },
  'dmarc-weak': { ...DOMAIN, run: ofMail(checkDmarcEnforced) },

  'php-cve': {
    ...ADVISORY,
    run: ({ php }, data, now) => checkPhpFixes(php.version, data, now),
    fixer: 'host',
    action: 'php',
  },
  'php-end-of-life': {
    ...ADVISORY,
    run: ({ php }, data, now) => checkPhpSupport(php.version, data, now),
    fixer: 'host',
    action: 'php',
  },
  'wordpress-outdated': {
    ...ADVISORY,
    run: (seen, data, now) =>
      runsWordPress(seen)
        ? checkWordPress(seen.software.find(isWordPress)?.version ?? null, data.wordpress, now)
        : { reason: 'not_wordpress' },
    fixer: 'you',
  },
  'component-vulnerable': {
    ...ADVISORY,
    run: (seen, data, now) =>
      runsWordPress(seen)
        ? (checkEach('component-vulnerable', seen.software, data, now) ?? {
            reason:
              data.components === null && data.lookups.asOf === null
                ? 'no_feed'
                : 'version_unknown',
          })
        : { reason: 'not_wordpress' },
    fixer: 'you',
  },
  'component-closed': { ...ADVISORY, run: onEach('component-closed'), fixer: 'you' },
  'component-abandoned': { ...ADVISORY, run: onEach('component-abandoned'), fixer: 'you' },
  'component-outdated': { ...ADVISORY, run: onEach('component-outdated'), fixer: 'you' },
  'library-vulnerable': { ...ADVISORY, run: onEach('library-vulnerable'), fixer: 'developer' },
  'cms-end-of-life': { ...ADVISORY, run: onEach('cms-end-of-life'), fixer: 'developer' },
};

export const EVERY_CHECK: [id: string, check: Check][] = Object.entries(CHECKS);

const BY_ID = new Map(EVERY_CHECK);

/** Undefined for a reviewer's finding, and for one from a later release's worker. */
export function checkOf(id: string): Check | undefined {
  return BY_ID.get(id);
}
