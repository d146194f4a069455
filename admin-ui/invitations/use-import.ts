import { useEffect, useMemo, useState } from '@wordpress/element';
import type { ImportPreview } from '../../plugin/contract/invitations';
import type { Frequency } from '../../plugin/contract/series';
import { call } from '../api/client';
import { INVITATION } from '../api/contract-values';
import { asFailure, type Failure } from '../api/failure';
import type { Answer } from '../api/use-answer';
import { demandAtMost } from '../files/choosing';

export interface Terms {
  frequency: Frequency;
  months: number;
  sheet?: string | undefined;
}

export interface Import extends Omit<Answer<ImportPreview>, 'replace'> {
  /** Sends exactly what `data` shows. If that no longer holds, it is refused. */
  send: () => Promise<ImportPreview>;
}

/** A browser refuses to send a file that was saved again after it was chosen. */
async function copyOf(file: File): Promise<File> {
  demandAtMost(INVITATION.maxFileBytes, file);
  return new File([await file.arrayBuffer()], file.name);
}

/** The preview of a file under these terms. An answer to an earlier choice is never shown. */
export function useImport(chosen: File | undefined, terms: Terms): Import {
  const copy = useMemo(() => chosen && copyOf(chosen), [chosen]);
  const [attempt, setAttempt] = useState(0);
  const [last, setLast] = useState<{
    copy: Promise<File>;
    terms: Terms;
    data?: ImportPreview;
    failure?: Failure;
  }>();

  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    void copy
      ?.then((file) => call('previewImport', terms, { transfer: { file, signal } }))
      .then(
        (data) => ({ data }),
        (error: unknown) => ({ failure: asFailure(error) }),
      )
      .then((outcome) => {
        if (!signal.aborted) setLast({ copy, terms, ...outcome });
      });
    return () => stop.abort();
  }, [copy, terms, attempt]);

  const current = last?.copy === copy && last?.terms === terms ? last : undefined;
  const reload = (): void => setAttempt((count) => count + 1);

  async function send(): Promise<ImportPreview> {
    if (!current?.data) throw new Error('There is no preview to send.');
    const transfer = { file: await current.copy };
    return call('sendInvitations', { ...terms, plan: current.data.plan }, { transfer });
  }
  return { data: current?.data, failure: current?.failure, reload, send };
}
