import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import { Attribution } from '../parts/advisory-sources';
import { Badge } from '../parts/badge';
import { Facts, Panel } from '../parts/layout';
import { Link } from '../parts/link';
import { Time } from '../parts/time';
import { formatAgo, formatCount, formatDate, secondsSince } from '../wording/format';
import { MailPanel } from './mail';

type Overview = AdminAnswer<'overview'>;

// A worker asks for work at least every five minutes.
const SILENT_AFTER_SECONDS = 360;

export function isSilent(worker: Overview['workers'][number], now: string): boolean {
  return secondsSince(worker.last_seen_at, now) > SILENT_AFTER_SECONDS;
}

export function Health({
  overview,
  onChange,
}: {
  overview: Overview;
  onChange: () => void;
}): ReactElement {
  const { queue, now, workers, failing_workers, advisories } = overview;
  return (
    <div className="ct-stack">
      <Panel title={__('Service', 'ct-scan')}>
        <Facts
          facts={[
            [
              __('Queued scans', 'ct-scan'),
              queue.count > 0 ? (
                <Link to={{ view: 'queue', stage: 'scanning' }}>{formatCount(queue.count)}</Link>
              ) : (
                __('None', 'ct-scan')
              ),
            ],
            [
              __('Oldest queued', 'ct-scan'),
              queue.oldest_at && <Time at={queue.oldest_at} now={now} />,
            ],
          ]}
        />
      </Panel>
      <MailPanel overview={overview} onChange={onChange} />
      <Panel title={__('Workers', 'ct-scan')}>
        {workers.length === 0 ? (
          <p className="ct-muted">{__('No worker has been seen yet.', 'ct-scan')}</p>
        ) : (
          <ul className="ct-list">
            {workers.map((worker) => (
              <li key={worker.name} className="ct-row is-spread">
                <bdi>{worker.name}</bdi>
                <span className="ct-row ct-muted">
                  {isSilent(worker, now) && (
                    <Badge label={__('Silent', 'ct-scan')} tone="warning" />
                  )}
                  {failing_workers.some(({ name }) => name === worker.name) && (
                    <Badge label={__('No network', 'ct-scan')} tone="warning" />
                  )}
                  <span>
                    {__('Seen', 'ct-scan')} <Time at={worker.last_seen_at} now={now} />
                  </span>
                </span>
              </li>
            ))}
          </ul>
        )}
      </Panel>
      <Panel title={__('Advisory data', 'ct-scan')}>
        <Facts
          facts={[
            [__('PHP, WordPress', 'ct-scan'), <DataAge {...advisories} now={now} />],
            [
              __('Plugins, themes', 'ct-scan'),
              advisories.components ? (
                <DataAge {...advisories.components} now={now} />
              ) : (
                __(
                  'None has been looked up, so none is checked for known vulnerabilities yet.',
                  'ct-scan',
                )
              ),
            ],
          ]}
        />
        <Attribution text={advisories.components?.attribution} />
      </Panel>
    </div>
  );
}

function DataAge({
  asOf,
  stale,
  now,
}: {
  asOf: string;
  stale: boolean;
  now: string;
}): ReactElement {
  const age = now.startsWith(asOf) ? __('today', 'ct-scan') : formatAgo(asOf, now);
  return (
    <>
      {formatDate(asOf)} ({age}){' '}
      {stale && <Badge label={__('Out of date', 'ct-scan')} tone="warning" />}
    </>
  );
}
