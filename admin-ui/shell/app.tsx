import { useEffect, useRef } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { config } from '../config';
import { ClientScreen } from '../clients/client';
import { ClientsScreen } from '../clients/screen';
import { FindingsScreen } from '../findings/screen';
import { HoldsScreen } from '../holds/screen';
import { ImportScreen } from '../invitations/import-screen';
import { CareScreen } from '../month/screen';
import { OverviewScreen } from '../overview/screen';
import { PolicyScreen } from '../policy/screen';
import { PrivacyScreen } from '../privacy/screen';
import { ProofsScreen } from '../proofs/screen';
import { QueueScreen } from '../queue/screen';
import { RequestScreen } from '../request/screen';
import { SettingsScreen } from '../settings/screen';
import { SiteScreen } from '../site/screen';
import { AdvisoriesScreen } from '../sites/advisories-screen';
import { SitesScreen } from '../sites/screen';
import { ConnectionButton } from '../parts/connection-button';
import { Empty } from '../parts/states';
import { CrashGuard } from './crash-guard';
import { oneOf, useParams } from './location';
import { Masthead } from './masthead';
import { Toasts } from './toasts';

const SCREENS = {
  overview: OverviewScreen,
  queue: QueueScreen,
  request: RequestScreen,
  sites: SitesScreen,
  site: SiteScreen,
  advisories: AdvisoriesScreen,
  findings: FindingsScreen,
  policy: PolicyScreen,
  clients: ClientsScreen,
  client: ClientScreen,
  import: ImportScreen,
  care: CareScreen,
  proofs: ProofsScreen,
  holds: HoldsScreen,
  privacy: PrivacyScreen,
  settings: SettingsScreen,
};
type View = keyof typeof SCREENS;

/** The screens without a place of their own in the menu, and where they belong. */
const SECTIONS: Partial<Record<View, View>> = {
  request: 'queue',
  proofs: 'clients',
  site: 'sites',
  findings: 'sites',
  advisories: 'sites',
  client: 'clients',
  import: 'clients',
};

export function App(): ReactElement {
  return (
    <div className="ct-admin ct-app">
      {config.mode === 'wordpress' && !config.connected ? (
        <Empty title={__('This site is not connected to the ct-scan service yet', 'ct-scan')}>
          <p>
            {__(
              'Run “ct-scan connect wordpress” on the service’s server, and paste what it prints into the connection page.',
              'ct-scan',
            )}
          </p>
          <div>
            <ConnectionButton />
          </div>
        </Empty>
      ) : (
        <Connected />
      )}
    </div>
  );
}

function Connected(): ReactElement {
  const params = useParams();
  const view = oneOf(Object.keys(SCREENS) as View[], params.view) ?? 'overview';
  const Screen = SCREENS[view];
  const place = `${view} ${params.id ?? params.site ?? ''}`;

  // As after a page load, the keyboard and screen readers start at the top of a new screen.
  const content = useRef<HTMLDivElement>(null);
  const shown = useRef(place);
  useEffect(() => {
    if (shown.current === place) return;
    shown.current = place;
    content.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [place]);

  return (
    <>
      <Masthead section={view === 'overview' ? undefined : (SECTIONS[view] ?? view)} />
      <div
        ref={content}
        className="ct-content"
        role={config.mode === 'standalone' ? 'main' : undefined}
        tabIndex={-1}
      >
        <Toasts>
          <CrashGuard key={place}>
            <Screen />
          </CrashGuard>
        </Toasts>
      </div>
    </>
  );
}
