import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Review } from '../../plugin/contract/review';
import { FileList } from '../files/file-list';
import { Badge } from '../parts/badge';
import { Facts, Verbatim } from '../parts/layout';
import { Banner } from '../parts/states';
import { Time } from '../parts/time';
import { formatDate } from '../wording/format';
import { DECISION_LABELS, FINDING_TEXTS, SEVERITY_LABELS } from '../wording/labels';
import { DecidedEarlier } from './changes';

/** A review to read, with the reasons that its report leaves out. */
export function SavedReview({ review }: { review: Review }): ReactElement {
  const { saved_by, saved_at, summary, automated, findings, frozen, revisions } = review;
  const sentAt = revisions.at(-1)?.released_at;
  if (saved_at === null && automated.every(({ decision }) => decision === null))
    return (
      <p className="ct-muted">
        {__('No changes to the scanner’s result have been saved.', 'ct-scan')}
      </p>
    );
  const fixBy = (date: string | null | undefined): [string, string | undefined] => [
    __('Fix by', 'ct-scan'),
    date ? formatDate(date) : undefined,
  ];
  return (
    <>
      {frozen && saved_at !== null && sentAt !== undefined && saved_at > sentAt && (
        <Banner tone="warning">
          {__(
            'This was saved in a correction that was cancelled. The customer has not been sent it.',
            'ct-scan',
          )}
        </Banner>
      )}
      <Facts
        facts={[
          [__('Saved by', 'ct-scan'), saved_by && <bdi>{saved_by}</bdi>],
          [__('Saved', 'ct-scan'), saved_at && <Time at={saved_at} />],
          [__('Summary', 'ct-scan'), summary && <Verbatim>{summary}</Verbatim>],
        ]}
      />
      <ul className="ct-list ct-findings">
        {automated.map(
          ({ key, title, severity, decision, dismissed_earlier, rated_earlier }) =>
            decision && (
              <li key={key}>
                <Badge
                  {...SEVERITY_LABELS[
                    (decision.action === 'rerate' && decision.severity) || severity
                  ]}
                />
                <div className="ct-decision">
                  <strong className={decision.action === 'dismiss' ? 'ct-dismissed' : undefined}>
                    {title}
                  </strong>
                  {dismissed_earlier && <DecidedEarlier decision={dismissed_earlier} />}
                  {rated_earlier && <DecidedEarlier decision={rated_earlier} />}
                  <Facts
                    facts={[
                      [__('Decision', 'ct-scan'), DECISION_LABELS[decision.action]],
                      [__('Reason', 'ct-scan'), decision.reason && <bdi>{decision.reason}</bdi>],
                      fixBy(decision.action === 'dismiss' ? null : decision.fix_by),
                    ]}
                  />
                </div>
              </li>
            ),
        )}
        {findings.map((finding) => (
          <li key={finding.id}>
            <Badge {...SEVERITY_LABELS[finding.severity]} />
            <div className="ct-decision">
              <strong dir="auto">{finding.title}</strong>
              <Facts
                facts={[
                  ...FINDING_TEXTS.map(([name, label]): [string, ReactElement | ''] => [
                    label,
                    finding[name] && <Verbatim>{finding[name]}</Verbatim>,
                  ]),
                  fixBy(finding.fix_by),
                ]}
              />
              <FileList files={finding.images} />
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
