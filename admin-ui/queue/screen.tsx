import { Button } from '@wordpress/components';
import { useMemo, useState } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { QueueItem, RequestSummary } from '../../plugin/contract/requests';
import { download } from '../api/client';
import { STAGES } from '../api/contract-values';
import { LIVE, useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { ScreenHeader } from '../parts/layout';
import { Link } from '../parts/link';
import { PAGE_SIZES, Pager, PageSizeSelect } from '../parts/pager';
import { SelectionBar } from '../parts/selection';
import { Empty, FailureBanner, LoadFailure, SteadyList } from '../parts/states';
import { Table } from '../parts/table';
import { Tabs } from '../parts/tabs';
import { navigate, useParams } from '../shell/location';
import { may } from '../shell/session';
import { formatCount } from '../wording/format';
import { STAGE_LABELS } from '../wording/labels';
import { ApprovalContext, ApproveDialog } from './approve';
import { columnsFor } from './columns';
import { filterOf, isNarrowed, isSearching, type Query, queryIn, tabOf } from './query';
import { type FailedRevocation, FailedRevocations, RevokeDialog } from './revoke';
import { Toolbar } from './toolbar';

export function QueueScreen(): ReactElement {
  const params = useParams();
  const query = useMemo(() => queryIn(params), [params]);
  const filter = filterOf(query);
  const limit = Number(query.per_page ?? PAGE_SIZES[0]);
  const page = useAnswer('listRequests', { ...filter, limit, cursor: params.cursor }, LIVE);
  const counts = useAnswer('countRequests', {}, LIVE);

  const mayRevoke = may('revokeRequests');
  const [ticked, setTicked] = useState<number[]>([]);
  const [revoking, setRevoking] = useState<QueueItem[]>();
  const [refused, setRefused] = useState<FailedRevocation[]>([]);

  const [approving, approve] = useState<RequestSummary>();
  function reload(): void {
    page.reload();
    counts.reload();
  }

  const revocable = (page.data?.items ?? []).filter(({ stage }) => mayRevoke && stage !== 'ended');
  const selection = { eligible: revocable.map(({ id }) => id), ticked, onChange: setTicked };
  const selected = revocable.filter(({ id }) => ticked.includes(id));

  function change(changes: Query): void {
    const next = { ...query, ...changes };
    if (JSON.stringify(next) === JSON.stringify(query)) return;
    // Typing refines one search, so it leaves one entry in the history.
    const replace = isSearching(query) && isSearching(next) && next.search !== query.search;
    navigate({ view: 'queue', ...next }, { replace });
  }

  const exporting = useTask();

  return (
    <ApprovalContext.Provider value={approve}>
      <ScreenHeader title={__('Queue', 'ct-scan')}>
        <Button
          variant="secondary"
          isBusy={exporting.busy}
          onClick={() => exporting.run(() => download('exportRequests', filter, 'requests.csv'))}
        >
          {__('Export CSV', 'ct-scan')}
        </Button>
      </ScreenHeader>
      {!page.failure && <LoadFailure answer={counts} />}
      <FailureBanner failure={exporting.failure} />
      {refused.length > 0 && (
        <FailedRevocations refused={refused} onDismiss={() => setRefused([])} />
      )}
      <div className="ct-table">
        <Tabs
          label={__('Stages', 'ct-scan')}
          tabs={[
            {
              label: __('Needs a person', 'ct-scan'),
              count: counts.data?.needs_person,
              to: { view: 'queue', sort: query.sort, order: query.order, per_page: query.per_page },
              current: tabOf(query) === undefined,
            },
            ...(['all', ...STAGES] as const).map((stage) => ({
              label: stage === 'all' ? __('All', 'ct-scan') : STAGE_LABELS[stage],
              count: counts.data?.[stage],
              to: { view: 'queue', ...query, stage, state: undefined, assignee: undefined },
              current: stage === tabOf(query),
            })),
          ]}
        />
        <Toolbar query={query} onChange={change} />
        <SteadyList answer={page}>
          {({ items }) =>
            items.length === 0 ? (
              <NoRequests query={query} isUnused={counts.data?.all === 0} />
            ) : (
              <Table
                label={__('Requests', 'ct-scan')}
                columns={columnsFor(query, selection)}
                rows={items}
                keyOf={({ id }) => id}
              />
            )
          }
        </SteadyList>
        <Pager next={page.data?.next_cursor}>
          <span role="status">{page.data && <Total count={page.data.count} query={query} />}</span>
          <PageSizeSelect value={query.per_page} onChange={(per_page) => change({ per_page })} />
        </Pager>
        <SelectionBar count={selected.length} onClear={() => setTicked([])}>
          <Button
            variant="secondary"
            size="compact"
            isDestructive
            onClick={() => setRevoking(selected)}
          >
            {__('Revoke', 'ct-scan')}
          </Button>
        </SelectionBar>
      </div>
      {approving && (
        <ApproveDialog item={approving} onChange={reload} onClose={() => approve(undefined)} />
      )}
      {revoking && (
        <RevokeDialog
          requests={revoking}
          onClose={() => setRevoking(undefined)}
          onDone={(refusals) => {
            setRefused(refusals);
            setTicked([]);
            reload();
          }}
        />
      )}
    </ApprovalContext.Provider>
  );
}

function Total({ count, query }: { count: number; query: Query }): string {
  return sprintf(
    isSearching(query)
      ? /* translators: %s: a number of requests. */
        _n('%s match', '%s matches, in alphabetical order', count, 'ct-scan')
      : /* translators: %s: a number of requests. */
        _n('%s request', '%s requests', count, 'ct-scan'),
    formatCount(count),
  );
}

function NoRequests({ query, isUnused }: { query: Query; isUnused: boolean }): ReactElement {
  if (isNarrowed(query)) {
    return (
      <Empty title={__('No request matches', 'ct-scan')}>
        {isSearching(query) && (
          <p>{__('A search looks at how a site’s name or an email address begins.', 'ct-scan')}</p>
        )}
        <Link to={{ view: 'queue', stage: query.stage }}>
          {__('Clear the search and filters', 'ct-scan')}
        </Link>
      </Empty>
    );
  }
  if (query.stage && query.stage !== 'all')
    return <Empty title={__('No request is at this stage', 'ct-scan')} />;
  if (!query.stage && !isUnused) {
    return (
      <Empty title={__('Nothing needs a person', 'ct-scan')}>
        <p>
          {__(
            'Reports to review appear here, and a site’s latest regular check if it is the first or has news.',
            'ct-scan',
          )}
        </p>
      </Empty>
    );
  }
  return (
    <Empty title={__('No requests yet', 'ct-scan')}>
      <p>{__('They appear here as soon as someone signs the form.', 'ct-scan')}</p>
    </Empty>
  );
}
