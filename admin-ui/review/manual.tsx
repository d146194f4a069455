import { Button } from '@wordpress/components';
import { useEffect, useRef, useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { FindingFields, FindingText, ManualFinding } from '../../plugin/contract/review';
import { call } from '../api/client';
import type { FormDraft } from '../api/use-form-draft';
import { useTask } from '../api/use-task';
import { FormDialog } from '../parts/dialog';
import { FailureBanner } from '../parts/states';
import { useToast } from '../shell/toasts';
import { FindingEditor } from './finding-editor';
import { SaveTemplateDialog, TemplatesDialog } from './templates';
import { fieldsOf } from './typed';
import type { ReviewForm } from './use-review-form';

const BLANK: FindingText = {
  title: '',
  severity: 'medium',
  evidence: '',
  why: '',
  fix: '',
  fixer: 'developer',
};

interface Props {
  findings: ManualFinding[];
  form: ReviewForm;
  draft: FormDraft;
}

export function ManualFindings({ findings, form, draft: plainDraft }: Props): ReactElement {
  const toast = useToast();
  const adding = useTask();
  const area = useRef<HTMLDivElement>(null);
  const [dialog, open] = useState<
    'templates' | { to: 'delete' | 'keep'; finding: ManualFinding }
  >();
  const close = (): void => open(undefined);

  // Images and findings change the draft directly, and that begins an edit as typing does.
  const draft: FormDraft = {
    ...plainDraft,
    change(work) {
      form.edit();
      return plainDraft.change(work);
    },
    upload(...transfer) {
      form.edit();
      return plainDraft.upload(...transfer);
    },
  };

  /** The selector of what gets the focus once no dialog is open. */
  const [focus, setFocus] = useState<{ on: string }>();
  useEffect(() => {
    if (!focus || dialog) return;
    area.current?.querySelector<HTMLElement>(focus.on)?.focus();
    setFocus(undefined);
  }, [focus, dialog]);

  async function add(text: FindingText): Promise<void> {
    const fields = fieldsOf({ ...text, fix_by: null });
    const changed = await draft.change((key) => call('draftFinding', { draft: key, fields }));
    setFocus({ on: `[name="findings.${String(changed.findings.at(-1)?.id)}.title"]` });
  }

  async function remove({ id }: ManualFinding): Promise<void> {
    await draft.change(async (key) => {
      const changed = await call('unbind', { draft: key, type: 'finding', id });
      form.edit(({ pending }) => ({
        pending: Object.fromEntries(
          Object.entries(pending).filter(([each]) => each !== String(id)),
        ),
      }));
      return changed;
    });
    setFocus({ on: '.ct-add-finding' });
  }

  function edit(finding: ManualFinding, changes: Partial<FindingFields>): void {
    form.edit(({ pending, seen }) => ({
      pending: { ...pending, [finding.id]: { ...fieldsOf(finding), ...changes } },
      seen: finding.id in pending ? seen : { ...seen, [finding.id]: fieldsOf(finding) },
    }));
  }

  function move(from: number, to: number): void {
    const order = findings.map(({ id }) => id);
    order.splice(to, 0, ...order.splice(from, 1));
    form.edit(() => ({ order }));
    /* translators: 1: a place in a list, 2: its length. */
    toast(sprintf(__('Moved to place %1$d of %2$d.', 'ct-scan'), to + 1, order.length));
  }

  return (
    <div ref={area} className="ct-stack">
      <div>
        <h3>{__('Your findings', 'ct-scan')}</h3>
        <p className="ct-muted">
          {__(
            'What you saw yourself. The report puts the worst first, and keeps this order among equals.',
            'ct-scan',
          )}
        </p>
      </div>
      {findings.map((finding, index) => {
        /* translators: %d: a place in a list. */
        const name = sprintf(__('Manual finding %d', 'ct-scan'), index + 1);
        const tools: [string, () => void, boolean?][] = [
          [__('Move up', 'ct-scan'), () => move(index, index - 1), index === 0],
          [__('Move down', 'ct-scan'), () => move(index, index + 1), index === findings.length - 1],
          [__('Save as template', 'ct-scan'), () => open({ to: 'keep', finding })],
          [__('Delete', 'ct-scan'), () => open({ to: 'delete', finding })],
        ];
        return (
          <div key={finding.id} className="ct-manual ct-stack" role="group" aria-label={name}>
            <div className="ct-row is-spread">
              <strong>{name}</strong>
              <div className="ct-row">
                {tools.map(([label, act, disabled]) => (
                  <Button
                    key={label}
                    variant="tertiary"
                    size="small"
                    disabled={disabled}
                    accessibleWhenDisabled
                    onClick={act}
                  >
                    {label}
                  </Button>
                ))}
              </div>
            </div>
            <FindingEditor
              finding={finding}
              draft={draft}
              onChange={(changes) => edit(finding, changes)}
            />
          </div>
        );
      })}
      <FailureBanner failure={adding.failure} />
      <div className="ct-row">
        <Button
          className="ct-add-finding"
          variant="secondary"
          isBusy={adding.busy}
          onClick={() => adding.run(() => add(BLANK))}
        >
          {__('Add finding', 'ct-scan')}
        </Button>
        <Button variant="tertiary" onClick={() => open('templates')}>
          {__('Add from a template', 'ct-scan')}
        </Button>
      </div>
      {dialog === 'templates' ? (
        <TemplatesDialog onChoose={add} onClose={close} />
      ) : dialog?.to === 'keep' ? (
        <SaveTemplateDialog finding={dialog.finding} onClose={close} />
      ) : (
        dialog && (
          <FormDialog
            title={__('Delete this finding', 'ct-scan')}
            submitLabel={__('Delete', 'ct-scan')}
            destructive
            onSubmit={() => remove(dialog.finding)}
            onClose={close}
          >
            <strong dir="auto">{dialog.finding.title}</strong>
            <p>{__('It leaves the review, with its images.', 'ct-scan')}</p>
          </FormDialog>
        )
      )}
    </div>
  );
}
