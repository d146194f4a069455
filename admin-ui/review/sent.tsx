import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { Action, RequestDetail } from '../../plugin/contract/requests';
import type { Review } from '../../plugin/contract/review';
import { call, download } from '../api/client';
import { useTask } from '../api/use-task';
import { FormDialog } from '../parts/dialog';
import { Facts, Panel } from '../parts/layout';
import { FailureBanner } from '../parts/states';
import { Time } from '../parts/time';
import type { PanelProps } from '../request/actions';
import { PreviewDialog } from '../request/report-dialogs';
import { siteKey } from '../wording/format';

type Props = PanelProps & { review: Review; onCorrecting: (review: Review) => void };

export function SentReport({ request, actions, open, review, onCorrecting }: Props): ReactElement {
  const { id, report } = request;
  const [isCorrecting, setCorrecting] = useState(false);
  const [isCancelling, setCancelling] = useState(false);
  const button = (action: Action, label: string, act = (): void => open(action)): ReactNode =>
    actions.has(action) && (
      <Button variant="secondary" onClick={act}>
        {label}
      </Button>
    );
  const delivered = report?.delivered_at ? (
    <Time at={report.delivered_at} />
  ) : (
    __('Not recorded', 'ct-scan')
  );

  return (
    <Panel title={__('Report', 'ct-scan')}>
      <ul className="ct-list">
        {[...review.revisions].reverse().map(({ revision, reviewer, released_at }) => (
          <li key={revision} className="ct-row is-spread">
            <div>
              {/* translators: %d: the number of a report's revision. */}
              <strong>{sprintf(__('Revision %d', 'ct-scan'), revision)}</strong>
              <div className="ct-muted">
                <Time at={released_at} /> · <bdi>{reviewer}</bdi>
              </div>
            </div>
            <ReportButtons request={request} revision={revision} />
          </li>
        ))}
      </ul>
      <Facts facts={[[__('Delivered', 'ct-scan'), delivered]]} />
      <div className="ct-row">
        {review.frozen && button('sendReport', __('Preview and send', 'ct-scan'))}
        {button('recordDelivery', __('Record delivery', 'ct-scan'))}
        {button('resendReport', __('Send again', 'ct-scan'))}
        {button('correctReport', __('Start a correction', 'ct-scan'), () => setCorrecting(true))}
        {button('saveReview', __('Cancel the correction', 'ct-scan'), () => setCancelling(true))}
      </div>
      {isCancelling && (
        <FormDialog
          title={__('Cancel the correction', 'ct-scan')}
          submitLabel={__('Close the review', 'ct-scan')}
          onSubmit={() =>
            call('cancelCorrection', { id, version: review.version }).then(onCorrecting)
          }
          onClose={() => setCancelling(false)}
        >
          <p>
            {__(
              'Nothing is sent, and the customer keeps their report. What you have saved stays for the next correction, and saved dismissals hold for later checks.',
              'ct-scan',
            )}
          </p>
        </FormDialog>
      )}
      {isCorrecting && (
        <FormDialog
          title={__('Start a correction', 'ct-scan')}
          submitLabel={__('Open the review', 'ct-scan')}
          onSubmit={() => call('correctReport', { id, version: review.version }).then(onCorrecting)}
          onClose={() => setCorrecting(false)}
        >
          <p>
            {__(
              'What was sent never changes. The customer keeps it until you send the next revision.',
              'ct-scan',
            )}
          </p>
        </FormDialog>
      )}
    </Panel>
  );
}

/** Without a `revision`: the report as the saved review would make it. */
export function ReportButtons({
  request,
  revision,
}: {
  request: RequestDetail;
  revision?: number;
}): ReactElement {
  const { id, target } = request;
  const pdf = useTask();
  const [isShown, setShown] = useState(false);
  const name = `report-${siteKey(target)}${revision && revision > 1 ? `-revision-${revision}` : ''}.pdf`;
  return (
    <div className="ct-row">
      <Button variant="secondary" size="compact" onClick={() => setShown(true)}>
        {__('View report', 'ct-scan')}
      </Button>
      <Button
        variant="secondary"
        size="compact"
        isBusy={pdf.busy}
        onClick={() => pdf.run(() => download('reportPdf', { id, revision }, name))}
      >
        {__('Download PDF', 'ct-scan')}
      </Button>
      <FailureBanner failure={pdf.failure} />
      {isShown && <PreviewDialog id={id} revision={revision} onClose={() => setShown(false)} />}
    </div>
  );
}
