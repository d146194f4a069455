import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { FormDraft } from '../api/use-form-draft';
import { Uploader } from '../files/uploader';
import { Panel } from '../parts/layout';

/** Without a `draft` it can only be looked at. It is saved with the other settings. */
export function Logo({
  logo,
  draft,
}: {
  logo: string | null;
  draft: FormDraft | undefined;
}): ReactElement {
  return (
    <Panel title={__('Logo', 'ct-scan')}>
      {logo && <img className="ct-logo" src={logo} alt={__('The current logo', 'ct-scan')} />}
      <p className="ct-muted">{__('Shown to customers with your name.', 'ct-scan')}</p>
      {draft && <Uploader label={__('Choose a logo', 'ct-scan')} draft={draft} single />}
    </Panel>
  );
}
