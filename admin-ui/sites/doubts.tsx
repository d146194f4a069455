import { __, sprintf } from '@wordpress/i18n';
import type { ReactNode } from 'react';
import type { AdvisoryDates } from '../../core/assessment';
import { type Answer, useAnswer } from '../api/use-answer';
import { Banner, LoadFailure } from '../parts/states';
import { formatDate, formatNumber } from '../wording/format';

// Why a list may show less than there is.

export function Behind({ count = 0 }: { count: number | undefined }): ReactNode {
  if (count === 0) return null;
  return (
    <Banner tone="info">
      {sprintf(
        /* translators: %s: a number of sites. */
        __('This list is still being brought up to date. Sites to go: %s.', 'ct-scan'),
        formatNumber(count),
      )}
    </Banner>
  );
}

type Dates = Omit<Answer<AdvisoryDates>, 'replace'>;

export function useAdvisoryDates(): Dates {
  const { data, failure, reload } = useAnswer('overview', {});
  return { data: data?.advisories, failure, reload };
}

/** Silence here says that the data is current, so a failed load is shown. */
export function AdvisoryGaps({ answer }: { answer: Dates }): ReactNode {
  const dates = answer.data;
  if (!dates) return <LoadFailure answer={answer} />;
  const [oldest] = [dates, dates.components]
    .flatMap((data) => (data?.stale ? data.asOf : []))
    .sort();
  if (oldest === undefined && dates.components) return null;
  return (
    <Banner tone={oldest ? 'warning' : 'info'}>
      {oldest && (
        <p>
          {sprintf(
            /* translators: %s: a date. */
            __(
              'The advisory data is of %s, so newer flaws are missing here. Run “ct-scan advisories update”.',
              'ct-scan',
            ),
            formatDate(oldest),
          )}
        </p>
      )}
      {!dates.components && (
        <p>
          {__(
            'No plugin or theme has been looked up, so none is checked for known flaws yet.',
            'ct-scan',
          )}
        </p>
      )}
    </Banner>
  );
}
