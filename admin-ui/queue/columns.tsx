import { __ } from '@wordpress/i18n';
import type { QueueItem } from '../../plugin/contract/requests';
import { RequestBadge } from '../parts/badge';
import { ReplyDate } from '../parts/reply-date';
import { type Selection, selectionColumn } from '../parts/selection';
import { type Column, type SortableColumn, withSortLinks } from '../parts/table';
import { Time } from '../parts/time';
import { WorstFinding } from '../parts/worst-finding';
import { reasonLabel } from '../wording/labels';
import { ApproveButton } from './approve';
import { isSearching, type Query, sortOf } from './query';

type QueueColumn = SortableColumn<QueueItem, NonNullable<Query['sort']>>;

const STATE: QueueColumn[] = [
  {
    label: __('State', 'ct-scan'),
    render: (item) => (
      <span className="ct-cell">
        <RequestBadge request={item} />
        {item.error_code && <span className="ct-muted">{reasonLabel(item.error_code)}</span>}
      </span>
    ),
  },
  { label: __('Worst finding', 'ct-scan'), render: (item) => <WorstFinding item={item} /> },
];

const SIGNER: QueueColumn[] = [
  {
    label: __('Contact', 'ct-scan'),
    sort: 'contact',
    render: (item) => (
      <span className="ct-cell">
        <bdi>{item.contact_email}</bdi>
        <bdi className="ct-muted">{item.contact_name}</bdi>
      </span>
    ),
  },
  {
    label: __('Signed', 'ct-scan'),
    sort: 'created',
    render: (item) => <Time at={item.created_at} />,
  },
];

const REVIEW: QueueColumn[] = [
  {
    label: __('Assignee', 'ct-scan'),
    render: ({ assignee }) => (
      <bdi className={assignee ? 'ct-cell' : 'ct-muted'}>{assignee ?? __('Nobody', 'ct-scan')}</bdi>
    ),
  },
  { label: __('Reply by', 'ct-scan'), render: (item) => <ReplyDate request={item} /> },
  { label: __('Report', 'ct-scan'), render: (item) => <ApproveButton item={item} /> },
];

export function columnsFor(query: Query, selection: Selection): Column<QueueItem>[] {
  const columns: QueueColumn[] = [
    { ...selectionColumn<QueueItem>(selection, ({ target }) => target), sort: 'site' },
    ...STATE,
    ...(query.stage === 'review' ? REVIEW : SIGNER),
  ];
  // Matches come in the order of the index that found them.
  if (isSearching(query)) return columns;
  return withSortLinks(columns, sortOf(query), (sorting) => ({
    view: 'queue',
    ...query,
    ...sorting,
  }));
}
