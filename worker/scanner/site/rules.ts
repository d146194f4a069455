import { seemsToEchoOrigin } from '../../../core/checks/cross-origin';
import { blockedSearchEngines } from '../../../core/checks/search';
import { type Page, SEARCH_ENGINES, type Stop } from '../../../core/observation';
import { policyAllows, ROBOTS_PATH, type RobotsPolicy } from '../../../core/robots';
import { siteOf } from '../../../core/target';
import { isSuccess, type Response } from '../http';
import { Obstructed, Unreachable } from '../obstacle';
import { MAX_ROBOTS_BYTES, policyOf } from '../robots-file';
import { followForwards, Stopped } from './forwards';
import { pageOf, type Session } from './session';

const NO_RULES = Buffer.alloc(0);
/** RFC 9309 asks for at least five. More would leave the homepage too little of the budget. */
const MAX_FORWARDS = 7;

interface HostRules {
  policy: RobotsPolicy;
  /** Null if the host has no such file. */
  file: Page | null;
}

/** The robots.txt of each host that a scan comes to, fetched once and read by RFC 9309. */
export class Rules {
  /** The origins whose robots.txt came with signs that they share with whoever asks. */
  readonly echoing = new Set<string>();
  private readonly byHost = new Map<string, HostRules>();
  /** By origin. */
  private readonly failures = new Map<string, Stopped>();

  constructor(private readonly session: Session) {}

  fileOf(host: string): Page | null {
    return this.byHost.get(host)?.file ?? null;
  }

  /** Throws Stopped unless the page may be fetched. */
  async demandAllowed(url: URL): Promise<void> {
    const { policy, file } = this.byHost.get(url.host) ?? (await this.fetchOnce(url.origin));
    if (policyAllows(policy, url)) return;
    const blocksSearch = file !== null && blockedSearchEngines(file, url).length > 0;
    throw new Stopped({
      reason: 'robots_disallowed',
      detail: blocksSearch ? SEARCH_ENGINES : '',
      at: 'robots',
      url: url.href,
      answer: null,
      leadsTo: null,
    });
  }

  forgetFailures(): void {
    this.failures.clear();
  }

  private async fetchOnce(origin: string): Promise<HostRules> {
    const known = this.failures.get(origin);
    if (known !== undefined) throw known;
    return this.fetch(origin).catch((error: unknown) => {
      if (error instanceof Stopped && this.session.shortOf === null)
        this.failures.set(origin, error);
      throw error;
    });
  }

  private async fetch(origin: string): Promise<HostRules> {
    const start = new URL(ROBOTS_PATH, origin);
    const asked = new Set<string>();
    const { forwards, end, stop } = await followForwards(this.session, {
      purpose: 'robots',
      start,
      maxForwards: MAX_FORWARDS,
      fetch: (url, cookie) => this.fetchFile(url, cookie, asked),
    });
    // A file whose redirects do not end is unavailable, as a missing one is (section 2.3.1.2).
    const isEndless = stop?.reason === 'redirect_loop' && this.session.shortOf === null;
    if (stop !== null && !isEndless) throw new Stopped(blamingTheFile(stop));

    const response = end ?? missing(start);
    const rules = this.read(response);
    for (const { url } of [...forwards, response]) {
      if (url.href === url.origin + ROBOTS_PATH) this.byHost.set(url.host, rules);
    }
    return rules;
  }

  private async fetchFile(url: URL, cookie: string, asked: Set<string>): Promise<Response> {
    // Many sites send every missing file to the homepage, which must wait for its rules.
    if (url.href === `${url.origin}/`) return missing(url);
    const get = (address: URL): Promise<Response> => {
      asked.add(address.href);
      return this.session.get(address, { purpose: 'robots', maxBytes: MAX_ROBOTS_BYTES, cookie });
    };
    // HTTPS first, so that the one plain request is left for the homepage.
    const secure = new URL(url.href.replace(/^http:/, 'https:'));
    if (url.protocol === 'https:' || asked.has(secure.href)) return get(url);
    return get(secure).catch((error: unknown) => {
      if (error instanceof Unreachable && !this.session.hasHttps(url.host)) return get(url);
      throw error;
    });
  }

  private read(response: Response): HostRules {
    try {
      const body = rulesText(response);
      const policy = policyOf(body);
      if (seemsToEchoOrigin(response.headers)) this.echoing.add(response.url.origin);
      this.session.slowTo(policy.delaySeconds);
      return { policy, file: body.length === 0 ? null : { ...pageOf(response), body } };
    } catch (error) {
      if (!(error instanceof Obstructed)) throw error;
      const answer = isSuccess(response.status) ? null : pageOf(response);
      const url = response.url.href;
      throw new Stopped({ ...error.obstacle, at: 'robots', url, answer, leadsTo: null });
    }
  }
}

/** A forward to a text file says nothing of where visitors go. One to the twin can be proven. */
function blamingTheFile(stop: Stop): Stop {
  const destination = stop.reason === 'redirect_other_host' ? URL.parse(stop.leadsTo ?? '') : null;
  if (destination === null || !/\.txt$/i.test(destination.pathname)) return stop;
  if (siteOf(destination.host) === siteOf(new URL(stop.url).host)) return stop;
  return {
    ...stop,
    reason: 'robots_other_host',
    detail: destination.origin + destination.pathname,
  };
}

function missing(url: URL): Response {
  return { url, status: 404, headers: [], body: NO_RULES, cut: null };
}

/** Section 2.3.1. A web page in the file's place is parsed like any text, and has no rules. */
function rulesText({ status, body, cut, tls }: Response): Uint8Array {
  // 429 asks for fewer requests, which is no invitation.
  if (status >= 400 && status < 500 && status !== 429) return NO_RULES;
  if (!isSuccess(status)) throw new Obstructed('robots_unreadable', status);
  if (cut === null) return body;
  if (cut !== 'too_large') throw new Unreachable(cut, tls);
  // Half a rule could allow more than the whole one.
  return body.subarray(0, Math.max(body.lastIndexOf('\n'), body.lastIndexOf('\r'), 0));
}
