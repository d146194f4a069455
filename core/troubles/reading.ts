import type { Page } from '../observation';
import { decodeHtml, isHtmlType, looksLikeHtml } from '../html';
import { type Link, plainText } from '../page-content';
import { outlinePage, type PageOutline } from '../page-outline';
import { registeredDomain } from '../target';
import { type PageScripts, readScripts } from './scripts/page-scripts';
import { findHiddenLinks, type HiddenLink } from './signs/hidden-links';
import { Visibility } from './signs/hiding';
import { findTrade, type SpamTopic, type Trade } from './signs/spam-words';

/** A link that leads to a web page. */
export interface WebLink extends Link {
  host: string;
  /** The registered domain. */
  site: string;
}

// Enough to hold all that a page standing in for a site has to say.
const OPENING_PASSAGES = 80;
const MAX_LINE_LENGTH = 2000;
const MAX_HOST_LENGTH = 253;
const PLAIN_HOST = /^https?:\/\/([a-z\d.-]+\.[a-z]+)(?:[/?#]|$)/;

const READINGS = new WeakMap<Page, Reading>();

/** The scanner and the checks ask about the same pages, and parsing is most of the work. */
export function readingOf(page: Page): Reading {
  let reading = READINGS.get(page);
  if (reading === undefined) READINGS.set(page, (reading = new Reading(page)));
  return reading;
}

/** One answer, parsed once. Each view of it is worked out when it is first asked for. */
export class Reading {
  readonly url: URL | null;
  readonly site: string;
  readonly isHtml: boolean;
  /** Empty for what is neither a web page nor text. */
  readonly source: string;
  readonly outline: PageOutline;
  private readonly host: string | null;
  private readonly sites = new Map<string, string>();
  private readonly trades = new Map<SpamTopic, Trade>();
  private readonly views: {
    links?: WebLink[];
    lines?: string[];
    scripts?: PageScripts;
    visibility?: Visibility;
    hiddenLinks?: HiddenLink[];
  } = {};

  constructor(readonly page: Page) {
    const { body, headers } = page;
    const url = URL.parse(page.url);
    this.url = url !== null && /^https?:$/.test(url.protocol) ? url : null;
    this.host = this.url?.hostname ?? null;
    this.site = this.registeredDomain(this.host ?? '');
    const type = headers.findLast(([name]) => name.toLowerCase() === 'content-type')?.[1] ?? '';
    this.isHtml = body.length > 0 && (type === '' ? looksLikeHtml(body) : isHtmlType(type));
    const isMarkup = this.isHtml || type === '';
    this.source = isMarkup || /text\/|php|octet-stream/i.test(type) ? decodeHtml(body, type) : '';
    this.outline = outlinePage(isMarkup ? this.source : '');
  }

  get links(): WebLink[] {
    if (this.views.links) return this.views.links;
    const links: WebLink[] = [];
    for (const { address, text, holder } of this.outline.content.links) {
      const host = this.hostOf(address);
      if (host) links.push({ address, text, holder, host, site: this.registeredDomain(host) });
    }
    return (this.views.links = links);
  }

  /** The first passages that a visitor reads. */
  get lines(): string[] {
    const texts = (): string[] => {
      const { passages } = this.outline.content;
      if (passages.length === 0 && !this.isHtml) return this.source.split('\n', OPENING_PASSAGES);
      return passages
        .slice(0, OPENING_PASSAGES)
        .flatMap(({ text, element }) => (element.inert ? [] : text));
    };
    return (this.views.lines ??= texts()
      .map((text) => plainText(text.trim().slice(0, MAX_LINE_LENGTH)))
      .filter((line) => line !== ''));
  }

  get scripts(): PageScripts {
    return (this.views.scripts ??= readScripts(this.outline.content, this.source));
  }

  get visibility(): Visibility {
    return (this.views.visibility ??= new Visibility(this));
  }

  get hiddenLinks(): HiddenLink[] {
    return (this.views.hiddenLinks ??= findHiddenLinks(this));
  }

  dealsIn(topic: SpamTopic): Trade {
    if (!this.trades.has(topic)) this.trades.set(topic, findTrade(this, topic));
    return this.trades.get(topic) ?? null;
  }

  /** Null for what is no web address. */
  resolve(address: string): URL | null {
    const url = URL.parse(address, this.url?.href);
    return url !== null && /^https?:$/.test(url.protocol) ? url : null;
  }

  hostOf(address: string): string | null {
    // Most addresses need no parser, and a page has hundreds.
    if (/^(\/\w|#|\/$)/.test(address)) return this.host;
    const host = PLAIN_HOST.exec(address)?.[1] ?? this.resolve(address)?.hostname ?? null;
    return host !== null && host.length <= MAX_HOST_LENGTH ? host : null;
  }

  isForeign(host: string): boolean {
    return this.registeredDomain(host) !== this.site;
  }

  registeredDomain(host: string): string {
    let site = this.sites.get(host);
    if (site === undefined) this.sites.set(host, (site = registeredDomain(host)));
    return site;
  }
}
