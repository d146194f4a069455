import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { SiteDetail } from '../../plugin/contract/sites';
import { Badge } from '../parts/badge';
import { Panel } from '../parts/layout';
import { Link } from '../parts/link';
import { counted, formatLocalDate, formatNumber } from '../wording/format';
import { SEVERITY_LABELS } from '../wording/labels';

type Finding = SiteDetail['findings'][number];

export function Findings({ site }: { site: SiteDetail }): ReactElement {
  const those = (state: Finding['state']): Finding[] =>
    site.findings.filter((finding) => finding.state === state);
  const open = those('open');
  return (
    <Panel
      title={__('Open findings', 'ct-scan')}
      aside={open.length > 0 && <span className="ct-count">{formatNumber(open.length)}</span>}
    >
      {open.length > 0 ? (
        <List findings={open} />
      ) : (
        <p>
          {site.result === 'assessed'
            ? __(
                'None in the checks that could run. That does not show that the site is safe.',
                'ct-scan',
              )
            : __('Unknown: there is no full check to go by.', 'ct-scan')}
        </p>
      )}
      <Folded label={__('Fixed', 'ct-scan')} count={those('fixed').length}>
        <List findings={those('fixed')} />
      </Folded>
      <Folded label={__('Dismissed by a reviewer', 'ct-scan')} count={those('dismissed').length}>
        <List findings={those('dismissed')} />
      </Folded>
      <Folded label={__('Not checked', 'ct-scan')} count={site.not_checked.length}>
        <ul className="ct-list">
          {site.not_checked.map(({ id, check, why }) => (
            <li key={id}>
              {check}
              <div className="ct-muted">{why}</div>
            </li>
          ))}
        </ul>
      </Folded>
    </Panel>
  );
}

function Folded(props: { label: string; count: number; children: ReactNode }): ReactNode {
  if (props.count === 0) return null;
  return (
    <details>
      <summary>{counted(props.label, props.count)}</summary>
      {props.children}
    </details>
  );
}

function List({ findings }: { findings: Finding[] }): ReactElement {
  return (
    <ul className="ct-list ct-findings">
      {findings.map((finding, index) => (
        <li key={index}>
          <Badge {...SEVERITY_LABELS[finding.severity]} />
          <div>
            <strong>{finding.title}</strong>
            <div className="ct-muted">{finding.evidence}</div>
            <Dates finding={finding} />
          </div>
        </li>
      ))}
    </ul>
  );
}

function Dates({ finding }: { finding: Finding }): ReactElement {
  const { since, seen_at, fixed_at, fixed_in, carried, request_id } = finding;
  return (
    <div className="ct-row ct-finding-dates">
      {/* translators: %s: a date. */}
      <span>{sprintf(__('Since %s', 'ct-scan'), formatLocalDate(since))}</span>
      <Link to={{ view: 'request', id: request_id }}>
        {/* translators: %s: a date. */}
        {sprintf(__('Last seen %s', 'ct-scan'), formatLocalDate(seen_at))}
      </Link>
      {fixed_at && (
        /* translators: %s: a date. */
        <span>{sprintf(__('Gone on %s', 'ct-scan'), formatLocalDate(fixed_at))}</span>
      )}
      {/* translators: %s: a version. */}
      {!fixed_at && fixed_in && <span>{sprintf(__('Update to %s', 'ct-scan'), fixed_in)}</span>}
      {carried && <Badge label={__('Not assessed in the last check', 'ct-scan')} tone="warning" />}
    </div>
  );
}
