import { Button } from '@wordpress/components';
import { useEffect } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { config } from '../config';
import { Tabs } from '../parts/tabs';
import { may, viewerName } from './session';

/** `section` is a value of `view`; the overview has none. */
export function Masthead({ section }: { section: string | undefined }): ReactElement {
  useEffect(() => markWordPressMenu(section), [section]);

  // The daily work comes first. WordPress's menu has the same order.
  const sections = [
    { view: undefined, label: __('Overview', 'ct-scan') },
    { view: 'clients', label: __('Clients', 'ct-scan') },
    { view: 'sites', label: __('Sites', 'ct-scan') },
    { view: 'queue', label: __('Queue', 'ct-scan') },
    { view: 'care', label: __('Care reports', 'ct-scan') },
    { view: 'policy', label: __('Policy', 'ct-scan') },
    { view: 'holds', label: __('Holds', 'ct-scan') },
    ...(may('previewErasure') ? [{ view: 'privacy', label: __('Privacy', 'ct-scan') }] : []),
    { view: 'settings', label: __('Settings', 'ct-scan') },
  ];
  const Bar = config.mode === 'standalone' ? 'header' : 'div';
  return (
    <Bar className="ct-masthead">
      <span className="ct-masthead__name">{__('Website checks', 'ct-scan')}</span>
      <Tabs
        label={__('Website checks', 'ct-scan')}
        tabs={sections.map(({ view, label }) => ({
          label,
          to: { view },
          current: view === section,
        }))}
      />
      {config.mode === 'standalone' && (
        <form
          className="ct-masthead__account"
          method="post"
          action={config.signOutUrl}
          onSubmit={() => sessionStorage.clear()}
        >
          <bdi>{viewerName}</bdi>
          <Button type="submit" variant="tertiary" size="compact">
            {__('Sign out', 'ct-scan')}
          </Button>
        </form>
      )}
    </Bar>
  );
}

/** WordPress marks its menu when a page loads, and we change screens without loading one. */
function markWordPressMenu(section: string | undefined): void {
  const links = document.querySelectorAll<HTMLAnchorElement>('#adminmenu .wp-submenu a');
  for (const link of links) {
    const query = new URLSearchParams(link.search);
    if (query.get('page') !== 'ct-scan') continue;
    const isCurrent = (query.get('view') ?? undefined) === section;
    for (const element of [link, link.parentElement])
      element?.classList.toggle('current', isCurrent);
    link.ariaCurrent = isCurrent ? 'page' : null;
  }
}
