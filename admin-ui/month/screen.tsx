import { Button } from '@wordpress/components';
import { useEffect, useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import { call } from '../api/client';
import { CARE_FILTERS } from '../api/contract-values';
import { useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { InlineSelect } from '../parts/inline-select';
import { ScreenHeader } from '../parts/layout';
import { Banner, Empty, FailureBanner, Loaded } from '../parts/states';
import { navigate, oneOf, useParams } from '../shell/location';
import { may } from '../shell/session';
import { formatLocalDate } from '../wording/format';
import { formatMonth } from './labels';
import { MonthList } from './month-list';
import { useRefreshed } from './use-refreshed';

const DRAFTING_REFRESH_MS = 3000;

export function CareScreen(): ReactElement {
  const { month: typed } = useParams();
  const month = /^20\d\d-(0[1-9]|1[0-2])$/.test(typed ?? '') ? typed : undefined;
  return <Months key={month} month={month} />;
}

/** It never reloads by itself while there is something to decide: the list must not move under a click. */
function Months({ month }: { month: string | undefined }): ReactElement {
  const params = useParams();
  const [isDrafting, setDrafting] = useState(false);
  const show = oneOf(CARE_FILTERS, params.show);
  const answer = useAnswer(
    'showCareMonth',
    { month, show, search: params.search, cursor: params.cursor },
    isDrafting ? { refreshMs: DRAFTING_REFRESH_MS } : {},
  );
  const data = answer.data ?? answer.earlier;
  const isRefreshed = useRefreshed(month, answer);
  useEffect(() => setDrafting(data?.current?.is_drafting ?? false), [data]);

  return (
    <>
      <ScreenHeader
        title={__('Care reports', 'ct-scan')}
        detail={__('No client gets one until you have released it.', 'ct-scan')}
      >
        {data?.current && (
          <InlineSelect
            label={__('Month', 'ct-scan')}
            options={data.months.map((each) => [each, formatMonth(each)])}
            value={data.current.month}
            onChange={(chosen) => navigate({ view: 'care', month: chosen })}
          />
        )}
      </ScreenHeader>
      <Loaded answer={{ ...answer, data }}>
        {({ current, ...schedule }) => (
          <fieldset className="ct-stack ct-drafts" disabled={!isRefreshed} aria-busy={!isRefreshed}>
            <Undrafted {...schedule} onDrafted={answer.reload} />
            {current ? (
              <MonthList key={current.month} month={current} reload={answer.reload} />
            ) : (
              <Empty title={__('No care reports have been drafted yet', 'ct-scan')}>
                <p>{nextDraftsText(schedule.next_at)}</p>
              </Empty>
            )}
          </fieldset>
        )}
      </Loaded>
    </>
  );
}

function nextDraftsText(at: string | null): string {
  return at === null
    ? __('Drafts are made only when you ask. The settings can give them a day.', 'ct-scan')
    : /* translators: %s: a date. */
      sprintf(__('The next drafts are ready on %s.', 'ct-scan'), formatLocalDate(at));
}

function Undrafted({
  undrafted: month,
  onDrafted,
}: Pick<AdminAnswer<'showCareMonth'>, 'undrafted'> & {
  onDrafted: () => void;
}): ReactElement | null {
  const task = useTask();
  if (month === null || !may('draftCareMonth')) return null;
  const draft = async (): Promise<void> => {
    await call('draftCareMonth', { month });
    navigate({ view: 'care' });
    onDrafted();
  };
  const button = (
    <Button variant="secondary" size="compact" isBusy={task.busy} onClick={() => task.run(draft)}>
      {__('Draft them now', 'ct-scan')}
    </Button>
  );
  return (
    <>
      <Banner tone="info" action={button}>
        {sprintf(
          /* translators: %s: a month and its year. */
          __('The reports for %s have not been drafted.', 'ct-scan'),
          formatMonth(month),
        )}
      </Banner>
      <FailureBanner failure={task.failure} />
    </>
  );
}
