import { __ } from '@wordpress/i18n';
import type { AdminInput } from '../../plugin/contract/admin-routes';
import { SEVERITY_LABELS, type Status } from '../wording/labels';

export type Choice = AdminInput<'changePolicy'>['rating'];

export const CHOICE_LABELS: Record<Choice, Status> = {
  own: { label: __('As the check rates it', 'ct-scan'), tone: 'neutral' },
  ...SEVERITY_LABELS,
  off: { label: __('Off', 'ct-scan'), tone: 'warning' },
  shipped: { label: __('As shipped', 'ct-scan'), tone: 'neutral' },
};
