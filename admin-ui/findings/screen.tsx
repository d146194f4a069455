import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Batch } from '../../plugin/contract/policy';
import { call } from '../api/client';
import { UNHURRIED, useAnswer } from '../api/use-answer';
import { Badge } from '../parts/badge';
import { FormDialog } from '../parts/dialog';
import { Panel } from '../parts/layout';
import { Link } from '../parts/link';
import { Empty, Loaded } from '../parts/states';
import { Table } from '../parts/table';
import { Time } from '../parts/time';
import { useParams } from '../shell/location';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';
import { Behind } from '../sites/doubts';
import { SitesHeader } from '../sites/header';
import { filterOf, queryIn } from '../sites/query';
import { formatNumber } from '../wording/format';
import { SEVERITY_LABELS } from '../wording/labels';
import { OneFinding } from './one-finding';

export function FindingsScreen(): ReactElement {
  const query = { ...queryIn(useParams()), sort: undefined, order: undefined };
  const { finding, ...filter } = filterOf(query);
  return (
    <>
      <SitesHeader view="findings" />
      {finding ? <OneFinding key={finding} finding={finding} filter={filter} /> : <AllFindings />}
    </>
  );
}

function AllFindings(): ReactElement {
  const answer = useAnswer('countFindings', {}, UNHURRIED);
  return (
    <Loaded answer={answer}>
      {({ open, dismissed, behind }) => (
        <>
          <Behind count={behind} />
          {dismissed.length > 0 && <Batches batches={dismissed} onChange={answer.reload} />}
          <div className="ct-table">
            {open.length === 0 ? (
              <Empty title={__('No finding is open', 'ct-scan')} />
            ) : (
              <Table
                label={__('Open findings', 'ct-scan')}
                columns={[
                  {
                    label: __('Open finding', 'ct-scan'),
                    render: ({ id, title }) => (
                      <span className="ct-cell">
                        <Link to={{ view: 'findings', finding: id }}>{title}</Link>
                        <span className="ct-muted">{id}</span>
                      </span>
                    ),
                  },
                  {
                    label: __('Worst severity', 'ct-scan'),
                    render: ({ severity }) => <Badge {...SEVERITY_LABELS[severity]} />,
                  },
                  { label: __('Sites', 'ct-scan'), render: ({ sites }) => formatNumber(sites) },
                ]}
                rows={open}
                keyOf={({ id }) => id}
              />
            )}
          </div>
        </>
      )}
    </Loaded>
  );
}

function Batches({ batches, onChange }: { batches: Batch[]; onChange: () => void }): ReactElement {
  const toast = useToast();
  const mayUndo = may('undoDismissals');
  const [undoing, setUndoing] = useState<Batch>();
  const onSites = ({ sites }: Batch): string =>
    /* translators: %s: a number of sites. */
    sprintf(_n('%s site', '%s sites', sites, 'ct-scan'), formatNumber(sites));

  async function undo({ batch }: Batch): Promise<void> {
    await call('undoDismissals', { batch });
    toast(__('The dismissal was undone.', 'ct-scan'));
    onChange();
  }

  return (
    <Panel title={__('Dismissed on many sites', 'ct-scan')}>
      <ul className="ct-list ct-batches">
        {batches.map((each) => (
          <li key={each.batch} className="ct-row is-spread">
            <div>
              <strong>{each.title}</strong>
              <div dir="auto">{each.reason}</div>
              <div className="ct-muted">
                {onSites(each)} · <bdi>{each.by}</bdi> · <Time at={each.at} />
              </div>
            </div>
            {mayUndo && (
              <Button variant="secondary" size="compact" onClick={() => setUndoing(each)}>
                {__('Undo', 'ct-scan')}
              </Button>
            )}
          </li>
        ))}
      </ul>
      {undoing && (
        <FormDialog
          title={__('Undo this dismissal', 'ct-scan')}
          submitLabel={__('Undo', 'ct-scan')}
          onSubmit={() => undo(undoing)}
          onFailure={onChange}
          onClose={() => setUndoing(undefined)}
        >
          <p>
            <strong>{undoing.title}</strong> · {onSites(undoing)}
          </p>
          <p>{__('It counts again wherever it is still found.', 'ct-scan')}</p>
        </FormDialog>
      )}
    </Panel>
  );
}
