import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { CareCopy, CareReport } from '../../plugin/contract/care';
import { Badge } from '../parts/badge';
import { RowButton } from '../parts/row-button';
import { formatNumber, siteName } from '../wording/format';
import { mailStatus } from '../wording/labels';
import { CARE_LABELS } from './labels';

const SITES_SHOWN = 2;

export function SiteNames({ sites }: { sites: string[] }): ReactElement {
  const rest = sites.length - SITES_SHOWN;
  return (
    <span className="ct-muted" title={sites.map(siteName).join('\n')}>
      {sites.slice(0, SITES_SHOWN).map(siteName).join(' · ')}{' '}
      {rest > 0 &&
        /* translators: %s: a number of sites. */
        sprintf(_n('and %s more site', 'and %s more sites', rest, 'ct-scan'), formatNumber(rest))}
    </span>
  );
}

/** Why a draft waits for a decision of its own. */
export function Holds({ report, most }: { report: CareReport; most?: number }): ReactNode {
  const { status, holds, sites } = report;
  if (status === 'released' || (holds.length === 0 && status !== 'review')) return null;
  const shown = holds.slice(0, most);
  const rest = holds.length - shown.length;
  return (
    <ul className="ct-care-list">
      {status === 'review' && (
        <li>{__('Its older terms ask that a person reads it first.', 'ct-scan')}</li>
      )}
      {shown.map(({ site, text }, index) => (
        <li key={index}>
          {site && sites.length > 1 && <strong>{siteName(site)} </strong>}
          {text}
        </li>
      ))}
      {rest > 0 && (
        <li className="ct-muted">
          {sprintf(
            /* translators: %s: a number of reasons. */
            _n('%s more reason', '%s more reasons', rest, 'ct-scan'),
            formatNumber(rest),
          )}
        </li>
      )}
    </ul>
  );
}

export function isTroubled({ state, fault }: CareCopy): boolean {
  return state === 'failed' || state === 'unknown' || (state === 'pending' && fault !== null);
}

export function StatusBadge({ report: { status, copies } }: { report: CareReport }): ReactElement {
  if (copies.some(isTroubled) && status === 'released') return <Badge {...CARE_LABELS.failed} />;
  return <Badge {...CARE_LABELS[status]} />;
}

export function Copies({
  copies,
  onResend,
}: {
  copies: CareCopy[];
  onResend: ((copy: CareCopy) => void) | undefined;
}): ReactNode {
  if (copies.length === 0) return null;
  return (
    <ul className="ct-care-list">
      {copies.map((copy) => (
        <li key={copy.mail_id} className="ct-row">
          <bdi>{copy.to}</bdi>
          <Badge {...mailStatus(copy.state)} />
          {copy.fault && <bdi className="ct-muted">{copy.fault}</bdi>}
          {onResend && copy.state !== 'pending' && copy.state !== 'skipped' && (
            <RowButton variant="link" onClick={() => onResend(copy)}>
              {copy.state === 'failed'
                ? __('Send again', 'ct-scan')
                : __('Send another copy', 'ct-scan')}
            </RowButton>
          )}
        </li>
      ))}
    </ul>
  );
}
