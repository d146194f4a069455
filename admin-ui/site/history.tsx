import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { SiteDetail } from '../../plugin/contract/sites';
import { SEVERITIES } from '../api/contract-values';
import { Panel } from '../parts/layout';
import { Link } from '../parts/link';
import { Unknown } from '../parts/states';
import { type Column, Table } from '../parts/table';
import { Time } from '../parts/time';
import { OpenCounts, Outcome } from '../sites/cells';
import { RESULT_LABELS } from '../sites/labels';
import { formatNumber } from '../wording/format';
import { SEVERITY_LABELS } from '../wording/labels';
import { Chart, type Check } from './chart';

const CHECKS_AT_FIRST = 10;

const COLUMNS: Column<Check>[] = [
  {
    label: __('Check', 'ct-scan'),
    render: ({ request_id, at }) => (
      <Link className="ct-request-link" to={{ view: 'request', id: request_id }}>
        <Time at={at} />
      </Link>
    ),
  },
  {
    label: __('Result', 'ct-scan'),
    render: (check) => (
      <span className="ct-cell">
        <Outcome check={check} />
      </span>
    ),
  },
  {
    label: __('Open findings', 'ct-scan'),
    render: (check) =>
      check.result === 'unassessed' && !check.trouble ? <Unknown /> : <OpenCounts check={check} />,
  },
];

export function History({ history }: Pick<SiteDetail, 'history'>): ReactElement {
  return (
    <Panel
      title={__('History', 'ct-scan')}
      aside={<span className="ct-muted">{__('Open findings after each check', 'ct-scan')}</span>}
    >
      {history.length === 0 ? (
        <p className="ct-muted">{__('There is no check to show yet.', 'ct-scan')}</p>
      ) : (
        <>
          <Chart checks={history} />
          <ul className="ct-row ct-legend" aria-hidden="true">
            {SEVERITIES.map((severity) => (
              <li key={severity}>
                <i className={`ct-severity-${severity}`} /> {SEVERITY_LABELS[severity].label}
              </li>
            ))}
            <li>
              <i className="ct-hatched" /> {RESULT_LABELS.unassessed.label}
            </li>
          </ul>
        </>
      )}
    </Panel>
  );
}

export function Checks({ history }: Pick<SiteDetail, 'history'>): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (history.length === 0) return null;
  const toggle = history.length > CHECKS_AT_FIRST && (
    <Button variant="link" onClick={() => setShowsAll(!showsAll)}>
      {showsAll
        ? __('Show the latest', 'ct-scan')
        : /* translators: %s: a number of checks. */
          sprintf(__('Show all %s', 'ct-scan'), formatNumber(history.length))}
    </Button>
  );
  return (
    <Panel title={__('Checks', 'ct-scan')} aside={toggle}>
      <Table
        label={__('Checks', 'ct-scan')}
        columns={COLUMNS}
        rows={history.toReversed().slice(0, showsAll ? undefined : CHECKS_AT_FIRST)}
        keyOf={({ request_id }) => request_id}
      />
    </Panel>
  );
}
