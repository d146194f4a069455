import { CheckboxControl } from '@wordpress/components';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { Review } from '../../plugin/contract/review';
import { Badge } from '../parts/badge';
import { Facts } from '../parts/layout';
import { formatTime } from '../wording/format';
import type { ReviewForm } from './use-review-form';

type Automated = Review['automated'][number];

export function MarkBadge({ mark }: Pick<Automated, 'mark'>): ReactNode {
  if (mark === null) return null;
  return mark === 'new' ? (
    <Badge label={__('New', 'ct-scan')} tone="warning" />
  ) : (
    <Badge label={__('Still present', 'ct-scan')} tone="neutral" />
  );
}

export function DecidedEarlier({
  decision,
}: {
  decision: NonNullable<Automated['dismissed_earlier' | 'rated_earlier']>;
}): ReactElement {
  const { by, at, reason, request_id } = decision;
  return (
    <span>
      {sprintf(
        'severity' in decision
          ? /* translators: 1: a reviewer's name. 2: a date and time. 3: a request's number. */
            __('Re-rated earlier by %1$s on %2$s, in request %3$d:', 'ct-scan')
          : /* translators: 1: a reviewer's name. 2: a date and time. 3: a request's number. */
            __('Dismissed earlier by %1$s on %2$s, in request %3$d:', 'ct-scan'),
        by,
        formatTime(at),
        request_id,
      )}{' '}
      <bdi>{reason}</bdi>
    </span>
  );
}

/** What the customer's last report had, and this check has not. */
export function Changes({
  changes,
  form,
}: Pick<Review, 'changes'> & { form: ReviewForm }): ReactNode {
  if (changes === null) return null;
  const titles = (ended: typeof changes.fixed): ReactNode =>
    ended.length > 0 &&
    ended.map(({ title }, index) => (
      <div key={index} dir="auto">
        {title}
      </div>
    ));
  const closable = (open: typeof changes.not_assessed): ReactNode =>
    open.length > 0 && (
      <div className="ct-decision">
        {open.map(({ key, title }, index) => (
          <CheckboxControl
            key={index}
            label={title}
            checked={form.typed.decisions[key]?.action !== 'dismiss'}
            onChange={(isListed) =>
              form.edit(({ decisions }) => ({
                decisions: { ...decisions, [key]: { action: isListed ? 'confirm' : 'dismiss' } },
              }))
            }
          />
        ))}
        <span className="ct-muted">
          {__('Untick one that you know is dealt with, and reports stop listing it.', 'ct-scan')}
        </span>
      </div>
    );
  return (
    <>
      <div>
        <h3>{__('Since the last report', 'ct-scan')}</h3>
        <p className="ct-muted">
          {sprintf(
            /* translators: %s: a date and time. */
            __('The customer’s last report was on the check of %s.', 'ct-scan'),
            formatTime(changes.since),
          )}
        </p>
      </div>
      <Facts
        facts={[
          [__('Fixed', 'ct-scan'), titles(changes.fixed)],
          [__('Withdrawn', 'ct-scan'), titles(changes.withdrawn)],
          [__('No longer seen', 'ct-scan'), closable(changes.no_longer_seen)],
          [__('Not assessed this time', 'ct-scan'), closable(changes.not_assessed)],
        ]}
      />
    </>
  );
}
