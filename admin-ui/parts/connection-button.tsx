import { Button } from '@wordpress/components';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { config } from '../config';

export function ConnectionButton({ size }: { size?: 'compact' }): ReactElement | null {
  if (config.mode !== 'wordpress' || !config.connectionUrl) return null;
  return (
    <Button variant="primary" size={size} href={config.connectionUrl}>
      {__('Open the connection page', 'ct-scan')}
    </Button>
  );
}
