import { type Assessment, HOMEPAGE, resourceOf } from '../assessment';
import { detectFirewall } from '../firewall';
import { looksLikeHtml } from '../html';
import {
  type Beyond,
  isGoneStatus,
  type Observation,
  type Page,
  type Resource,
} from '../observation';
import type { Answer } from '../troubles/answer';
import { judgeObservation } from '../troubles/observed';
import { partsOf, simplify } from '../troubles/phrases';
import type { Reading } from '../troubles/reading';
import { type PageScripts, readScriptFiles } from '../troubles/scripts/page-scripts';
import type { SitePage } from './check';
import { isAllRead, sitePage } from './site-page';

/** A link that was followed, and what was behind it. */
export interface Followed {
  visit: Resource;
  /** `missing` is a page that says "not found" with a success status. */
  answer: Answer | { kind: 'missing' };
  reading: Reading | null;
}

export interface InnerPage extends SitePage {
  resource: string;
}

export interface ScriptFile {
  resource: string;
  page: Page;
  scripts: PageScripts;
  isWhole: boolean;
}

/** What was read beyond the site's own homepage, with what is the site's own picked out. */
export interface Further {
  seen: Observation;
  beyond: Beyond;
  followed: Followed[];
  pages: InnerPage[];
  scripts: ScriptFile[];
}

const NOT_FOUND =
  /^(?:(?:error|fehler|erreur) )?(?:404\W*)?(?:404|(?:(?:the )?(?:page|file) )?(?:not found|(?:could not|cannot|can't) be found|does(?: not|n't) exist)|nothing found(?: for .*)?|seite (?:wurde )?nicht gefunden|page (?:non trouvee|introuvable)|pagina (?:no encontrada|non trovata|nao encontrada|niet gevonden)|(?:nie znaleziono strony|strona nie zostala znaleziona))(?:\W*404)?$/;

export function readFurther(seen: Observation, beyond: Beyond, home: SitePage): Further {
  const followed = beyond.pages.map(follow);
  const pages = new Map<string, InnerPage>();
  for (const { visit, answer, reading } of followed) {
    if (answer.kind !== 'own' || !reading?.url || !reading.isHtml) continue;
    const resource = reading.url.pathname;
    if (resource === HOMEPAGE || isHomepageAgain(reading, home.reading)) continue;
    pages.set(resource, {
      ...sitePage(reading, reading.url, visit.redirects, home.asOf),
      resource,
    });
  }

  const files = beyond.scripts.flatMap(({ url, page }) =>
    page && isScript(page) && resourceOf(url) !== HOMEPAGE
      ? { resource: resourceOf(url), page }
      : [],
  );
  const read = readScriptFiles(files.map(({ page }) => new TextDecoder().decode(page.body)));
  const scripts = read.flatMap((code, index) => {
    const file = files[index];
    return file ? { ...file, scripts: code, isWhole: !file.page.cut && !code.overflowed } : [];
  });
  return { seen, beyond, followed, pages: [...pages.values()], scripts };
}

/** The pages and files in which finding nothing means that nothing is there. */
export function wholeResources({ pages, scripts, beyond }: Further): string[] {
  // One path can serve several scripts, which differ in their query.
  const partial = [
    ...scripts.filter(({ isWhole }) => !isWhole).map(({ resource }) => resource),
    ...beyond.unread.filter(({ kind }) => kind === 'script').map(({ url }) => resourceOf(url)),
  ];
  const whole = [...pages.filter(isAllRead), ...scripts].map(({ resource }) => resource);
  return [...new Set(whole)].filter((resource) => !partial.includes(resource));
}

export function isGone({ page }: Resource): boolean {
  return page !== null && isGoneStatus(page.status) && detectFirewall(page) === null;
}

/** The pages and files that were asked for, and that the site says it no longer has. */
export function goneResources({ beyond }: Further): string[] {
  const paths = [...beyond.pages, ...beyond.scripts]
    .filter(isGone)
    .map(({ page }) => resourceOf(page?.url ?? ''));
  return [...new Set(paths)].filter((path) => path !== HOMEPAGE);
}

export function sampleOf({ beyond, followed, pages, scripts }: Further): Assessment['sample'] {
  const strays = followed.filter(({ answer }) => answer.kind !== 'own');
  return {
    pages: pages.length,
    scripts: scripts.length,
    partial:
      pages.filter((page) => !isAllRead(page)).length +
      scripts.filter(({ isWhole }) => !isWhole).length,
    unjudged: strays.length + beyond.scripts.length - scripts.length,
  };
}

function follow(visit: Resource): Followed {
  const { answer, reading } = judgeObservation(visit);
  const isSuccess = visit.page !== null && visit.page.status < 300;
  const isMissing =
    isSuccess && answer.kind !== 'firewall' && reading !== null && saysNotFound(reading);
  return { visit, answer: isMissing ? { kind: 'missing' } : answer, reading };
}

function saysNotFound({ outline: { title, bodyClass } }: Reading): boolean {
  const parts = partsOf(simplify(title));
  // An error page has no place in the site, as "Not found | Stories | Blog" has.
  const named = parts.filter((part) => NOT_FOUND.test(part)).length;
  return /(^|\s)error404(\s|$)/.test(bodyClass) || (named > 0 && parts.length - named <= 1);
}

/** Many sites answer an address that they do not know with their homepage. */
function isHomepageAgain(page: Reading, home: Reading): boolean {
  const canonicalOf = ({ outline }: Reading): string | undefined =>
    outline.linkRelations.get('canonical');
  return (
    page.url?.pathname === home.url?.pathname ||
    page.source === home.source ||
    (page.outline.title === home.outline.title &&
      canonicalOf(page) === canonicalOf(home) &&
      page.outline.textLength === home.outline.textLength &&
      page.outline.content.scripts.length === home.outline.content.scripts.length &&
      page.outline.content.frames.length === home.outline.content.frames.length &&
      page.lines.join() === home.lines.join())
  );
}

function isScript(page: Page): boolean {
  const isSuccess = page.status >= 200 && page.status < 300;
  return isSuccess && !looksLikeHtml(page.body) && detectFirewall(page) === null;
}
