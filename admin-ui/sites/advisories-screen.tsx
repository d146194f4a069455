import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Exposure } from '../../plugin/contract/sites';
import { UNHURRIED, useAnswer } from '../api/use-answer';
import { Badge } from '../parts/badge';
import { Panel } from '../parts/layout';
import { SiteLink } from '../parts/link';
import { Banner, Loaded } from '../parts/states';
import { type Column, Table } from '../parts/table';
import { Day } from '../parts/time';
import { SearchField } from '../parts/typed-filter';
import { navigate, useParams } from '../shell/location';
import { formatNumber } from '../wording/format';
import { SEVERITY_LABELS } from '../wording/labels';
import { Version } from './cells';
import { AdvisoryGaps, Behind, useAdvisoryDates } from './doubts';
import { SitesHeader } from './header';
import { KIND_LABELS, softwareName } from './labels';
import { Attribution, ReferenceLink } from '../parts/advisory-sources';

const MOST_ROWS = 200;
const ADVISORIES_SHOWN = 2;

const COLUMNS: Column<Exposure>[] = [
  { label: __('Site', 'ct-scan'), render: ({ site }) => <SiteLink site={site} /> },
  {
    label: __('Software', 'ct-scan'),
    render: (software) => (
      <span className="ct-cell">
        <bdi>{softwareName(software)}</bdi>
        <span className="ct-muted">{KIND_LABELS[software.kind]}</span>
      </span>
    ),
  },
  { label: __('Version', 'ct-scan'), render: ({ version }) => <Version version={version} /> },
  {
    label: __('Severity', 'ct-scan'),
    render: ({ severity }) => <Badge {...SEVERITY_LABELS[severity]} />,
  },
  { label: __('Advisories', 'ct-scan'), render: (exposure) => <Advisories {...exposure} /> },
  { label: __('Seen', 'ct-scan'), render: ({ seen_at }) => <Day at={seen_at} /> },
];

export function AdvisoriesScreen(): ReactElement {
  const { advisory } = useParams();
  const asked = advisory?.trim() ? advisory.trim() : undefined;
  const answer = useAnswer('affectedSites', { advisory: asked, limit: MOST_ROWS }, UNHURRIED);
  const dates = useAdvisoryDates();
  return (
    <>
      <SitesHeader view="advisories" />
      {!answer.failure && <AdvisoryGaps answer={dates} />}
      <div className="ct-row is-spread">
        <SearchField
          label={__('CVE, plugin, theme, php or wordpress', 'ct-scan')}
          value={advisory}
          onChange={(typed) =>
            navigate({ view: 'advisories', advisory: typed }, { replace: Boolean(advisory) })
          }
        />
        <p className="ct-muted">
          {__(
            'Today’s advisories against what each site last showed. No site is contacted.',
            'ct-scan',
          )}
        </p>
      </div>
      <Loaded answer={answer}>
        {({ affected, unknown, without_inventory, attribution, behind }) => (
          <>
            <Behind count={behind} />
            <Exposures
              title={__('Seen with an affected version', 'ct-scan')}
              empty={__(
                'No site was seen with an affected version. One that hides its software, or could not be assessed, may still be affected.',
                'ct-scan',
              )}
              {...affected}
            />
            <Exposures
              title={__('Version unknown: may be affected', 'ct-scan')}
              empty={__('No site showed the software without its version.', 'ct-scan')}
              {...unknown}
            />
            {without_inventory > 0 && (
              <Banner tone="warning">
                {sprintf(
                  /* translators: %s: a number of sites. */
                  __(
                    'Sites that may be affected too, since no check has seen their plugins and themes: %s.',
                    'ct-scan',
                  ),
                  formatNumber(without_inventory),
                )}
              </Banner>
            )}
            <Attribution text={attribution} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Exposures({
  title,
  empty,
  count,
  items,
}: {
  title: string;
  empty: string;
  count: number;
  items: Exposure[];
}): ReactElement {
  return (
    <Panel title={title} aside={<span className="ct-count">{formatNumber(count)}</span>}>
      {items.length === 0 ? (
        <p className="ct-muted">{empty}</p>
      ) : (
        <Table
          label={title}
          columns={COLUMNS}
          rows={items}
          keyOf={({ site, kind, name }) => `${site} ${kind} ${name}`}
        />
      )}
      {count > items.length && (
        <p>
          {sprintf(
            /* translators: 1: how many rows are shown, 2: how many there are. */
            __(
              'These are %1$s of %2$s. Name an advisory above, or run “ct-scan advisories affected” for all.',
              'ct-scan',
            ),
            formatNumber(items.length),
            formatNumber(count),
          )}
        </p>
      )}
    </Panel>
  );
}

function Advisories({ advisories }: Pick<Exposure, 'advisories'>): ReactElement {
  const links = advisories.map((reference, index) => (
    <div key={index}>
      <ReferenceLink {...reference} />
    </div>
  ));
  const rest = links.slice(ADVISORIES_SHOWN);
  return (
    <div>
      {links.slice(0, ADVISORIES_SHOWN)}
      {rest.length > 0 && (
        <details>
          {/* translators: %s: a number of advisories. */}
          <summary>{sprintf(__('%s more', 'ct-scan'), formatNumber(rest.length))}</summary>
          {rest}
        </details>
      )}
    </div>
  );
}
