import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import type { MailHealth, TestMailResult } from '../../plugin/contract/mail';
import { call } from '../api/client';
import { useTask } from '../api/use-task';
import { Badge } from '../parts/badge';
import { Facts, Panel } from '../parts/layout';
import { Link } from '../parts/link';
import { Banner } from '../parts/states';
import { may } from '../shell/session';
import { formatTime } from '../wording/format';

const DIGEST_PROBLEMS: Partial<Record<MailHealth['digest']['state'], string>> = {
  no_address: __('Nobody gets the digest with your sites’ news.', 'ct-scan'),
  deferred: __('The last digest could not be sent. It is tried again by itself.', 'ct-scan'),
  refused: __('The last digest was refused. Its news is kept for the next.', 'ct-scan'),
  unknown: __('The last digest may not have reached you.', 'ct-scan'),
};

export function MailWarnings({ mail }: { mail: MailHealth }): ReactElement {
  const { failing, digest, flooded } = mail;
  return (
    <>
      {failing && (
        <Banner tone="warning">
          <strong>
            {sprintf(
              /* translators: %s: a date and time. */
              __('Mail failed on %s, and none has left since.', 'ct-scan'),
              formatTime(failing.at),
            )}
          </strong>
          <bdi>{failing.fault}</bdi>
        </Banner>
      )}
      {flooded && (
        <Banner tone="warning">
          <strong>{__('The form is being flooded.', 'ct-scan')}</strong>
          {__(
            'So many confirmation mails are unanswered that most further ones are held back. A reserve is kept for real visitors. If someone says that none came, open their request and send its link again.',
            'ct-scan',
          )}
        </Banner>
      )}
      {digest.is_missed && (
        <Banner tone="warning">
          <strong>{DIGEST_PROBLEMS[digest.state]}</strong>
          {digest.state === 'no_address' ? (
            <Link to={{ view: 'settings' }}>{__('Enter an address for it', 'ct-scan')}</Link>
          ) : (
            <bdi>{digest.fault}</bdi>
          )}
        </Banner>
      )}
    </>
  );
}

export function MailPanel({
  overview: { mail, mail_transport },
  onChange,
}: {
  overview: AdminAnswer<'overview'>;
  onChange: () => void;
}): ReactElement {
  const task = useTask();
  const [result, setResult] = useState<TestMailResult>();
  const warn = (label: string): ReactElement => <Badge label={label} tone="warning" />;
  const transports = {
    smtp: __('By SMTP', 'ct-scan'),
    wordpress: __('Through WordPress', 'ct-scan'),
    local: warn(__('Local mailbox: none is sent', 'ct-scan')),
  };
  const digests = {
    off: __('Off', 'ct-scan'),
    working: __('On', 'ct-scan'),
    no_address: warn(__('No address', 'ct-scan')),
    deferred: warn(__('Put off', 'ct-scan')),
    refused: warn(__('Refused', 'ct-scan')),
    unknown: warn(__('In doubt', 'ct-scan')),
  };
  const sendTest = async (): Promise<void> => {
    setResult(undefined);
    setResult(await call('testMail', {}));
    onChange();
  };
  return (
    <Panel title={__('Mail', 'ct-scan')} aside={mail.failing && warn(__('Failing', 'ct-scan'))}>
      <Facts
        facts={[
          [__('Sent', 'ct-scan'), transports[mail_transport]],
          [__('Digest', 'ct-scan'), digests[mail.digest.state]],
        ]}
      />
      {may('testMail') && mail_transport !== 'local' && (
        <div>
          <Button variant="secondary" isBusy={task.busy} onClick={() => task.run(sendTest)}>
            {__('Send a test mail', 'ct-scan')}
          </Button>
        </div>
      )}
      {task.failure && <Banner tone="warning">{task.failure.message}</Banner>}
      {result && <TestResult {...result} />}
    </Panel>
  );
}

function TestResult({ to, state, fault }: TestMailResult): ReactElement {
  const texts = {
    /* translators: %s: an email address. */
    accepted: __('A test mail to %s was accepted. See that it arrives.', 'ct-scan'),
    /* translators: %s: an email address. */
    failed: __('The test mail to %s failed.', 'ct-scan'),
    /* translators: %s: an email address. */
    waiting: __('The test mail to %s has had no answer yet.', 'ct-scan'),
  };
  return (
    <Banner tone={state === 'accepted' ? 'info' : 'warning'}>
      {sprintf(texts[state], to)} <bdi>{fault}</bdi>
    </Banner>
  );
}
