import { Button } from '@wordpress/components';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { call, download } from '../api/client';
import { useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { Dialog } from '../parts/dialog';
import { ReportFrame } from '../parts/report-frame';
import { FailureBanner, Loaded } from '../parts/states';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';
import { Copies, Holds, StatusBadge } from './cells';

/** One report as its client gets it. What is released from here is what the frame shows. */
export function CareReportDialog({
  id,
  onClose,
}: {
  id: number;
  onClose: () => void;
}): ReactElement {
  const toast = useToast();
  const opened = useAnswer('openCareReport', { id });
  const task = useTask(opened.reload);
  const finish = (done: string, work: () => Promise<unknown>): void =>
    task.run(async () => {
      await work();
      toast(done);
      onClose();
    });
  return (
    <Dialog title={__('Care report', 'ct-scan')} size="large" onClose={onClose}>
      <Loaded answer={opened}>
        {({ report, shown, html }) => (
          <div className="ct-stack ct-care-dialog">
            <div>
              <div className="ct-row">
                <StatusBadge report={report} />
                {report.status !== 'released' &&
                  /* translators: %s: an email address. */
                  sprintf(__('This is what %s will get.', 'ct-scan'), report.mailbox)}
              </div>
              <Holds report={report} />
              <Copies
                copies={report.copies}
                onResend={
                  may('resendCareReport')
                    ? ({ mail_id }) =>
                        finish(__('The report is queued for mailing.', 'ct-scan'), () =>
                          call('resendCareReport', { id, mail_id }),
                        )
                    : undefined
                }
              />
            </div>
            <ReportFrame html={html} />
            <FailureBanner failure={task.failure} />
            <div className="ct-row is-end">
              <Button
                variant="tertiary"
                onClick={() =>
                  task.run(() =>
                    download('careReportPdf', { id }, `care-${report.month}-${id}.pdf`),
                  )
                }
              >
                {__('Download PDF', 'ct-scan')}
              </Button>
              {report.status !== 'released' && may('releaseCareReport') && (
                <Button
                  variant="primary"
                  isBusy={task.busy}
                  onClick={() =>
                    finish(__('The report is queued for mailing.', 'ct-scan'), () =>
                      call('releaseCareReport', { id, shown }),
                    )
                  }
                >
                  {__('Release this report', 'ct-scan')}
                </Button>
              )}
            </div>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
