import type { SiteFacts } from '../../platform/tables/care-document';

type Totals = Record<'checks' | 'read' | 'updates' | 'closed' | 'open', number>;

/** The figures of a care report, over all its sites. The month's list shows the same. */
export function totalsOf(sites: SiteFacts[]): Totals {
  const sum = (count: (site: SiteFacts) => number): number =>
    sites.reduce((total, site) => total + count(site), 0);
  return {
    checks: sum(({ checks }) => checks),
    read: sum(({ read }) => read),
    updates: sum(({ versions }) => versions.filter(({ isBack }) => !isBack).length),
    closed: sum(
      ({ closed, troubles }) => closed.length + troubles.filter(({ on }) => on !== null).length,
    ),
    open: sum(({ open }) => open.length),
  };
}
