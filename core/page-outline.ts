import { type HtmlVisitor, visitHtml } from './html';
import { ContentReader, type PageContent, plainText } from './page-content';
import {
  type Attributes,
  FETCHING_TAGS,
  findStyleResources,
  findTagResources,
  isExecutable,
  relationsOf,
  type ResourceKind,
} from './page-resources';

/** An address as written, and the `<base href>` that was in force there. */
export interface Reference {
  address: string;
  base: string | null;
}

export interface Resource extends Reference {
  kind: ResourceKind;
  id: string;
  integrity: string;
  /** It has `async` or `defer`. */
  loadsLater: boolean;
  /** A browser does not fetch it as it stands: it is in a template or noscript, or is no program. */
  inert: boolean;
}

export interface Form extends Reference {
  posts: boolean;
  hasPassword: boolean;
}

/** The parts of a page that say what it is, what made it and what it loads. */
export interface PageOutline {
  title: string;
  generators: string[];
  /** The page's `<base href>`. */
  base: string | null;
  /** The first address given for each relation. */
  linkRelations: Map<string, string>;
  /** Named by `name` or `property`, in lower case. */
  metas: { name: string; content: string }[];
  /** Content Security Policies, from the only place where browsers heed them: the head. */
  policies: string[];
  headEnded: boolean;
  resources: Resource[];
  forms: Form[];
  bodyClass: string;
  styleIds: string[];
  /** Inline scripts and comments that mention WordPress or its plugins. */
  scripts: string[];
  comments: string[];
  /** The markup around each place where the text reads like the end of a PHP error. */
  errorSites: string[];
  textLength: number;
  quotesCode: boolean;
  /** A list was full, so something on the page went unrecorded. */
  overflowed: boolean;
  content: PageContent;
}

// Several times what the heaviest real homepages need, and small enough for the sandbox.
const OUTLINE_LIMITS = {
  resources: 10_000,
  items: 1000,
  policies: 16,
  address: 2048,
  allAddresses: 2_000_000,
};
const MAX_TITLE_LENGTH = 16_384;
const ERROR_CONTEXT = 1500;
const ERROR_MARKUP = '</b> on line <b>';

const HEAD_TAGS = new Set(
  'html head base link meta title noscript noframes script style template'.split(' '),
);
const TAGS_READ = new Set([...FETCHING_TAGS, ...'meta base body style form button'.split(' ')]);
const QUOTING_TAGS = new Set(['pre', 'code', 'samp', 'textarea', 'xmp', 'blockquote']);
const RAW_TEXT_TAGS = new Set(['script', 'style', 'title', 'iframe', 'noframes', 'noembed']);

export function outlinePage(html: string): PageOutline {
  const contentReader = new ContentReader(html);
  const reader = new OutlineReader(html, contentReader);
  visitHtml(html, reader);
  return {
    ...reader.outline,
    title: plainText(reader.outline.title),
    content: contentReader.content,
  };
}

export function resolveReference({ address, base }: Reference, page: URL): URL | null {
  const baseUrl = base === null ? page : (URL.parse(base, page.href) ?? page);
  return URL.parse(address, baseUrl.href);
}

class OutlineReader implements HtmlVisitor {
  readonly outline: Omit<PageOutline, 'content'> = {
    title: '',
    generators: [],
    base: null,
    linkRelations: new Map(),
    metas: [],
    policies: [],
    headEnded: false,
    resources: [],
    forms: [],
    bodyClass: '',
    styleIds: [],
    scripts: [],
    comments: [],
    errorSites: [],
    textLength: 0,
    quotesCode: false,
    overflowed: false,
  };
  private title: 'ahead' | 'open' | 'read' = 'ahead';
  private form: Form | null = null;
  /** The open element whose content is not markup, and its attributes. */
  private raw: { tag: string; attributes: Attributes } | null = null;
  // An icon's <title> is not the page's.
  private svgDepth = 0;
  private inertDepth = 0;
  private quoteDepth = 0;
  private addressLength = 0;

