import { seemsToAct } from '../../../core/crawl/addresses';
import type { NetworkFailure, Page, Stop, StopReason, Visit } from '../../../core/observation';
import { STRANGER_ORIGIN } from '../../identity';
import { MAX_SITE_PAGE_BYTES, RESOURCE_BYTES } from '../../size-limits';
import type { Response } from '../http';
import { Obstructed, stopAt, Unreachable } from '../obstacle';
import { followForwards, stubForward } from './forwards';
import { Rules } from './rules';
import { MAX_ERROR_BYTES, pageOf, type Session } from './session';

const NO_CONNECTION: NetworkFailure[] = [
  'connection_refused',
  'connection_failed',
  'timeout',
  'tls_failed',
];
const BAD_CERTIFICATE: NetworkFailure[] = [
  'certificate_expired',
  'certificate_wrong_name',
  'certificate_untrusted',
];
const OUT_OF_REACH: NetworkFailure[] = [
  ...NO_CONNECTION,
  ...BAD_CERTIFICATE,
  'dns_no_address',
  'ipv6_only',
];

/** The site is there for visitors, though not for us. */
const TURNED_AWAY: StopReason[] = [
  'robots_disallowed',
  'robots_delay_too_long',
  'firewall_challenge',
];

export interface HomepageVisit extends Visit {
  robots: Page | null;
}

/** Who asks for a homepage, and how much of it is read. */
interface Asker {
  purpose: 'homepage' | 'from_search';
  maxBytes: number;
}

const FIRST_VISITOR: Asker = { purpose: 'homepage', maxBytes: MAX_SITE_PAGE_BYTES };
const AT_THE_TWIN: Asker = { purpose: 'homepage', maxBytes: RESOURCE_BYTES.page.each };
const FROM_SEARCH: Asker = { purpose: 'from_search', maxBytes: RESOURCE_BYTES.page.each };

/** The ways in which one scan comes to a site's homepage. */
export class Visitor {
  readonly rules: Rules;
  private readonly byHost = new Map<string, HomepageVisit>();
  /** The answers that the homepage's forwards ended in, by address. */
  private readonly ends = new Map<string, Response>();

  constructor(private readonly session: Session) {
    this.rules = new Rules(session);
  }

  /** Reads the homepage on the first of the signed hosts that can be reached. */
  async homepage(): Promise<HomepageVisit> {
    const { session } = this;
    const [host = '', twin] = session.task.hosts;
    const before = session.hops.length;
    let visit = await this.readHost(host, FIRST_VISITOR);

    const isOutOfReach = failsAt(host, visit.stop, OUT_OF_REACH) && !session.hasHttps(host);
    if (isOutOfReach && twin !== undefined) {
      const other = await this.readHost(twin, FIRST_VISITOR);
      // A twin that fails too has nothing to add to the fault of the name that was asked about.
      const isWorking = other.stop === null || TURNED_AWAY.includes(other.stop.reason);
      if (isWorking) visit = other;
    }
    return { ...visit, hops: session.hops.slice(before) };
  }

  homepageAgain(): Promise<HomepageVisit> {
    this.rules.forgetFailures();
    this.session.renewPlainRequest();
    this.byHost.clear();
    this.ends.clear();
    return this.homepage();
  }

  /** A host at which the way to the homepage began is not asked again. */
  async twin(host: string): Promise<Visit> {
    const known = this.byHost.get(host);
    if (known !== undefined) return known;
    this.session.renewPlainRequest();
    return this.readHost(host, AT_THE_TWIN);
  }

  fromSearch(home: URL): Promise<Visit> {
    return this.follow(home, FROM_SEARCH);
  }

  private async readHost(host: string, asker: Asker): Promise<HomepageVisit> {
    const before = this.session.hops.length;
    const way = await this.overEitherPort(host, asker);
    const visit = { ...way, hops: this.session.hops.slice(before) };
    this.byHost.set(host, visit);
    return visit;
  }

  /** Over HTTPS, or over HTTP where there is none. */
  private async overEitherPort(host: string, asker: Asker): Promise<HomepageVisit> {
    const { session } = this;
    session.startHost = host;
    const plainHome = new URL(`http://${host}/`);
    const secure = await this.follow(new URL(`https://${host}/`), asker);
    if (secure.stop === null) {
      await tryPlainHttp(session, plainHome);
      return secure;
    }

    const shookHands = secure.hops.some(({ tls }) => tls !== null);
    const hasNoHttps = !shookHands && failsAt(host, secure.stop, NO_CONNECTION);
    // Whoever types http:// never meets the certificate that a hosting company keeps on port 443.
    const avoidsCertificate =
      session.task.target.startsWith('http:') && failsAt(host, secure.stop, BAD_CERTIFICATE);
    if (!hasNoHttps && !avoidsCertificate) return secure;

    const plain = await this.follow(plainHome, asker);
    // A site that answers on neither port is down, which says nothing about its HTTPS.
    return [...secure.hops, ...plain.hops].some(({ answer }) => answer !== null) ? plain : secure;
  }

  private async follow(start: URL, asker: Asker): Promise<HomepageVisit> {
    const { session, rules, ends } = this;
    const { purpose } = asker;
    const before = session.hops.length;
    let { host } = start;
    async function fetch(url: URL, cookie: string): Promise<Response> {
      const known = asker === AT_THE_TWIN ? ends.get(url.href) : undefined;
      if (known !== undefined) return known;
      if (!session.mayAsk(url)) throw new Obstructed('redirect_downgrade');
      // The first visitor must go wherever the homepage is. The others need not.
      if (asker !== FIRST_VISITOR && seemsToAct(url) && !ends.has(url.href))
        throw new Obstructed('redirect_invalid');
      host = url.host;
      await rules.demandAllowed(url);
      const askedAs = rules.echoing.has(url.origin) ? STRANGER_ORIGIN : undefined;
      const response = await session.get(url, { ...asker, askedAs, cookie });
      const { status, body, cut, tls } = response;
      const isEmpty = status === 200 && body.length === 0;
      if (isEmpty && cut !== null && cut !== 'too_large') throw new Unreachable(cut, tls);
      return response;
    }

    const way = await followForwards(session, { purpose, start, fetch, forwardOf: stubForward });
    const seen = {
      url: start.href,
      redirects: way.forwards.map(pageOf),
      robots: rules.fileOf(host),
      hops: session.hops.slice(before),
    };
    if (way.stop !== null) {
      const { reason, at, answer } = way.stop;
      const page = reason === 'firewall_challenge' && at === purpose ? answer : null;
      return { ...seen, page, stop: way.stop };
    }
    if (asker === FIRST_VISITOR) ends.set(way.end.url.href, way.end);
    const page = pageOf(way.end);
    return { ...seen, page, stop: stopAt(page, purpose) };
  }
}

function failsAt(host: string, stop: Stop | null, failures: NetworkFailure[]): boolean {
  return failures.some((reason) => reason === stop?.reason && new URL(stop.url).host === host);
}

/** The host's robots.txt has already allowed its homepage. Nothing here can spoil the scan. */
async function tryPlainHttp(session: Session, home: URL): Promise<void> {
  if (!session.mayAsk(home)) return;
  try {
    await session.get(home, { purpose: 'plain_http', maxBytes: MAX_ERROR_BYTES });
  } catch (error) {
    if (!(error instanceof Obstructed)) throw error;
  }
}
