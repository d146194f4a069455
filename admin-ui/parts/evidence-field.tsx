import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { CountedText } from './counted-text';

/** What an authority review rests on, for one site or for many. */
export function EvidenceField(props: {
  value: string;
  onChange: (value: string) => void;
}): ReactElement {
  return (
    <CountedText label={__('Evidence that you saw', 'ct-scan')} min={20} max={1000} {...props} />
  );
}
