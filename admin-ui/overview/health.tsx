import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import { Badge } from '../parts/badge';
import { Facts, Panel } from '../parts/layout';
import { Link } from '../parts/link';
import { Banner } from '../parts/states';
import { Time } from '../parts/time';
import { formatAgo, formatCount, formatDate, formatTime, secondsSince } from '../wording/format';
import { MailPanel, MailWarnings } from './mail';
import { Attribution } from '../parts/advisory-sources';
import { ServerWarnings } from './upkeep';

type Overview = AdminAnswer<'overview'>;

// A worker asks for work at least every five minutes.
const SILENT_AFTER_SECONDS = 360;

function isSilent(worker: Overview['workers'][number], now: string): boolean {
  return secondsSince(worker.last_seen_at, now) > SILENT_AFTER_SECONDS;
}

export function Warnings({ overview }: { overview: Overview }): ReactElement {
  const { paused, enabled, workers, now, queue, unmet_requirements, set_aside } = overview;
  const [failing] = overview.failing_workers;
  return (
    <>
      <ServerWarnings overview={overview} />
      {unmet_requirements.length > 0 && (
        <Banner tone="warning">
          <strong>
            {__('The form is closed until the service could see a request through.', 'ct-scan')}
          </strong>
          {unmet_requirements.map(({ problem, fix }) => (
            <p key={problem}>
              {problem} {fix}
            </p>
          ))}
        </Banner>
      )}
      {set_aside.scans + set_aside.mail > 0 && (
        <Banner tone="warning">
          <strong>
            {sprintf(
              /* translators: 1: a number of checks, 2: a number of mails. */
              __('Work was set aside after a restore (checks: %1$s, mails: %2$s).', 'ct-scan'),
              formatCount(set_aside.scans),
              formatCount(set_aside.mail),
            )}
          </strong>
          {__(
            'It may have been done or stopped since the backup, so it waits. Run “ct-scan reconcile” on the server to resume or drop it.',
            'ct-scan',
          )}
        </Banner>
      )}
      {paused && (
        <Banner tone="warning">
          {__(
            'Scanning is paused: the form is closed, and no traffic goes to any customer’s site.',
            'ct-scan',
          )}
        </Banner>
      )}
      {!enabled && (
        <Banner tone="warning">
          {__(
            'The service is disabled, by its “enabled” setting or because its database is of another release. Nothing is scanned.',
            'ct-scan',
          )}
        </Banner>
      )}
      {workers.every((worker) => isSilent(worker, now)) && (
        <Banner tone="warning">
          {__(
            'No worker has asked for work lately, so proofs and scans wait. Start one with “ct-scan worker”.',
            'ct-scan',
          )}
        </Banner>
      )}
      {overview.recovery_step && <RecoveryStep step={overview.recovery_step} />}
      <MailWarnings mail={overview.mail} />
      {failing && <Outage {...failing} />}
      {queue.over_quota_until && (
        <Banner tone="info">
          {sprintf(
            /* translators: %s: a date and time. */
            __('The daily quota is used up. Some requests wait until %s.', 'ct-scan'),
            formatTime(queue.over_quota_until),
          )}
        </Banner>
      )}
    </>
  );
}

function RecoveryStep({ step }: { step: NonNullable<Overview['recovery_step']> }): ReactElement {
  const problems = {
    make: __('No daily backup is made until there is a recovery key.', 'ct-scan'),
    save: __('Nobody has saved the recovery key that opens your backups.', 'ct-scan'),
  };
  return (
    <Banner tone="warning">
      <strong>{problems[step]}</strong>
      {__(
        'Run “ct-scan keys recovery” on the server, and keep the key that it shows somewhere else.',
        'ct-scan',
      )}
    </Banner>
  );
}

function Outage({ fault, since }: Overview['failing_workers'][number]): ReactElement {
  const problems = {
    /* translators: %s: a date and time. */
    resolver_failed: __('Our DNS resolver has not worked since %s.', 'ct-scan'),
    /* translators: %s: a date and time. */
    uplink_failed: __('Our worker has not reached the internet since %s.', 'ct-scan'),
  };
  return (
    <Banner tone="warning">
      <strong>{sprintf(problems[fault], formatTime(since))}</strong>
      {__(
        'No site is marked for it and no client is told. Run “ct-scan doctor” where the worker runs. Checks go on by themselves once it is mended.',
        'ct-scan',
      )}
    </Banner>
  );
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
