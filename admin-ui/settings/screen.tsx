import { useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { useAnswer } from '../api/use-answer';
import { ScreenHeader } from '../parts/layout';
import { Loaded } from '../parts/states';
import { may } from '../shell/session';
import { SettingsForm } from './form';
import { Profile } from './profile';
import { Terms } from './terms';
import { Wordfence } from './wordfence';

export function SettingsScreen(): ReactElement {
  const answer = useAnswer('showSettings', {});
  const mayChange = may('saveSettings');
  // A switch changes the terms too.
  const [switches, setSwitches] = useState(0);
  return (
    <>
      <ScreenHeader
        title={__('Settings', 'ct-scan')}
        detail={!mayChange && __('You may see these, but not change them.', 'ct-scan')}
      />
      <div className="ct-columns">
        <div className="ct-stack">
          <Loaded answer={answer}>
            {(settings) => <SettingsForm settings={settings} answer={answer} />}
          </Loaded>
        </div>
        {/* These load beside the settings. If those cannot be had, one message is enough. */}
        {(answer.data ?? !answer.failure) && (
          <div className="ct-stack">
            <Profile onSwitched={() => setSwitches(switches + 1)} />
            <Terms key={switches} />
            <Wordfence />
          </div>
        )}
      </div>
    </>
  );
}
