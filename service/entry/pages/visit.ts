import type { Standing } from '../../authorization/intake/flood';
import type { Context } from '../../platform/context';
import type { Language } from '../../platform/language/languages';
import type { Page } from './layout';

/** What the pages of one visit are made with. */
export interface PageContext extends Context {
  readonly language: Language;
  /** Only for a page that WordPress relays: what comes before the paths that it links to. */
  readonly pagesBase?: string;
  /** The browser asks for a language that we have. */
  readonly hasBrowserLanguage?: boolean;
  /** What a page would be in if its address named no language: one that is open to all, and one behind a link. */
  readonly unasked?: { open: Language; linked: Language } | undefined;
  /** The link lets its holder change the language that is stored for them. */
  readonly mayKeepLanguage?: boolean;
}

/** In the first of the browser's languages that we have. `chooseLanguage` then reads the visit itself. */
export function forVisitor(ctx: Context, wishes: string[], pagesBase?: string): PageContext {
  const wished = ctx.languages.match(...wishes);
  return {
    ...ctx,
    language: wished ?? ctx.languages.fallback,
    hasBrowserLanguage: wished !== null,
    ...(pagesBase && { pagesBase }),
  };
}

export interface Redirect {
  /** A path under the public URL. */
  redirect: string;
}

export interface FileReply {
  /** With a `name` it is offered as a download. */
  file: { type: string; body: Buffer | string; name?: string };
}

export type Reply = Page | Redirect | FileReply;

/** Ends a visit early, with this page. */
export class PageRefusal extends Error {
  constructor(readonly page: Page) {
    super(page.title);
  }
}

/** What a page needs to know of an HTTP request. */
export interface Visit {
  /** From the path of a link's page. */
  token: string;
  /** A form field on a POST, a query parameter on a GET. Empty when it is absent. */
  field: (name: string) => string;
  /** Counts an action that causes mail, or a costly download, against the visitor's quota for it, or throws PageRefusal. */
  spend: (kind?: 'mail' | 'downloads') => void;
  /** What speaks for this visitor while the form is flooded. */
  standing: (hasSolvedPuzzle?: boolean) => Standing;
}

export type Handler = (visit: Visit) => Reply | Promise<Reply>;

/** By path, in which `:token` stands for one segment. A `get` never changes anything. */
export type PageRoutes = Record<string, { get?: Handler; post?: Handler }>;
