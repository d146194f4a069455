import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactNode } from 'react';
import { UNHURRIED, useAnswer } from '../api/use-answer';
import { Link } from '../parts/link';
import { Banner, LoadFailure } from '../parts/states';
import { formatNumber } from '../wording/format';
import { formatMonth } from './labels';

/** For the overview: the latest month's drafts that wait, and its mail that failed. */
export function CareNotice(): ReactNode {
  const answer = useAnswer('showCareMonth', { limit: 1 }, UNHURRIED);
  const latest = answer.data?.current;
  if (!latest) return <LoadFailure answer={answer} />;
  const { held, review, ready, failed } = latest.counts;
  const waiting = held + review + ready;
  return (
    <>
      {waiting > 0 && (
        <Banner tone="info">
          <Link to={{ view: 'care' }}>
            {sprintf(
              /* translators: 1: a number of reports, 2: a month and its year. */
              _n(
                '%1$s care report for %2$s is waiting for you.',
                '%1$s care reports for %2$s are waiting for you.',
                waiting,
                'ct-scan',
              ),
              formatNumber(waiting),
              formatMonth(latest.month),
            )}
          </Link>
        </Banner>
      )}
      {failed > 0 && (
        <Banner tone="warning">
          <Link to={{ view: 'care', show: 'failed' }}>
            {sprintf(
              /* translators: %s: a number of reports. */
              __('Care reports whose mail failed or is in doubt: %s', 'ct-scan'),
              formatNumber(failed),
            )}
          </Link>
        </Banner>
      )}
    </>
  );
}
