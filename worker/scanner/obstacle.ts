import type { Page, Purpose, Stop, TlsFacts } from '../../core/observation';
import type { NetworkObstacle } from '../channel';

type Obstacle = Pick<Stop, 'reason' | 'detail'>;

/** Ends a scan for a reason that the customer can be told. */
export class Obstructed extends Error {
  readonly obstacle: Obstacle;

  constructor(reason: Obstacle['reason'], detail: string | number = '') {
    super(reason);
    this.obstacle = { reason, detail: String(detail) };
  }
}

/** A request got no answer. */
export class Unreachable extends Obstructed {
  constructor(
    override readonly obstacle: NetworkObstacle,
    /** Null unless a handshake was completed. */
    readonly tls: TlsFacts | null = null,
  ) {
    super(obstacle.reason, obstacle.detail);
  }
}

/** The service's budget ran out before the scanner's. That is no fault of the site's, so it is no obstacle. */
export class BudgetSpent extends Error {}

const REFUSING_STATUSES = [401, 403, 407, 429, 451];

/** What the final status of a page says stood in the way, if anything. */
export function statusObstacle(status: number): Obstacle | null {
  if (status >= 200 && status < 300) return null;
  const reason = REFUSING_STATUSES.includes(status) ? 'page_refused' : 'page_error';
  return { reason, detail: String(status) };
}

/** The stop at an address whose forwards ended in an error. */
export function stopAt(page: Page, at: Purpose = 'homepage'): Stop | null {
  const obstacle = statusObstacle(page.status);
  return obstacle && { ...obstacle, at, url: page.url, answer: page, leadsTo: null };
}
