import { __ } from '@wordpress/i18n';
import type { ReactNode } from 'react';
import type { QueueItem } from '../../plugin/contract/requests';
import { SEVERITY_LABELS } from '../wording/labels';
import { Badge } from './badge';
import { Unknown } from './states';

export function WorstFinding({
  item: { worst_finding, assessed },
}: {
  item: QueueItem;
}): ReactNode {
  if (assessed === null) return null;
  if (worst_finding === null) {
    return assessed ? <span>{__('None found', 'ct-scan')}</span> : <Unknown />;
  }
  return (
    <span className="ct-cell">
      <Badge {...SEVERITY_LABELS[worst_finding.severity]} />
      <bdi className="ct-muted">{worst_finding.title}</bdi>
      {!assessed && <span className="ct-unknown">{__('The rest is unknown', 'ct-scan')}</span>}
    </span>
  );
}
