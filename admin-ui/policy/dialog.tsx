import { SelectControl, TextareaControl } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import type { PolicyEntry } from '../../plugin/contract/policy';
import { call } from '../api/client';
import { POLICY_LIMITS } from '../api/contract-values';
import type { Answer } from '../api/use-answer';
import { FormDialog } from '../parts/dialog';
import { useToast } from '../shell/toasts';
import { type Choice, CHOICE_LABELS } from './labels';

interface Props {
  check: PolicyEntry;
  /** The policy's, when the dialog was opened. */
  revision: number;
  answer: Answer<AdminAnswer<'showPolicy'>>;
  onClose: () => void;
}

export function ChangeDialog({ check, revision, answer, onClose }: Props): ReactElement {
  const toast = useToast();
  const isShipped = check.changed === null && check.shipped !== null;
  const [rating, setRating] = useState<Choice>(isShipped ? 'shipped' : (check.rating ?? 'own'));
  const [reason, setReason] = useState(isShipped ? '' : (check.reason ?? ''));
  const needsReason = rating !== 'own' && rating !== 'shipped';

  async function save(): Promise<void> {
    const change = { checks: [check.id], rating, revision, ...(needsReason && { reason }) };
    answer.replace(await call('changePolicy', change));
    toast(__('The policy was changed for every site.', 'ct-scan'));
  }

  return (
    <FormDialog
      title={check.name}
      submitLabel={__('Change for every site', 'ct-scan')}
      disabled={needsReason && reason.trim() === ''}
      onSubmit={save}
      onFailure={answer.reload}
      onClose={onClose}
    >
      <SelectControl
        label={__('Rating', 'ct-scan')}
        value={rating}
        options={Object.entries(CHOICE_LABELS)
          .filter(([value]) => value !== 'shipped' || check.shipped !== null)
          .map(([value, { label }]) => ({ value: value as Choice, label }))}
        help={
          rating === 'off'
            ? __('Reports list it as not checked, and never as passed.', 'ct-scan')
            : undefined
        }
        onChange={setRating}
      />
      {needsReason && (
        <TextareaControl
          label={__('Reason', 'ct-scan')}
          help={__('Your clients read this in their reports, as you write it.', 'ct-scan')}
          maxLength={POLICY_LIMITS.reason}
          rows={3}
          value={reason}
          onChange={setReason}
        />
      )}
      <p className="ct-muted">
        {__(
          'What the check rates critical stays critical. Reports that were sent do not change.',
          'ct-scan',
        )}
      </p>
    </FormDialog>
  );
}
