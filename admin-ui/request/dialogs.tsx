import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import { call } from '../api/client';
import { useFormDraft } from '../api/use-form-draft';
import { Uploader } from '../files/uploader';
import { PlaceHoldDialog } from '../holds/place-dialog';
import { ReleaseHoldDialog } from '../holds/release-dialog';
import { EvidenceField } from '../parts/evidence-field';
import { useDraft } from '../parts/use-draft';
import { AssignDialog } from '../review/assignment';
import { type ActionContext, ActionDialog } from './action-dialog';
import { SendDialog } from './report-dialogs';

export function OpenDialog(context: ActionContext): ReactNode {
  const { request, answer, onClose } = context;
  switch (context.action) {
    case 'authorizeRequest':
      return <AuthorityDialog {...context} />;
    case 'assignReview':
      return <AssignDialog {...context} />;
    case 'sendReport':
    case 'resendReport':
      return <SendDialog {...context} />;
    case 'placeHold':
      return <PlaceHoldDialog requestId={request.id} onChange={answer.reload} onClose={onClose} />;
    case 'releaseHold':
      return (
        request.hold && (
          <ReleaseHoldDialog hold={request.hold} onChange={answer.reload} onClose={onClose} />
        )
      );
    case 'resendLink':
      return (
        <ActionDialog
          {...context}
          title={__('Resend link', 'ct-scan')}
          submitLabel={__('Send', 'ct-scan')}
          done={__('The link is queued for mailing.', 'ct-scan')}
          act={(seen) => call('resendLink', seen)}
        >
          <p>
            {sprintf(
              /* translators: %s: an email address. */
              __('Mails %s the link that they need next. No deadline is extended.', 'ct-scan'),
              request.contact_email,
            )}
          </p>
        </ActionDialog>
      );
    case 'revokeRequest':
      return (
        <ActionDialog
          {...context}
          title={__('Revoke this request', 'ct-scan')}
          submitLabel={__('Revoke', 'ct-scan')}
          destructive
          done={__('The request was revoked.', 'ct-scan')}
          act={(seen) => call('revokeRequest', seen)}
        >
          <p>
            {__(
              'The authorization ends: no more traffic to the site, and no report. This cannot be undone.',
              'ct-scan',
            )}
          </p>
          {request.series && request.series.state !== 'ended' && (
            <p>
              {__(
                'The standing authorization ends with it. Further checks need a new signature.',
                'ct-scan',
              )}
            </p>
          )}
        </ActionDialog>
      );
    case 'recordDelivery':
      return (
        <ActionDialog
          {...context}
          title={__('Record delivery', 'ct-scan')}
          submitLabel={__('Record', 'ct-scan')}
          done={__('The delivery was recorded.', 'ct-scan')}
          act={(seen) => call('recordDelivery', seen)}
        >
          <p>
            {__(
              'Do this when you know that the customer has the report. That a mail server took it does not show that it arrived.',
              'ct-scan',
            )}
          </p>
        </ActionDialog>
      );
    default:
      return null;
  }
}

function AuthorityDialog(context: ActionContext): ReactElement {
  const [evidence, setEvidence] = useDraft(`authority ${context.request.id}`);
  const draft = useFormDraft('authority', context.request.id);
  return (
    <ActionDialog
      {...context}
      title={__('Authority review', 'ct-scan')}
      submitLabel={__('Authorize the scan', 'ct-scan')}
      done={__('The review was recorded, and the scan is queued.', 'ct-scan')}
      disabled={draft.isUploading}
      onCancel={draft.data?.dirty ? draft.discard : undefined}
      act={async (seen) => {
        const authorized = await draft.inTurn((key) =>
          call('authorizeRequest', { ...seen, evidence, draft: key || undefined }),
        );
        setEvidence('');
        return authorized;
      }}
    >
      <p>
        {sprintf(
          /* translators: 1: an email address, 2: a site's address. */
          __(
            'You vouch that %1$s may authorize a check of %2$s, in place of a published proof. Your name is recorded with it.',
            'ct-scan',
          ),
          context.request.contact_email,
          context.request.target,
        )}
      </p>
      <Uploader label={__('Attach the owner’s letter', 'ct-scan')} draft={draft}>
        <EvidenceField value={evidence} onChange={setEvidence} />
      </Uploader>
    </ActionDialog>
  );
}