  /** Seldom true, which spares other pages a look into every attribute. */
  private readonly hasErrorMarkup: boolean;

  constructor(
    private readonly html: string,
    private readonly contentReader: ContentReader,
  ) {
    this.hasErrorMarkup = html.includes(ERROR_MARKUP);
  }

  wants(tag: string, attribute: string): boolean {
    return (
      attribute === 'style' ||
      this.contentReader.wants(tag, attribute) ||
      TAGS_READ.has(tag) ||
      attribute === 'background' ||
      this.hasErrorMarkup
    );
  }

  open(tag: string, attributes: Attributes, start: number, end: number): void {
    const { outline } = this;
    this.contentReader.open(tag, attributes, start, end);
    if (!outline.headEnded && this.inertDepth === 0 && !HEAD_TAGS.has(tag))
      outline.headEnded = true;
    this.nest(tag, 1);
    if (RAW_TEXT_TAGS.has(tag)) this.raw = { tag, attributes };
    if (tag === 'title' && this.title === 'ahead' && this.svgDepth === 0) this.title = 'open';
    if (tag === 'code' || tag === 'pre') outline.quotesCode = true;
    if (tag === 'form') this.openForm(attributes);
    if (attributes.size === 0) return;
    if (this.hasErrorMarkup) for (const value of attributes.values()) this.findBuriedError(value);

    if (tag === 'meta') this.readMeta(attributes);
    else if (tag === 'link') this.readLink(attributes);
    else if (tag === 'input' || tag === 'button') this.readControl(attributes);
    else if (tag === 'body') outline.bodyClass ||= attributes.get('class') ?? '';
    else if (tag === 'base' && this.inertDepth === 0)
      this.outline.base ??= attributes.get('href')?.slice(0, OUTLINE_LIMITS.address) ?? null;
    else if (tag === 'style' && outline.styleIds.length < OUTLINE_LIMITS.items)
      outline.styleIds.push(attributes.get('id') ?? '');
    findTagResources(tag, attributes, (kind, address) => this.add(kind, address, attributes));
  }

  close(tag: string): void {
    this.contentReader.close(tag);
    this.raw = null;
    this.nest(tag, -1);
    if (tag === 'form') this.form = null;
    if (tag === 'title' && this.title === 'open') this.title = 'read';
  }

  text(text: string, offset: number): void {
    const { outline, raw } = this;
    this.contentReader.text(text);
    if (this.title === 'open')
      outline.title += text.slice(0, MAX_TITLE_LENGTH - outline.title.length);
    if (raw?.tag === 'style') {
      findStyleResources(text, (kind, address) => this.add(kind, address, raw.attributes));
    } else if (raw?.tag === 'script') {
      const isData = /ld\+json|template|html/i.test(raw.attributes.get('type') ?? '');
      if (this.hasErrorMarkup) this.findBuriedError(text);
      if (!isData && text.includes('wp-')) this.hint(outline.scripts, text);
    } else if (raw === null && /\S/.test(text)) {
      outline.textLength += text.length;
      if (this.inertDepth === 0) outline.headEnded = true;
      if (this.quoteDepth === 0) this.findErrorSites(text, offset);
    }
  }

  comment(text: string): void {
    const start = text.slice(0, 300);
    if (/plugin|cache|WP Rocket|SEO/i.test(start)) this.hint(this.outline.comments, start);
  }

  private nest(tag: string, step: number): void {
    if (tag === 'svg') this.svgDepth = Math.max(0, this.svgDepth + step);
    else if (tag === 'template' || tag === 'noscript')
      this.inertDepth = Math.max(0, this.inertDepth + step);
    else if (QUOTING_TAGS.has(tag)) this.quoteDepth = Math.max(0, this.quoteDepth + step);
  }

