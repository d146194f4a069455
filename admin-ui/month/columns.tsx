import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { CareCopy, CareReport } from '../../plugin/contract/care';
import { Badge } from '../parts/badge';
import { RowButton } from '../parts/row-button';
import type { Column } from '../parts/table';
import { formatNumber } from '../wording/format';
import { Copies, Holds, isTroubled, SiteNames, StatusBadge } from './cells';

const HOLDS_SHOWN = 3;

export interface Actions {
  open: (report: CareReport) => void;
  /** Absent for someone who may only look. */
  decide?: {
    release: (report: CareReport) => void;
    skip: (report: CareReport, skip: boolean) => void;
    note: (report: CareReport) => void;
    resend: (report: CareReport, copy: CareCopy) => void;
  };
}

export const FIGURES: Column<CareReport>[] = [
  {
    label: __('Checks read', 'ct-scan'),
    render: ({ read, checks }) =>
      /* translators: 1: how many checks could read the site, 2: how many were made. */
      sprintf(__('%1$s of %2$s', 'ct-scan'), formatNumber(read), formatNumber(checks)),
  },
  { label: __('Updates', 'ct-scan'), render: ({ updates }) => formatNumber(updates) },
  { label: __('Put right', 'ct-scan'), render: ({ closed }) => formatNumber(closed) },
  {
    label: __('Still open', 'ct-scan'),
    render: ({ open, read }) => (open + read === 0 ? __('Unknown', 'ct-scan') : formatNumber(open)),
  },
];

/** A draft above `firstSeen` has changed since the screen was opened. */
export function careColumns(actions: Actions, firstSeen: number): Column<CareReport>[] {
  const { decide } = actions;
  return [
    {
      label: __('Client', 'ct-scan'),
      render: (report) => (
        <>
          <RowButton variant="link" title={report.mailbox} onClick={() => actions.open(report)}>
            <bdi>{report.name || report.mailbox}</bdi>
          </RowButton>{' '}
          <SiteNames sites={report.sites} />
          {report.note && (
            <div className="ct-care-note" dir="auto">
              <em>{report.note}</em>
            </div>
          )}
          <Holds report={report} most={HOLDS_SHOWN} />
          <Copies
            copies={report.copies.filter(isTroubled)}
            onResend={decide && ((copy) => decide.resend(report, copy))}
          />
        </>
      ),
    },
    ...FIGURES,
    {
      label: __('Status', 'ct-scan'),
      render: (report) => (
        <span className="ct-row">
          <StatusBadge report={report} />
          {report.revision > firstSeen && !['released', 'skipped'].includes(report.status) && (
            <Badge label={__('Changed', 'ct-scan')} tone="neutral" />
          )}
        </span>
      ),
    },
    {
      label: __('Actions', 'ct-scan'),
      render: (report) => <RowActions report={report} {...actions} />,
    },
  ];
}

function RowActions({ report, open, decide }: { report: CareReport } & Actions): ReactElement {
  const { status } = report;
  const button = (label: string, act: () => void, isMain = false): ReactElement => (
    <RowButton variant={isMain ? 'secondary' : 'tertiary'} size="small" onClick={act}>
      {label}
    </RowButton>
  );
  if (decide === undefined || status === 'released') return <div className="ct-row" />;
  return (
    <div className="ct-row">
      {status === 'held' && button(__('Release', 'ct-scan'), () => decide.release(report), true)}
      {status === 'review' && button(__('Read', 'ct-scan'), () => open(report), true)}
      {status === 'skipped' ? (
        button(__('Take up again', 'ct-scan'), () => decide.skip(report, false))
      ) : (
        <>
          {button(__('Note', 'ct-scan'), () => decide.note(report))}
          {button(__('Skip', 'ct-scan'), () => decide.skip(report, true))}
        </>
      )}
    </div>
  );
}
