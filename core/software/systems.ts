import type { Software } from '../assessment';
import { type PageOutline, resolveReference } from '../page-outline';
import { type Header, headerValue } from '../php-verdict';
import { registeredDomain } from '../target';

/** A content system other than WordPress. The first group of each pattern, if any, is its version. */
interface System {
  name: string;
  /** In a generator tag or an X-Generator header. */
  generator?: RegExp;
  /** A header that only it sends. */
  header?: string;
  /** The path and query of a script or stylesheet on the site's own domain. */
  file?: RegExp;
  /** The address of a script or stylesheet that a hosted system gives all its sites. */
  hosted?: RegExp;
}

const SYSTEMS: System[] = [
  {
    name: 'drupal',
    generator: /^Drupal\b(?: (\d{1,2}(?:\.\d{1,3}){0,2})\b)?/,
    header: 'x-drupal-cache',
    file: /\/core\/misc\/drupal(?:\.init)?\.js(?:\?v=((?:[89]|1\d)\.\d{1,2}\.\d{1,2})$)?|^\/misc\/drupal\.js|\/sites\/[\w.-]+\/files\/(?:js\/js|css\/css)_/,
  },
  {
    name: 'joomla',
    generator: /^Joomla!(?:(?: |.* Version )(\d\.\d{1,2}(?:\.\d{1,2})?)\b)?/,
    file: /\/media\/(?:jui\/js\/|system\/js\/(?:core|mootools-core|caption)\.)/,
  },
  {
    name: 'typo3',
    generator: /^TYPO3\b(?: (?:CMS )?(\d{1,2}\.\d{1,2}(?:\.\d{1,2})?)\b)?/,
    file: /\/typo3(?:temp|conf)\//,
  },
  { name: 'backdrop', generator: /^Backdrop CMS/ },
  { name: 'contao', generator: /^Contao Open Source CMS/ },
  { name: 'concrete', generator: /^(?:concrete5|Concrete CMS)(?: - (\d[\d.]{0,12}))?/ },
  { name: 'silverstripe', generator: /^SilverStripe\b/i },
  { name: 'prestashop', generator: /^PrestaShop\b/ },
  { name: 'magento', file: /\/static\/(?:version\d+\/)?frontend\/.{0,100}\/mage\/|^\/js\/mage\// },
  { name: 'ghost', generator: /^Ghost (\d{1,2}\.\d{1,3})$/ },
  { name: 'mediawiki', generator: /^MediaWiki (\d\.\d{1,2}(?:\.\d{1,2})?)/ },
  { name: 'dokuwiki', generator: /^DokuWiki\b/ },
  { name: 'discourse', generator: /^Discourse (\d[\w.-]{0,30}) - / },
  { name: 'plone', generator: /^Plone\b/ },
  { name: 'shopify', header: 'x-shopid', file: /^\/cdn\/shop\/t\/\d+\/assets\// },
  { name: 'wix', generator: /^Wix\.com\b/, header: 'x-wix-request-id' },
  { name: 'squarespace', hosted: /\/\/assets\.squarespace\.com\/universal\/scripts/ },
  { name: 'webflow', generator: /^Webflow$/, hosted: /\.website-files\.com\/\w+\/js\/webflow\./ },
  { name: 'hubspot', generator: /^HubSpot$/ },
  { name: 'blogger', generator: /^Blogger$/i },
];

const ANY_FILE = new RegExp(
  SYSTEMS.flatMap(({ file, hosted }) => (file ?? hosted)?.source.replaceAll('^', '') ?? []).join(
    '|',
  ),
);

/** The system that made this page. What it says of itself goes before the files that it loads. */
export function detectSystem(
  outline: PageOutline,
  page: URL,
  headers: readonly Header[],
): Software | null {
  const claims = [...outline.generators, headerValue(headers, 'x-generator')].map((text) =>
    text.slice(0, 200),
  );
  const urls = outline.resources
    .filter(({ kind, address }) => /^(script|stylesheet)$/.test(kind) && ANY_FILE.test(address))
    .flatMap((resource) => resolveReference(resource, page) ?? []);
  const paths = urls
    .filter(({ hostname }) => registeredDomain(hostname) === registeredDomain(page.hostname))
    .map(({ pathname, search }) => pathname + search);

  const system =
    SYSTEMS.find(({ generator }) => claims.some((claim) => generator?.test(claim))) ??
    SYSTEMS.find(({ header }) => header !== undefined && headerValue(headers, header) !== '') ??
    SYSTEMS.find(
      ({ file, hosted }) =>
        paths.some((path) => file?.test(path)) || urls.some(({ href }) => hosted?.test(href)),
    );
  if (system === undefined) return null;
  const versions = [
    ...claims.flatMap((claim) => system.generator?.exec(claim)?.[1] ?? []),
    ...paths.flatMap((path) => system.file?.exec(path)?.[1] ?? []),
  ];
  // Drupal's generator tag has only the first number. Its files may have all three.
  const [first] = versions;
  const version = versions.find((it) => it.startsWith(`${first}.`)) ?? first;
  return { kind: 'core', name: system.name, version: version ?? seriesOf(system, outline) };
}

/** Joomla seldom names its version, but `media/jui` came with 3 and gave way to `media/vendor` in 4. */
function seriesOf({ name }: System, { resources }: PageOutline): string | null {
  const loads = (folder: RegExp): boolean => resources.some(({ address }) => folder.test(address));
  const isThird =
    name === 'joomla' && loads(/\/media\/jui\/js\//) && !loads(/\/media\/(vendor|templates)\//);
  return isThird ? '3' : null;
}
