import { Button } from '@wordpress/components';
import { useRef, useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer, AdminInput } from '../../plugin/contract/admin-routes';
import type { PendingProof, ProofChoice, ProofFormat } from '../../plugin/contract/admin/proofs';
import { call, saveAs } from '../api/client';
import { useTask } from '../api/use-task';
import { Dialog } from '../parts/dialog';
import { Panel } from '../parts/layout';
import { FailureBanner } from '../parts/states';
import { may } from '../shell/session';
import { reasonLabel } from '../wording/labels';
import { LeftOutSites, type Omitted } from './left-out';
import { type Asked, lookForAll } from './looks';
import { allInvited } from './review';

type Export = AdminAnswer<'exportProofs'>;

interface Props {
  choice: ProofChoice;
  count: number;
  /** How many of them the agency invited. */
  invited: number;
  onReview: (proofs: PendingProof[]) => void;
  onAsked: (asked: Asked) => void;
  onLeftOut: (omitted: Omitted) => void;
}

/** The three ways to settle many proofs. Each takes all that match, on every page. */
export function Publishing({
  choice,
  count,
  invited,
  onAsked,
  onLeftOut,
  onReview,
}: Props): ReactElement {
  const mayAct = may('lookForProofs');
  const task = useTask();
  const [zone, setZone] = useState<Export>();

  async function download(format: ProofFormat): Promise<void> {
    const exported = await call('exportProofs', { ...choice, format });
    if (exported.count > 0) save(exported, format);
    onLeftOut({ title: __('Left out', 'ct-scan'), sites: exported.left_out });
  }

  async function look(method: AdminInput<'lookForProofs'>['method']): Promise<void> {
    const { looks, left_out } = await lookForAll({ ...choice, method });
    onAsked({ looks, pending: count });
    onLeftOut({ title: __('Not looked for', 'ct-scan'), sites: left_out });
  }

  /** A suspended site may have changed hands, so its new review is never one of a sweep. */
  async function reviewAll(): Promise<void> {
    const all = await allInvited(choice.search);
    const sites = all.flatMap(({ id, site, suspension: code }) =>
      code ? [{ id, site, code, message: reasonLabel(code) }] : [],
    );
    onLeftOut({ title: __('Left out', 'ct-scan'), sites });
    if (sites.length < all.length) onReview(all.filter(({ suspension }) => !suspension));
  }

  const button = (label: string, work: () => Promise<unknown>): ReactElement => (
    <Button
      variant="secondary"
      disabled={task.busy}
      accessibleWhenDisabled
      onClick={() => task.run(work)}
    >
      {label}
    </Button>
  );
  const showZone = async (): Promise<void> =>
    setZone(await call('exportProofs', { ...choice, format: 'zone' }));

  return (
    <>
      <div className="ct-thirds" aria-busy={task.busy}>
        <Panel title={__('If you run the DNS', 'ct-scan')}>
          <p>{__('Add the records to your zones, then have them looked for.', 'ct-scan')}</p>
          <div className="ct-row">
            {button(__('Show zone lines', 'ct-scan'), showZone)}
            {button(__('Export CSV', 'ct-scan'), () => download('csv'))}
            {mayAct && button(__('Look for all records', 'ct-scan'), () => look('dns_txt'))}
          </div>
        </Panel>
        <Panel title={__('If you run the hosting', 'ct-scan')}>
          <p>
            {__(
              'Copy what is in each host’s folder into its web root, then have the files looked for.',
              'ct-scan',
            )}
          </p>
          <div className="ct-row">
            {button(__('Download files', 'ct-scan'), () => download('files'))}
            {mayAct && button(__('Look for all files', 'ct-scan'), () => look('https_file'))}
          </div>
        </Panel>
        {mayAct && (
          <Panel title={__('If you have other evidence', 'ct-scan')}>
            <p>
              {__(
                'Tick the sites below, and record one authority review for them all. A contract with each owner is such evidence.',
                'ct-scan',
              )}
            </p>
            {invited > 0 && (
              <div className="ct-row">
                {button(__('Review all invited sites', 'ct-scan'), reviewAll)}
              </div>
            )}
          </Panel>
        )}
      </div>
      <FailureBanner failure={task.failure} />
      {zone && <ZoneDialog zone={zone} onClose={() => setZone(undefined)} />}
    </>
  );
}

function save({ name, content }: Export, format: ProofFormat): void {
  const bytes =
    format === 'files' ? Uint8Array.from(atob(content), (each) => each.charCodeAt(0)) : content;
  saveAs(new Blob([bytes]), name);
}

function ZoneDialog({ zone, onClose }: { zone: Export; onClose: () => void }): ReactElement {
  const lines = useRef<HTMLTextAreaElement>(null);
  const [isCopied, setCopied] = useState(false);
  function copy(): void {
    lines.current?.select();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- `navigator.clipboard` is missing over plain HTTP
    setCopied(document.execCommand('copy'));
  }
  return (
    <Dialog title={__('Zone lines', 'ct-scan')} size="large" onClose={onClose}>
      <div className="ct-stack">
        <p>
          {__(
            'Add each group of lines to the zone that it names, and leave them there: the record is looked for before every check.',
            'ct-scan',
          )}
        </p>
        <LeftOutSites title={__('Left out', 'ct-scan')} sites={zone.left_out} />
        <textarea
          ref={lines}
          className="ct-zone"
          aria-label={__('Zone lines', 'ct-scan')}
          dir="ltr"
          wrap="off"
          rows={14}
          readOnly
          value={zone.content}
        />
        <div className="ct-row is-end">
          <Button variant="tertiary" onClick={() => save(zone, 'zone')}>
            {__('Download', 'ct-scan')}
          </Button>
          <Button variant="primary" onClick={copy}>
            {isCopied ? __('Copied', 'ct-scan') : __('Copy', 'ct-scan')}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
