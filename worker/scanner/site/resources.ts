import type { Lead, Scope } from '../../../core/crawl/addresses';
import type {
  Resource,
  ResourceKind,
  Stop,
  Unread,
  UnreadReason,
  Visit,
} from '../../../core/observation';
import { RESOURCE_BYTES } from '../../size-limits';
import type { Response } from '../http';
import { BudgetSpent, stopAt } from '../obstacle';
import { unpackFile } from './decompress';
import { followForwards } from './forwards';
import type { Rules } from './rules';
import { pageOf, type Session } from './session';

const MAX_FORWARDS = 3;
/** So many requests in a row that are challenged or not served, and the site is left in peace. */
const MAX_REBUFFS = 3;

/** A redirect leads to something that is not to be asked for, or that was asked for already. */
class NotFollowed extends Error {
  constructor(readonly isUnread = false) {
    super();
  }
}

/** Fetches what lies beyond the homepage, within its limits, and keeps account of what it could not. */
export class ResourceReader {
  readonly read = {
    sitemaps: [] as Resource[],
    pages: [] as Resource[],
    scripts: [] as Resource[],
    files: [] as Resource[],
    unread: [] as Unread[],
  };
  private readonly bytes = { sitemap: 0, page: 0, script: 0, file: 0 };
  private readonly reached = new Set<string>();
  private readonly tried = new Set<string>();
  private scope: Scope | null = null;
  private rebuffs = 0;

  constructor(
    private readonly session: Session,
    private readonly rules: Rules,
  ) {}

  /** Status 429 asks for fewer requests, wherever it comes. */
  get isRefused(): boolean {
    return (
      this.rebuffs >= MAX_REBUFFS || this.session.hops.some(({ answer }) => answer?.status === 429)
    );
  }

  begin(scope: Scope, home: URL): void {
    this.scope = scope;
    this.reached.add(home.href).add(`${home.origin}/`);
  }

  noteUnread(kind: Unread['kind'], url: string, reason: UnreadReason): void {
    this.read.unread.push({ kind, url, reason });
  }

  /** What keeps any more of this kind from being read. */
  limitOn(kind: ResourceKind): UnreadReason | null {
    if (this.isRefused) return 'refused';
    return (
      this.session.limit ?? (this.bytes[kind] >= RESOURCE_BYTES[kind].together ? 'size' : null)
    );
  }

  /** Why the visit that has just ended shows nothing about the site. Null if it does. */
  whyUnread({ stop }: Visit): UnreadReason | null {
    if (stop === null) return null;
    if (this.session.shortOf !== null) return this.session.shortOf;
    if (stop.reason === 'firewall_challenge' || stop.answer?.status === 429) return 'refused';
    return stop.reason === 'robots_disallowed' || stop.reason === 'robots_delay_too_long'
      ? 'robots'
      : null;
  }

  /** `mayAsk` is put to the address itself and to each that it redirects to. Null if nothing was learned. */
  async fetch(
    kind: ResourceKind,
    { url, foundOn }: Lead,
    mayAsk: (url: URL) => boolean,
  ): Promise<Resource | null> {
    if (this.reached.has(url.href) || this.tried.has(url.href)) return null;
    this.tried.add(url.href);
    const limit = mayAsk(url) ? this.limitOn(kind) : 'address';
    if (limit !== null) {
      this.noteUnread(kind, url.href, limit);
      return null;
    }
    const visit = await this.follow(kind, url, mayAsk).catch((error: unknown) => {
      if (error instanceof BudgetSpent) this.noteUnread(kind, url.href, 'time');
      else if (!(error instanceof NotFollowed)) throw error;
      else if (error.isUnread) this.noteUnread(kind, url.href, 'address');
      return null;
    });
    if (visit === null) return null;

    const { page, stop, hops } = visit;
    if (hops.length > 0) this.rebuffs = stop !== null && isRebuff(stop) ? this.rebuffs + 1 : 0;
    // Rules that cannot be read allow nothing.
    const reason = this.whyUnread(visit) ?? (stop?.at === 'robots' ? 'robots' : null);
    if (reason !== null) {
      this.noteUnread(kind, url.href, reason);
      return null;
    }
    // A version is stated at the top of its file.
    if (page?.cut && stop === null && kind !== 'file') this.noteUnread(kind, url.href, 'size');
    this.bytes[kind] += page?.body.length ?? 0;
    const resource = { ...visit, foundOn };
    this.read[`${kind}s`].push(resource);
    return resource;
  }

  private async follow(
    kind: ResourceKind,
    start: URL,
    mayAsk: (url: URL) => boolean,
  ): Promise<Visit> {
    const { session, rules, reached } = this;
    const before = session.hops.length;
    const asked = new Set<string>();
    const fetch = async (address: URL, cookie: string): Promise<Response> => {
      const url = this.scope?.own(address) ?? null;
      if (url === null || reached.has(url.href)) throw new NotFollowed();
      // A link that leads to a sign-in or a download is no page that was missed, nor is a file that leads away.
      if (!mayAsk(url)) throw new NotFollowed(kind === 'script' || kind === 'sitemap');
      // It insists on plain HTTP, which is not asked for where HTTPS works.
      if (!session.mayAsk(url) || (url.href !== address.href && asked.has(url.href)))
        throw new NotFollowed();
      await rules.demandAllowed(url);
      asked.add(url.href);
      const maxBytes = RESOURCE_BYTES[kind].each;
      const response = await session.get(url, { purpose: kind, maxBytes, cookie });
      return kind === 'sitemap' ? unpackFile(response, maxBytes) : response;
    };
    const way = await followForwards(session, {
      purpose: kind,
      start,
      maxForwards: MAX_FORWARDS,
      fetch,
    }).finally(() => {
      for (const address of asked) reached.add(address);
    });
    const page = way.end && pageOf(way.end);
    return {
      url: start.href,
      page,
      redirects: way.forwards.map(pageOf),
      stop: page === null ? way.stop : stopAt(page, kind),
      hops: session.hops.slice(before),
    };
  }
}

function isRebuff({ reason, answer }: Stop): boolean {
  if (reason === 'robots_disallowed') return false;
  return reason === 'firewall_challenge' || answer === null || answer.status === 503;
}
