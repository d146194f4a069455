import { useCallback, useEffect, useRef, useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { Draft, Form } from '../../plugin/contract/review';
import { call } from './client';
import { asFailure, Failure } from './failure';
import type { Transfer } from './upload';
import type { Answer } from './use-answer';

export interface FormDraft extends Omit<Answer<Draft>, 'replace'> {
  isUploading: boolean;
  /** Tells of each answer as it comes. An effect on `data` may run after a later call has ended. */
  watch: (watcher: (draft: Draft) => void) => void;
  /** Runs after all that was asked for before, so that no answer overtakes another. */
  inTurn: <T>(work: (key: string, show: (draft: Draft) => void) => Promise<T>) => Promise<T>;
  /** For a call that answers with the draft. */
  change: (work: (key: string) => Promise<Draft>) => Promise<Draft>;
  /** For a call that saves or discards the draft. A new one takes its place. */
  end: <T>(work: (key: string) => Promise<T>) => Promise<T>;
  discard: () => Promise<unknown>;
  upload: (transfer: Transfer, finding?: number) => Promise<unknown>;
}

/** The viewer's unsaved form, which the service keeps. Without its request, a form has none yet; nor has a viewer who may not edit it. */
export function useFormDraft(form: Form | undefined, request_id?: number): FormDraft {
  const [state, setState] = useState<{ data?: Draft; failure?: Failure }>({});
  const [uploads, setUploads] = useState(0);
  const key = useRef('');
  const last = useRef<Promise<unknown>>(Promise.resolve());

  const watcher = useRef<(draft: Draft) => void>();

  const show = useCallback((data: Draft) => {
    watcher.current?.(data);
    setState({ data });
  }, []);

  const open = useCallback(async () => {
    if (form === undefined) return;
    if (form !== 'logo' && request_id === undefined) return;
    try {
      const data = await call('openDraft', { form, request_id });
      key.current = data.key;
      show(data);
    } catch (error) {
      setState((before) => ({ ...before, failure: asFailure(error) }));
    }
  }, [form, request_id, show]);

  const inTurn: FormDraft['inTurn'] = useCallback(
    (work) => {
      const result = last.current
        .then(() => work(key.current, show))
        .catch(async (error: unknown) => {
          if (asFailure(error).code !== 'draft_not_found') throw error;
          await open();
          throw new Failure({
            code: 'draft_not_found',
            message: __(
              'This form was saved, cancelled or cleared away elsewhere. Check what it holds now, then try again.',
              'ct-scan',
            ),
          });
        });
      last.current = result.catch(() => undefined);
      return result;
    },
    [open, show],
  );

  const reload = useCallback(() => void inTurn(open), [inTurn, open]);
  useEffect(() => {
    key.current = '';
    setState({});
    reload();
  }, [reload]);

  const change: FormDraft['change'] = (work) =>
    inTurn(async (draft) => {
      const changed = await work(draft);
      show(changed);
      return changed;
    });
  const end: FormDraft['end'] = (work) =>
    inTurn(async (draft) => {
      const result = await work(draft);
      await open();
      return result;
    });

  return {
    data: state.data,
    failure: state.failure,
    isUploading: uploads > 0,
    watch: (next) => (watcher.current = next),
    reload,
    inTurn,
    change,
    end,
    discard: () => end((draft) => call('discardDraft', { draft })),
    upload(transfer, finding) {
      setUploads((count) => count + 1);
      return change((draft) =>
        call('draftFile', { draft, finding, name: transfer.file.name }, { transfer }),
      ).finally(() => setUploads((count) => count - 1));
    },
  };
}
