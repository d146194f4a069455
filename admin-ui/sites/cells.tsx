import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Severity } from '../../core/assessment';
import type { SiteSummary } from '../../plugin/contract/sites';
import { SEVERITIES } from '../api/contract-values';
import { Badge } from '../parts/badge';
import { Unknown } from '../parts/states';
import { Day } from '../parts/time';
import { formatNumber } from '../wording/format';
import { reasonLabel, SEVERITY_LABELS } from '../wording/labels';
import { RESULT_LABELS } from './labels';

type Check = Pick<SiteSummary, 'result' | 'reason' | 'trouble' | 'open'> &
  Partial<Pick<SiteSummary, 'carried' | 'no_longer_seen'>>;

const SOON_MS = 14 * 86_400_000;

export function countLabel(severity: Severity, count: number): string {
  if (severity === 'info')
    /* translators: %s: a number of findings that are only notes. */
    return sprintf(_n('%s Note', '%s Notes', count, 'ct-scan'), formatNumber(count));
  /* translators: 1: a number of findings, 2: their severity, such as High. */
  return sprintf(__('%1$s %2$s', 'ct-scan'), formatNumber(count), SEVERITY_LABELS[severity].label);
}

function caveatOf({ result, trouble, carried = 0 }: Check): string | null {
  if (result === 'basic') return __('There may be others', 'ct-scan');
  if (result !== 'assessed' && !trouble) return __('From earlier checks', 'ct-scan');
  /* translators: %s: a number of findings. */
  return carried ? sprintf(__('%s from earlier checks', 'ct-scan'), formatNumber(carried)) : null;
}

/** Zero means "none found" only after a check that read the site's own page. */
export function OpenCounts({ check }: { check: Check }): ReactElement {
  const { open, result, trouble, no_longer_seen: unseen = 0 } = check;
  const present = SEVERITIES.filter((severity) => open[severity] > 0);
  if (present.length === 0 && unseen === 0)
    return result === 'assessed' ? <span>{__('None found', 'ct-scan')}</span> : <Unknown />;
  return (
    <span className="ct-cell">
      {trouble && <strong className="ct-trouble">{trouble.title}</strong>}
      <span className="ct-badges">
        {present.map((severity) => (
          <Badge
            key={severity}
            tone={SEVERITY_LABELS[severity].tone}
            label={countLabel(severity, open[severity])}
          />
        ))}
        {unseen > 0 && (
          <Badge
            tone="neutral"
            /* translators: %s: a number of findings. */
            label={sprintf(__('%s no longer seen', 'ct-scan'), formatNumber(unseen))}
          />
        )}
      </span>
      <span className="ct-muted">{caveatOf(check)}</span>
    </span>
  );
}

export function Outcome({ check: { result, reason } }: { check: Check }): ReactElement {
  if (result === 'assessed') return <span className="ct-muted">{RESULT_LABELS[result].label}</span>;
  return (
    <>
      <Badge {...RESULT_LABELS[result]} />
      {reason && <span className="ct-muted">{reasonLabel(reason)}</span>}
    </>
  );
}

export function Version({ version }: { version: string | null }): ReactElement {
  return version === null ? <Unknown /> : <bdi>{version}</bdi>;
}

/** It is the certificate that the last check saw, and may have been renewed since. */
export function Certificate({ expiresAt }: { expiresAt: string | null }): ReactElement {
  if (expiresAt === null) return <Unknown />;
  const left = Date.parse(expiresAt) - Date.now();
  return (
    <span className="ct-cell">
      <Day at={expiresAt} />
      {left <= 0 && <Badge label={__('Date passed', 'ct-scan')} tone="bad" />}
      {left > 0 && left < SOON_MS && <Badge label={__('Soon', 'ct-scan')} tone="warning" />}
    </span>
  );
}
