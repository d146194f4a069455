import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Invitation } from '../../plugin/contract/invitations';
import { Badge } from '../parts/badge';
import { RowButton } from '../parts/row-button';
import { type Column, Table } from '../parts/table';
import { Day } from '../parts/time';
import { may } from '../shell/session';
import { formatLocalDate, siteName } from '../wording/format';
import { mailStatus } from '../wording/labels';
import { type Intent, offersFor } from './dialog';
import { INVITATION_LABELS, termLabel } from './labels';

const SITES_SHOWN = 3;

const COLUMNS: Column<Invitation>[] = [
  {
    label: __('Invited', 'ct-scan'),
    render: ({ id, created_at, invited_by }) => (
      <span className="ct-cell">
        {/* translators: %d: an invitation's number. */}
        {sprintf(__('Invitation %d', 'ct-scan'), id)}
        <span className="ct-muted">
          <Day at={created_at} /> · <bdi>{invited_by}</bdi>
        </span>
      </span>
    ),
  },
  { label: __('Sites', 'ct-scan'), render: ({ sites }) => <Sites sites={sites} /> },
  {
    label: __('State', 'ct-scan'),
    render: ({ state, answered_at, expires_at }) => {
      const at = answered_at ?? expires_at;
      return (
        <span className="ct-cell">
          <Badge {...INVITATION_LABELS[state]} />
          <span className="ct-muted">
            {/* translators: %s: a date. */}
            {at &&
              (state === 'open' ? (
                sprintf(__('Until %s', 'ct-scan'), formatLocalDate(at))
              ) : (
                <Day at={at} />
              ))}
          </span>
        </span>
      );
    },
  },
  {
    label: __('Mail', 'ct-scan'),
    render: ({ mail }) => (
      <span className="ct-cell">
        <Badge {...mailStatus(mail.state)} />
        <span className="ct-muted">
          {mail.fault ?? (mail.handed_at && <Day at={mail.handed_at} />)}
        </span>
      </span>
    ),
  },
];

export function InvitationsTable({
  invitations,
  onIntent,
}: {
  invitations: Invitation[];
  onIntent: (intent: Intent) => void;
}): ReactElement {
  const actions: Column<Invitation> = {
    label: __('Actions', 'ct-scan'),
    render: (invitation) =>
      offersFor(invitation).map(([action, label]) => (
        <RowButton
          key={action}
          variant="tertiary"
          isDestructive={action === 'withdrawInvitation'}
          aria-label={`${label}: ${invitation.id}`}
          onClick={() => onIntent({ action, invitation })}
        >
          {label}
        </RowButton>
      )),
  };
  const columns = may('resendInvitation') ? [...COLUMNS, actions] : COLUMNS;
  return (
    <Table
      label={__('Invitations', 'ct-scan')}
      columns={columns}
      rows={invitations}
      keyOf={({ id }) => id}
    />
  );
}

/** A term is shown only while it is on offer. What became of it is in the client's list of sites. */
function Sites({ sites }: Pick<Invitation, 'sites'>): ReactElement {
  const list = (some: Invitation['sites']): ReactElement[] =>
    some.map(({ target, state, frequency, months }, at) => (
      <span key={at} className="ct-cell">
        <bdi>{siteName(target)}</bdi>
        {state === 'invited' && <span className="ct-muted">{termLabel(frequency, months)}</span>}
      </span>
    ));
  const rest = sites.slice(SITES_SHOWN);
  return (
    <div>
      {list(sites.slice(0, SITES_SHOWN))}
      {rest.length > 0 && (
        <details>
          <summary>
            {/* translators: %d: a number of sites. */}
            {sprintf(_n('%d more site', '%d more sites', rest.length, 'ct-scan'), rest.length)}
          </summary>
          {list(rest)}
        </details>
      )}
    </div>
  );
}
