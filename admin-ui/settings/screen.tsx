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
      <Loaded answer={answer}>
        {(settings) => (
          <div className="ct-columns">
            <SettingsForm settings={settings} answer={answer} />
            <div className="ct-stack">
              <Profile onSwitched={() => setSwitches(switches + 1)} />
              <Terms key={switches} />
              <Wordfence />
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
