import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { RequestDetail } from '../../plugin/contract/requests';
import { Facts, Panel } from '../parts/layout';
import { Banner } from '../parts/states';
import { timeIfAny } from '../parts/time';
import { formatTime } from '../wording/format';

type Props = Pick<RequestDetail, 'retention'>;

export function RetentionPanel({ retention }: Props): ReactElement {
  return (
    <Panel title={__('Retention', 'ct-scan')}>
      <p>{retention.explanation}</p>
      <Facts
        facts={[
          [__('Closed', 'ct-scan'), timeIfAny(retention.closed_at)],
          [__('Erasure asked', 'ct-scan'), timeIfAny(retention.erased_at)],
          [__('Findings until', 'ct-scan'), timeIfAny(retention.findings_until)],
          [__('Findings cleared', 'ct-scan'), timeIfAny(retention.findings_cleared_at)],
          [__('Evidence until', 'ct-scan'), timeIfAny(retention.evidence_until)],
        ]}
      />
    </Panel>
  );
}

/** Says why a request has no result or report, so that it is not taken for a scan that found nothing. */
export function RemovalNotice({ retention }: Props): ReactNode {
  const { erased_at, findings_cleared_at, held_until } = retention;
  const sentences = [
    erased_at &&
      /* translators: %s: a date and time. */
      sprintf(__('The contact asked for erasure on %s.', 'ct-scan'), formatTime(erased_at)),
    erased_at &&
      held_until &&
      __('A hold keeps this request for now. The erasure follows when it ends.', 'ct-scan'),
    findings_cleared_at &&
      sprintf(
        /* translators: %s: a date and time. */
        __(
          'Any results, reviews and reports were deleted on %s. The signed evidence remains.',
          'ct-scan',
        ),
        formatTime(findings_cleared_at),
      ),
  ].filter(Boolean);
  return sentences.length > 0 && <Banner tone="info">{sentences.join(' ')}</Banner>;
}
