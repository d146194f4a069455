import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import { Banner } from '../parts/states';
import { formatCount, formatTime } from '../wording/format';
import { isSilent } from './health';
import { MailWarnings } from './mail';

type Overview = AdminAnswer<'overview'>;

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

/** What only someone at the server can put right. */
function ServerWarnings({ overview }: { overview: Overview }): ReactElement {
  const { standby, has_losses, disk } = overview;
  const causes = {
    restored: __('This installation was restored, and is on standby.', 'ct-scan'),
    copied: __('This installation is a copy, or was moved, and is on standby.', 'ct-scan'),
  };
  return (
    <>
      {standby && (
        <Banner tone="bad">
          <strong>{causes[standby]}</strong>
          {__(
            'It scans nothing, and sends nothing to anyone. If it is the live one and no other runs, run “ct-scan go-live” on the server.',
            'ct-scan',
          )}
        </Banner>
      )}
      {has_losses && (
        <Banner tone="warning">
          <strong>{__('A restore could not bring everything back.', 'ct-scan')}</strong>
          {__('Run “ct-scan reconcile” on the server to see what was lost.', 'ct-scan')}
        </Banner>
      )}
      {disk.state === 'low' && (
        <Banner tone="warning">
          <strong>
            {sprintf(
              /* translators: %s: a number of megabytes. */
              __('The server’s disk has only %s MB left.', 'ct-scan'),
              formatCount(disk.free_mb),
            )}
          </strong>
          {__('Make room there. Once it is full, nothing can be saved or checked.', 'ct-scan')}
        </Banner>
      )}
      {disk.state === 'full' && (
        <Banner tone="bad">
          <strong>{__('The server’s disk is full.', 'ct-scan')}</strong>
          {__(
            'Saving and checking fail until there is room. A customer’s Stop still holds.',
            'ct-scan',
          )}
        </Banner>
      )}
    </>
  );
}
