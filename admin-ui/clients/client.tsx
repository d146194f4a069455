import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import type { ClientSite } from '../../plugin/contract/clients';
import { LIVE, useAnswer } from '../api/use-answer';
import { type Intent, InvitationDialog } from '../invitations/dialog';
import { InvitationsTable } from '../invitations/table';
import { CareReportsOf } from '../month/of-client';
import { Badge } from '../parts/badge';
import { Facts, Panel, ScreenHeader } from '../parts/layout';
import { ButtonLink, RequestLink, SiteLink } from '../parts/link';
import { RowButton } from '../parts/row-button';
import { Empty, Loaded } from '../parts/states';
import { type Column, Table } from '../parts/table';
import { Day } from '../parts/time';
import { idIn, useParams } from '../shell/location';
import { may } from '../shell/session';
import { formatDate, siteName } from '../wording/format';
import { FREQUENCY_LABELS } from '../wording/labels';
import { CLIENT_LABELS } from './labels';
import { ClientLanguage } from './language';

const SITE_COLUMNS: Column<ClientSite>[] = [
  {
    label: __('Site', 'ct-scan'),
    render: ({ site, state, request_id }) =>
      state === 'active' || state === 'paused' ? (
        <SiteLink site={site} />
      ) : request_id ? (
        <RequestLink id={request_id} target={site} />
      ) : (
        <bdi>{siteName(site)}</bdi>
      ),
  },
  { label: __('State', 'ct-scan'), render: ({ state }) => <Badge {...CLIENT_LABELS[state]} /> },
  { label: __('Since', 'ct-scan'), render: ({ since }) => <Day at={since} /> },
  {
    label: __('Checks', 'ct-scan'),
    render: ({ frequency, ends_on }) =>
      frequency &&
      (ends_on
        ? /* translators: 1: how often, such as Weekly, 2: a date. */
          sprintf(
            __('%1$s, until %2$s', 'ct-scan'),
            FREQUENCY_LABELS[frequency],
            formatDate(ends_on),
          )
        : FREQUENCY_LABELS[frequency]),
  },
];

export function ClientScreen(): ReactElement {
  const id = idIn(useParams().id);
  return id === undefined ? (
    <Empty title={__('No client matches', 'ct-scan')} />
  ) : (
    <ClientById id={id} />
  );
}

function ClientById({ id }: { id: number }): ReactElement {
  const answer = useAnswer('showClient', { id }, LIVE);
  return (
    <Loaded answer={answer}>{(client) => <Client client={client} reload={answer.reload} />}</Loaded>
  );
}

function Client({
  client,
  reload,
}: {
  client: AdminAnswer<'showClient'>;
  reload: () => void;
}): ReactElement {
  const { name, email, language, last_report_at, created_at, sites, invitations } = client;
  const [intent, setIntent] = useState<Intent>();
  const mayManage = may('offerAgain');
  const offer: Column<ClientSite> = {
    label: __('Actions', 'ct-scan'),
    render({ site, state, invitation_id }) {
      const invitation = invitations.find(({ id }) => id === invitation_id);
      const label = __('Offer again', 'ct-scan');
      return (
        state === 'left_out' &&
        invitation && (
          <RowButton
            variant="tertiary"
            aria-label={`${label}: ${siteName(site)}`}
            onClick={() => setIntent({ action: 'offerAgain', invitation, site })}
          >
            {label}
          </RowButton>
        )
      );
    },
  };
  const hasOffers = mayManage && sites.some(({ state }) => state === 'left_out');

  return (
    <>
      <ScreenHeader title={name || email}>
        <ButtonLink variant="secondary" to={{ view: 'proofs', search: email }}>
          {__('Proofs', 'ct-scan')}
        </ButtonLink>
        <ButtonLink variant="secondary" to={{ view: 'clients' }}>
          {__('See clients', 'ct-scan')}
        </ButtonLink>
      </ScreenHeader>
      <Panel title={__('Client', 'ct-scan')}>
        <Facts
          facts={[
            [__('Email', 'ct-scan'), <bdi key="email">{email}</bdi>],
            [
              __('Language', 'ct-scan'),
              <ClientLanguage key="language" email={email} language={language} onChange={reload} />,
            ],
            [
              __('Last report', 'ct-scan'),
              last_report_at ? <Day at={last_report_at} /> : __('None yet', 'ct-scan'),
            ],
            [__('Added', 'ct-scan'), <Day key="added" at={created_at} />],
          ]}
        />
      </Panel>
      <Panel title={__('Sites', 'ct-scan')}>
        <Table
          label={__('Sites', 'ct-scan')}
          columns={hasOffers ? [...SITE_COLUMNS, offer] : SITE_COLUMNS}
          rows={sites}
          keyOf={({ site }) => site}
        />
      </Panel>
      <CareReportsOf mailbox={email.toLowerCase()} />
      {invitations.length > 0 && (
        <Panel title={__('Invitations', 'ct-scan')}>
          <InvitationsTable invitations={invitations} onIntent={setIntent} />
        </Panel>
      )}
      {intent && (
        <InvitationDialog {...intent} onChange={reload} onClose={() => setIntent(undefined)} />
      )}
    </>
  );
}
