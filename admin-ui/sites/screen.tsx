import { Button } from '@wordpress/components';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import type { SiteFilter } from '../../plugin/contract/sites';
import { download } from '../api/client';
import { SITE_AUTHORIZATIONS, SITE_SORTS } from '../api/contract-values';
import { UNHURRIED, useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { Attribution } from '../parts/advisory-sources';
import { InlineSelect } from '../parts/inline-select';
import { ButtonLink, Link } from '../parts/link';
import { PAGE_SIZES, Pager, PageSizeSelect } from '../parts/pager';
import { Empty, FailureBanner, LoadFailure, SteadyList } from '../parts/states';
import { Table } from '../parts/table';
import { Tabs } from '../parts/tabs';
import { navigate, oneOf, useParams } from '../shell/location';
import { may } from '../shell/session';
import { formatNumber } from '../wording/format';
import type { Status } from '../wording/labels';
import { columnsFor } from './columns';
import { AdvisoryGaps, Behind, useAdvisoryDates } from './doubts';
import { SitesHeader } from './header';
import { AUTHORIZATION_LABELS } from './labels';
import { filterOf, isNarrowed, queryIn, SORT_LABELS, sortOf } from './query';
import { Toolbar } from './toolbar';

export function SitesScreen(): ReactElement {
  const params = useParams();
  const per_page = oneOf(PAGE_SIZES, params.per_page);
  const asked = queryIn(params);
  const filter = { ...filterOf(asked), ...sortOf(asked) };
  const query = { ...asked, per_page };
  const limit = Number(per_page ?? PAGE_SIZES[0]);
  const page = useAnswer('listSites', { ...filter, limit, cursor: params.cursor }, UNHURRIED);
  const counts = useAnswer('countSites', {}, UNHURRIED);
  const dates = useAdvisoryDates();
  const exporting = useTask();
  const mayDismiss = may('dismissFindings');
  const isUnused = counts.data?.all === 0 && !page.data?.behind;

  return (
    <>
      <SitesHeader view="sites">
        {query.finding && mayDismiss && (
          <ButtonLink variant="secondary" to={{ view: 'findings', ...filterOf(asked) }}>
            {__('Dismiss on these sites…', 'ct-scan')}
          </ButtonLink>
        )}
        <Button
          variant="secondary"
          isBusy={exporting.busy}
          onClick={() => exporting.run(() => download('exportSites', filter, 'sites.csv'))}
        >
          {__('Export CSV', 'ct-scan')}
        </Button>
      </SitesHeader>
      {!page.failure && <LoadFailure answer={counts} />}
      <FailureBanner failure={exporting.failure} />
      <Behind count={page.data?.behind} />
      {isUnused ? (
        <NoSites />
      ) : (
        <>
          {!page.failure && !counts.failure && <AdvisoryGaps answer={dates} />}
          <Tiles counts={counts.data} />
          <div className="ct-table">
            <Tabs
              label={__('Authorization', 'ct-scan')}
              tabs={[undefined, ...SITE_AUTHORIZATIONS].map((authorization) => ({
                label: authorization
                  ? AUTHORIZATION_LABELS[authorization].label
                  : __('All', 'ct-scan'),
                count: authorization ? counts.data?.authorization[authorization] : counts.data?.all,
                to: { view: 'sites', ...query, authorization },
                current: authorization === query.authorization,
              }))}
            />
            <Toolbar query={query} faulty={page.failure?.field} />
            <SteadyList answer={page}>
              {({ items }) =>
                items.length === 0 ? (
                  <NoMatch filter={filter} />
                ) : (
                  <Table
                    label={__('Sites', 'ct-scan')}
                    columns={columnsFor(query)}
                    rows={items}
                    keyOf={({ site }) => site}
                  />
                )
              }
            </SteadyList>
            <Pager next={page.data?.next_cursor}>
              <span role="status">
                {page.data &&
                  sprintf(
                    /* translators: %s: a number of sites. */
                    _n('%s site', '%s sites', page.data.count, 'ct-scan'),
                    formatNumber(page.data.count),
                  )}
              </span>
              <InlineSelect
                label={__('Sort by', 'ct-scan')}
                options={SITE_SORTS.map((sort) => [sort, SORT_LABELS[sort]])}
                value={sortOf(query).sort}
                onChange={(sort) => navigate({ view: 'sites', ...query, sort, order: undefined })}
              />
              <PageSizeSelect
                value={per_page}
                onChange={(size) => navigate({ view: 'sites', ...query, per_page: size })}
              />
            </Pager>
          </div>
          <Attribution text={dates.data?.components?.attribution} />
        </>
      )}
    </>
  );
}

/** Drawn before the counts arrive, so that the list does not jump. */
function Tiles({ counts }: { counts: AdminAnswer<'countSites'> | undefined }): ReactElement {
  const tiles: [string, number | undefined, Status['tone'], SiteFilter][] = [
    [
      __('with a critical finding', 'ct-scan'),
      counts?.severity.critical,
      'bad',
      { severity: 'critical', sort: 'severity' },
    ],
    [
      __('with a high finding or worse', 'ct-scan'),
      counts?.severity.high,
      'bad',
      { severity: 'high', sort: 'severity' },
    ],
    [
      __('could not be assessed', 'ct-scan'),
      counts?.result.unassessed,
      'warning',
      { result: 'unassessed' },
    ],
    [
      __('paused: the proof is gone', 'ct-scan'),
      counts?.authorization.paused,
      'warning',
      { authorization: 'paused' },
    ],
  ];
  return (
    <nav className="ct-tiles" aria-label={__('Sites that need attention', 'ct-scan')}>
      {tiles.map(([label, count, tone, filter]) => (
        <Link
          key={label}
          className={`is-${count ? tone : 'neutral'}`}
          to={{ view: 'sites', ...filter }}
        >
          <strong>{count === undefined ? '–' : formatNumber(count)}</strong> {label}
        </Link>
      ))}
    </nav>
  );
}

function NoSites(): ReactElement {
  return (
    <div className="ct-table">
      <Empty title={__('No sites yet', 'ct-scan')}>
        <p>
          {__(
            'A site appears here once its owner has signed and proven control. Import your clients to invite them to regular checks.',
            'ct-scan',
          )}
        </p>
      </Empty>
    </div>
  );
}

function NoMatch({ filter }: { filter: SiteFilter }): ReactElement {
  const asksWhatWasSeen = isNarrowed({ ...filter, search: undefined, result: undefined });
  return (
    <Empty title={__('No site matches', 'ct-scan')}>
      {filter.search && (
        <p>{__('A search looks at how a site’s name or an email address begins.', 'ct-scan')}</p>
      )}
      {asksWhatWasSeen && (
        <p>
          {__(
            'This covers only what the checks could see. A site may hide its software, or may not have been assessed.',
            'ct-scan',
          )}
        </p>
      )}
    </Empty>
  );
}
