import { useState } from '@wordpress/element';
import { __, _x, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import type { PolicyEntry } from '../../plugin/contract/policy';
import { UNHURRIED, useAnswer } from '../api/use-answer';
import { Badge } from '../parts/badge';
import { ScreenHeader } from '../parts/layout';
import { RowButton } from '../parts/row-button';
import { Empty, Loaded } from '../parts/states';
import { type Column, Table } from '../parts/table';
import { Tabs } from '../parts/tabs';
import { Time } from '../parts/time';
import { SearchField } from '../parts/typed-filter';
import { navigate, oneOf, useParams } from '../shell/location';
import { may } from '../shell/session';
import { SEVERITY_LABELS } from '../wording/labels';
import { ChangeDialog } from './dialog';
import { CHOICE_LABELS } from './labels';

type Policy = AdminAnswer<'showPolicy'>;

export function PolicyScreen(): ReactElement {
  const { search = '', ...params } = useParams();
  const words = search.trim().toLowerCase();
  const show = words ? 'all' : oneOf(['all', 'history'], params.show);
  const answer = useAnswer('showPolicy', {}, UNHURRIED);
  const [changing, setChanging] = useState<{ check: PolicyEntry; revision: number }>();
  const mayChange = may('changePolicy');
  const isInPolicy = ({ rating, changed }: PolicyEntry): boolean => Boolean(rating ?? changed);
  const isShown = (check: PolicyEntry): boolean =>
    show ? `${check.id} ${check.name}`.toLowerCase().includes(words) : isInPolicy(check);
  const tabs = [
    [undefined, __('In the policy', 'ct-scan'), answer.data?.checks.filter(isInPolicy).length],
    ['all', __('All checks', 'ct-scan'), answer.data?.checks.length],
    ['history', __('History', 'ct-scan'), undefined],
  ] as const;

  return (
    <>
      <ScreenHeader
        title={__('Policy', 'ct-scan')}
        detail={__(
          'Turn a check off or rate it anew, for every site. Reports say that you did, and why.',
          'ct-scan',
        )}
      />
      <div className="ct-table ct-policy">
        <Tabs
          label={__('Lists', 'ct-scan')}
          tabs={tabs.map(([tab, label, count]) => ({
            label,
            count,
            to: { view: 'policy', show: tab },
            current: tab === show,
          }))}
        />
        {show !== 'history' && (
          <div className="ct-toolbar">
            <SearchField
              label={__('Search all checks', 'ct-scan')}
              value={search}
              onChange={(typed) =>
                navigate({ view: 'policy', show, search: typed }, { replace: words !== '' })
              }
            />
          </div>
        )}
        <Loaded answer={answer}>
          {(policy) => {
            if (show === 'history') return <History policy={policy} />;
            const { checks, revision } = policy;
            const rows = checks.filter(isShown);
            // The agency's own rules come before the shipped ones.
            if (!show) rows.sort((a, b) => Number(a.changed === null) - Number(b.changed === null));
            if (rows.length === 0) return <Empty title={__('No check matches', 'ct-scan')} />;
            const change = changeColumn((check) => setChanging({ check, revision }));
            return (
              <Table
                label={_x('Checks', 'questions about a site', 'ct-scan')}
                columns={mayChange ? [...COLUMNS, change] : COLUMNS}
                rows={rows}
                keyOf={({ id }) => id}
              />
            );
          }}
        </Loaded>
      </div>
      {changing && (
        <ChangeDialog {...changing} answer={answer} onClose={() => setChanging(undefined)} />
      )}
    </>
  );
}

const COLUMNS: Column<PolicyEntry>[] = [
  {
    label: _x('Check', 'one question about a site', 'ct-scan'),
    render: ({ id, name }) => (
      <span className="ct-cell">
        {name}
        <span className="ct-muted">{id}</span>
      </span>
    ),
  },
  {
    label: __('Rating', 'ct-scan'),
    render: ({ rating, up_to }) =>
      rating === null ? (
        <span className="ct-muted">{CHOICE_LABELS.own.label}</span>
      ) : (
        <span className="ct-cell">
          <Badge {...CHOICE_LABELS[rating]} />
          {up_to && (
            <span className="ct-muted">
              {/* translators: %s: a severity, such as Low. */}
              {sprintf(__('Unless worse than %s', 'ct-scan'), SEVERITY_LABELS[up_to].label)}
            </span>
          )}
        </span>
      ),
  },
  {
    label: __('Reason', 'ct-scan'),
    render: ({ locked, reason }) =>
      locked ? (
        <span className="ct-muted">
          {__('Locked: a broken or unread site must never look well.', 'ct-scan')}
        </span>
      ) : (
        reason && <bdi>{reason}</bdi>
      ),
  },
  {
    label: __('Changed', 'ct-scan'),
    render: ({ changed, rating }) =>
      changed ? (
        <Signed {...changed} />
      ) : (
        rating && <span className="ct-muted">{CHOICE_LABELS.shipped.label}</span>
      ),
  },
];

function changeColumn(onChange: (check: PolicyEntry) => void): Column<PolicyEntry> {
  return {
    label: __('Action', 'ct-scan'),
    render: (check) =>
      !check.locked && (
        <RowButton
          variant="secondary"
          /* translators: %s: the name of a check. */
          aria-label={sprintf(__('Change: %s', 'ct-scan'), check.name)}
          onClick={() => onChange(check)}
        >
          {__('Change', 'ct-scan')}
        </RowButton>
      ),
  };
}

function Signed({ by, at }: { by: string; at: string }): ReactElement {
  return (
    <span className="ct-cell">
      <bdi>{by}</bdi>
      <span className="ct-muted">
        <Time at={at} />
      </span>
    </span>
  );
}

function History({ policy: { checks, history } }: { policy: Policy }): ReactElement {
  if (history.length === 0) return <Empty title={__('Nobody has changed the policy', 'ct-scan')} />;
  return (
    <Table
      label={__('History', 'ct-scan')}
      columns={[
        {
          label: _x('Check', 'one question about a site', 'ct-scan'),
          render: ({ check }) => checks.find(({ id }) => id === check)?.name ?? check,
        },
        {
          label: __('Rating', 'ct-scan'),
          render: ({ rating }) => <Badge {...CHOICE_LABELS[rating]} />,
        },
        { label: __('Reason', 'ct-scan'), render: ({ reason }) => reason && <bdi>{reason}</bdi> },
        { label: __('Changed', 'ct-scan'), render: (change) => <Signed {...change} /> },
      ]}
      rows={history}
      keyOf={({ check, at }) => check + at}
    />
  );
}
