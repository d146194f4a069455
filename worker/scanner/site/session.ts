import { detectFirewall } from '../../../core/firewall';
import { type Hop, type Page, type Purpose, RESOURCE_KINDS } from '../../../core/observation';
import type { Bounds } from '../../channel';
import { fromSearchHeaders } from '../../identity';
import { createGet, type GetOptions, type Response } from '../http';
import type { Connect } from '../link';
import { BudgetSpent, Obstructed, Unreachable } from '../obstacle';
import type { Resumption, Trust } from '../tls';
import { ACCEPT_ENCODING, decompress } from './decompress';

/** Enough of a refusal to tell a firewall's page from the site's. */
export const MAX_ERROR_BYTES = 256 * 1024;
/** Chromium's limit. Long security policies and many cookies come near it. */
export const MAX_SITE_HEAD_BYTES = 256 * 1024;

/** Some applications serve their page only to those who ask for HTML, or fail without a language. */
const PAGE_HEADERS = { Accept: 'text/html,application/xhtml+xml,*/*;q=0.8' };
const PAGE_PURPOSES: Purpose[] = ['homepage', 'plain_http', 'from_search', 'page'];
/** What planning allows for one answer, on top of the pause before it. */
const USUAL_ANSWER_MS = 500;
// Some applications answer with an error unless a request names a language.
const COMMON_HEADERS = { 'Accept-Encoding': ACCEPT_ENCODING, 'Accept-Language': '*' };

export interface Ask extends Pick<GetOptions, 'maxBytes' | 'askedAs'> {
  purpose: Purpose;
  cookie?: string;
}

/** A firewall answered in the site's place. */
export class Challenged extends Obstructed {
  constructor(
    firewall: string,
    readonly response: Response,
  ) {
    super('firewall_challenge', firewall);
  }
}

const PAGES = new WeakMap<Response, Page>();

/** Always the same object for one response, so that it is parsed only once. */
export function pageOf(response: Response): Page {
  const { url, status, headers, body, cut, askedAs } = response;
  const page = PAGES.get(response) ?? {
    url: url.href,
    status,
    headers,
    body,
    cut: cut !== null,
    askedAs,
  };
  PAGES.set(response, page);
  return page;
}

/** The requests of one scan: their budget, their pace and their record. */
export class Session {
  readonly hops: Hop[] = [];
  /** The host at which the way to the homepage begins. */
  startHost = '';
  /** The limit of ours that a request has met since `allow` was last called. */
  shortOf: 'budget' | 'time' | null = null;
  /** The host that serves its homepage over plain HTTP, and so the rest of the site too. */
  plainHost: string | null = null;
  private allowed: number;
  private delayMs = 0;
  private isPlainSpent = false;
  private readonly resumptions = new Map<string, Resumption>();
  private readonly legacyHosts = new Set<string>();
  /** The origins that have answered. */
  private readonly working = new Set<string>();
  /** The origins that failed before they ever answered. None is tried again. */
  private readonly broken = new Map<string, Unreachable>();
  private lastRequestAt: number;

  constructor(
    readonly task: Bounds,
    private readonly connect: Connect,
    private readonly trust: Trust,
  ) {
    this.lastRequestAt = performance.now() + task.lastRequestMs;
    this.allowed = task.maxRequests;
  }

  /** The limit that would keep the next request from being made. */
  get limit(): Session['shortOf'] {
    if (performance.now() + this.delayMs > this.lastRequestAt) return 'time';
    return this.hops.length >= this.allowed ? 'budget' : null;
  }

  /**
   * The requests that are left, or fewer where robots.txt asks for long pauses. It goes by the pause
   * and not by the clock, so that every run shares them out alike.
   */
  get affordable(): number {
    const { maxRequests, lastRequestMs } = this.task;
    const inTime = Math.floor(lastRequestMs / (this.delayMs + USUAL_ANSWER_MS));
    return Math.max(0, Math.min(maxRequests, inTime) - this.hops.length);
  }

  /** Gives the next part of the scan its share of the budget. */
  allow(requests: number): void {
    this.allowed = Math.min(this.hops.length + requests, this.task.maxRequests);
    this.shortOf = null;
  }

  /** Waits, and forgets which origins have failed. False, at once, if no time would be left after it. */
  async rest(ms: number): Promise<boolean> {
    if (performance.now() + ms + this.delayMs > this.lastRequestAt) return false;
    await new Promise((resolve) => setTimeout(resolve, ms));
    this.broken.clear();
    return true;
  }

