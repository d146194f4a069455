import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import { Banner } from '../parts/states';
import { formatCount } from '../wording/format';

/** What only someone at the server can put right. */
export function ServerWarnings({ overview }: { overview: AdminAnswer<'overview'> }): ReactElement {
  const { standby, has_losses, disk } = overview;
  const causes = {
    restored: __('This installation was restored, and is on standby.', 'ct-scan'),
    copied: __('This installation is a copy, or was moved, and is on standby.', 'ct-scan'),
  };
  return (
    <>
      {standby && (
        <Banner tone="bad">
          <strong>{causes[standby]}</strong>
          {__(
            'It scans nothing, and sends nothing to anyone. If it is the live one and no other runs, run “ct-scan go-live” on the server.',
            'ct-scan',
          )}
        </Banner>
      )}
      {has_losses && (
        <Banner tone="warning">
          <strong>{__('A restore could not bring everything back.', 'ct-scan')}</strong>
          {__('Run “ct-scan reconcile” on the server to see what was lost.', 'ct-scan')}
        </Banner>
      )}
      {disk.state === 'low' && (
        <Banner tone="warning">
          <strong>
            {sprintf(
              /* translators: %s: a number of megabytes. */
              __('The server’s disk has only %s MB left.', 'ct-scan'),
              formatCount(disk.free_mb),
            )}
          </strong>
          {__('Make room there. Once it is full, nothing can be saved or checked.', 'ct-scan')}
        </Banner>
      )}
      {disk.state === 'full' && (
        <Banner tone="bad">
          <strong>{__('The server’s disk is full.', 'ct-scan')}</strong>
          {__(
            'Saving and checking fail until there is room. A customer’s Stop still holds.',
            'ct-scan',
          )}
        </Banner>
      )}
    </>
  );
}
