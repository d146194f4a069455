import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { Invitation } from '../../plugin/contract/invitations';
import { INVITATION_STATES } from '../api/contract-values';
import { LIVE, useAnswer } from '../api/use-answer';
import { Badge } from '../parts/badge';
import { Link, RequestLink } from '../parts/link';
import { Pager } from '../parts/pager';
import { Empty, SteadyList } from '../parts/states';
import { type Column, Table } from '../parts/table';
import { Tabs } from '../parts/tabs';
import { Day } from '../parts/time';
import { SearchField } from '../parts/typed-filter';
import { idIn, navigate, oneOf, useParams } from '../shell/location';
import { useMay } from '../shell/session';
import { SitesHeader } from '../sites/header';
import { siteName } from '../wording/format';
import { mailStatus } from '../wording/labels';
import { CLIENT_COLUMN } from './client-column';
import { type Intent, InvitationDialog, offersFor } from './dialog';
import { INVITATION_LABELS, termLabel } from './labels';

const SITES_SHOWN = 3;

const COLUMNS: Column<Invitation>[] = [
  CLIENT_COLUMN,
  { label: __('Sites', 'ct-scan'), render: (invitation) => <Sites invitation={invitation} /> },
  {
    label: __('State', 'ct-scan'),
    render: ({ state, answered_at, expires_at }) => (
      <span className="ct-cell">
        <Badge {...INVITATION_LABELS[state]} />
        <span className="ct-muted">
          {answered_at ? (
            <Day at={answered_at} />
          ) : (
            expires_at && (
              <>
                {state === 'open' && __('Until', 'ct-scan')} <Day at={expires_at} />
              </>
            )
          )}
        </span>
      </span>
    ),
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
  {
    label: __('Invited', 'ct-scan'),
    render: ({ created_at, invited_by }) => (
      <span className="ct-cell">
        <Day at={created_at} />
        <bdi className="ct-muted">{invited_by}</bdi>
      </span>
    ),
  },
];

export default function InvitationsScreen(): ReactElement {
  const params = useParams();
  const state = oneOf(INVITATION_STATES, params.state);
  const { search } = params;
  const page = useAnswer(
    'listInvitations',
    { state, search: search?.trim().slice(0, 300), cursor: idIn(params.cursor), limit: 25 },
    LIVE,
  );
  const [intent, setIntent] = useState<Intent>();
  const counts = (page.data ?? page.earlier)?.counts;
  const next = page.data?.next_cursor?.toString();

  const actions: Column<Invitation> = {
    label: __('Actions', 'ct-scan'),
    render: (invitation) =>
      offersFor(invitation).map(([action, label]) => (
        <Button
          key={action}
          variant="tertiary"
          size="compact"
          isDestructive={action === 'withdrawInvitation'}
          aria-label={`${label}: ${invitation.email}`}
          onClick={() => setIntent({ action, invitation })}
        >
          {label}
        </Button>
      )),
  };
  const columns = useMay()('resendInvitation') ? [...COLUMNS, actions] : COLUMNS;

  return (
    <>
      <SitesHeader view="invitations" />
      <div className="ct-table">
        <Tabs
          label={__('States', 'ct-scan')}
          tabs={[undefined, ...INVITATION_STATES].map((tab) => ({
            label: tab ? INVITATION_LABELS[tab].label : __('All', 'ct-scan'),
            count: counts && (tab ? counts[tab] : Object.values(counts).reduce((a, b) => a + b)),
            to: { view: 'invitations', search, state: tab },
            current: tab === state,
          }))}
        />
        <div className="ct-toolbar">
          <SearchField
            label={__('Search by site or email', 'ct-scan')}
            value={search}
            onChange={(typed) =>
              navigate({ view: 'invitations', state, search: typed }, { replace: Boolean(search) })
            }
          />
        </div>
        <SteadyList answer={page}>
          {({ items }) =>
            items.length === 0 ? (
              <NoInvitations isNarrowed={Boolean(state ?? search)} />
            ) : (
              <Table
                label={__('Invitations', 'ct-scan')}
                columns={columns}
                rows={items}
                keyOf={({ id }) => id}
              />
            )
          }
        </SteadyList>
        {(params.cursor ?? next) && <Pager next={next} />}
      </div>
      {intent && (
        <InvitationDialog {...intent} onChange={page.reload} onClose={() => setIntent(undefined)} />
      )}
    </>
  );
}

function Sites({ invitation: { sites, state } }: { invitation: Invitation }): ReactElement {
  const standing = (site: Invitation['sites'][number]): string => {
    if (site.stopped_at) return __('Stopped by the client', 'ct-scan');
    return state === 'signed' && !site.request_id
      ? __('Not signed for', 'ct-scan')
      : termLabel(site.frequency, site.months);
  };
  const list = (some: Invitation['sites']): ReactNode =>
    some.map((site) => (
      <span key={site.target} className="ct-cell">
        {site.request_id ? (
          <RequestLink id={site.request_id} target={site.target} />
        ) : (
          siteName(site.target)
        )}
        <span className="ct-muted">{standing(site)}</span>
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

function NoInvitations({ isNarrowed }: { isNarrowed: boolean }): ReactElement {
  return isNarrowed ? (
    <Empty title={__('No invitation matches', 'ct-scan')}>
      <Link to={{ view: 'invitations' }}>{__('Show all', 'ct-scan')}</Link>
    </Empty>
  ) : (
    <Empty title={__('Nobody has been invited yet', 'ct-scan')}>
      <p>
        {__(
          'Import your clients from a spreadsheet, and each gets one mail to sign for all their sites.',
          'ct-scan',
        )}
      </p>
    </Empty>
  );
}
