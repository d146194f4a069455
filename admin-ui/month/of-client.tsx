import { useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { CareReport } from '../../plugin/contract/care';
import { useAnswer } from '../api/use-answer';
import { Badge } from '../parts/badge';
import { Panel } from '../parts/layout';
import { RowButton } from '../parts/row-button';
import { Loaded } from '../parts/states';
import { type Column, Table } from '../parts/table';
import { SiteNames, StatusBadge } from './cells';
import { FIGURES } from './columns';
import { formatMonth } from './labels';
import { CareReportDialog } from './report-dialog';

/** For the view of one client: their care reports, and whom they have named to get them. */
export function CareReportsOf({ mailbox }: { mailbox: string }): ReactElement {
  const answer = useAnswer('listClientCareReports', { mailbox });
  const [opened, setOpened] = useState<number>();
  const columns: Column<CareReport>[] = [
    {
      label: __('Month', 'ct-scan'),
      render: ({ id, month, sites }) => (
        <>
          <RowButton variant="link" onClick={() => setOpened(id)}>
            {formatMonth(month)}
          </RowButton>{' '}
          <SiteNames sites={sites} />
        </>
      ),
    },
    ...FIGURES,
    { label: __('Status', 'ct-scan'), render: (report) => <StatusBadge report={report} /> },
  ];
  const title = __('Care reports', 'ct-scan');
  return (
    <>
      <Panel title={title}>
        <Loaded answer={answer}>
          {({ items }) =>
            items.length === 0 ? (
              <p className="ct-muted">{__('No care reports have been drafted yet', 'ct-scan')}</p>
            ) : (
              <Table label={title} columns={columns} rows={items} keyOf={({ id }) => id} />
            )
          }
        </Loaded>
      </Panel>
      {answer.data && answer.data.recipients.length > 0 && (
        <Panel title={__('Recipients whom the client has named', 'ct-scan')}>
          <ul className="ct-care-list">
            {answer.data.recipients.map(({ email, is_confirmed }) => (
              <li key={email} className="ct-row">
                <bdi>{email}</bdi>
                {!is_confirmed && (
                  <Badge label={__('Has not answered', 'ct-scan')} tone="neutral" />
                )}
              </li>
            ))}
          </ul>
        </Panel>
      )}
      {opened !== undefined && (
        <CareReportDialog
          id={opened}
          onClose={() => {
            setOpened(undefined);
            answer.reload();
          }}
        />
      )}
    </>
  );
}
