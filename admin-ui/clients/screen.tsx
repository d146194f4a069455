import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Client } from '../../plugin/contract/clients';
import { CLIENT_FILTERS } from '../api/contract-values';
import { LIVE, useAnswer } from '../api/use-answer';
import { Badge } from '../parts/badge';
import { ScreenHeader } from '../parts/layout';
import { ButtonLink, Link } from '../parts/link';
import { Pager } from '../parts/pager';
import { Empty, SteadyList } from '../parts/states';
import { type Column, Table } from '../parts/table';
import { Tabs } from '../parts/tabs';
import { Day } from '../parts/time';
import { SearchField } from '../parts/typed-filter';
import { idIn, navigate, oneOf, useParams } from '../shell/location';
import { may } from '../shell/session';
import { siteName } from '../wording/format';
import { CLIENT_LABELS } from './labels';
import { languageName } from '../wording/languages';

const SITES_SHOWN = 3;

const columns = (state: string | undefined): Column<Client>[] => [
  {
    label: __('Client', 'ct-scan'),
    render: ({ id, name, email, mail_failed }) => (
      <span className="ct-cell">
        <Link className="ct-request-link" to={{ view: 'client', id }}>
          <bdi>{name || email}</bdi>
        </Link>
        {name && <bdi className="ct-muted">{email}</bdi>}
        {mail_failed && <Badge {...CLIENT_LABELS.mail_failed} />}
      </span>
    ),
  },
  { label: __('Sites', 'ct-scan'), render: (client) => <Sites client={client} first={state} /> },
  {
    label: __('Language', 'ct-scan'),
    render: ({ language }) => language && languageName(language),
  },
  {
    label: __('Last report', 'ct-scan'),
    render: ({ last_report_at }) =>
      last_report_at ? (
        <Day at={last_report_at} />
      ) : (
        <span className="ct-muted">{__('None yet', 'ct-scan')}</span>
      ),
  },
];

export function ClientsScreen(): ReactElement {
  const params = useParams();
  const state = oneOf(CLIENT_FILTERS, params.state);
  const { search } = params;
  const page = useAnswer(
    'listClients',
    { state, search: search?.trim().slice(0, 300), cursor: idIn(params.cursor) },
    LIVE,
  );
  const counted = page.data ?? page.earlier;
  const next = page.data?.next_cursor?.toString();
  const states = CLIENT_FILTERS.filter((each) => each === state || counted?.counts[each]);

  return (
    <>
      <ScreenHeader title={__('Clients', 'ct-scan')}>
        <ButtonLink variant="secondary" to={{ view: 'proofs' }}>
          {__('Proofs', 'ct-scan')}
        </ButtonLink>
        {may('previewImport') && (
          <ButtonLink variant="primary" to={{ view: 'import' }}>
            {__('Import clients', 'ct-scan')}
          </ButtonLink>
        )}
      </ScreenHeader>
      <div className="ct-table">
        <Tabs
          label={__('States', 'ct-scan')}
          tabs={[undefined, ...states].map((tab) => ({
            label: tab ? CLIENT_LABELS[tab].label : __('All', 'ct-scan'),
            count: tab ? counted?.counts[tab] : counted?.all,
            to: { view: 'clients', search, state: tab },
            current: tab === state,
          }))}
        />
        <div className="ct-toolbar">
          <SearchField
            label={__('Search by name, email or site', 'ct-scan')}
            value={search}
            onChange={(typed) =>
              navigate({ view: 'clients', state, search: typed }, { replace: Boolean(search) })
            }
          />
        </div>
        <SteadyList answer={page}>
          {({ items }) =>
            items.length === 0 ? (
              <NoClients isNarrowed={Boolean(state ?? search ?? params.cursor)} />
            ) : (
              <Table
                label={__('Clients', 'ct-scan')}
                columns={columns(state)}
                rows={items}
                keyOf={({ id }) => id}
              />
            )
          }
        </SteadyList>
        {(params.cursor ?? next) && <Pager next={next} />}
      </div>
    </>
  );
}

/** Those in the state that is filtered by come first, so that the row shows why it is listed. */
function Sites({
  client: { id, sites },
  first,
}: {
  client: Client;
  first: string | undefined;
}): ReactElement {
  const ordered = [
    ...sites.filter(({ state }) => state === first),
    ...sites.filter(({ state }) => state !== first),
  ];
  const more = sites.length - SITES_SHOWN;
  return (
    <span className="ct-cell is-spaced">
      {ordered.slice(0, SITES_SHOWN).map(({ site, state }) => (
        <span key={site} className="ct-row">
          <bdi>{siteName(site)}</bdi> <Badge {...CLIENT_LABELS[state]} />
        </span>
      ))}
      {more > 0 && (
        <Link to={{ view: 'client', id }}>
          {/* translators: %d: a number of sites. */}
          {sprintf(_n('%d more site', '%d more sites', more, 'ct-scan'), more)}
        </Link>
      )}
    </span>
  );
}

function NoClients({ isNarrowed }: { isNarrowed: boolean }): ReactElement {
  return isNarrowed ? (
    <Empty title={__('No client matches', 'ct-scan')}>
      <Link to={{ view: 'clients' }}>{__('Show all', 'ct-scan')}</Link>
    </Empty>
  ) : (
    <Empty title={__('No clients yet', 'ct-scan')}>
      <p>
        {__(
          'Import your clients from a spreadsheet, and each gets one mail to sign for all their sites.',
          'ct-scan',
        )}
      </p>
    </Empty>
  );
}
