import type { Finding } from '../assessment';

const RANDOM_RUN = /(?=[a-f]*\d)[\da-f]{8}[\da-f-]*|\d{5,}/gi;
const BUNDLE_HASH = /(?<=[./_-])(?=[a-z]*\d)[a-z\d]{8,}(?=(\.(min|chunk|bundle))?\.(m?js|css)\b)/gi;
const NUMBERED_COOKIE = /\b(ASPSESSIONID|incap_ses_)\w+/g;

const withoutRandomRuns = (text: string): string => text.replace(RANDOM_RUN, '#');

const steadyCookies = (text: string): string =>
  withoutRandomRuns(text.replace(NUMBERED_COOKIE, '$1'));

/** The host stays as it is: another one is another party. */
const steadyAddresses = (text: string): string =>
  text.replace(
    /(https?:\/\/[^\s/]+)(\S*)/g,
    (_address, origin: string, path: string) =>
      origin + withoutRandomRuns(path.replace(/;jsessionid=[^,/]*/i, '').replace(BUNDLE_HASH, '#')),
  );

/** By check: takes out of its evidence what varies from one day or visit to the next. */
const STEADY = new Map<string, (evidence: string) => string>([
  ['certificate-expiring', (text) => text.replace(/, with \d+ of its .*/, '')],
  ['page-cut', () => ''],
  ['cookie-not-secure', steadyCookies],
  ['cookie-not-httponly', steadyCookies],
  ['cookie-samesite', steadyCookies],
  ['sri-missing', steadyAddresses],
  ['mixed-content', steadyAddresses],
  ['form-insecure', steadyAddresses],
  ['framing-allowed', (text) => text.replace(/'nonce-[^']*'/g, '')],
  [
    'debug-output',
    (text) => withoutRandomRuns(text.replace(/\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d/g, '#')),
  ],
]);

/** What a finding says, in a form that stays the same until there is news. Order is no news. */
export function gistOf({ id, subject, severity, evidence, references = [] }: Finding): string {
  const words = (STEADY.get(id)?.(evidence) ?? evidence)
    .split(/\s+/)
    .map((word) => word.replace(/[,;.]$/, ''));
  const sources = references.map(({ label }) => label);
  return JSON.stringify([id, subject, severity, words.sort(), sources.sort()]);
}
