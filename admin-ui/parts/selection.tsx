import { Button } from '@wordpress/components';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import { siteName } from '../wording/format';
import { RequestLink } from './link';
import type { Column } from './table';

/** The rows on this page that can be chosen, and which of them are ticked. */
export interface Selection {
  eligible: number[];
  /** Those of them that the box of all passes over. */
  oneByOne?: number[];
  ticked: number[];
  onChange: (ticked: number[]) => void;
}

/** The box of one row or, without `id`, of all. */
function Tick({
  label,
  id,
  selection: { eligible, oneByOne = [], ticked, onChange },
}: {
  label: string;
  id?: number;
  selection: Selection;
}): ReactElement | null {
  if (eligible.length === 0) return null;
  const ids = eligible.filter((each) =>
    id === undefined ? !oneByOne.includes(each) : each === id,
  );
  return (
    <input
      type="checkbox"
      aria-label={label}
      disabled={ids.length === 0}
      checked={ids.length > 0 && ids.every((each) => ticked.includes(each))}
      onChange={({ target }) => {
        const others = ticked.filter((each) => !ids.includes(each));
        onChange(target.checked ? [...others, ...ids] : others);
      }}
    />
  );
}

/** The first column of a table of requests that can be ticked. */
export function selectionColumn<Row extends { id: number }>(
  selection: Selection,
  siteOf: (row: Row) => string,
): Column<Row> {
  return {
    label: __('Site', 'ct-scan'),
    before: <Tick label={__('Select all', 'ct-scan')} selection={selection} />,
    render: (row) => (
      <span className="ct-ticked">
        <Tick
          /* translators: 1: a site's name, 2: a request's number. */
          label={sprintf(__('Select %1$s #%2$d', 'ct-scan'), siteName(siteOf(row)), row.id)}
          id={row.id}
          selection={selection}
        />
        <span className="ct-cell">
          <RequestLink id={row.id} target={siteOf(row)} />
          <span className="ct-muted">#{row.id}</span>
        </span>
      </span>
    ),
  };
}

/** It stays in sight on a long page. The children are what can be done with the ticked rows. */
export function SelectionBar({
  count,
  onClear,
  children,
}: {
  count: number;
  onClear: () => void;
  children: ReactNode;
}): ReactNode {
  if (count === 0) return null;
  return (
    <div className="ct-selection ct-row">
      <strong role="status">
        {/* translators: %d: a number of requests. */}
        {sprintf(_n('%d selected', '%d selected', count, 'ct-scan'), count)}
      </strong>
      {children}
      <Button variant="tertiary" size="compact" onClick={onClear}>
        {__('Clear selection', 'ct-scan')}
      </Button>
    </div>
  );
}
