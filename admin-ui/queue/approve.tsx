import { createContext, useContext } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { RequestSummary } from '../../plugin/contract/requests';
import { call } from '../api/client';
import { useAnswer } from '../api/use-answer';
import { FormDialog } from '../parts/dialog';
import { ButtonLink } from '../parts/link';
import { Recipient, ReportFrame } from '../parts/report-frame';
import { RowButton } from '../parts/row-button';
import { Banner, Loaded } from '../parts/states';
import { whyNotMailed } from '../review/not-mailed';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';
import { siteName } from '../wording/format';

/** Opens the dialog. A refresh may take the row away, so the screen shows it. */
export const ApprovalContext = createContext<(item: RequestSummary) => void>(() => undefined);

export function ApproveButton({ item }: { item: RequestSummary }): ReactNode {
  const approve = useContext(ApprovalContext);
  if (!may('sendReport')) return null;
  return (
    <RowButton variant="secondary" title={siteName(item.target)} onClick={() => approve(item)}>
      {__('Approve and send', 'ct-scan')}
    </RowButton>
  );
}

interface Props {
  item: RequestSummary;
  onChange: () => void;
  onClose: () => void;
}

/** Sends the report that it shows. After a refusal it shows the report as it is now. */
export function ApproveDialog({ item, onChange, onClose }: Props): ReactElement {
  const { id, state, target } = item;
  const toast = useToast();
  const preview = useAnswer('previewReport', { id, to_send: true });
  const refusal = preview.failure?.status === 409 ? preview.failure : undefined;

  async function send(): Promise<void> {
    const sent = await call('sendReport', {
      id,
      expected_state: state,
      previewed: preview.data?.previewed,
    });
    /* translators: %s: a site's name. */
    const queued = sprintf(
      __('The report on %s is queued for mailing.', 'ct-scan'),
      siteName(target),
    );
    toast(whyNotMailed(sent) ?? queued);
    onChange();
  }

  const open = (
    <ButtonLink variant="secondary" to={{ view: 'request', id }}>
      {__('Open the review', 'ct-scan')}
    </ButtonLink>
  );
  return (
    <FormDialog
      title={__('Send the report', 'ct-scan')}
      size="large"
      submitLabel={__('Send report', 'ct-scan')}
      disabled={!preview.data || preview.failure !== undefined}
      onSubmit={send}
      onFailure={() => {
        preview.reload();
        onChange();
      }}
      onClose={onClose}
    >
      {refusal ? (
        <Banner tone="warning" action={open}>
          {refusal.message}
        </Banner>
      ) : (
        <>
          <Recipient request={item} />
          <Loaded answer={preview}>{({ html }) => <ReportFrame html={html} />}</Loaded>
        </>
      )}
    </FormDialog>
  );
}
