import { __ } from '@wordpress/i18n';
import type { RequestDetail } from '../../plugin/contract/requests';

/** What to say if an approval has mailed nothing, as happens to a report that a restore has forgotten. */
export function whyNotMailed({ mail }: RequestDetail): string | undefined {
  return mail.findLast(({ kind }) => kind === 'report')?.state === 'unknown'
    ? __(
        'The review is closed. The report may have been mailed already, so use “Send again” if it was not.',
        'ct-scan',
      )
    : undefined;
}
