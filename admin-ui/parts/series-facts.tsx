import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { SeriesView } from '../../plugin/contract/series';
import { formatDate } from '../wording/format';
import { FREQUENCY_LABELS, proofMethodLabel, reasonLabel } from '../wording/labels';
import { Facts } from './layout';
import { Link, RequestLink } from './link';
import { Banner } from './states';
import { timeIfAny } from './time';

export function SeriesFacts({ series }: { series: SeriesView }): ReactElement {
  const { state, proof_method, end_reason, renewed_as } = series;
  const isLive = state !== 'ended';
  return (
    <>
      {state === 'paused' && (
        <Banner
          tone="warning"
          action={<Link to={{ view: 'proofs' }}>{__('Proofs', 'ct-scan')}</Link>}
        >
          {__(
            'The proof is gone, so the site gets no request until it is back or you record an authority review.',
            'ct-scan',
          )}
        </Banner>
      )}
      <Facts
        facts={[
          [__('Frequency', 'ct-scan'), FREQUENCY_LABELS[series.frequency]],
          [__('Last day', 'ct-scan'), `${formatDate(series.ends_on)} (UTC)`],
          [
            state === 'paused' ? __('Next look', 'ct-scan') : __('Next run', 'ct-scan'),
            isLive && timeIfAny(series.next_run_at),
          ],
          [
            __('Proof', 'ct-scan'),
            proof_method ? proofMethodLabel(proof_method) : __('None yet', 'ct-scan'),
          ],
          [__('Proof last seen', 'ct-scan'), timeIfAny(series.proof_seen_at)],
          [__('Gone since', 'ct-scan'), timeIfAny(series.proof_lost_at)],
          [__('Review lasts until', 'ct-scan'), isLive && timeIfAny(series.review_until)],
          [__('Name servers at the review', 'ct-scan'), isLive && series.name_servers.join(', ')],
          [__('Review suspended', 'ct-scan'), series.suspension && reasonLabel(series.suspension)],
          [__('Name servers found since', 'ct-scan'), series.changed_name_servers.join(', ')],
          [__('First request', 'ct-scan'), <RequestLink id={series.id} />],
          [__('Ended', 'ct-scan'), timeIfAny(series.ended_at)],
          [__('Reason', 'ct-scan'), end_reason && reasonLabel(end_reason)],
          [__('Renewed as', 'ct-scan'), renewed_as && <RequestLink id={renewed_as} />],
        ]}
      />
    </>
  );
}
