import { __ } from '@wordpress/i18n';
import type { CareStatus } from '../../plugin/contract/care';
import { locale } from '../config';
import { once } from '../wording/format';
import type { Status } from '../wording/labels';

export const CARE_LABELS: Record<CareStatus | 'failed', Status> = {
  held: { label: __('Held back', 'ct-scan'), tone: 'warning' },
  review: { label: __('To be opened', 'ct-scan'), tone: 'warning' },
  ready: { label: __('Ready', 'ct-scan'), tone: 'info' },
  released: { label: __('Released', 'ct-scan'), tone: 'good' },
  skipped: { label: __('Skipped', 'ct-scan'), tone: 'neutral' },
  failed: { label: __('Mail failed', 'ct-scan'), tone: 'bad' },
};

const months = once(
  () => new Intl.DateTimeFormat(locale, { month: 'long', year: 'numeric', timeZone: 'UTC' }),
);

/** `month` is `YYYY-MM`. */
export const formatMonth = (month: string): string => months().format(new Date(`${month}-01`));
