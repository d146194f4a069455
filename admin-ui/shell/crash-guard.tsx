import { Button } from '@wordpress/components';
import { Component } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactNode } from 'react';
import { Empty } from '../parts/states';

/** The likely cause is an answer from a service that was upgraded while the page was open. */
export class CrashGuard extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    if (!this.state.crashed) return this.props.children;
    return (
      <Empty title={__('This screen could not be shown', 'ct-scan')}>
        <Button variant="primary" onClick={() => location.reload()}>
          {__('Reload the page', 'ct-scan')}
        </Button>
      </Empty>
    );
  }
}
