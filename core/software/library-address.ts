import { LIBRARIES, type Library } from './library-catalogue';

/** What a script's path shows. */
export interface NamedLibrary {
  library: Library;
  version: string | null;
  /** Without a version, an application's own `bootstrap.js` or `chart.js` would look the same. */
  isUnmistakable: boolean;
}

const STAGE = String.raw`(?:-(?:alpha|beta|rc)(?:\.?\d{1,2})?)?`;
const BUILD =
  'min|slim|custom|full|pack|bundle|production|prod|development|global|runtime|umd|esm|browser|compressed';
/** What may follow the name and the version: kinds of build, and a hash of the content. */
const ENDING = new RegExp(String.raw`(?:[.-](?:${BUILD}|[a-f\d]{8,64})){0,5}\.m?js$`);
const IN_NAME = new RegExp(
  String.raw`^(.+?)(?:\.min)?[._-]?v?(\d{1,3}\.\d{1,3}(?:\.\d{1,3})?${STAGE})$`,
);
// Three numbers: on a CDN, `@5` and `/1.8/` stand for whichever release is the newest.
const RELEASE = String.raw`v?(\d{1,3}\.\d{1,3}\.\d{1,3}${STAGE})(?:\.0|\.custom|-dist)?`;
const IN_FOLDER = new RegExp(String.raw`/@?([a-z][\w.-]{0,40}?)[@/-]${RELEASE}(?=/|$)`, 'g');
/** Where any file of a package is that package's, or where a package's name alone gives its main file. */
const PACKAGE_HOST = /^(cdn\.jsdelivr\.net|unpkg\.com|cdnjs\.cloudflare\.com|esm\.sh)$/;
const UI_WIDGET = /\/(?:jquery\/ui|jquery\.ui\/ui)\/(core|dialog|tooltip|autocomplete|version)\b/;
const COMMON_WORD = /^(video|pdf|three|chart|highlight|purify|c3|marked|prototype|alpine)$/;

const MAX_PATH = 600;

const BY_FOLDER = new Map(LIBRARIES.toReversed().flatMap((it) => it.folders.map((f) => [f, it])));
const ANY_FILE = new RegExp(LIBRARIES.map(({ file }) => file.source).join('|'));

export function librariesAt({ hostname, pathname }: URL): NamedLibrary[] {
  if (pathname.length > MAX_PATH) return [];
  const path = pathname.toLowerCase().replaceAll('%40', '@');
  const isCombined = hostname === 'cdn.jsdelivr.net' && path.startsWith('/combine/');
  return (isCombined ? path.split(',', 50) : [path]).flatMap(
    (each) => libraryAt(hostname, `/${hostname}/${each.replace(/^\//, '')}`) ?? [],
  );
}

function libraryAt(host: string, path: string): NamedLibrary | null {
  const file = path.slice(path.lastIndexOf('/') + 1).slice(-200);
  const bare = ENDING.test(file) ? file.replace(ENDING, '') : '';
  const [, named = bare, inName = null] = IN_NAME.exec(bare) ?? [];
  // WordPress and Drupal keep jQuery UI as one file to a widget.
  const widget = bare === '' ? undefined : UI_WIDGET.exec(path)?.[1]?.replace('version', 'core');
  const stem = widget === undefined ? named : `jquery.ui.${widget}`;
  const candidates = ANY_FILE.test(stem) ? LIBRARIES.filter((it) => it.file.test(stem)) : [];
  if (candidates.length === 0 && !PACKAGE_HOST.test(host)) return null;

  for (const found of [...path.matchAll(IN_FOLDER)].reverse()) {
    const [whole, folder = '', version = ''] = found;
    const isMainFile = whole.includes('@') && found.index + whole.length === path.length;
    // A package of another scope may have the same name.
    const isUnscoped = !/\/@[^/]*$/.test(path.slice(0, found.index));
    const library =
      candidates.find(({ folders }) => folders.includes(folder)) ??
      (isUnscoped && (isMainFile || /\/cdn(\.min)?\.js$/.test(path))
        ? BY_FOLDER.get(folder)
        : undefined);
    if (library && inName === null) return { library, version, isUnmistakable: true };
  }
  const [library] = candidates;
  if (library === undefined) return null;
  const isCommon = COMMON_WORD.test(stem);
  if (inName === null) {
    const isUnmistakable = stem.startsWith('jquery') || (!isCommon && /[.-]min\./.test(file));
    return { library, version: null, isUnmistakable };
  }
  const isItsOwn = library.series?.test(inName) ?? !isCommon;
  return isItsOwn ? { library, version: inName, isUnmistakable: true } : null;
}
