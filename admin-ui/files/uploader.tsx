import { Button } from '@wordpress/components';
import { useEffect, useRef, useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { ManualFinding } from '../../plugin/contract/review';
import { call } from '../api/client';
import { asFailure } from '../api/failure';
import type { FormDraft } from '../api/use-form-draft';
import { Banner, LoadFailure } from '../parts/states';
import { formatSize } from '../wording/format';
import { ChooseButton, demandAtMost, useDrop } from './choosing';
import { FileList } from './file-list';

interface Props {
  label: string;
  draft: FormDraft;
  /** Whose images these are. Without it, they are the form's own files. */
  finding?: ManualFinding;
  single?: boolean;
  /** Fields on which a file may be dropped or pasted too. */
  children?: ReactNode;
}

interface Sending {
  id: number;
  name: string;
  share: number;
  stop: AbortController;
}

let started = 0;

export function Uploader({ label, draft, finding, single, children }: Props): ReactElement {
  const area = useRef<HTMLDivElement>(null);
  const drop = useDrop(take);
  const [sending, setSending] = useState<Sending[]>([]);
  const [refusals, setRefusals] = useState<{ name: string; message: string }[]>([]);
  const accepts = draft.data?.accepts;

  async function send(file: File, maxBytes: number): Promise<void> {
    const { name } = file;
    const id = (started += 1);
    const stop = new AbortController();
    const onProgress = (share: number): void =>
      setSending((all) => all.map((each) => (each.id === id ? { ...each, share } : each)));
    setSending((all) => [...all, { id, name, share: 0, stop }]);
    try {
      demandAtMost(maxBytes, file);
      await draft.upload({ file, onProgress, signal: stop.signal }, finding?.id);
    } catch (error) {
      // A stopped upload may have arrived all the same, and must not be saved unseen.
      if (stop.signal.aborted) draft.reload();
      else setRefusals((all) => [...all, { name, message: asFailure(error).message }]);
    } finally {
      setSending((all) => all.filter((each) => each.id !== id));
    }
  }

  function take(files: FileList | null): void {
    if (!accepts) return;
    setRefusals([]);
    for (const file of Array.from(files ?? []).slice(0, single ? 1 : undefined))
      void send(file, accepts.max_bytes);
  }

  // Outside a text field, browsers send a paste to the page and not to what has the focus.
  useEffect(() => {
    function paste(event: ClipboardEvent): void {
      const { clipboardData: data } = event;
      const focused = document.activeElement;
      if (!data?.files.length || !area.current?.contains(focused)) return;
      // Office programs copy a picture of the text along with it.
      if (data.types.includes('text/plain') && focused?.matches('input, textarea')) return;
      event.preventDefault();
      take(data.files);
    }
    document.addEventListener('paste', paste);
    return () => document.removeEventListener('paste', paste);
  });

  /** For a button that is about to go. */
  const keepFocus = (): void => area.current?.focus({ preventScroll: true });

  return (
    <div ref={area} className="ct-stack ct-upload-area" tabIndex={-1} {...drop.target}>
      {children}
      <div className={drop.boxClass} role="group" aria-label={label}>
        <LoadFailure answer={draft} />
        <FileList
          files={finding?.images ?? draft.data?.files ?? []}
          onRemove={({ id }) => {
            keepFocus();
            return draft.change((key) => call('unbind', { draft: key, type: 'file', id }));
          }}
        />
        {sending.map(({ id, name, share, stop }) => (
          <div key={id} className="ct-row">
            <bdi>{name}</bdi>
            {/* translators: %s: a file's name. */}
            <progress
              value={share < 1 ? share : undefined}
              aria-label={sprintf(__('Uploading %s', 'ct-scan'), name)}
            />
            <Button
              variant="tertiary"
              size="compact"
              disabled={share === 1}
              accessibleWhenDisabled
              onClick={() => {
                keepFocus();
                stop.abort();
              }}
            >
              {__('Stop', 'ct-scan')}
            </Button>
          </div>
        ))}
        {refusals.map(({ name, message }, index) => (
          <Banner key={index} tone="bad">
            <p>
              <bdi>{name}</bdi>: {message}
            </p>
          </Banner>
        ))}
        {accepts && (
          <div className="ct-row">
            <ChooseButton
              label={label}
              size="compact"
              accept={accepts.extensions.map((extension) => `.${extension}`).join(',')}
              multiple={!single}
              take={take}
            />
            <span className="ct-muted">
              {sprintf(
                /* translators: 1: a list of file extensions, 2: a size, such as 20 MB. */
                __('Or drop or paste here: %1$s, up to %2$s.', 'ct-scan'),
                accepts.extensions.join(', '),
                formatSize(accepts.max_bytes),
              )}
            </span>
          </div>
        )}
      </div>
    </div>
  );
}
