import type { Link, PageElement } from '../page-content';
import type { Reading } from '../troubles/reading';
import { findSpamTerms } from '../troubles/signs/spam-words';
import { isPageAddress, type Lead, type Scope } from './addresses';

/** Where visitors type something in or pay, which is where injected code does most harm. */
const FORM_OR_SHOP =
  /^(check-?out|kasse|commande|afrekenen|cart|basket|warenkorb|panier|carrito|winkelwagen|shop|store|boutique|tienda|winkel|(my-|mein-|mon-)?(account|konto|compte)|[kc]onta[kc]?t\w*|book(ing)?|buchen|buchung|reserv\w+|appointments?|termin\w{0,12}|donate|spenden|order|bestellen|quote|anfrage|apply|register|newsletter)(-\w+)?(\.\w+)?$/;
const MENU_TAGS = new Set(['nav', 'header', 'footer']);
const MAX_KNOWN_PAGES = 5000;

/**
 * The groups in the order in which they are read, each with the most that it may take at first, so
 * that a long menu leaves room for the others. What room is left then goes round in the same order.
 */
const FIRST_SHARE = { form: 4, suspect: 2, menu: 3, linked: 1, listed: 2, deeper: 0 };
type Group = keyof typeof FIRST_SHARE;
const GROUPS = Object.keys(FIRST_SHARE) as Group[];

export interface Candidate extends Lead {
  group: Group;
  order: number;
}

/**
 * Chooses the pages to read. The choice goes by the addresses alone, never by their place on a page
 * or by chance, so that the next check reads the same ones and a finding does not come and go.
 */
export class PageChoice {
  private readonly waiting = new Map<string, Candidate>();
  private readonly done = new Set<string>();
  private readonly taken = new Map<Group, number>();

  constructor(
    private readonly scope: Scope,
    homepage: Reading,
  ) {
    this.noteRead(new URL('/', homepage.page.url));
    this.noteRead(new URL(homepage.page.url));
    this.addLinks(homepage, (link) => (isInMenu(link.holder) ? 'menu' : 'linked'));
  }

  /** The pages that are known and have not been chosen. */
  get rest(): Lead[] {
    return [...this.waiting.values()];
  }

  addInnerPage(reading: Reading): void {
    this.noteRead(new URL(reading.page.url));
    this.addLinks(reading, () => 'deeper');
  }

  addListed(addresses: readonly string[], sitemap: string): void {
    for (const address of addresses) this.add(URL.parse(address), sitemap, 'listed');
  }

  next(): Candidate | null {
    const rankOf = ({ group }: Candidate): number =>
      GROUPS.indexOf(group) +
      ((this.taken.get(group) ?? 0) < FIRST_SHARE[group] ? 0 : GROUPS.length);
    let best: Candidate | null = null;
    for (const each of this.waiting.values()) {
      if (best === null || (rankOf(each) - rankOf(best) || each.order - best.order) < 0)
        best = each;
    }
    if (best !== null) this.noteRead(best.url);
    return best;
  }

  /** To be called for a page that was asked for. One that robots.txt forbids takes no share. */
  count({ group }: Candidate): void {
    this.taken.set(group, (this.taken.get(group) ?? 0) + 1);
  }

  private noteRead(url: URL): void {
    this.done.add(keyOf(url));
    this.waiting.delete(keyOf(url));
  }

  private addLinks(reading: Reading, groupOf: (link: Link) => Group): void {
    const base = reading.resolve(reading.outline.base ?? '')?.href;
    for (const link of reading.links) {
      // A link that no visitor can follow is a trap for robots, or a template's placeholder.
      if (link.site !== reading.site || link.holder.inert || /^#|[{}<>]/.test(link.address))
        continue;
      this.add(URL.parse(link.address, base), reading.page.url, groupOf(link), link);
    }
  }

  private add(address: URL | null, foundOn: string, found: Group, link?: Link): void {
    if (address === null || this.waiting.size >= MAX_KNOWN_PAGES) return;
    const key = keyOf(address);
    const earlier = this.waiting.get(key);
    const isNoBetter = earlier && GROUPS.indexOf(earlier.group) <= GROUPS.indexOf(found);
    if (isNoBetter || this.done.has(key)) return;
    const url = this.scope.own(address);
    if (url === null || !isPageAddress(url) || (link && isAction(link))) return;
    const segments = key.toLowerCase().split('/');
    const order = segments.length * 2 ** 32 + hashOf(key);
    this.waiting.set(key, { url, foundOn, group: groupByName(segments) ?? found, order });
  }
}

/** `/about` and `/about/` are one page, on either twin. */
function keyOf({ pathname }: URL): string {
  return pathname.replace(/\/(index\.(html?|php))?$/, '');
}

function groupByName(segments: string[]): Group | null {
  if (segments.length <= 3 && FORM_OR_SHOP.test(segments.at(-1) ?? '')) return 'form';
  return findSpamTerms(segments.join(' ')).length > 0 ? 'suspect' : null;
}

function isInMenu(element: PageElement | null): boolean {
  for (let up = element, steps = 0; up !== null && steps < 30; up = up.parent, steps += 1) {
    if (MENU_TAGS.has(up.tag)) return true;
  }
  return false;
}

/** By these attributes, frameworks turn a link into a button. */
function isAction({ holder }: Link): boolean {
  let anchor: PageElement | null = holder;
  while (anchor !== null && anchor.tag !== 'a') anchor = anchor.parent;
  return [...(anchor?.attributes.keys() ?? [])].some((name) =>
    /^(data-(turbo-)?(method|confirm)|data-(post|remote)|hx-(post|put|patch|delete)|download)$/.test(
      name,
    ),
  );
}

/** FNV-1a. In this order a new page seldom pushes out one that was read before. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at += 1)
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}
