import { __ } from '@wordpress/i18n';
import type { ClientFilterName } from '../../plugin/contract/client-states';
import type { Status } from '../wording/labels';

export const CLIENT_LABELS: Record<ClientFilterName, Status> = {
  active: { label: __('Active', 'ct-scan'), tone: 'good' },
  paused: { label: __('Paused', 'ct-scan'), tone: 'warning' },
  awaiting_proof: { label: __('Waiting for proof', 'ct-scan'), tone: 'info' },
  signed: { label: __('Signed for one check', 'ct-scan'), tone: 'info' },
  invited: { label: __('Invited', 'ct-scan'), tone: 'info' },
  stopped: { label: __('Stopped', 'ct-scan'), tone: 'warning' },
  ended: { label: __('Ended', 'ct-scan'), tone: 'neutral' },
  checked: { label: __('One check only', 'ct-scan'), tone: 'neutral' },
  left_out: { label: __('Not signed for', 'ct-scan'), tone: 'neutral' },
  declined: { label: __('Declined', 'ct-scan'), tone: 'warning' },
  unanswered: { label: __('No answer', 'ct-scan'), tone: 'neutral' },
  withdrawn: { label: __('Withdrawn', 'ct-scan'), tone: 'neutral' },
  mail_failed: { label: __('Mail failed', 'ct-scan'), tone: 'bad' },
};
