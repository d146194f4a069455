import { Button, TextControl } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import type { FindingOnSite } from '../../plugin/contract/policy';
import type { SiteFilter } from '../../plugin/contract/sites';
import { call } from '../api/client';
import { useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { Attribution, References } from '../parts/advisory-sources';
import { Badge } from '../parts/badge';
import { Link, SiteLink } from '../parts/link';
import { Banner, Empty, FailureBanner, Loaded } from '../parts/states';
import { type Column, Table } from '../parts/table';
import { Day } from '../parts/time';
import { may } from '../shell/session';
import { Behind } from '../sites/doubts';
import { formatNumber, siteName } from '../wording/format';
import { SEVERITY_LABELS } from '../wording/labels';

const keyOf = ({ site, shown }: FindingOnSite): string => `${site} ${shown}`;

/** The list does not refresh by itself: what is dismissed is what the person had before them. */
export function OneFinding(props: { finding: string; filter: SiteFilter }): ReactElement {
  const { finding, filter } = props;
  const answer = useAnswer('listFindings', { ...filter, finding });
  const mayDismiss = may('dismissFindings');
  const [unticked, setUnticked] = useState<ReadonlySet<string>>(new Set());
  const [reason, setReason] = useState('');
  const [done, setDone] = useState<AdminAnswer<'dismissFindings'>>();
  const task = useTask();
  const { items = [], dismissable = false } = answer.data ?? {};
  const ticked = items.filter((item) => !unticked.has(keyOf(item)));
  const canTick = mayDismiss && dismissable;

  function tick(some: FindingOnSite[], isTicked: boolean): void {
    const keys = new Set(some.map(keyOf));
    setUnticked(
      new Set([...[...unticked].filter((key) => !keys.has(key)), ...(isTicked ? [] : keys)]),
    );
  }

  async function dismiss(): Promise<void> {
    const shown = ticked.map(({ site, shown }) => ({ site, shown }));
    setDone(await call('dismissFindings', { finding, items: shown, reason }));
    setReason('');
    answer.reload();
  }

  async function undo(batch: string): Promise<void> {
    await call('undoDismissals', { batch });
    setDone(undefined);
    answer.reload();
  }

  const siteColumn: Column<FindingOnSite> = {
    label: __('Site', 'ct-scan'),
    before: canTick && (
      <input
        type="checkbox"
        aria-label={__('Select all', 'ct-scan')}
        checked={ticked.length === items.length}
        onChange={({ target }) => tick(items, target.checked)}
      />
    ),
    render: (item) => (
      <span className="ct-ticked">
        {canTick && (
          <input
            type="checkbox"
            /* translators: %s: a site's name. */
            aria-label={sprintf(__('Select %s', 'ct-scan'), siteName(item.site))}
            checked={!unticked.has(keyOf(item))}
            onChange={({ target }) => tick([item], target.checked)}
          />
        )}
        <SiteLink site={item.site} />
      </span>
    ),
  };

  return (
    <Loaded answer={answer}>
      {({ title, count, attribution, behind }) => (
        <>
          <Behind count={behind} />
          {done && <Outcome done={done} onUndo={(batch) => task.run(() => undo(batch))} />}
          <FailureBanner failure={task.failure} />
          <div className="ct-table ct-one-finding">
            <div className="ct-stack">
              <h2>{title}</h2>
              <Scope finding={finding} filter={filter} shown={items.length} count={count} />
              {!dismissable && (
                <p>
                  {__(
                    'This says that a site is down, replaced or was not read, so it cannot be dismissed on many sites at once.',
                    'ct-scan',
                  )}
                </p>
              )}
              {canTick && items.length > 0 && (
                <form
                  className="ct-dismiss"
                  onSubmit={(event) => {
                    event.preventDefault();
                    task.run(dismiss);
                  }}
                >
                  <TextControl
                    label={__('Reason', 'ct-scan')}
                    help={__(
                      'Reports do not quote it. A dismissal lasts until the evidence changes.',
                      'ct-scan',
                    )}
                    required
                    value={reason}
                    onChange={setReason}
                  />
                  <Button
                    type="submit"
                    variant="primary"
                    isBusy={task.busy}
                    disabled={task.busy || ticked.length === 0}
                    accessibleWhenDisabled
                  >
                    {sprintf(
                      /* translators: %s: a number of findings. */
                      _n('Dismiss %s finding', 'Dismiss %s findings', ticked.length, 'ct-scan'),
                      formatNumber(ticked.length),
                    )}
                  </Button>
                </form>
              )}
            </div>
            {items.length === 0 ? (
              <Empty title={__('It is open on none of these sites', 'ct-scan')} />
            ) : (
              <Table label={title} columns={[siteColumn, ...COLUMNS]} rows={items} keyOf={keyOf} />
            )}
          </div>
          <Attribution text={attribution} />
        </>
      )}
    </Loaded>
  );
}

const COLUMNS: Column<FindingOnSite>[] = [
  {
    label: __('Severity', 'ct-scan'),
    render: ({ severity }) => <Badge {...SEVERITY_LABELS[severity]} />,
  },
  {
    label: __('Evidence', 'ct-scan'),
    render: ({ evidence, references }) => (
      <div>
        <bdi>{evidence}</bdi>
        <References references={references} />
      </div>
    ),
  },
  { label: __('Last seen', 'ct-scan'), render: ({ seen_at }) => <Day at={seen_at} /> },
];

function Scope(props: {
  finding: string;
  filter: SiteFilter;
  shown: number;
  count: number;
}): ReactElement {
  const { finding, filter, shown, count } = props;
  return (
    <div className="ct-row is-spread">
      {count > shown && (
        <span>
          {sprintf(
            /* translators: 1 and 2: numbers of findings. */
            __('These are the first %1$s of %2$s.', 'ct-scan'),
            formatNumber(shown),
            formatNumber(count),
          )}
        </span>
      )}
      <Link to={{ view: 'sites', ...filter, finding }}>
        {Object.keys(filter).length > 0
          ? __('Only the sites that you filtered: change the filters', 'ct-scan')
          : __('Filter these sites', 'ct-scan')}
      </Link>
      <Link to={{ view: 'policy', search: finding }}>
        {__('See this check in the policy', 'ct-scan')}
      </Link>
    </div>
  );
}

function Outcome(props: {
  done: AdminAnswer<'dismissFindings'>;
  onUndo: (batch: string) => void;
}): ReactElement {
  const { batch, dismissed, skipped } = props.done;
  return (
    <Banner tone={skipped.length > 0 ? 'warning' : 'info'}>
      {sprintf(
        /* translators: %s: a number of findings. */
        _n('%s finding was dismissed.', '%s findings were dismissed.', dismissed, 'ct-scan'),
        formatNumber(dismissed),
      )}{' '}
      {skipped.length > 0 &&
        sprintf(
          /* translators: %s: a number of sites. */
          _n(
            'On %s site it had changed since it was shown, and was left.',
            'On %s sites it had changed since it was shown, and was left.',
            skipped.length,
            'ct-scan',
          ),
          formatNumber(skipped.length),
        )}{' '}
      {batch && (
        <Button variant="secondary" size="compact" onClick={() => props.onUndo(batch)}>
          {__('Undo', 'ct-scan')}
        </Button>
      )}
    </Banner>
  );
}
