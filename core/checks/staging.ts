import { parse } from 'tldts';
import { resolveReference } from '../page-outline';
import { type CheckOutcome, examples, passedIfWhole, type SitePage } from './check';

const STAGE = '(?:stag(?:e|ing)|stg|dev|develop(?:ment)?|test(?:ing)?|preprod|uat)\\d{0,2}';
const STAGE_LABEL = new RegExp(`(?:^|[.-])${STAGE}(?:$|[.-])`);
const DEVELOPER_MACHINE =
  /(^|\.)(localhost|local|test|ddev\.site|lndo\.site)$|^(127|10)\.\d+\.\d+\.\d+$|^192\.168\.\d+\.\d+$/;
/** What hosts call a site before it has its domain. Live sites often keep their files there on purpose. */
const PROVISIONAL =
  /\.(wpengine\.com|wpenginepowered\.com|kinsta\.cloud|flywheel(sites|staging)\.com|pantheonsite\.io|cloudwaysapps\.com|myftpupload\.com|wpcomstaging\.com|hostingersite\.com|temp\.domains|instawp\.(xyz|co)|myraidbox\.de|sg-host\.com)$/;
/** The quick way past the many pages that have no such address. */
const MAY_BE_STAGING = /^(?:https?:)?\/\/[^/]*(?:stag|stg|dev|test|preprod|uat|local|lndo|\d\.\d)/i;

/** An address of the copy that the site was built on, left behind in the live site. */
export function checkStaging(page: SitePage): CheckOutcome {
  const { url, outline } = page;
  // This is the copy itself, and its addresses are as they should be.
  if (isCopy(url.hostname) || PROVISIONAL.test(url.hostname)) return passedIfWhole(page);
  const named = outline.linkRelations.get('canonical');
  const canonical = named === undefined ? null : page.reading.hostOf(named.trim());
  if (canonical && (isCopy(canonical) || PROVISIONAL.test(canonical)))
    return { severity: 'medium', evidence: { code: 'staging_canonical', items: [canonical] } };

  const hosts = outline.resources
    .filter(({ address, kind }) => kind !== 'embed' && MAY_BE_STAGING.test(address))
    .flatMap((resource) => resolveReference(resource, url) ?? [])
    .filter((file) => isCopy(file.hostname) && isOfThisSite(file, url))
    .map(({ hostname }) => hostname);
  if (hosts.length === 0) return passedIfWhole(page);
  return { severity: 'low', evidence: { code: 'staging_files', ...examples(hosts) } };
}

function isCopy(host: string): boolean {
  return DEVELOPER_MACHINE.test(host) || STAGE_LABEL.test(parse(host).subdomain ?? '');
}

/** Other firms' services have such names too, and mean them. */
function isOfThisSite({ hostname, pathname }: URL, page: URL): boolean {
  const { domain, domainWithoutSuffix: name } = parse(page.hostname, { allowPrivateDomains: true });
  return (
    DEVELOPER_MACHINE.test(hostname) ||
    hostname.endsWith(`.${domain}`) ||
    pathname.includes('/wp-content/') ||
    hostname.split(/[.-]/).includes(name ?? '')
  );
}
