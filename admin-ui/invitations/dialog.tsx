import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Invitation } from '../../plugin/contract/invitations';
import { call } from '../api/client';
import { FormDialog } from '../parts/dialog';
import { useToast } from '../shell/toasts';
import { siteName } from '../wording/format';

export interface Intent {
  action: 'resendInvitation' | 'withdrawInvitation' | 'offerAgain';
  invitation: Invitation;
  /** The one to offer again. */
  site?: string;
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
  site = '',
}: Intent): Record<'title' | 'effect' | 'submit' | 'done', string> {
  if (action === 'offerAgain') {
    return {
      title: __('Offer this site again', 'ct-scan'),
      effect: sprintf(
        /* translators: 1: an email address, 2: a website. */
        __('%1$s left %2$s out when signing. This invites them for it once more.', 'ct-scan'),
        email,
        siteName(site),
      ),
      submit: __('Invite', 'ct-scan'),
      done: __('The site is offered again.', 'ct-scan'),
    };
  }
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
        const {
          action,
          invitation: { id },
          site,
        } = intent;
        await (action === 'offerAgain' ? call(action, { id, site }) : call(action, { id }));
        toast(words.done);
        onChange();
      }}
    >
      <p>{words.effect}</p>
    </FormDialog>
  );
}
