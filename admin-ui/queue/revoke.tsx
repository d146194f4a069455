import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { RequestSummary } from '../../plugin/contract/requests';
import { call } from '../api/client';
import { RequestBadge } from '../parts/badge';
import { FormDialog } from '../parts/dialog';
import { RequestLink } from '../parts/link';
import { Banner } from '../parts/states';
import { useToast } from '../shell/toasts';
import { siteName } from '../wording/format';

export interface FailedRevocation {
  id: number;
  target: string | undefined;
  message: string;
}

interface Props {
  /** As they stood when the dialog opened. */
  requests: RequestSummary[];
  onDone: (refused: FailedRevocation[]) => void;
  onClose: () => void;
}

export function RevokeDialog({ requests, onDone, onClose }: Props): ReactElement {
  const toast = useToast();

  async function revoke(): Promise<void> {
    const { revoked, refused } = await call('revokeRequests', {
      requests: requests.map(({ id, state }) => ({ id, expected_state: state })),
    });
    const count = revoked.length;
    /* translators: %d: a number of requests. */
    if (count > 0)
      toast(
        sprintf(
          _n('%d request was revoked.', '%d requests were revoked.', count, 'ct-scan'),
          count,
        ),
      );
    onDone(
      refused.map(({ id, message }) => ({
        id,
        message,
        target: requests.find((request) => request.id === id)?.target,
      })),
    );
  }

  return (
    <FormDialog
      /* translators: %d: a number of requests. */
      title={sprintf(
        _n('Revoke %d request', 'Revoke %d requests', requests.length, 'ct-scan'),
        requests.length,
      )}
      submitLabel={__('Revoke', 'ct-scan')}
      destructive
      onSubmit={revoke}
      onClose={onClose}
    >
      <p>
        {__(
          'The authorization ends: no more traffic to the site, and no report. This cannot be undone.',
          'ct-scan',
        )}
      </p>
      <ul className="ct-list">
        {requests.map((request) => (
          <li key={request.id} className="ct-row is-spread">
            {siteName(request.target)}
            <RequestBadge request={request} />
          </li>
        ))}
      </ul>
    </FormDialog>
  );
}

export function FailedRevocations({
  refused,
  onDismiss,
}: {
  refused: FailedRevocation[];
  onDismiss: () => void;
}): ReactElement {
  return (
    <Banner tone="bad" onDismiss={onDismiss}>
      <strong>
        {sprintf(
          /* translators: %d: a number of requests. */
          _n(
            '%d request was not revoked',
            '%d requests were not revoked',
            refused.length,
            'ct-scan',
          ),
          refused.length,
        )}
      </strong>
      {refused.map(({ id, target, message }) => (
        <p key={id}>
          <RequestLink id={id} target={target} />: {message}
        </p>
      ))}
    </Banner>
  );
}
