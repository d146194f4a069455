import { useRef } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { LeftOut, PendingProof } from '../../plugin/contract/admin/proofs';
import { call } from '../api/client';
import { PROOFS_AT_ONCE } from '../api/contract-values';
import { EvidenceField } from '../parts/evidence-field';
import { FormDialog } from '../parts/dialog';
import { Table } from '../parts/table';
import { useDraft } from '../parts/use-draft';
import { useToast } from '../shell/toasts';
import { siteName } from '../wording/format';
import { reasonLabel } from '../wording/labels';
import { Signer } from './columns';

interface Props {
  /** As they stood when the dialog opened. No other site is reviewed. */
  proofs: PendingProof[];
  onDone: (refused: LeftOut[]) => void;
  onClose: () => void;
}

/** On every page of the list. */
export async function allInvited(search: string | undefined): Promise<PendingProof[]> {
  const all: PendingProof[] = [];
  let cursor: string | undefined;
  do {
    const page = await call('listProofs', { search, source: 'invitation', cursor });
    all.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
  return all;
}

export function ReviewDialog({ proofs, onDone, onClose }: Props): ReactElement {
  const toast = useToast();
  const [evidence, setEvidence] = useDraft('authority of many');
  // After a call that failed, submitting again goes on with the rest.
  const done = useRef({ reviewed: [] as number[], left_out: [] as LeftOut[] });

  async function record(): Promise<void> {
    const { reviewed, left_out } = done.current;
    for (
      let from = reviewed.length + left_out.length;
      from < proofs.length;
      from += PROOFS_AT_ONCE
    ) {
      const ids = proofs.slice(from, from + PROOFS_AT_ONCE).map(({ id }) => id);
      const some = await call('reviewSites', { ids, evidence });
      reviewed.push(...some.reviewed);
      left_out.push(...some.left_out);
    }
    const count = reviewed.length;
    if (count > 0) {
      setEvidence('');
      /* translators: %d: a number of sites. */
      toast(
        sprintf(_n('%d site is authorized.', '%d sites are authorized.', count, 'ct-scan'), count),
      );
    }
    onDone(left_out);
  }

  return (
    <FormDialog
      title={__('Authority review', 'ct-scan')}
      size="large"
      submitLabel={sprintf(
        /* translators: %d: a number of sites. */
        _n('Authorize %d site', 'Authorize %d sites', proofs.length, 'ct-scan'),
        proofs.length,
      )}
      onSubmit={record}
      onClose={onClose}
    >
      <p>
        {__(
          'You vouch that each of these contacts may authorize checks of their site, in place of a published proof. Your name and your text go into the evidence of every one, which its contact may be given: name no client in it.',
          'ct-scan',
        )}
      </p>
      <div className="ct-many" tabIndex={0} role="region" aria-label={__('Sites', 'ct-scan')}>
        <Table
          label={__('Sites', 'ct-scan')}
          columns={[
            { label: __('Site', 'ct-scan'), render: (proof) => <Site proof={proof} /> },
            { label: __('Contact', 'ct-scan'), render: (proof) => <Signer proof={proof} /> },
            {
              label: __('The review lasts', 'ct-scan'),
              render: ({ keeps_review }) =>
                keeps_review
                  ? __('While the name servers and the site stay the same', 'ct-scan')
                  : __('Up to 60 days', 'ct-scan'),
            },
          ]}
          rows={proofs}
          keyOf={({ id }) => id}
        />
      </div>
      <EvidenceField value={evidence} onChange={setEvidence} />
    </FormDialog>
  );
}

function Site({ proof: { site, suspension } }: { proof: PendingProof }): ReactElement {
  return (
    <span className="ct-cell">
      {siteName(site)}
      {suspension && <span className="ct-muted">{reasonLabel(suspension)}</span>}
    </span>
  );
}
