import { Button } from '@wordpress/components';
import { lazy, Suspense, useEffect, useRef } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { useAnswer } from '../api/use-answer';
import { config } from '../config';
import { Empty, Loaded, Loading } from '../parts/states';
import { CrashGuard } from './crash-guard';
import { oneOf, useParams } from './location';
import { Masthead } from './masthead';
import { SessionContext } from './session';
import { Toasts } from './toasts';

const SCREENS = {
  overview: lazy(() => import(/* webpackChunkName: "overview" */ '../overview/screen')),
  queue: lazy(() => import(/* webpackChunkName: "queue" */ '../queue/screen')),
  request: lazy(() => import(/* webpackChunkName: "request" */ '../request/screen')),
  sites: lazy(() => import(/* webpackChunkName: "sites" */ '../sites/screen')),
  site: lazy(() => import(/* webpackChunkName: "site" */ '../site/screen')),
  advisories: lazy(() => import(/* webpackChunkName: "advisories" */ '../sites/advisories-screen')),
  findings: lazy(() => import(/* webpackChunkName: "findings" */ '../findings/screen')),
  policy: lazy(() => import(/* webpackChunkName: "policy" */ '../policy/screen')),
  clients: lazy(() => import(/* webpackChunkName: "clients" */ '../clients/screen')),
  client: lazy(() => import(/* webpackChunkName: "client" */ '../clients/client')),
  import: lazy(() => import(/* webpackChunkName: "import" */ '../invitations/import-screen')),
  care: lazy(() => import(/* webpackChunkName: "care" */ '../month/screen')),
  proofs: lazy(() => import(/* webpackChunkName: "proofs" */ '../proofs/screen')),
  holds: lazy(() => import(/* webpackChunkName: "holds" */ '../holds/screen')),
  privacy: lazy(() => import(/* webpackChunkName: "privacy" */ '../privacy/screen')),
  settings: lazy(() => import(/* webpackChunkName: "settings" */ '../settings/screen')),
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
          <ConnectionButton />
        </Empty>
      ) : (
        <Connected />
      )}
    </div>
  );
}

function Connected(): ReactElement {
  const params = useParams();
  const session = useAnswer('session', {});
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
    <SessionContext.Provider value={session.data}>
      <Masthead section={view === 'overview' ? undefined : (SECTIONS[view] ?? view)} />
      <div
        ref={content}
        className="ct-content"
        role={config.mode === 'standalone' ? 'main' : undefined}
        tabIndex={-1}
      >
        <Toasts>
          <Loaded answer={session}>
            {() => (
              <CrashGuard key={place}>
                <Suspense fallback={<Loading />}>
                  <Screen />
                </Suspense>
              </CrashGuard>
            )}
          </Loaded>
          {session.failure && <ConnectionButton />}
        </Toasts>
      </div>
    </SessionContext.Provider>
  );
}

function ConnectionButton(): ReactElement | null {
  if (config.mode !== 'wordpress' || !config.connectionUrl) return null;
  return (
    <div>
      <Button variant="primary" href={config.connectionUrl}>
        {__('Open the connection page', 'ct-scan')}
      </Button>
    </div>
  );
}
