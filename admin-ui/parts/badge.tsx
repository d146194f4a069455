import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { RequestSummary } from '../../plugin/contract/requests';
import { formatCount } from '../wording/format';
import { STATE_LABELS, type Status } from '../wording/labels';

export function Badge({ label, tone }: Status): ReactElement {
  return <span className={`ct-badge is-${tone}`}>{label}</span>;
}

/** A finished scan keeps its state while it is reviewed and reported, so the stage says more. */
export function RequestBadge({
  request: { state, stage },
}: {
  request: Pick<RequestSummary, 'state' | 'stage'>;
}): ReactElement {
  if (stage === 'reported') return <Badge label={__('Reported', 'ct-scan')} tone="good" />;
  if (stage === 'review' && state === 'completed')
    return <Badge label={__('Ready for review', 'ct-scan')} tone="warning" />;
  return <Badge {...STATE_LABELS[state]} />;
}

/** How many things wait for a person. It stands out unless there are none. */
export function DueCount({ count }: { count: number }): ReactElement {
  return <span className={count > 0 ? 'ct-count is-due' : 'ct-count'}>{formatCount(count)}</span>;
}
