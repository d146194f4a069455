import { compareVersions } from '../advisories/versions';
import type { Component, Software } from '../assessment';
import { isComponentVersion } from './component-version';
import { CORE_RELEASE } from './core-version';
import type { VersionFile } from './version-files';
import type { WordPressFile } from './wordpress-files';

const LIBRARY_FOLDER =
  /(^|\/)(vendors?|libs?|librar(y|ies)|(third|3rd)[-_]?party|node_modules|bower_components|externals?|freemius)\//i;
const LIBRARIES = `
  jquery bootstrap font-?awesome swiper slick owl select2 selectwoo chosen magnific fancybox
  flexslider photoswipe prettyphoto colorbox lightbox lity isotope masonry imagesloaded waypoints
  modernizr html5(?:shiv)? respond normalize animate aos wow gsap popper moment lodash underscore
  react vue leaflet flatpickr flickity splide lazysizes lazyload js[.-]cookie genericons ionicons
  eicons themify-icons fitvids superfish hoverintent datatables tippy dompurify highlight prism
  polyfill sourcebuster tooltipster lottie chart particles parallax foundation uikit sweetalert
  intltelinput bxslider flipclock venobox featherlight glightbox nouislider tinymce codemirror
  handlebars mustache alpine axios videojs plyr jarallax mixitup packery scrollreveal scrollmagic
  tweenmax velocity hammer toastr dropzone parsley inputmask fullcalendar daterangepicker
  simplebar perfect-scrollbar mmenu slicknav meanmenu headroom linearicons line-?awesome
  simple-line-icons icofont materialize bulma v4-shims`
  .trim()
  .split(/\s+/);
const LIBRARY_NAME = new RegExp(`(?:^|[/._-])(${LIBRARIES.join('|')})(?=$|[/._\\d-])`, 'i');
// Font Awesome's stylesheet, wherever it is put.
const ICON_FONT = /(^|\/)all(\.min)?\.css$/;
const PLACEHOLDER = /^1\.0(\.0)?$/;

export interface SeenComponent {
  software: Component;
  /** The plugin itself names its version on the page. */
  isAnnounced: boolean;
  /** As `WordPressFile` has it. */
  root: string | null;
}

type Group = Component & { files: WordPressFile[] };

/** Plugins and themes. `stamps` are the versions that WordPress itself may have put on their files. */
export function findComponents(
  files: WordPressFile[],
  announced: Software[],
  stamps: Set<string>,
  read: readonly VersionFile[],
): SeenComponent[] {
  const groups = new Map<string, Group>();
  for (const file of files) {
    if (file.part !== 'plugin' && file.part !== 'theme') continue;
    const key = `${file.part}/${file.slug}`;
    const group = groups.get(key) ?? { kind: file.part, name: file.slug, version: null, files: [] };
    groups.set(key, group);
    group.files.push(file);
  }
  for (const plugin of announced) {
    const key = `plugin/${plugin.name}`;
    const group = groups.get(key) ?? { ...plugin, kind: 'plugin', version: null, files: [] };
    groups.set(key, group);
    if (isComponentVersion(plugin.version)) group.version ??= plugin.version;
  }

  const borrowed = new Set([...stamps, ...siteWideVersions(files, stamps)]);
  const parents = read.flatMap(({ slug, parent }) => (groups.has(`theme/${slug}`) && parent) || []);
  for (const name of parents)
    if (!groups.has(`theme/${name}`))
      groups.set(`theme/${name}`, { kind: 'theme', name, version: null, files: [] });

  return Array.from(groups.values(), (group) => {
    const { kind, name } = group;
    const file = read.find((it) => it.kind === kind && it.slug === name);
    const version = settled(group, group.version ?? versionOf(group.files, borrowed), file);
    return {
      software: { kind, name, version, ...(file && { about: file.about }) },
      isAnnounced: group.version !== null,
      root: group.files.find(({ root }) => root !== null)?.root ?? null,
    };
  });
}

/**
 * The file is what is installed now, while a page may come from a cache and its `?ver=` may be anything.
 * But authors forget their readme, so an older number there yields to one from the plugin's code.
 */
function settled(group: Group, shown: string | null, file: VersionFile | undefined): string | null {
  if (!file?.version) return shown;
  if (shown === null || compareVersions(file.version, shown) >= 0) return file.version;
  if (group.kind === 'theme') return file.version;
  const isStated = group.version !== null || group.files.some(({ release }) => release === shown);
  const isOnMainFile = group.files.some((it) => it.ver === shown && isMainFile(it));
  const isForgotten = file.basis === 'changelog' || (file.basis === 'tag' && isOnMainFile);
  return isStated || isForgotten ? shown : file.version;
}

/** A number on the files of unrelated components is a cache buster, or a hidden WordPress's own. */
function siteWideVersions(files: WordPressFile[], stamps: Set<string>): string[] {
  const families = new Map<string, Set<string>>();
  for (const { ver, slug } of files) {
    if (ver === null || slug === '') continue;
    // elementor and elementor-pro, or a theme and its child, are released together.
    const family =
      slug
        .toLowerCase()
        .replace(/^wp[-_]/, '')
        .split(/[-_]/)[0] ?? '';
    families.set(ver, (families.get(ver) ?? new Set<string>()).add(family));
  }
  const coreIsHidden = stamps.size === 0;
  return [...families].flatMap(([ver, { size }]) => {
    const mayBeCore = coreIsHidden && CORE_RELEASE.test(ver) && Number.parseFloat(ver) >= 3;
    return size >= (mayBeCore ? 2 : 4) ? ver : [];
  });
}

function versionOf(files: WordPressFile[], borrowed: Set<string>): string | null {
  const released = files.map(({ release }) => release).filter(isComponentVersion);
  if (released.length > 0) return agreed(released);

  const telling = files.filter(
    (file) =>
      file.isCode &&
      file.ver !== null &&
      isComponentVersion(file.ver) &&
      !borrowed.has(file.ver) &&
      !isLibrary(file),
  );
  const main = telling.filter(isMainFile);
  const version = agreed((main.length > 0 ? main : telling).map(({ ver }) => ver));
  // An author who gave the main file no version has seldom kept another file's "1.0" up to date.
  const isLeftover = main.length === 0 && files.some(isMainFile) && PLACEHOLDER.test(version ?? '');
  return isLeftover ? null : version;
}

function agreed(versions: (string | null)[]): string | null {
  return new Set(versions).size === 1 ? (versions[0] ?? null) : null;
}

function isMainFile({ part, slug, path }: WordPressFile): boolean {
  if (part === 'theme') return /^style(\.min)?\.css$/.test(path);
  return path.slice(path.lastIndexOf('/') + 1).split('.')[0] === slug;
}

function isLibrary({ slug, path }: WordPressFile): boolean {
  if (LIBRARY_FOLDER.test(path) || ICON_FONT.test(path)) return true;
  // A plugin that wraps a library is often named after it, and then so are its own files.
  const ownName = new RegExp(`(?<![a-z])${slug.replaceAll('.', '\\.')}(?![a-z])`, 'gi');
  return LIBRARY_NAME.test(path.replace(ownName, ''));
}
