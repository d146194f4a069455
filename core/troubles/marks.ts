import { crc32 } from 'node:zlib';
import { isWordPress, type Software } from '../assessment';
import type { Evidence } from '../findings/evidence';
import { partsOf, simplify } from './phrases';
import { quoted } from './quote';
import type { Reading } from './reading';

/** What identifies a site from one check to the next. Empty where the page did not show it. */
export interface Marks {
  /** `wordpress`, or the first word of another generator's name. */
  system: string;
  themes: string[];
  title: string;
  language: string;
  /** Short hashes of the addresses of its own pages, the shallowest first. */
  links: string[];
}

const MARK_NAMES = ['system', 'theme', 'title', 'language', 'links'] as const;
export type MarkName = (typeof MARK_NAMES)[number];

export interface SiteChange extends Evidence {
  code: 'site_changed';
  gone: MarkName[];
  titleBefore: string;
  titleNow: string;
  notes: string[];
}

const MARK_LIMITS = { name: 60, themes: 2, title: 100, language: 3, links: 24, hash: 4 };
/** Too many sites have these for them to identify one. */
const COMMON_PATH =
  /^\/(|index\.\w+|about(-us)?|contact(-us)?|kontakt|blog|feed|privacy(-policy)?|impressum|datenschutz|terms|login|cart|wp-.*|cdn-cgi.*)$/;
const COMMON_WORD =
  /^(the|and|for|home|homepage|welcome|page|site|website|official|online|index|startseite|willkommen|accueil|inicio|der|die|das|und|les|des|com|www)$/;
/** Posts come and go. They have a date, a number or a whole sentence in their address. */
const POST_PATH = /\d{4}|(-[^-/]*){4}/;
const OWN_PATH =
  /^(?:(?:https?:)?\/\/[^/?#]*)?\.?\/?([^?#;]{0,60})(?:$|[#;]|\?((?:page_id|cat|page|id)=[\w-]{1,40})?)/;
const MIN_LINKS = 2;
/** A menu comes first. An encyclopaedia's page has thousands of links after it. */
const MAX_PATHS = 300;

export function marksOf(reading: Reading, software: readonly Software[]): Marks {
  const { title, generators, content } = reading.outline;
  const { system, themes } = marksFromSoftware(software);
  const generator = /^[a-z][a-z\d]{1,30}/i.exec(generators[0] ?? '')?.[0] ?? '';
  return {
    system: system || generator.toLowerCase(),
    themes,
    title: title.slice(0, MARK_LIMITS.title).replace(/[\p{Cc}\p{Cs}\p{Cf}]/gu, ''),
    language: /^[a-z]{2,3}\b/i.exec(content.language)?.[0].toLowerCase() ?? '',
    links: ownPaths(reading).map((path) => crc32(path).toString(36).slice(-MARK_LIMITS.hash)),
  };
}

/** All the marks that a result stored without any still has. */
export function marksFromSoftware(software: readonly Software[]): Marks {
  const names = (wanted: Software['kind']): string[] =>
    software
      .filter(({ kind }) => kind === wanted)
      .map(({ name }) => name.slice(0, MARK_LIMITS.name));
  const themes = names('theme').sort().slice(0, MARK_LIMITS.themes);
  const system = software.some(isWordPress) ? 'wordpress' : '';
  return { system, themes, title: '', language: '', links: [] };
}

/** Says what is gone if `now` is another site than `before`, and null if it is the same one. */
export function compareMarks(before: Marks, now: Marks): SiteChange | null {
  const words = titleWords(before.title);
  const wordsNow = titleWords(now.title);
  const shared = before.links.filter((link) => now.links.includes(link)).length;
  // Null where the earlier page did not have the mark.
  const kept: Record<MarkName, boolean | null> = {
    system:
      before.system === '' && (now.system === '' || before.title === '')
        ? null
        : before.system === now.system,
    theme: before.themes.length === 0 ? null : before.themes.some((it) => now.themes.includes(it)),
    title:
      words.length === 0
        ? null
        : words.filter((it) => wordsNow.includes(it)).length * 2 >=
          Math.min(words.length, Math.max(wordsNow.length, 1)),
    language:
      before.language === '' || now.language === '' ? null : before.language === now.language,
    links:
      before.links.length < MIN_LINKS
        ? null
        : shared * 4 >= Math.min(before.links.length, Math.max(now.links.length, 1)),
  };
  const gone = MARK_NAMES.filter((name) => kept[name] === false);
  const notes = [...(before.title ? ['title_was'] : []), ...(now.title ? ['title_is'] : [])];
  return isAnotherSite(kept, gone, now)
    ? {
        code: 'site_changed',
        gone,
        titleBefore: quoted(before.title),
        titleNow: quoted(now.title),
        notes,
      }
    : null;
}

function isAnotherSite(
  kept: Record<MarkName, boolean | null>,
  gone: MarkName[],
  now: Marks,
): boolean {
  // Its own pages are a site's surest mark. They outlive a new name, theme or system.
  if (kept.links === true) return false;
  // With only software to go by, a new theme is no change: the system must be gone too.
  if (kept.title === null && kept.links === null)
    return (
      kept.system === false && kept.theme !== true && (now.system !== '' || kept.theme === false)
    );
  // A copy of a title costs nothing, but a redesign keeps it too: then all else must have gone.
  if (kept.title === true)
    return kept.system === false && kept.links === false && kept.theme !== true;
  // Many sites share a theme, but with it kept a new title is no change unless the pages went too.
  if (kept.theme === true) return kept.title === false && kept.links === false;
  return gone.length >= 2;
}

function titleWords(title: string): string[] {
  const words = partsOf(simplify(title)).flatMap((part) => part.split(/[^\p{L}\p{N}]+/u));
  return [...new Set(words.filter((word) => word.length > 2 && !COMMON_WORD.test(word)))];
}

function ownPaths(reading: Reading): string[] {
  const paths = new Set<string>();
  for (const { site, address } of reading.links) {
    if (paths.size >= MAX_PATHS) break;
    if (site !== reading.site || address.startsWith('#')) continue;
    const [, path, page] = OWN_PATH.exec(address) ?? [];
    if (path !== undefined)
      paths.add(page ?? `/${path.endsWith('/') ? path.slice(0, -1) : path}`.toLowerCase());
  }
  // The pages of a menu are near the top, and have short names.
  return [...paths]
    .filter((path) => !COMMON_PATH.test(path) && !POST_PATH.test(path))
    .map((path) => ({ path, rank: path.length + (path.includes('/', 1) ? 100 : 0) }))
    .sort((a, b) => a.rank - b.rank || (a.path < b.path ? -1 : 1))
    .slice(0, MARK_LIMITS.links)
    .map(({ path }) => path);
}
