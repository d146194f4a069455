import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { SiteDetail } from '../../plugin/contract/sites';
import type { Failure } from '../api/failure';
import { type Answer, UNHURRIED, useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { Badge } from '../parts/badge';
import { ScreenHeader } from '../parts/layout';
import { ButtonLink, Link } from '../parts/link';
import { Banner, Empty, FailureBanner, Loaded, LoadFailure } from '../parts/states';
import { useParams } from '../shell/location';
import { AdvisoryGaps, useAdvisoryDates } from '../sites/doubts';
import { AUTHORIZATION_LABELS } from '../sites/labels';
import { formatLocalDate, siteName } from '../wording/format';
import { reasonLabel } from '../wording/labels';
import { AcceptButton, DecidingContext } from './decide';
import { Authorization, Domain, Inventory } from './facts';
import { Findings } from './findings';
import { Checks, History } from './history';
import { RecheckButton, RecheckProgress, useRecheck } from './recheck';

export function SiteScreen(): ReactElement {
  const site = useParams().site?.trim();
  return site ? <SiteByName site={site} /> : <NoSuchSite />;
}

function SiteByName({ site }: { site: string }): ReactElement {
  const answer = useAnswer('showSite', { site }, UNHURRIED);
  const task = useTask(answer.reload);
  // Also when it was shown before: it has then been erased.
  if (answer.failure?.status === 404) return <NoSuchSite />;
  return (
    <DecidingContext.Provider value={{ site, task, show: answer.replace }}>
      <Loaded answer={answer}>
        {(detail) => <Site site={detail} answer={answer} failure={task.failure} />}
      </Loaded>
    </DecidingContext.Provider>
  );
}

function NoSuchSite(): ReactElement {
  return (
    <>
      <ScreenHeader title={__('Site', 'ct-scan')} />
      <Empty title={__('There is no site of this name', 'ct-scan')}>
        <p>
          {__(
            'A site is listed from when its control is proven until its findings are deleted.',
            'ct-scan',
          )}
        </p>
        <Link to={{ view: 'sites' }}>{__('See all sites', 'ct-scan')}</Link>
      </Empty>
    </>
  );
}

function Site({
  site,
  answer,
  failure,
}: {
  site: SiteDetail;
  answer: Answer<SiteDetail>;
  failure: Failure | undefined;
}): ReactElement {
  const rechecking = useRecheck(site.site, answer.reload);
  const dates = useAdvisoryDates();
  const detail = (
    <>
      <Badge {...AUTHORIZATION_LABELS[site.authorization]} />
      <bdi>{site.contact_name}</bdi>
      <span aria-hidden="true">·</span>
      <bdi>{site.contact_email}</bdi>
    </>
  );
  return (
    <>
      <ScreenHeader title={siteName(site.site)} detail={detail}>
        <ButtonLink variant="secondary" to={{ view: 'queue', search: site.site }}>
          {__('All requests', 'ct-scan')}
        </ButtonLink>
        {site.last_run_id && (
          <ButtonLink variant="secondary" to={{ view: 'request', id: site.last_run_id }}>
            {__('Open the last check', 'ct-scan')}
          </ButtonLink>
        )}
        <RecheckButton {...rechecking} />
      </ScreenHeader>
      <FailureBanner failure={failure} />
      {!answer.failure && <LoadFailure answer={rechecking.answer} />}
      <RecheckProgress {...rechecking} />
      <Troubles site={site} />
      <Doubt site={site} />
      <AdvisoryGaps answer={dates} />
      <div className="ct-columns">
        <div className="ct-stack">
          <History history={site.history} />
          <Findings site={site} />
          <Checks history={site.history} />
        </div>
        <div className="ct-stack">
          <Authorization site={site} />
          <Domain site={site} />
          <Inventory site={site} />
        </div>
      </div>
    </>
  );
}

function Troubles({ site }: { site: SiteDetail }): ReactNode {
  return site.findings
    .filter(({ state, advice }) => state === 'open' && advice !== null)
    .map((finding) => (
      <Banner
        key={finding.key}
        tone="bad"
        action={finding.id === 'site-changed' && <AcceptButton finding={finding} />}
      >
        <strong>{finding.title}</strong>
        <bdi>{finding.evidence}</bdi>
        <span>{finding.advice}</span>
      </Banner>
    ));
}

function Doubt({ site: { result, reason, assessed_at } }: { site: SiteDetail }): ReactNode {
  if (result === 'basic') {
    return (
      <Banner tone="warning">
        {__('The last check looked at versions alone. All else is unknown.', 'ct-scan')}
      </Banner>
    );
  }
  if (result !== 'unassessed') return null;
  return (
    <Banner tone="warning">
      <strong>
        {__('The last check could not assess this site.', 'ct-scan')}{' '}
        {reason && `${reasonLabel(reason)}.`}
      </strong>
      {assessed_at
        ? sprintf(
            /* translators: %s: a date. */
            __('Its page was last read on %s. How it stands today is unknown.', 'ct-scan'),
            formatLocalDate(assessed_at),
          )
        : __('No check has read its page, so how it stands is unknown.', 'ct-scan')}
    </Banner>
  );
}
