import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { UNHURRIED, useAnswer } from '../api/use-answer';
import { CareNotice } from '../month/notice';
import { ScreenHeader } from '../parts/layout';
import { Loaded } from '../parts/states';
import { Activity } from './activity';
import { Attention } from './attention';
import { Health } from './health';
import { KillSwitch } from './kill-switch';
import { Urgent } from './urgent';
import { Warnings } from './warnings';

export function OverviewScreen(): ReactElement {
  const answer = useAnswer('overview', {}, UNHURRIED);
  const urgent = useAnswer('urgentSites', {}, UNHURRIED);
  return (
    <>
      <ScreenHeader title={__('Overview', 'ct-scan')}>
        {answer.data && <KillSwitch paused={answer.data.paused} onChange={answer.reload} />}
      </ScreenHeader>
      <Loaded answer={answer}>
        {(overview) => (
          <>
            <Warnings overview={overview} />
            <Urgent answer={urgent} />
            <CareNotice />
            <Attention overview={overview} />
            <div className="ct-columns">
              <Activity days={overview.days} />
              <Health overview={overview} onChange={answer.reload} />
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}
