// Each takes out of a finding's evidence what varies from one day or visit to the next.

const RANDOM_RUN = /(?=[a-f]*\d)[\da-f]{8}[\da-f-]*|\d{5,}/gi;
const BUNDLE_HASH = /(?<=[./_-])(?=[a-z]*\d)[a-z\d]{8,}(?=(\.(min|chunk|bundle))?\.(m?js|css)\b)/gi;
const NUMBERED_COOKIE = /\b(ASPSESSIONID|incap_ses_)\w+/g;

export function steadyCookies(text: string): string {
  return withoutRandomRuns(text.replace(NUMBERED_COOKIE, '$1'));
}

/** The host stays as it is: another one is another party. */
export function steadyAddresses(text: string): string {
  return text.replace(
    /(https?:\/\/[^\s/]+)(\S*)/g,
    (_address, origin: string, path: string) =>
      origin + withoutRandomRuns(path.replace(/;jsessionid=[^,/]*/i, '').replace(BUNDLE_HASH, '#')),
  );
}

/** Many themes put the time or a random number into `?ver=`. */
export function steadyQuery(address: string): string {
  return address.replace(/\?.*/, (query) => query.replace(RANDOM_RUN, '*'));
}

export function steadyErrors(text: string): string {
  return withoutRandomRuns(text.replace(/\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d/g, '#'));
}

function withoutRandomRuns(text: string): string {
  return text.replace(RANDOM_RUN, '#');
}
