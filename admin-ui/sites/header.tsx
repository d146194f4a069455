import { __ } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import { ScreenHeader } from '../parts/layout';
import { ButtonLink } from '../parts/link';
import { Tabs } from '../parts/tabs';
import { may } from '../shell/session';

const TITLES = {
  sites: __('Sites', 'ct-scan'),
  findings: __('Findings', 'ct-scan'),
  advisories: __('Advisories', 'ct-scan'),
};

/** The top of the lists that make up the Sites section. */
export function SitesHeader({
  view,
  children,
}: {
  view: keyof typeof TITLES;
  children?: ReactNode;
}): ReactElement {
  const tabs = Object.entries(TITLES).map(([name, label]) => ({
    label: name === 'sites' ? __('All sites', 'ct-scan') : label,
    to: { view: name },
    current: name === view,
  }));
  return (
    <ScreenHeader
      title={TITLES[view]}
      switcher={<Tabs label={__('Lists', 'ct-scan')} tabs={tabs} />}
    >
      {children}
      {may('previewImport') && (
        <ButtonLink variant="primary" to={{ view: 'import' }}>
          {__('Import clients', 'ct-scan')}
        </ButtonLink>
      )}
    </ScreenHeader>
  );
}
