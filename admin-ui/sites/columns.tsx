import { __, sprintf } from '@wordpress/i18n';
import type { SiteFilter, SiteSummary } from '../../plugin/contract/sites';
import { Badge } from '../parts/badge';
import { SiteLink } from '../parts/link';
import { type Column, type SortableColumn, withSortLinks } from '../parts/table';
import { Day } from '../parts/time';
import { formatDate } from '../wording/format';
import { FREQUENCY_LABELS, reasonLabel } from '../wording/labels';
import { Certificate, OpenCounts, Outcome, Version } from './cells';
import { AUTHORIZATION_LABELS } from './labels';
import { type Sort, sortOf } from './query';

function termOf({ series }: SiteSummary): string | null {
  if (!series) return null;
  if (series.state === 'paused') return __('The proof is gone', 'ct-scan');
  if (series.state === 'ended') return reasonLabel(series.end_reason ?? 'expired');
  return sprintf(
    /* translators: 1: a frequency, such as Weekly, 2: a date. */
    __('%1$s to %2$s', 'ct-scan'),
    FREQUENCY_LABELS[series.frequency],
    formatDate(series.ends_on),
  );
}

const COLUMNS: SortableColumn<SiteSummary, Sort>[] = [
  {
    label: __('Site', 'ct-scan'),
    sort: 'site',
    render: ({ site, contact_name }) => (
      <span className="ct-cell">
        <SiteLink site={site} />
        <bdi className="ct-muted">{contact_name}</bdi>
      </span>
    ),
  },
  {
    label: __('Open findings', 'ct-scan'),
    sort: 'severity',
    render: (site) => <OpenCounts check={site} />,
  },
  {
    label: __('Last check', 'ct-scan'),
    sort: 'checked',
    render: (site) => (
      <span className="ct-cell">
        {site.checked_at && <Day at={site.checked_at} />}
        <Outcome check={site} />
      </span>
    ),
  },
  {
    label: __('Certificate', 'ct-scan'),
    sort: 'certificate',
    render: (site) => <Certificate expiresAt={site.certificate_expires_at} />,
  },
  { label: 'PHP', render: ({ php }) => <Version version={php} /> },
  { label: 'WordPress', render: ({ wordpress }) => <Version version={wordpress} /> },
  {
    label: __('Authorization', 'ct-scan'),
    sort: 'ends',
    render: (site) => (
      <span className="ct-cell">
        <Badge {...AUTHORIZATION_LABELS[site.authorization]} />
        <span className="ct-muted">{termOf(site)}</span>
      </span>
    ),
  },
];

const NEXT_RUN: (typeof COLUMNS)[number] = {
  label: __('Next run', 'ct-scan'),
  sort: 'next_run',
  render: ({ series }) => series?.next_run_at && <Day at={series.next_run_at} />,
};

const FILTERED_VERSION: (typeof COLUMNS)[number] = {
  label: __('Version', 'ct-scan'),
  render: ({ filtered_software = [] }) => (
    <span className="ct-cell">
      {filtered_software.map(({ kind, name, version }) => (
        <span key={kind} className="ct-cell">
          <Version version={version} />
          <bdi className="ct-muted">{name}</bdi>
        </span>
      ))}
    </span>
  ),
};

export function columnsFor(query: SiteFilter): Column<SiteSummary>[] {
  const current = sortOf(query);
  const columns = current.sort === 'next_run' ? [...COLUMNS, NEXT_RUN] : [...COLUMNS];
  if (query.component?.trim()) columns.splice(1, 0, FILTERED_VERSION);
  return withSortLinks(columns, current, (sorting) => ({ view: 'sites', ...query, ...sorting }));
}
