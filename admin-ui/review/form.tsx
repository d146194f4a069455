import { Button, TextareaControl } from '@wordpress/components';
import { useEffect, useRef, useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { RequestDetail } from '../../plugin/contract/requests';
import type { Draft, Review } from '../../plugin/contract/review';
import { call } from '../api/client';
import type { FormDraft } from '../api/use-form-draft';
import { useTask } from '../api/use-task';
import { locale } from '../config';
import { Attribution } from '../parts/advisory-sources';
import { Dialog, FormDialog } from '../parts/dialog';
import { Recipient, ReportFrame } from '../parts/report-frame';
import { Banner } from '../parts/states';
import { useToast } from '../shell/toasts';
import { languageName, sameLanguage } from '../wording/languages';
import { AutomatedFinding } from './automated';
import { Changes } from './changes';
import { Conflict } from './conflict';
import { FaultContext, faultyField, plainWords, useField } from './faults';
import { ManualFindings } from './manual';
import { whyNotMailed } from './not-mailed';
import { SavedReview } from './saved';
import { findingsOf, onTopOf, valuesOf } from './typed';
import { type ReviewForm, useReviewForm } from './use-review-form';

interface Props {
  request: RequestDetail;
  review: Review;
  draft: FormDraft;
  opened: Draft;
  onSaved: (review: Review) => void;
  onRefused: () => void;
}

type Shown =
  { to: 'preview' | 'send'; html: string; previewed: string; version: number } | { to: 'cancel' };

export function ReviewEditor({
  request,
  review,
  draft,
  opened,
  onSaved,
  onRefused,
}: Props): ReactNode {
  const { id } = request;
  const toast = useToast();
  const task = useTask(onRefused);
  const form = useReviewForm(id, review, draft, opened, task.forgetFailure);
  const area = useRef<HTMLFieldSetElement>(null);
  const [shown, show] = useState<Shown>();
  const close = (): void => show(undefined);

  useEffect(() => {
    const name = CSS.escape(faultyField(task.failure) ?? '');
    area.current?.querySelector<HTMLElement>(`[name="${name}"]`)?.focus();
  }, [task.failure]);

  const isOpen =
    !review.frozen && request.actions.some((action) => /^(saveReview|correctReport)$/.test(action));
  if (!isOpen && !form.isDirty) return <SavedReview review={review} />;
  const isStale = form.typed.version !== review.version;

  async function save({
    over,
    version,
    previewed,
  }: {
    /** Someone else's review, on top of which this one is saved. */
    over?: Review;
    version?: number;
    previewed?: string;
  }): Promise<void> {
    const send = previewed !== undefined;
    const mine = await form.flush();
    const typed = over ? onTopOf(over, mine) : mine;
    await form.end(async (key) => {
      const values = valuesOf(typed, review);
      onSaved(
        await call('saveReview', {
          id,
          draft: key,
          version: version ?? typed.version,
          values,
          send,
          previewed,
        }),
      );
    });
    const notMailed = send
      ? await call('showRequest', { id }).then(whyNotMailed, () => null)
      : null;
    toast(
      send
        ? (notMailed ?? __('The report is queued for mailing.', 'ct-scan'))
        : __('The review was saved.', 'ct-scan'),
    );
  }

  async function preview(to: 'preview' | 'send'): Promise<void> {
    const typed = await form.flush();
    const report = await draft.inTurn((key) =>
      call('previewReport', {
        id,
        unsaved: { draft: key, values: valuesOf(typed, review) },
        to_send: to === 'send',
      }),
    );
    show({ to, ...report, version: typed.version });
  }

  const isHeldUp = !isOpen || draft.isUploading || task.busy;
  const button = (label: string, work: () => Promise<void>, isMain = false): ReactElement => (
    <Button
      variant={isMain ? 'primary' : 'secondary'}
      disabled={isHeldUp || (isMain && isStale)}
      accessibleWhenDisabled
      onClick={() => {
        // An impossible date reads as empty, and must not be saved as none.
        const invalid = area.current?.querySelector<HTMLInputElement>('input:invalid');
        if (invalid) invalid.reportValidity();
        else task.run(work);
      }}
    >
      {label}
    </Button>
  );
  const failure = (task.failure?.code === 'stale' ? undefined : task.failure) ?? form.failure;

  return (
    <FaultContext.Provider value={failure}>
      {/* What was typed during a save would be lost when the form starts afresh. */}
      <fieldset ref={area} className="ct-stack ct-review" disabled={task.busy}>
        {review.language && !sameLanguage(review.language, locale ?? 'en') && (
          <Banner tone="info">
            {sprintf(
              /* translators: %s: the name of a language. */
              __(
                'This client’s language is %s. The preview and the report are in it, and what you write here is not translated.',
                'ct-scan',
              ),
              languageName(review.language),
            )}
          </Banner>
        )}
        <Changes changes={review.changes} form={form} />
        <Automated review={review} form={form} />
        <ManualFindings findings={findingsOf(opened, form.typed)} form={form} draft={draft} />
        <Summary form={form} />
      </fieldset>
      <div className="ct-review-bar">
        {!isOpen && (
          <Banner tone="warning">
            {review.frozen
              ? __(
                  'The report was sent without your changes. They are kept here: start a correction to use them.',
                  'ct-scan',
                )
              : __(
                  'This request gets no report any more, so your changes cannot be saved.',
                  'ct-scan',
                )}
          </Banner>
        )}
        {isOpen && isStale && (
          <Conflict
            theirs={review}
            onSaveOver={(theirs) => save({ over: theirs }).finally(onRefused)}
          />
        )}
        {form.wasMerged && (
          <Banner tone="info">
            {__(
              'This draft was also changed in another tab. The form now has both changes, so read it over.',
              'ct-scan',
            )}
          </Banner>
        )}
        {failure && <Banner tone="bad">{plainWords(failure)}</Banner>}
        <div className="ct-row">
          {button(__('Save and send', 'ct-scan'), () => preview('send'), true)}
          {button(__('Save', 'ct-scan'), () => save({}))}
          {button(__('Preview', 'ct-scan'), () => preview('preview'))}
          <Button
            variant="tertiary"
            disabled={!form.isDirty || task.busy}
            accessibleWhenDisabled
            onClick={() => show({ to: 'cancel' })}
          >
            {__('Cancel', 'ct-scan')}
          </Button>
          <span className="ct-muted">{form.isDirty && draftStatus(form)}</span>
        </div>
      </div>
      {shown?.to === 'preview' && (
        <Dialog title={__('Report', 'ct-scan')} size="large" onClose={close}>
          <ReportFrame html={shown.html} />
        </Dialog>
      )}
      {shown?.to === 'send' && (
        <FormDialog
          title={__('Send the report', 'ct-scan')}
          size="large"
          submitLabel={__('Send report', 'ct-scan')}
          onSubmit={() => save({ version: shown.version, previewed: shown.previewed })}
          onFailure={onRefused}
          onClose={close}
        >
          <Recipient request={request} />
          <ReportFrame html={shown.html} />
        </FormDialog>
      )}
      {shown?.to === 'cancel' && (
        <FormDialog
          title={__('Discard your changes', 'ct-scan')}
          submitLabel={__('Discard changes', 'ct-scan')}
          destructive
          onSubmit={async () => {
            await form.end((key) => call('discardDraft', { draft: key }));
            toast(__('Your changes were discarded.', 'ct-scan'));
          }}
          onClose={close}
        >
          <p>
            {__('All that you have typed and uploaded since the last save is deleted.', 'ct-scan')}
          </p>
        </FormDialog>
      )}
    </FaultContext.Provider>
  );
}

function draftStatus({ isStored, failure }: ReviewForm): string {
  if (isStored) return __('Draft kept. Only you can see it.', 'ct-scan');
  return failure
    ? __('Your latest changes are only in this tab. Leave it open.', 'ct-scan')
    : __('Keeping your draft…', 'ct-scan');
}

function Automated({
  review: { automated, attribution },
  form,
}: {
  review: Review;
  form: ReviewForm;
}): ReactElement {
  return (
    <>
      <div>
        <h3>{__('The scanner’s findings', 'ct-scan')}</h3>
        <p className="ct-muted">
          {automated.length === 0
            ? __(
                'The checks that could run found nothing. That does not show that the site is safe.',
                'ct-scan',
              )
            : __(
                'One without a decision goes into the report as it is. A dismissal or a lower rating lasts into later checks until the evidence changes, and a higher rating as long as the finding. The customer does not see your reasons.',
                'ct-scan',
              )}
        </p>
      </div>
      {automated.length > 0 && (
        <ul className="ct-list ct-findings">
          {automated.map((finding) => (
            <AutomatedFinding
              key={finding.key}
              finding={finding}
              decision={form.typed.decisions[finding.key]}
              onChange={(decision) =>
                form.edit(({ decisions }) => ({
                  decisions: { ...decisions, [finding.key]: decision },
                }))
              }
            />
          ))}
        </ul>
      )}
      <Attribution text={attribution} />
    </>
  );
}

function Summary({ form }: { form: ReviewForm }): ReactElement {
  const field = useField();
  return (
    <TextareaControl
      {...field('summary', __('Optional. It is printed near the top of the report.', 'ct-scan'))}
      label={__('Summary for the customer', 'ct-scan')}
      value={form.typed.summary}
      onChange={(summary) => form.edit(() => ({ summary }))}
    />
  );
}
