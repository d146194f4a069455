import { Button } from '@wordpress/components';
import { __, _x, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { RequestDetail } from '../../plugin/contract/requests';
import { FileList } from '../files/file-list';
import { Badge } from '../parts/badge';
import { Facts, Panel } from '../parts/layout';
import { Link, RequestLink } from '../parts/link';
import { timeIfAny } from '../parts/time';
import { HOLD_LABELS, mailKindLabel, mailStatus } from '../wording/labels';
import type { PanelProps } from './actions';

export function Details({ request }: { request: RequestDetail }): ReactElement {
  return (
    <Panel title={__('Details', 'ct-scan')}>
      <Facts
        facts={[
          [__('Contact', 'ct-scan'), <bdi>{request.contact_name}</bdi>],
          [
            __('Email', 'ct-scan'),
            <Link
              to={{ view: 'queue', search: request.contact_email }}
              title={__('Show their requests', 'ct-scan')}
            >
              {request.contact_email}
            </Link>,
          ],
          [__('Signed for', 'ct-scan'), request.hosts.map((host) => <div key={host}>{host}</div>)],
          [__('Profile', 'ct-scan'), request.profile],
          [__('Confirmed', 'ct-scan'), timeIfAny(request.confirmed_at)],
          [__('Scan finished', 'ct-scan'), timeIfAny(request.finished_at)],
          [__('Scan requests', 'ct-scan'), request.started_at && request.http_admitted],
          [__('Revoked', 'ct-scan'), timeIfAny(request.revoked_at)],
          [__('Valid until', 'ct-scan'), !request.revoked_at && timeIfAny(request.expires_at)],
          [
            __('Earlier check', 'ct-scan'),
            request.previous_id && <RequestLink id={request.previous_id} />,
          ],
          [__('Earlier try', 'ct-scan'), request.retry_of && <RequestLink id={request.retry_of} />],
          [
            __('Next try', 'ct-scan'),
            request.retried_as && <RequestLink id={request.retried_as} />,
          ],
        ]}
      />
    </Panel>
  );
}

export function HoldPanel({ request: { hold }, actions, open }: PanelProps): ReactElement {
  const offers = [
    ['releaseHold', __('Release hold', 'ct-scan')],
    ['placeHold', __('Place hold', 'ct-scan')],
  ] as const;
  const offered = offers.filter(([action]) => actions.has(action));
  return (
    <Panel title={__('Hold', 'ct-scan')} aside={hold && <Badge {...HOLD_LABELS[hold.status]} />}>
      {hold ? (
        <Facts
          facts={[
            [__('Purpose', 'ct-scan'), <bdi>{hold.purpose}</bdi>],
            [__('Placed by', 'ct-scan'), <bdi>{hold.placed_by}</bdi>],
            [__('Placed', 'ct-scan'), timeIfAny(hold.placed_at)],
            [__('Expiry', 'ct-scan'), !hold.released_at && timeIfAny(hold.expires_at)],
            [__('Released by', 'ct-scan'), hold.released_by && <bdi>{hold.released_by}</bdi>],
            [_x('Released', 'a hold', 'ct-scan'), timeIfAny(hold.released_at)],
            [__('Protected until', 'ct-scan'), timeIfAny(hold.protected_until)],
          ]}
        />
      ) : (
        <p className="ct-muted">
          {__('None. A hold keeps a request from being cleared or deleted.', 'ct-scan')}
        </p>
      )}
      <FileList files={hold?.files ?? []} />
      {offered.length > 0 && (
        <div className="ct-row">
          {offered.map(([action, label], position) => (
            // Keyed by position, so that the focus returns here when one button replaces the other.
            <Button key={position} variant="secondary" onClick={() => open(action)}>
              {label}
            </Button>
          ))}
        </div>
      )}
    </Panel>
  );
}

export function Mail({ mail }: Pick<RequestDetail, 'mail'>): ReactNode {
  if (mail.length === 0) return null;
  return (
    <Panel title={__('Mail', 'ct-scan')}>
      <ul className="ct-list">
        {mail.map(({ kind, state, attempts, handed_at, fault }, index) => (
          <li key={index}>
            <div className="ct-row is-spread">
              {mailKindLabel(kind)}
              <Badge {...mailStatus(state)} />
            </div>
            <div className="ct-row ct-muted">
              {timeIfAny(handed_at)}
              {/* translators: %d: how often sending was tried; at least 2. */}
              {attempts > 1 && <span>{sprintf(__('Tries: %d', 'ct-scan'), attempts)}</span>}
              {fault && <span>{fault}</span>}
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
