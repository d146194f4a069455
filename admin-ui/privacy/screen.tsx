import { Button, TextControl } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { ErasurePreview, ErasureReceipt, SubjectExport } from '../../plugin/contract/privacy';
import { call, saveAs } from '../api/client';
import { LIVE, useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { FormDialog } from '../parts/dialog';
import { Panel, ScreenHeader } from '../parts/layout';
import { Banner, Empty, FailureBanner } from '../parts/states';
import { may } from '../shell/session';
import { Exported, Preview, Receipt } from './outcomes';
import { Pending } from './pending';

type PrivacyAnswer =
  | { kind: 'export'; data: SubjectExport }
  | { kind: 'preview'; data: ErasurePreview; why: string | undefined }
  | { kind: 'receipt'; data: ErasureReceipt };

export function PrivacyScreen(): ReactElement {
  return (
    <>
      <ScreenHeader
        title={__('Privacy', 'ct-scan')}
        detail={__('Give a person a copy of their data, or erase it.', 'ct-scan')}
      />
      {may('previewErasure') ? (
        <Desk />
      ) : (
        <Empty title={__('Only someone who may manage ct-scan can do this', 'ct-scan')} />
      )}
    </>
  );
}

// The address stays out of the URL, and so out of the browser's history and the server's log.
function Desk(): ReactElement {
  const [subject, setSubject] = useState('');
  const [outcome, setOutcome] = useState<PrivacyAnswer>();
  const [isConfirming, setConfirming] = useState(false);
  const pending = useAnswer('pendingErasures', {}, LIVE);
  const task = useTask();

  function preview(address: string, why?: string): void {
    task.run(async () => {
      setSubject(address);
      setOutcome(undefined);
      setOutcome({
        kind: 'preview',
        data: await call('previewErasure', { subject: address }),
        why,
      });
    });
  }

  async function download(): Promise<void> {
    setOutcome(undefined);
    const data = await call('exportSubject', { subject });
    saveAs(new Blob([JSON.stringify(data, null, 2)]), 'personal-data.json');
    setOutcome({ kind: 'export', data });
  }

  async function erase({ confirm_token }: ErasurePreview): Promise<void> {
    setOutcome({ kind: 'receipt', data: await call('confirmErasure', { confirm_token }) });
    pending.reload();
  }

  return (
    <div className="ct-columns">
      <div className="ct-stack">
        <Panel title={__('Whose data', 'ct-scan')}>
          <form
            className="ct-stack"
            onSubmit={(event) => {
              event.preventDefault();
              preview(subject);
            }}
          >
            <TextControl
              label={__('Email address', 'ct-scan')}
              help={__('First make sure that whoever asks owns this address.', 'ct-scan')}
              inputMode="email"
              autoComplete="off"
              spellCheck={false}
              value={subject}
              readOnly={task.busy}
              onChange={(typed) => {
                setSubject(typed);
                // A preview must never stand under another address than its own.
                setOutcome(undefined);
              }}
              __next40pxDefaultSize
            />
            <FailureBanner failure={task.failure} />
            <div className="ct-row">
              <Button variant="secondary" isBusy={task.busy} onClick={() => task.run(download)}>
                {__('Export data', 'ct-scan')}
              </Button>
              <Button variant="secondary" isBusy={task.busy} type="submit">
                {__('Preview erasure', 'ct-scan')}
              </Button>
            </div>
          </form>
        </Panel>
        <div className="ct-stack" aria-live="polite">
          {outcome?.kind === 'preview' && outcome.why && <Banner tone="bad">{outcome.why}</Banner>}
          {outcome?.kind === 'export' && <Exported data={outcome.data} />}
          {outcome?.kind === 'preview' && (
            <Preview data={outcome.data} onPreview={preview} onErase={() => setConfirming(true)} />
          )}
          {outcome?.kind === 'receipt' && <Receipt data={outcome.data} />}
        </div>
      </div>
      <Pending answer={pending} />
      {isConfirming && outcome && (
        <FormDialog
          title={__('Erase this person’s data?', 'ct-scan')}
          submitLabel={__('Erase', 'ct-scan')}
          destructive
          onSubmit={async () => {
            if (outcome.kind === 'preview') await erase(outcome.data);
          }}
          onFailure={({ code, message }) => {
            if (code !== 'preview_outdated' && code !== 'token_expired') return;
            setConfirming(false);
            preview(outcome.data.subject, message);
          }}
          onClose={() => setConfirming(false)}
        >
          <p>
            {sprintf(
              /* translators: %s: an email address. */
              __(
                'The data of %s is erased as the preview shows. This cannot be undone.',
                'ct-scan',
              ),
              outcome.data.subject,
            )}
          </p>
        </FormDialog>
      )}
    </div>
  );
}
