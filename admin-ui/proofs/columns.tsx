import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { PendingProof } from '../../plugin/contract/admin/proofs';
import { Badge } from '../parts/badge';
import { type Selection, selectionColumn } from '../parts/selection';
import type { Column } from '../parts/table';
import { reasonLabel, SERIES_LABELS } from '../wording/labels';

export function columnsFor(selection: Selection): Column<PendingProof>[] {
  return [
    selectionColumn(selection, ({ site }) => site),
    { label: __('Contact', 'ct-scan'), render: (proof) => <Signer proof={proof} /> },
    { label: __('State', 'ct-scan'), render: (proof) => <Progress proof={proof} /> },
    {
      label: __('DNS record', 'ct-scan'),
      render: ({ record }) => (
        <span className="ct-cell ct-record" dir="ltr">
          <code>{record.name}</code>
          <code>{record.value}</code>
        </span>
      ),
    },
  ];
}

export function Signer({ proof }: { proof: PendingProof }): ReactElement {
  return (
    <span className="ct-cell">
      <bdi>{proof.contact_email}</bdi>
      {proof.source === 'form' ? (
        <Badge label={__('Not invited', 'ct-scan')} tone="warning" />
      ) : (
        <bdi className="ct-muted">{proof.contact_name}</bdi>
      )}
    </span>
  );
}

function Progress({ proof }: { proof: PendingProof }): ReactElement {
  const { kind, looking, miss, suspension, changed_name_servers } = proof;
  const status = SERIES_LABELS[kind === 'lost' ? 'paused' : 'pending'];
  const lines = [
    suspension && reasonLabel(suspension),
    ...changed_name_servers,
    ...(miss && !looking ? [reasonLabel(miss.reason), miss.detail] : []),
  ].filter(Boolean);
  return (
    <span className="ct-cell">
      <Badge {...(looking ? { label: __('Looking', 'ct-scan'), tone: 'info' } : status)} />
      {lines.map((line) => (
        <bdi key={line} className="ct-muted">
          {line}
        </bdi>
      ))}
    </span>
  );
}
