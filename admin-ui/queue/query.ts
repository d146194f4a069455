import type { RequestFilter } from '../../plugin/contract/admin-routes';
import { PHP_VERDICTS, STAGES, STATES } from '../api/contract-values';
import { PAGE_SIZES, type PageSize } from '../parts/pager';
import { oneOf } from '../shell/location';

// The queue's view lives in the URL. These turn it into the service's terms.

const SORTS = ['created', 'site', 'contact'] as const;
const ORDERS = ['asc', 'desc'] as const;
const MAX_SEARCH = 300;

export type Query = Pick<
  RequestFilter,
  'assignee' | 'state' | 'verdict' | 'search' | 'sort' | 'order'
> & {
  /** Without one, the queue has what needs a person. A search or a filter looks at all. */
  stage?: RequestFilter['stage'] | 'all';
  /** Dates in the viewer's zone; both days are included. */
  from?: string;
  to?: string;
  per_page?: PageSize;
};

export function queryIn(params: Record<string, string | undefined>): Query {
  return {
    stage: oneOf([...STAGES, 'all' as const], params.stage),
    assignee: params.stage === 'review' ? params.assignee : undefined,
    state: oneOf(STATES, params.state),
    verdict: oneOf(PHP_VERDICTS, params.verdict),
    search: params.search,
    from: realDate(params.from),
    to: realDate(params.to),
    sort: oneOf(SORTS, params.sort),
    order: oneOf(ORDERS, params.order),
    per_page: oneOf(PAGE_SIZES, params.per_page),
  };
}

export function realDate(text = ''): string | undefined {
  const isReal =
    /^2\d{3}-\d\d-\d\d$/.test(text) &&
    !isNaN(Date.parse(text)) &&
    new Date(text).toISOString().startsWith(text);
  return isReal ? text : undefined;
}

function localMidnight(date: string, daysLater: number): string {
  const moment = new Date(`${date}T12:00`);
  moment.setDate(moment.getDate() + daysLater);
  moment.setHours(0);
  return moment.toISOString();
}

export function sortOf({
  sort = 'created',
  order,
}: Query): Required<Pick<Query, 'sort' | 'order'>> {
  return { sort, order: order ?? (sort === 'created' ? 'desc' : 'asc') };
}

export function isSearching(query: Query): boolean {
  return Boolean(query.search?.trim());
}

export function isNarrowed(query: Query): boolean {
  return (
    isSearching(query) ||
    Boolean(query.assignee ?? query.state ?? query.verdict ?? query.from ?? query.to)
  );
}

export function tabOf(query: Query): Query['stage'] {
  return query.stage ?? (isNarrowed(query) ? 'all' : undefined);
}

export function filterOf(query: Query): RequestFilter {
  const { assignee, state, verdict, from, to, search } = query;
  const tab = tabOf(query);
  const filter = {
    assignee,
    stage: tab === 'all' ? undefined : tab,
    needs: tab ? undefined : 'person',
    state,
    verdict,
    created_from: from && localMidnight(from, 0),
    created_before: to && localMidnight(to, 1),
    ...(isSearching(query) ? { search: search?.trim().slice(0, MAX_SEARCH) } : sortOf(query)),
  };
  return Object.fromEntries(Object.entries(filter).filter(([, value]) => value !== undefined));
}
