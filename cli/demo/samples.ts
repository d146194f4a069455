import { BUNDLED_ADVISORIES } from '../../core/advisories/bundled';

/** A made-up business, and what its website shows at the moment. */
export interface Sample {
  name: string;
  host: string;
  /** What its homepage says. */
  text: string;
  wordpress: string;
  php: string;
  hasHttps: boolean;
  /** Markup that an intruder has added. */
  injected?: string;
}

const { wordpress, phpReleases } = BUNDLED_ADVISORIES;
export const UP_TO_DATE = {
  wordpress: wordpress.latest,
  php: Object.values(phpReleases.branches).at(-1)?.latest ?? '',
};
const NEGLECTED = { wordpress: '6.8.1', php: '8.3.14' };

/** No script, and only links to a reserved domain, so it harms nobody who comes to see it. */
export const HIDDEN_LINKS = `<div style="position:absolute;left:-9999px">${[
  'cheap-pills',
  'online-casino',
  'payday-loans',
  'replica-watches',
  'essay-writing',
]
  .map((name) => `<a href="https://${name}.example/">${name.replace('-', ' ')}</a>`)
  .join(' ')}</div>`;

export type Samples = Record<'hotel' | 'garage' | 'florist' | 'library' | 'bakery', Sample>;

export function makeSamples(): Samples {
  const sample = (trade: string, domain: string, text: string): Sample => ({
    name: `Sample ${trade}`,
    host: `${trade.toLowerCase()}.${domain}`,
    text,
    hasHttps: true,
    ...UP_TO_DATE,
  });
  return {
    hotel: { ...sample('Hotel', 'example.org', 'Twelve quiet rooms by the lake.'), ...NEGLECTED },
    garage: sample('Garage', 'example.net', 'We service and repair cars of every make.'),
    florist: sample('Florist', 'example.com', 'Flowers for every occasion, delivered in town.'),
    library: sample('Library', 'example.org', 'Books to borrow, and a place to read them.'),
    bakery: {
      ...sample('Bakery', 'example.com', 'Fresh bread every morning.'),
      ...NEGLECTED,
      hasHttps: false,
    },
  };
}

export function emailOf({ host }: Sample): string {
  return `owner@${host}`;
}

/** Undefined for an address that the site does not have. */
export function fileOf(sample: Sample, path: string): { type: string; body: string } | undefined {
  if (path === '/robots.txt')
    return { type: 'text/plain', body: 'User-agent: *\nDisallow: /wp-admin/\n' };
  if (path !== '/' && path !== '/about/') return undefined;
  const isHome = path === '/';
  const body = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>${isHome ? '' : 'About '}${sample.name}</title>
<meta name="generator" content="WordPress ${sample.wordpress}">
</head>
<body>
<nav><a href="/">Home</a> <a href="/about/">About us</a></nav>
<h1>${sample.name}</h1>
<p>${isHome ? sample.text : 'This business is made up, and so is its website.'}</p>
${sample.injected ?? ''}
</body>
</html>`;
  return { type: 'text/html; charset=utf-8', body };
}
