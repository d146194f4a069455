import { compareVersions, newest } from '../advisories/versions';
import type { About } from '../assessment';
import type { Page } from '../observation';

/** What a plugin's readme.txt or a theme's style.css says. */
export interface VersionFile {
  kind: 'plugin' | 'theme';
  slug: string;
  version: string | null;
  /** `sure`: WordPress reads this very line, or two places agree. `changelog`: only that names one. */
  basis: 'sure' | 'tag' | 'changelog';
  /** The slug of a child theme's parent. */
  parent: string | null;
  about: About;
}

export const FILE_OF = { plugin: 'readme.txt', theme: 'style.css' } as const;
export const ABOUT_LIMITS = { title: 80, authors: 10, author: 30, json: 600 };
export const PAGE_PATH = /^\/[!#-[\]-~]{0,300}$/;

const PATH = /\/(?:plugins\/([^/]+)\/readme\.txt|themes\/([^/]+)\/style\.css)$/i;
/** As much of a style.css as WordPress reads. */
const HEADER_BYTES = 8192;
const README_BYTES = 512 * 1024;
const NUMBERS = String.raw`\d{1,8}(?:\.\d{1,8}){1,4}`;
const VERSION = new RegExp(
  String.raw`^v?(${NUMBERS}(?:[-.+]?[a-z][\w.]{0,15})?|\d{1,8})(?![\w.])`,
  'i',
);
const CHANGELOG = /^(?:==|##) ?change ?log\b.*$/im;
const NEXT_SECTION = /^(?:==|##) ?[a-z](?!ersion|\d)/im;
const ENTRY = new RegExp(
  String.raw`^(?:={1,4}|#{1,4}|\*\*) ?\[?(?:version |v)?(${NUMBERS})(?![\w.])(.*)`,
  'gim',
);

/** Null for anything but such a file. Many sites answer any address with a page and status 200. */
export function readVersionFile({ url, status, body }: Page): VersionFile | null {
  const [, plugin, theme] = PATH.exec(URL.parse(url)?.pathname ?? '') ?? [];
  const text = new TextDecoder()
    .decode(body.subarray(0, plugin === undefined ? HEADER_BYTES : README_BYTES))
    .replace(/\r\n?/g, '\n');
  if (status !== 200 || /^\s*</.test(text.slice(0, 500))) return null;
  if (plugin !== undefined) return readReadme(plugin, text);
  return theme === undefined ? null : readStylesheet(theme, text);
}

function readStylesheet(slug: string, text: string): VersionFile | null {
  const title = field(text, 'Theme Name');
  if (title === '') return null;
  const parent = /^\w[\w.-]{0,99}$/.exec(field(text, 'Template'))?.[0] ?? null;
  // With this header a theme tells WordPress that it is not the directory's theme of that name.
  const updates = field(text, 'Update URI');
  const isOwn = updates !== '' && !/^(https?:\/\/)?w(ordpress)?\.org\//i.test(updates);
  return {
    kind: 'theme',
    slug,
    version: VERSION.exec(field(text, 'Version'))?.[1] ?? null,
    basis: 'sure',
    parent,
    about: { ...aboutOf(title, [field(text, 'Author')]), ...(isOwn && { updatedElsewhere: true }) },
  };
}

function readReadme(slug: string, text: string): VersionFile | null {
  const head = text.slice(0, HEADER_BYTES);
  const title = /^\s{0,99}(?:===|# )([^=#\n]{1,300})/.exec(head)?.[1] ?? '';
  const stable = field(head, 'Stable tag');
  if (title === '' && stable === '') return null;
  const tag = VERSION.exec(stable)?.[1] ?? VERSION.exec(field(head, 'Version'))?.[1];
  const logged = newestLogged(text, tag);
  // Authors often raise the tag only after a release has been made.
  const isLater = logged !== undefined && (tag === undefined || compareVersions(logged, tag) > 0);
  const isAgreed = logged !== undefined && tag !== undefined && compareVersions(logged, tag) === 0;
  return {
    kind: 'plugin',
    slug,
    version: (isLater ? logged : tag) ?? null,
    basis: isAgreed ? 'sure' : isLater ? 'changelog' : 'tag',
    parent: null,
    about: aboutOf(title, field(head, 'Contributors').split(',')),
  };
}

function newestLogged(text: string, tag: string | undefined): string | undefined {
  const heading = CHANGELOG.exec(text);
  if (heading === null) return undefined;
  const [section = ''] = text.slice(heading.index + heading[0].length).split(NEXT_SECTION, 1);
  const isDate = (version: string): boolean => /(^|\.)20\d\d(\.|$)/.test(version);
  const versions = Array.from(section.matchAll(ENTRY)).flatMap(([, version = '', rest = '']) =>
    /unreleased|upcoming|planned|tb[ad]|beta|alpha|dev|rc\b|xx/i.test(rest.slice(0, 30)) ||
    (isDate(version) && !isDate(tag ?? ''))
      ? []
      : version,
  );
  // It runs from the newest or from the oldest. One in between may be a slip, or a paid edition's.
  return newest([...versions.slice(0, 1), ...versions.slice(-1)]);
}

function field(text: string, name: string): string {
  const line = new RegExp(String.raw`^[ \t/*#@-]{0,40}${name} ?:[* \t]{0,40}(.*)`, 'im').exec(text);
  return (line?.[1] ?? '').split('*/', 1)[0]?.trim() ?? '';
}

/** In a form that is only for comparing. */
export function aboutOf(title: string, authors: string[]): About {
  const plain = (text: string): string =>
    text
      .slice(0, 300)
      .toLowerCase()
      .replace(/&#?\w+;|[^a-z\d]/g, ' ')
      .replace(/ +/g, ' ')
      .trim();
  return {
    title: plain(title).slice(0, ABOUT_LIMITS.title),
    authors: authors
      .map((author) => plain(author).replaceAll(' ', '').slice(0, ABOUT_LIMITS.author))
      .filter((author) => author !== '')
      .slice(0, ABOUT_LIMITS.authors),
  };
}
