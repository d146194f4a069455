import { __, _n, sprintf } from '@wordpress/i18n';
import type { ImportRow, InvitationState } from '../../plugin/contract/invitations';
import type { Frequency } from '../../plugin/contract/series';
import { FREQUENCY_LABELS, type Status } from '../wording/labels';

export const INVITATION_LABELS: Record<InvitationState, Status> = {
  open: { label: __('Waiting', 'ct-scan'), tone: 'info' },
  signed: { label: __('Answered', 'ct-scan'), tone: 'neutral' },
  declined: { label: __('Declined', 'ct-scan'), tone: 'warning' },
  withdrawn: { label: __('Withdrawn', 'ct-scan'), tone: 'neutral' },
  expired: { label: __('Expired', 'ct-scan'), tone: 'neutral' },
};

export const ROW_LABELS: Record<ImportRow['verdict'], Status> = {
  invalid: { label: __('Needs mending', 'ct-scan'), tone: 'bad' },
  skipped: { label: __('Left out', 'ct-scan'), tone: 'neutral' },
  ready: { label: __('Ready', 'ct-scan'), tone: 'good' },
};

export function monthsLabel(months: number): string {
  /* translators: %d: a number of months. */
  return sprintf(_n('%d month', '%d months', months, 'ct-scan'), months);
}

export function termLabel(frequency: Frequency, months: number): string {
  return `${FREQUENCY_LABELS[frequency]} · ${monthsLabel(months)}`;
}
