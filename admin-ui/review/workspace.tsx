import { useEffect, useRef } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Review } from '../../plugin/contract/review';
import { type Answer, useAnswer } from '../api/use-answer';
import { type FormDraft, useFormDraft } from '../api/use-form-draft';
import { Badge } from '../parts/badge';
import { Panel } from '../parts/layout';
import { Loaded, Loading, LoadFailure } from '../parts/states';
import type { PanelProps } from '../request/actions';
import { may } from '../shell/session';
import { ReviewEditor } from './form';
import { SavedReview } from './saved';
import { ReportButtons, SentReport } from './sent';

type Props = PanelProps & { onChange: () => void };

/** Runs `effect` when `value` changes, but not at first. */
function useOnChange(value: string | number, effect: () => void): void {
  const seen = useRef(value);
  useEffect(() => {
    if (seen.current === value) return;
    seen.current = value;
    effect();
  });
}

export function Workspace(props: Props): ReactElement {
  const { request, onChange } = props;
  const answer = useAnswer('showReview', { id: request.id });
  const mayEdit = may('saveReview');
  const draft = useFormDraft(mayEdit ? 'review' : undefined, request.id);
  useOnChange(
    [request.review_version, request.report?.revision, ...request.actions].join(),
    answer.reload,
  );

  return (
    <Loaded answer={answer}>
      {(review) => (
        <>
          {review.revisions.length > 0 && (
            <SentReport
              {...props}
              review={review}
              onCorrecting={(opened) => {
                answer.replace(opened);
                onChange();
              }}
            />
          )}
          <Panel title={__('Review', 'ct-scan')} aside={<ReviewBadge review={review} />}>
            {mayEdit ? (
              <Editable {...props} review={review} answer={answer} draft={draft} />
            ) : (
              <SavedReview review={review} />
            )}
            {!review.frozen && !mayEdit && props.actions.has('previewReport') && (
              <ReportButtons request={request} />
            )}
          </Panel>
        </>
      )}
    </Loaded>
  );
}

function ReviewBadge({ review: { frozen, revisions } }: { review: Review }): ReactElement {
  if (frozen) return <Badge label={__('Sent and frozen', 'ct-scan')} tone="neutral" />;
  return revisions.length > 0 ? (
    <Badge label={__('Correction, not sent', 'ct-scan')} tone="warning" />
  ) : (
    <Badge label={__('Not sent', 'ct-scan')} tone="warning" />
  );
}

function Editable({
  request,
  review,
  answer,
  draft,
  onChange,
}: Props & { review: Review; answer: Answer<Review>; draft: FormDraft }): ReactElement {
  // The draft lies over the saved findings, so another's save shows through.
  useOnChange(review.version, draft.reload);
  if (!draft.data) return draft.failure ? <LoadFailure answer={draft} /> : <Loading />;
  return (
    <>
      <LoadFailure answer={draft} />
      <ReviewEditor
        request={request}
        review={review}
        draft={draft}
        opened={draft.data}
        onSaved={(saved) => {
          answer.replace(saved);
          onChange();
        }}
        onRefused={() => {
          answer.reload();
          onChange();
        }}
      />
    </>
  );
}
