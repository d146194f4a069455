import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';

/** Folded, since most findings of a well-kept site have one. */
export function RatedByPolicy({ text }: { text: string }): ReactElement {
  return (
    <details className="ct-muted ct-rated">
      <summary>{__('Rated by the policy', 'ct-scan')}</summary>
      <bdi>{text}</bdi>
    </details>
  );
}