  /** Each look at a host's homepage that a profile names has its own plain request. */
  renewPlainRequest(): void {
    this.isPlainSpent = false;
  }

  slowTo(delaySeconds: number): void {
    this.delayMs = Math.max(this.delayMs, Math.ceil(delaySeconds * 1000));
  }

  hasHttps(host: string): boolean {
    return this.working.has(`https://${host}`);
  }

  /** Where HTTPS works, one plain request was signed for. Without HTTPS, a site is read over HTTP. */
  mayAsk(url: URL): boolean {
    if (this.task.verifiedOnly) return url.protocol === 'https:';
    return !this.isPlainSpent || !this.isRationed(url);
  }

  /** One answer, decompressed. Throws Obstructed. */
  async get(url: URL, ask: Ask): Promise<Response> {
    const known = this.broken.get(url.origin);
    if (known !== undefined) throw known;
    if (!this.mayAsk(url)) throw new Obstructed('redirect_downgrade');
    this.isPlainSpent ||= this.isRationed(url);

    const response = await this.requestWithAnyTls(url, ask).catch((error: unknown) => {
      const isFirst = error instanceof Unreachable && !this.working.has(url.origin);
      if (isFirst) this.broken.set(url.origin, error);
      throw error;
    });
    const firewall = detectFirewall(pageOf(response));
    if (firewall !== null) throw new Challenged(firewall, response);
    return response;
  }

  /** The way to a homepage shows each certificate afresh. */
  private resumptionFor(host: string, purpose: Purpose): Resumption | undefined {
    if (!RESOURCE_KINDS.some((kind) => kind === purpose)) return undefined;
    const resumption = this.resumptions.get(host) ?? {};
    this.resumptions.set(host, resumption);
    return resumption;
  }

  private isRationed({ protocol, host }: URL): boolean {
    return (
      protocol === 'http:' &&
      host !== this.plainHost &&
      (this.hasHttps(this.startHost) || this.hasHttps(host))
    );
  }

  private requestWithAnyTls(url: URL, ask: Ask): Promise<Response> {
    return this.request(url, ask).catch((error: unknown) => {
      const mayBeOld = error instanceof Unreachable && error.obstacle.reason === 'tls_failed';
      if (!mayBeOld || error.tls !== null || this.legacyHosts.has(url.host)) throw error;
      this.legacyHosts.add(url.host);
      return this.request(url, ask);
    });
  }

  private async request(url: URL, { purpose, maxBytes, askedAs, cookie }: Ask): Promise<Response> {
    const { delayMs, task, trust } = this;
    const { limit } = this;
    this.shortOf ??= limit;
    // On the way to a homepage, only a chain of redirects can use up the budget.
    if (limit === 'budget') throw new Obstructed('redirect_loop');
    if (limit === 'time') {
      throw delayMs > 1000
        ? new Obstructed('robots_delay_too_long', Math.ceil(delayMs / 1000))
        : new Obstructed('out_of_time');
    }
    const context = this.legacyHosts.has(url.host) ? trust.legacy() : trust.current;
    const get = createGet(this.connect, context, task.userAgent);
    const hop: Hop = { purpose, url: url.href, tls: null, answer: null, failure: null };
    this.hops.push(hop);
    try {
      const packed = await get(url, {
        maxBytes,
        delayMs,
        askedAs,
        maxHeadBytes: MAX_SITE_HEAD_BYTES,
        maxErrorBytes: MAX_ERROR_BYTES,
        readsUnverified: !task.verifiedOnly,
        resumption: this.resumptionFor(url.host, purpose),
        headers: {
          ...COMMON_HEADERS,
          ...(PAGE_PURPOSES.includes(purpose) && PAGE_HEADERS),
          ...(purpose === 'from_search' && fromSearchHeaders(task.userAgent)),
          ...(cookie && { Cookie: cookie }),
        },
      });
      this.working.add(url.origin);
      hop.tls = packed.tls ?? null;
      hop.firstByteMs = packed.firstByteMs;
      const response = await decompress(packed, maxBytes);
      hop.answer = pageOf(response);
      return response;
    } catch (error) {
      if (error instanceof BudgetSpent) {
        // Not 'budget', which stands for a sample that the next scan would repeat.
        this.lastRequestAt = -Infinity;
        this.hops.pop();
      }
      if (!(error instanceof Unreachable)) throw error;
      hop.tls ??= error.tls;
      hop.failure = error.obstacle.reason;
      throw error;
    }
  }
}
