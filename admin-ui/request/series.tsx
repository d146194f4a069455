import { __, sprintf } from '@wordpress/i18n';
import type { ReactNode } from 'react';
import type { RequestDetail } from '../../plugin/contract/requests';
import { Badge, RequestBadge } from '../parts/badge';
import { Panel } from '../parts/layout';
import { Link } from '../parts/link';
import { SeriesFacts } from '../parts/series-facts';
import { Time } from '../parts/time';
import { formatNumber } from '../wording/format';
import { reasonLabel, SERIES_LABELS } from '../wording/labels';

export function SeriesPanel({ request }: { request: RequestDetail }): ReactNode {
  const { id, series, recent_runs: runs } = request;
  if (!series) return null;
  return (
    <Panel
      title={__('Standing authorization', 'ct-scan')}
      aside={<Badge {...SERIES_LABELS[series.state]} />}
    >
      <SeriesFacts series={series} />
      <h3>
        {runs.length < series.runs
          ? /* translators: %s: a number of runs. */
            sprintf(__('Latest of %s runs', 'ct-scan'), formatNumber(series.runs))
          : __('Runs', 'ct-scan')}
      </h3>
      <ol className="ct-list">
        {runs.map((run) => (
          <li key={run.id}>
            <div className="ct-row is-spread">
              <Link
                className="ct-request-link"
                to={{ view: 'request', id: run.id }}
                aria-current={run.id === id ? 'page' : undefined}
              >
                <Time at={run.created_at} />
              </Link>
              <RequestBadge request={run} />
            </div>
            {run.error_code && <div className="ct-muted">{reasonLabel(run.error_code)}</div>}
          </li>
        ))}
      </ol>
    </Panel>
  );
}
