import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { call } from '../api/client';
import { useAnswer } from '../api/use-answer';
import { Dialog } from '../parts/dialog';
import { Recipient, ReportFrame } from '../parts/report-frame';
import { Loaded } from '../parts/states';
import { type ActionContext, ActionDialog } from './action-dialog';

export function PreviewDialog({
  onClose,
  ...which
}: {
  id: number;
  revision: number | undefined;
  onClose: () => void;
}): ReactElement {
  return (
    <Dialog title={__('Report', 'ct-scan')} size="large" onClose={onClose}>
      <Loaded answer={useAnswer('previewReport', which)}>
        {({ html }) => <ReportFrame html={html} />}
      </Loaded>
    </Dialog>
  );
}

/** Mails a frozen report: another copy, or one whose mail failed. */
export function SendDialog(context: ActionContext): ReactElement {
  const { request, action } = context;
  const again = action === 'resendReport';
  const preview = useAnswer('previewReport', { id: request.id });
  return (
    <ActionDialog
      {...context}
      size="large"
      title={__('Send the report', 'ct-scan')}
      submitLabel={again ? __('Send another copy', 'ct-scan') : __('Send report', 'ct-scan')}
      disabled={!preview.data}
      done={__('The report is queued for mailing.', 'ct-scan')}
      act={(seen) => call('sendReport', { ...seen, again, previewed: preview.data?.previewed })}
    >
      <Recipient request={request} />
      <Loaded answer={preview}>{({ html }) => <ReportFrame html={html} />}</Loaded>
    </ActionDialog>
  );
}
