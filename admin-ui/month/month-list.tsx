import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { CareMonth, CareRelease, CareReport } from '../../plugin/contract/care';
import { call } from '../api/client';
import { CARE_FILTERS } from '../api/contract-values';
import { asFailure, type Failure } from '../api/failure';
import { useTask } from '../api/use-task';
import { onFirstClick } from '../parts/first-click';
import { Pager } from '../parts/pager';
import { Banner, Empty, FailureBanner } from '../parts/states';
import { Table } from '../parts/table';
import { Tabs } from '../parts/tabs';
import { SearchField } from '../parts/typed-filter';
import { navigate, oneOf, useParams } from '../shell/location';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';
import { formatNumber } from '../wording/format';
import { type Actions, careColumns } from './columns';
import { CARE_LABELS } from './labels';
import { NoteDialog } from './note-dialog';
import { CareReportDialog } from './report-dialog';
import { useLook } from './use-look';

export function MonthList({
  month: shownMonth,
  reload,
}: {
  month: CareMonth;
  reload: () => void;
}): ReactElement {
  const { month, counts, items, note } = shownMonth;
  const params = useParams();
  const mayDecide = may('releaseCareMonth');
  const toast = useToast();
  const look = useLook(shownMonth);
  const lookAnew = (): void => {
    look.renew();
    reload();
  };
  const all = useTask(lookAnew);
  const [failure, setFailure] = useState<Failure>();
  const [changed, setChanged] = useState(0);
  const [opened, setOpened] = useState<number>();
  const [noting, setNoting] = useState<CareReport | 'all'>();

  // Each row acts by itself, so that a click on the next need not wait for this one's answer.
  const [busy] = useState(() => new Set<number>());
  const act = (id: number, work: () => Promise<unknown>, then = reload): void => {
    if (busy.has(id)) return;
    busy.add(id);
    setFailure(undefined);
    void work()
      .catch((error: unknown) => setFailure(asFailure(error)))
      .finally(() => {
        busy.delete(id);
        then();
      });
  };
  const queued = (): void => toast(__('The report is queued for mailing.', 'ct-scan'));
  const decide: Actions['decide'] = {
    release: ({ id }) =>
      act(id, () => call('releaseCareReport', { id, shown: shownMonth.shown }).then(queued)),
    skip: ({ id }, skip) =>
      act(id, () => call('skipCareReport', { id, skip }), skip ? reload : lookAnew),
    note: setNoting,
    resend: ({ id }, { mail_id }) =>
      act(id, () => call('resendCareReport', { id, mail_id }).then(queued)),
  };

  async function releaseAll(): Promise<void> {
    const total = { released: 0, changed: 0 };
    let next: CareRelease['next'] | undefined;
    while (next !== null) {
      const part = await call('releaseCareMonth', { month, shown: look.shown, after: next });
      total.released += part.released.length;
      total.changed += part.changed.length;
      next = part.next;
      if (next !== null) reload();
    }
    setChanged(total.changed);
    toast(
      sprintf(
        /* translators: %s: a number of reports. */
        _n('%s report is released.', '%s reports are released.', total.released, 'ct-scan'),
        formatNumber(total.released),
      ),
    );
    lookAnew();
  }

  async function resendAll(): Promise<void> {
    const { count } = await call('resendCareMonth', { month });
    toast(
      sprintf(
        /* translators: %s: a number of mails. */
        __('Queued again: %s. Mail that may have left goes again only one by one.', 'ct-scan'),
        formatNumber(count),
      ),
    );
    reload();
  }

  const show = oneOf(CARE_FILTERS, params.show);
  const place = { view: 'care', month: params.month, search: params.search };
  const waiting = counts.held + counts.review + counts.ready;
  const tabs = CARE_FILTERS.filter((name) => counts[name] > 0 || name === show).map((name) => ({
    label: CARE_LABELS[name].label,
    to: { ...place, show: name },
    current: name === show,
    count: counts[name],
  }));
  return (
    <>
      {shownMonth.is_drafting && (
        <Banner tone="info">{__('The drafts are still being made.', 'ct-scan')}</Banner>
      )}
      {changed > 0 && (
        <Banner tone="warning">
          {sprintf(
            /* translators: %s: a number of reports. */
            _n(
              '%s report has changed since it was shown, and was not released. Look at it again.',
              '%s reports have changed since they were shown, and were not released. Look at them again.',
              changed,
              'ct-scan',
            ),
            formatNumber(changed),
          )}
        </Banner>
      )}
      <FailureBanner failure={all.failure ?? failure} />
      <div className="ct-table ct-care">
        <Tabs
          label={__('Care reports', 'ct-scan')}
          tabs={[{ label: __('All', 'ct-scan'), to: place, current: show === undefined }, ...tabs]}
        />
        <div className="ct-toolbar is-spread">
          <SearchField
            label={__('Search clients and sites', 'ct-scan')}
            value={params.search}
            onChange={(search) => navigate({ ...place, show, search }, { replace: true })}
          />
          {mayDecide && show === 'failed' && counts.failed > 0 && (
            <Button variant="primary" isBusy={all.busy} onClick={() => all.run(resendAll)}>
              {__('Send again all that never left', 'ct-scan')}
            </Button>
          )}
          {mayDecide && show !== 'failed' && waiting > 0 && (
            <div className="ct-row">
              <Button variant="secondary" onClick={() => setNoting('all')}>
                {__('Note to all', 'ct-scan')}
              </Button>
              {counts.ready > 0 && !params.search && (show ?? 'ready') === 'ready' && (
                <Button
                  variant="primary"
                  isBusy={all.busy}
                  disabled={shownMonth.is_drafting}
                  accessibleWhenDisabled
                  onClick={onFirstClick(() => all.run(releaseAll))}
                >
                  {sprintf(
                    /* translators: %s: a number of reports. */
                    _n(
                      'Release %s ready report',
                      'Release %s ready reports',
                      counts.ready,
                      'ct-scan',
                    ),
                    formatNumber(counts.ready),
                  )}
                </Button>
              )}
            </div>
          )}
        </div>
        {note && waiting > 0 && (
          <Banner tone="info">
            <strong>{__('Note to all', 'ct-scan')}</strong>
            <span className="ct-care-note" dir="auto">
              {note}
            </span>
          </Banner>
        )}
        {items.length === 0 ? (
          <Empty title={__('No care report to show', 'ct-scan')} />
        ) : (
          <Table
            label={__('Care reports', 'ct-scan')}
            columns={careColumns(
              { open: ({ id }) => setOpened(id), ...(mayDecide && { decide }) },
              look.firstSeen,
            )}
            rows={items}
            keyOf={({ id }) => id}
          />
        )}
        {(params.cursor ?? shownMonth.next_cursor) && <Pager next={shownMonth.next_cursor} />}
      </div>
      {opened !== undefined && (
        <CareReportDialog
          id={opened}
          onClose={() => {
            setOpened(undefined);
            reload();
          }}
        />
      )}
      {noting && (
        <NoteDialog
          title={
            noting === 'all'
              ? __('Note to all', 'ct-scan')
              : /* translators: %s: a client's name or address. */
                sprintf(__('Note to %s', 'ct-scan'), noting.name || noting.mailbox)
          }
          note={noting === 'all' ? note : noting.note}
          save={(change) =>
            (noting === 'all'
              ? call('noteCareMonth', { month, ...change })
              : call('noteCareReport', { id: noting.id, ...change })
            ).then(lookAnew)
          }
          onClose={() => setNoting(undefined)}
        />
      )}
    </>
  );
}
