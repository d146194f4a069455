import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { SiteDetail } from '../../plugin/contract/sites';
import { Badge } from '../parts/badge';
import { Panel } from '../parts/layout';
import { Link } from '../parts/link';
import { RatedByPolicy } from '../policy/rated';
import { counted, formatLocalDate, formatNumber } from '../wording/format';
import { SEVERITY_LABELS } from '../wording/labels';
import { CloseButton, type Finding } from './decide';
import { Attribution, References } from '../parts/advisory-sources';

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
        <List
          findings={open}
          mayClose={site.result === 'assessed' && site.trouble?.id !== 'site-changed'}
        />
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
      <NoLongerSeen findings={those('no_longer_seen').filter(isOfTheSite)} />
      <LookedAgain findings={those('no_longer_seen').filter((each) => !isOfTheSite(each))} />
      {site.accepted && (
        <p className="ct-muted">
          {sprintf(
            /* translators: 1: a person's name, 2: a date. */
            __('%1$s accepted the changed site on %2$s.', 'ct-scan'),
            site.accepted.by,
            formatLocalDate(site.accepted.at),
          )}
        </p>
      )}
      <Folded label={__('Fixed', 'ct-scan')} count={those('fixed').length}>
        <List findings={those('fixed')} />
      </Folded>
      <Folded label={__('Dismissed by a reviewer', 'ct-scan')} count={those('dismissed').length}>
        <List findings={those('dismissed')} />
      </Folded>
      <Folded label={__('Turned off by the policy', 'ct-scan')} count={those('off').length}>
        <List findings={those('off')} />
      </Folded>
      <Folded label={__('Withdrawn', 'ct-scan')} count={those('withdrawn').length}>
        <List findings={those('withdrawn')} />
      </Folded>
      <Folded label={__('Not checked', 'ct-scan')} count={site.not_checked.length}>
        <ul className="ct-list">
          {site.not_checked.map(({ id, check, why }) => (
            <li key={id + check}>
              {check}
              <div className="ct-muted">{why}</div>
            </li>
          ))}
        </ul>
      </Folded>
      <Attribution text={site.attribution} />
    </Panel>
  );
}

function isOfTheSite({ subject, on_pages }: Finding): boolean {
  return subject !== null || on_pages;
}

function NoLongerSeen({ findings }: { findings: Finding[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <>
      <h3>{counted(__('No longer seen', 'ct-scan'), findings.length)}</h3>
      <p className="ct-muted">
        {__(
          'The last check no longer saw these, which does not show that they are fixed: a minifier can hide a plugin, and a page that nothing links to may still be there. Close one if you know that it was dealt with.',
          'ct-scan',
        )}
      </p>
      <ul className="ct-list">
        {findings.map((finding) => (
          <li key={finding.key} className="ct-row is-spread">
            <div>
              {finding.advice === null && !finding.on_pages ? (
                <>
                  <strong>
                    <bdi>{finding.subject}</bdi>
                  </strong>{' '}
                  <span className="ct-muted">{__('had a known vulnerability', 'ct-scan')}</span>
                </>
              ) : (
                <strong>{finding.title}</strong>
              )}
              <Dates finding={finding} />
            </div>
            <CloseButton finding={finding} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** Troubles that the DNS, or the look for the proof, no longer shows. */
function LookedAgain({ findings }: { findings: Finding[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <>
      <h3>{counted(__('No longer seen', 'ct-scan'), findings.length)}</h3>
      <p className="ct-muted">
        {__(
          'The last look no longer showed this. Whether the site works is unknown until a check has read its page.',
          'ct-scan',
        )}
      </p>
      <ul className="ct-list">
        {findings.map((finding) => (
          <li key={finding.key}>
            <strong>{finding.title}</strong>
            <Dates finding={finding} />
          </li>
        ))}
      </ul>
    </>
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

/** While the site's own page cannot be read, every finding is unseen, and none is offered for closing. */
function List({
  findings,
  mayClose = false,
}: {
  findings: Finding[];
  mayClose?: boolean;
}): ReactElement {
  return (
    <ul className="ct-list ct-findings">
      {findings.map((finding, index) => (
        <li key={index}>
          <Badge
            {...SEVERITY_LABELS[finding.severity]}
            {...(finding.state !== 'open' && { tone: 'neutral' })}
          />
          <div>
            <strong>{finding.title}</strong>
            <div className="ct-muted">{finding.evidence}</div>
            {finding.policy && <RatedByPolicy text={finding.policy} />}
            <References references={finding.references} />
            <Dates finding={finding} />
            {(finding.closed !== null || (mayClose && finding.carried)) && (
              <CloseButton finding={finding} />
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Dates({ finding }: { finding: Finding }): ReactElement {
  const { since, seen_at, fixed_at, fixed_in, carried, request_id, state, closed } = finding;
  const isOpen = state === 'open';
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
      {isOpen && fixed_in && <span>{sprintf(__('Update to %s', 'ct-scan'), fixed_in)}</span>}
      {closed && (
        <span>
          {/* translators: 1: a person's name, 2: a date. */}
          {sprintf(__('Closed by %1$s on %2$s', 'ct-scan'), closed.by, formatLocalDate(closed.at))}
        </span>
      )}
      {isOpen && carried && (
        <Badge label={__('Not assessed in the last check', 'ct-scan')} tone="warning" />
      )}
    </div>
  );
}
