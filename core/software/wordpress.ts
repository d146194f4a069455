import type { Software } from '../assessment';
import type { PageOutline } from '../page-outline';
import { type Header, headerValue } from '../php-verdict';
import { API_LINK_HEADER, API_RELATION } from '../wordpress-signs';
import { findAnnouncedPlugins } from './announcements';
import { findComponents, type SeenComponent } from './components';
import { type CoreVersion, findCoreVersion } from './core-version';
import { registeredDomain } from '../target';
import type { VersionFile } from './version-files';
import { findOwnFiles, isFirmCode, type WordPressFile } from './wordpress-files';

const GENERATOR = /^(WordPress|ClassicPress)\b/i;
const OTHER_GENERATOR =
  /^(Hugo|Jekyll|Gatsby|Astro|Eleventy|Hexo|Ghost|Drupal|Joomla|TYPO3|Wix|Webflow|Squarespace|HubSpot|Docusaurus|MediaWiki|Discourse|Blogger|Framer|Pelican)\b/i;
const CORE_STYLE = /^(wp-block-library|global-styles|classic-theme-styles|wp-emoji-styles)-inline/;
const BODY_CLASS =
  /(^|\s)(wp-(custom-logo|embed-responsive|singular|theme-)|page-template-|(postid|page-id)-\d|single-format-)/;

export interface SeenPage {
  outline: PageOutline;
  url: URL;
  headers: readonly Header[];
}

export interface SeenWordPress {
  /** The first page that shows it. */
  shownBy: SeenPage;
  core: Software;
  components: (Omit<SeenComponent, 'root'> & { folder: string })[];
}

/** WordPress with its plugins and themes; null when no page shows that it runs WordPress. */
export function detectWordPress(
  pages: readonly SeenPage[],
  read: readonly VersionFile[],
): SeenWordPress | null {
  const shown = pages.flatMap((page) => signsOn(page) ?? []);
  const [first] = shown;
  if (first === undefined) return null;
  const components = findComponents(
    shown.flatMap(({ files }) => files),
    shown.flatMap(({ announced }) => announced),
    new Set(shown.flatMap(({ stamps }) => [...stamps])),
    read,
  );
  const { url } = first.page;
  const usual = components.find(({ root }) => root !== null)?.root ?? `${url.origin}/wp-content/`;
  const siteName = lettersOf(registeredDomain(url.hostname).replace(/\..*/, ''));
  return {
    shownBy: first.page,
    core: { kind: 'core', name: 'wordpress', version: first.version },
    components: components.map(({ software, isAnnounced, root }) => {
      const { kind, name, about } = software;
      // A plugin's maker may run it on a site of the same name. Its readme then says whose it is.
      const isOwn = lettersOf(name) === siteName && (kind === 'theme' || about === undefined);
      return {
        software: isOwn ? { ...software, about: { ...about, namedAfterSite: true } } : software,
        isAnnounced,
        folder: `${root ?? usual}${kind}s/${name}/`,
      };
    }),
  };
}

type Signs = CoreVersion & { page: SeenPage; files: WordPressFile[]; announced: Software[] };

/** A scan asks about each page several times: to choose the files to read, and then to judge. */
const signsByPage = new WeakMap<PageOutline, Omit<Signs, 'page'> | null>();

function signsOn(page: SeenPage): Signs | null {
  const { outline, url, headers } = page;
  if (!signsByPage.has(outline)) {
    const files = findOwnFiles(outline, url);
    const { byGenerator, byComment } = findAnnouncedPlugins(outline);
    const declared = byGenerator.length > 0 || saysSo(outline) || headersSaySo(headers);
    const announced = [...byGenerator, ...byComment];
    const runsIt = declared || looksLikeIt(outline, files, byComment);
    signsByPage.set(
      outline,
      runsIt ? { ...findCoreVersion(outline, files), files, announced } : null,
    );
  }
  const signs = signsByPage.get(outline);
  return signs ? { ...signs, page } : null;
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

function saysSo({ generators, linkRelations, scripts, styleIds }: PageOutline): boolean {
  return (
    generators.some((generator) => GENERATOR.test(generator)) ||
    linkRelations.has(API_RELATION) ||
    (linkRelations.get('edituri') ?? '').endsWith('/xmlrpc.php?rsd') ||
    (linkRelations.get('wlwmanifest') ?? '').includes('/wp-includes/') ||
    styleIds.some((id) => CORE_STYLE.test(id)) ||
    // Unescaped quotes: an article that quotes this inside JSON has them escaped.
    scripts.some((script) => /"concatemoji":\s?"/.test(script))
  );
}

function headersSaySo(headers: readonly Header[]): boolean {
  return (
    API_LINK_HEADER.test(headerValue(headers, 'link')) ||
    /\bWordPress VIP\b/i.test(headerValue(headers, 'x-powered-by')) ||
    /^WordPress\.com$/i.test(headerValue(headers, 'host-header')) ||
    headerValue(headers, 'x-pingback').endsWith('/xmlrpc.php')
  );
}

function looksLikeIt(outline: PageOutline, files: WordPressFile[], plugins: Software[]): boolean {
  // A site that has moved to other software often keeps its old files where they were.
  if (outline.generators.some((generator) => OTHER_GENERATOR.test(generator))) return false;
  if (files.some(isFirmCode)) return true;
  // Any one of these outlives a move, or shows up on a front end that only draws on a WordPress.
  const traces = [
    files.some(({ tentative }) => !tentative),
    BODY_CLASS.test(outline.bodyClass),
    plugins.length > 0,
    (outline.linkRelations.get('pingback') ?? '').endsWith('/xmlrpc.php'),
    outline.scripts.some((script) => /wp-admin\\?\/admin-ajax\.php/.test(script)),
    outline.resources.some(({ id, address }) => /-(css|js)$/.test(id) && /[?&]ver=/.test(address)),
  ];
  return traces.filter(Boolean).length >= 2;
}
