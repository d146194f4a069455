import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Invitation } from '../../plugin/contract/invitations';
import { call } from '../api/client';
import { FormDialog } from '../parts/dialog';
import { useToast } from '../shell/toasts';

export interface Intent {
  action: 'resendInvitation' | 'withdrawInvitation';
  invitation: Invitation;
}

export function offersFor({ state }: Invitation): [Intent['action'], string][] {
  if (state === 'signed') return [['resendInvitation', __('Resend link', 'ct-scan')]];
  if (state !== 'open' && state !== 'expired') return [];
  return [
    ['resendInvitation', __('Resend', 'ct-scan')],
    ['withdrawInvitation', __('Withdraw', 'ct-scan')],
  ];
}

function wordsOf({
  action,
  invitation: { state, email },
}: Intent): Record<'title' | 'effect' | 'submit' | 'done', string> {
  if (action === 'withdrawInvitation') {
    return {
      title: __('Withdraw this invitation', 'ct-scan'),
      /* translators: %s: an email address. */
      effect: sprintf(__('The link that %s was sent stops working.', 'ct-scan'), email),
      submit: __('Withdraw', 'ct-scan'),
      done: __('The invitation was withdrawn.', 'ct-scan'),
    };
  }
  return {
    title: state === 'signed' ? __('Resend link', 'ct-scan') : __('Resend invitation', 'ct-scan'),
    effect: sprintf(
      state === 'signed'
        ? /* translators: %s: an email address. */
          __('Mails %s a link to the sites that they signed for.', 'ct-scan')
        : /* translators: %s: an email address. */
          __('Mails %s the invitation again.', 'ct-scan'),
      email,
    ),
    submit: __('Send', 'ct-scan'),
    done: __('The mail is queued.', 'ct-scan'),
  };
}

export function InvitationDialog({
  onChange,
  onClose,
  ...intent
}: Intent & { onChange: () => void; onClose: () => void }): ReactElement {
  const toast = useToast();
  const words = wordsOf(intent);
  return (
    <FormDialog
      title={words.title}
      submitLabel={words.submit}
      destructive={intent.action === 'withdrawInvitation'}
      onClose={onClose}
      onFailure={onChange}
      onSubmit={async () => {
        await call(intent.action, { id: intent.invitation.id });
        toast(words.done);
        onChange();
      }}
    >
      <p>{words.effect}</p>
    </FormDialog>
  );
}
