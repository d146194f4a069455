import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { ImportPreview, ImportRow } from '../../plugin/contract/invitations';
import { useTask } from '../api/use-task';
import { Badge } from '../parts/badge';
import { Banner, FailureBanner } from '../parts/states';
import { type Column, Table } from '../parts/table';
import { navigate } from '../shell/location';
import { useToast } from '../shell/toasts';
import { formatNumber, siteName } from '../wording/format';
import { ROW_LABELS, termLabel } from './labels';
import type { Import } from './use-import';
import { languageName } from '../wording/languages';

const ROWS_AT_A_TIME = 200;
const VERDICTS = ['invalid', 'skipped', 'ready'] as const;

const columns = (hasLines: boolean): Column<ImportRow>[] => [
  {
    label: __('Site', 'ct-scan'),
    render: ({ website, line }) => (
      <span className="ct-cell">
        <bdi>{siteName(website)}</bdi>
        {/* translators: %d: a line's number in a file. */}
        {hasLines && <span className="ct-muted">{sprintf(__('Line %d', 'ct-scan'), line)}</span>}
      </span>
    ),
  },
  {
    label: __('Client', 'ct-scan'),
    render: ({ email, name }) => (
      <span className="ct-cell">
        <bdi>{email}</bdi>
        <bdi className="ct-muted">{name}</bdi>
      </span>
    ),
  },
  {
    label: __('Outcome', 'ct-scan'),
    render: ({ verdict, message, frequency, months, language }) => (
      <span className="ct-cell">
        <Badge {...ROW_LABELS[verdict]} />
        {verdict === 'ready' && frequency && months && (
          <span className="ct-muted">
            {termLabel(frequency, months)}
            {language && ` · ${languageName(language)}`}
          </span>
        )}
        {message}
      </span>
    ),
  },
];

/** The button and its toast name the weightiest thing that the import does. */
function wordsFor({ clients, joining, languages }: ImportPreview['counts']): {
  action: string;
  done: string;
} {
  if (clients === 0 && joining > 0)
    return {
      action: __('Add to the open invitations', 'ct-scan'),
      done: __('The open invitations have the new sites.', 'ct-scan'),
    };
  if (clients === 0 && languages > 0)
    return {
      action: __('Change the languages', 'ct-scan'),
      done: __('The languages are changed.', 'ct-scan'),
    };
  /* translators: %s: a number of invitations. */
  const action = _n('Send %s invitation', 'Send %s invitations', clients, 'ct-scan');
  /* translators: %s: a number of invitations. */
  const done = _n('%s invitation is queued.', '%s invitations are queued.', clients, 'ct-scan');
  const count = formatNumber(clients);
  return { action: sprintf(action, count), done: sprintf(done, count) };
}

export function Preview({
  preview: { rows, counts, notes },
  send,
  onFailure,
  hasLines = true,
}: {
  preview: ImportPreview;
  send: Import['send'];
  /** For loading the preview again, since it may no longer hold. */
  onFailure: () => void;
  /** False if the rows come from no file. */
  hasLines?: boolean;
}): ReactElement {
  const toast = useToast();
  const sending = useTask(onFailure);
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  // What needs a person comes first.
  const ordered = VERDICTS.flatMap((verdict) => rows.filter((row) => row.verdict === verdict));

  async function invite(): Promise<void> {
    toast(wordsFor((await send()).counts).done);
    navigate({ view: 'clients' });
  }

  return (
    <section className="ct-table" aria-label={__('Preview', 'ct-scan')}>
      <div className="ct-toolbar is-spread">
        <div role="status">
          <div className="ct-row">
            {VERDICTS.filter((verdict) => verdict === 'ready' || counts[verdict] > 0).map(
              (verdict) => (
                <Badge
                  key={verdict}
                  tone={counts[verdict] > 0 ? ROW_LABELS[verdict].tone : 'neutral'}
                  label={`${ROW_LABELS[verdict].label}: ${formatNumber(counts[verdict])}`}
                />
              ),
            )}
            <span className="ct-muted">
              {counts.invalid > 0
                ? __(
                    'Only the ready rows are sent. Mend the others and import the file again: nobody is invited twice.',
                    'ct-scan',
                  )
                : __('Nothing has been sent yet.', 'ct-scan')}
            </span>
          </div>
        </div>
        <Button
          variant="primary"
          isBusy={sending.busy}
          disabled={counts.ready + counts.languages === 0}
          accessibleWhenDisabled
          onClick={() => sending.run(invite)}
        >
          {wordsFor(counts).action}
        </Button>
      </div>
      <FailureBanner failure={sending.failure} />
      {notes.length > 0 && (
        <Banner tone="info">
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Banner>
      )}
      <Table
        label={__('Rows', 'ct-scan')}
        columns={columns(hasLines)}
        rows={ordered.slice(0, shown)}
        keyOf={(row) => `${row.line} ${row.website}`}
      />
      {rows.length > shown && (
        <div className="ct-pager">
          {sprintf(
            /* translators: 1: how many rows are shown, 2: how many there are. */
            __('%1$s of %2$s rows', 'ct-scan'),
            formatNumber(shown),
            formatNumber(rows.length),
          )}
          <Button variant="tertiary" onClick={() => setShown(shown + ROWS_AT_A_TIME)}>
            {__('Show more', 'ct-scan')}
          </Button>
        </div>
      )}
    </section>
  );
}