  private readMeta(attributes: Attributes): void {
    const { outline } = this;
    const name = (attributes.get('name') ?? attributes.get('property'))?.trim().toLowerCase();
    const content = attributes.get('content')?.trim() ?? '';
    if (name === 'generator') this.hint(outline.generators, content);
    if (this.inertDepth > 0) return;
    if (name !== undefined) this.record(outline.metas, { name, content });
    const isPolicy = attributes.get('http-equiv')?.toLowerCase() === 'content-security-policy';
    if (isPolicy && !outline.headEnded)
      this.record(outline.policies, content, OUTLINE_LIMITS.policies);
  }

  private readLink(attributes: Attributes): void {
    const { linkRelations } = this.outline;
    const address = attributes.get('href');
    if (address === undefined || linkRelations.size >= OUTLINE_LIMITS.items) return;
    for (const relation of relationsOf(attributes)) {
      if (!linkRelations.has(relation)) linkRelations.set(relation, address);
    }
  }

  private openForm(attributes: Attributes): void {
    const method = attributes.get('method')?.toLowerCase();
    // Browsers drop a form tag that is inside another form.
    if (this.form !== null || this.inertDepth > 0 || method === 'dialog') return;
    this.form = this.addForm(attributes.get('action') ?? '', method === 'post');
  }

  private readControl(attributes: Attributes): void {
    if (this.form === null) return;
    if (attributes.get('type')?.toLowerCase() === 'password') this.form.hasPassword = true;
    const action = attributes.get('formaction');
    if (action !== undefined)
      this.addForm(action, this.form.posts).hasPassword = this.form.hasPassword;
  }

  private addForm(action: string, posts: boolean): Form {
    const address = action.slice(0, OUTLINE_LIMITS.address);
    // A form with no action goes to the page itself, whatever the base is.
    const form = {
      address,
      base: address === '' ? null : this.outline.base,
      posts,
      hasPassword: false,
    };
    this.record(this.outline.forms, form);
    return form;
  }

  private add(kind: ResourceKind, address: string | undefined, attributes: Attributes): void {
    if (address === undefined || address === '' || address.startsWith('data:')) return;
    const resource = {
      kind,
      address: address.slice(0, OUTLINE_LIMITS.address),
      base: this.outline.base,
      id: attributes.get('id') ?? '',
      integrity: attributes.get('integrity') ?? '',
      loadsLater: attributes.has('async') || attributes.has('defer'),
      inert:
        this.inertDepth > 0 ||
        kind.startsWith('deferred') ||
        (kind === 'script' && !isExecutable(attributes)),
    };
    // A long base counts each time, because every address that it is resolved with repeats it.
    this.addressLength += resource.address.length + (this.outline.base?.length ?? 0);
    const limit = this.addressLength > OUTLINE_LIMITS.allAddresses ? 0 : OUTLINE_LIMITS.resources;
    this.record(this.outline.resources, resource, limit);
  }

  private findErrorSites(text: string, offset: number): void {
    if (!text.includes(' on line ') && !text.includes('database error')) return;
    for (const { index } of text.matchAll(/ on line |WordPress database error/g)) {
      const at = offset + index;
      const site = this.html.slice(Math.max(0, at - ERROR_CONTEXT), at + 60);
      if (!this.record(this.outline.errorSites, site)) return;
    }
  }

  /** PHP prints an error wherever it has got to, even in the middle of an attribute or a script. */
  private findBuriedError(text: string): void {
    const end = text.indexOf(ERROR_MARKUP);
    if (end < 0 || this.quoteDepth > 0) return;
    const site = text.slice(Math.max(0, end - ERROR_CONTEXT), end + 60);
    // A quotation in a script would have this line break escaped.
    if (/<br \/>\r?\n<b>/.test(site)) this.record(this.outline.errorSites, site);
  }

  /** For what a check needs all of. */
  private record<Item>(list: Item[], item: Item, limit = OUTLINE_LIMITS.items): boolean {
    const fits = list.length < limit;
    if (fits) list.push(item);
    else this.outline.overflowed = true;
    return fits;
  }

  /** For what only helps to recognise software. */
  private hint(list: string[], item: string): void {
    if (list.length < OUTLINE_LIMITS.items) list.push(item);
  }
}
