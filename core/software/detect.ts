import type { Software } from '../assessment';
import type { Page } from '../observation';
import type { Reading } from '../troubles/reading';
import { isCommercial } from './commercial';
import { detectLibraries } from './libraries';
import { detectSystem } from './systems';
import { FILE_OF, readVersionFile } from './version-files';
import { detectWordPress, type SeenPage } from './wordpress';

/** What was read as the site's own. The homepage comes first. */
export interface SiteFiles {
  pages: readonly Reading[];
  scripts?: readonly Page[];
  /** Answers to `versionFilesOf`, whatever their status. */
  files?: readonly Page[];
}

/** The content systems, plugins, themes and libraries that a site shows. */
export function detectSoftware({ pages, scripts = [], files = [] }: SiteFiles): Software[] {
  const seen = seenPages(pages);
  const wordpress = detectWordPress(
    seen,
    files.flatMap((file) => readVersionFile(file) ?? []),
  );
  const [home] = seen;
  const system =
    home && wordpress?.shownBy !== home ? detectSystem(home.outline, home.url, home.headers) : null;
  const software = [
    ...(system ? [system] : []),
    ...(wordpress ? [wordpress.core, ...wordpress.components.map((it) => it.software)] : []),
  ];
  return [...software, ...detectLibraries(seen, scripts, software)];
}

/**
 * The readme.txt or style.css of each plugin and theme that these pages show, the most telling first.
 * With the `files` that were read so far, it names the parent of a child theme too.
 */
export function versionFilesOf(pages: readonly Reading[], files: readonly Page[] = []): URL[] {
  const read = files.flatMap((file) => readVersionFile(file) ?? []);
  const components = detectWordPress(seenPages(pages), read)?.components ?? [];
  return components
    .map(({ software: { kind, name, version }, folder, isAnnounced }) => {
      // Few paid plugins ship a readme. A site has a theme or two, and only style.css says whose.
      const doubt = isAnnounced ? 3 : version === null ? 1 : 2;
      const rank = kind === 'theme' ? 0 : doubt + (isCommercial(kind, name) ? 1.5 : 0);
      return { url: new URL(FILE_OF[kind], folder), rank };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ url }) => url);
}

function seenPages(pages: readonly Reading[]): SeenPage[] {
  return pages.flatMap(({ outline, url, page }) =>
    url === null ? [] : { outline, url, headers: page.headers },
  );
}
