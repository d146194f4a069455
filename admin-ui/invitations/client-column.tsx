import { __ } from '@wordpress/i18n';
import type { Column } from '../parts/table';

export const CLIENT_COLUMN: Column<{ email: string; name: string }> = {
  label: __('Client', 'ct-scan'),
  render: ({ email, name }) => (
    <span className="ct-cell">
      <bdi>{email}</bdi>
      <bdi className="ct-muted">{name}</bdi>
    </span>
  ),
};
