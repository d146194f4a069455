import { Button } from '@wordpress/components';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import type { UrgentSite } from '../../plugin/contract/alerts';
import { call } from '../api/client';
import type { Answer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { Badge, DueCount } from '../parts/badge';
import { Panel } from '../parts/layout';
import { Link, SiteLink } from '../parts/link';
import { Banner, FailureBanner, Loaded } from '../parts/states';
import { Time } from '../parts/time';
import { navigate, type Params } from '../shell/location';
import { may } from '../shell/session';
import { formatCount } from '../wording/format';
import { SEVERITY_LABELS } from '../wording/labels';

type Need = UrgentSite['need'];

const WORST: Params = { view: 'sites', severity: 'high', sort: 'severity' };
const NEEDS: Record<Need, { title: string; all: Params }> = {
  trouble: { title: __('Down or tampered with', 'ct-scan'), all: WORST },
  finding: { title: __('Serious findings', 'ct-scan'), all: WORST },
  paused: {
    title: __('Paused without proof', 'ct-scan'),
    all: { view: 'sites', authorization: 'paused' },
  },
};

export function Urgent({ answer }: { answer: Answer<AdminAnswer<'urgentSites'>> }): ReactElement {
  const total = Object.values(answer.data?.counts ?? {}).reduce((sum, count) => sum + count, 0);
  return (
    <Panel
      title={__('Needs someone now', 'ct-scan')}
      aside={answer.data && <DueCount count={total} />}
    >
      <Loaded answer={answer}>
        {({ now, counts, items, alerts_to, behind }) => (
          <>
            {(Object.keys(NEEDS) as Need[]).map(
              (need) =>
                counts[need] > 0 && (
                  <Group
                    key={need}
                    {...{ need, now }}
                    count={counts[need]}
                    items={items.filter((item) => item.need === need)}
                  />
                ),
            )}
            {behind > 0 && (
              <p className="ct-muted">
                {__('Some sites are still being brought up to date.', 'ct-scan')}
              </p>
            )}
            {total === 0 && behind === 0 && (
              <p className="ct-muted">
                {__('The latest regular checks found nothing that is urgent.', 'ct-scan')}
              </p>
            )}
            {total > 0 && alerts_to === null && (
              <Banner tone="warning">
                {__(
                  'Nobody is mailed about these. Enter your team’s address in the settings, and set up mail.',
                  'ct-scan',
                )}
              </Banner>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Group(props: {
  need: Need;
  count: number;
  items: UrgentSite[];
  now: string;
}): ReactElement {
  const { need, count, items, now } = props;
  const more = count - items.length;
  return (
    <div className="ct-urgent">
      <h3>{NEEDS[need].title}</h3>
      <ul className="ct-list">
        {items.map((item) => (
          <Item key={item.site} item={item} now={now} />
        ))}
      </ul>
      {more > 0 && (
        <Link to={NEEDS[need].all}>
          {sprintf(
            /* translators: %s: a number of sites. */
            _n('%s more site', '%s more sites', more, 'ct-scan'),
            formatCount(more),
          )}
        </Link>
      )}
    </div>
  );
}

function Item({ item, now }: { item: UrgentSite; now: string }): ReactElement {
  const { site, finding, more, since, next_step, can_recheck } = item;
  const task = useTask();
  const mayRecheck = may('recheckSite') && can_recheck;
  // The site's screen shows how the check goes.
  const recheck = (): void =>
    task.run(() => call('recheckSite', { site }).then(() => navigate({ view: 'site', site })));
  return (
    <li>
      <div className="ct-urgent__site">
        <div>
          <div className="ct-row">
            <SiteLink site={site} />
            {finding && <Badge {...SEVERITY_LABELS[finding.severity]} />}
            {finding && <bdi>{finding.title}</bdi>}
            {more > 0 && (
              <span className="ct-muted">
                {sprintf(
                  /* translators: %d: a number of findings. */
                  _n('(%d more finding)', '(%d more findings)', more, 'ct-scan'),
                  more,
                )}
              </span>
            )}
            <span className="ct-muted">
              <Time at={since} now={now} />
            </span>
          </div>
          <div className="ct-muted">{next_step}</div>
        </div>
        {mayRecheck && (
          <Button
            variant="secondary"
            size="compact"
            description={site}
            isBusy={task.busy}
            onClick={recheck}
          >
            {__('Check now', 'ct-scan')}
          </Button>
        )}
      </div>
      <FailureBanner failure={task.failure} />
    </li>
  );
}
