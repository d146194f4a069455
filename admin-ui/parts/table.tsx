import type { Key, ReactElement, ReactNode } from 'react';

export interface Column<Row> {
  label: string;
  render: (row: Row) => ReactNode;
  /** In place of the label at the top: a link that sorts, say. */
  heading?: ReactNode;
  sorted?: 'ascending' | 'descending' | undefined;
}

interface Props<Row> {
  label: string;
  /** The first one names the row. */
  columns: Column<Row>[];
  rows: Row[];
  keyOf: (row: Row) => Key;
}

/** A plain table, without the megabyte that DataViews loads. On a narrow screen its rows are cards. */
export function Table<Row>({ label, columns, rows, keyOf }: Props<Row>): ReactElement {
  return (
    <table className="ct-grid" aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.label} scope="col" aria-sort={column.sorted}>
              {column.heading ?? column.label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map((column, index) =>
              index === 0 ? (
                <th key={column.label} scope="row">
                  {column.render(row)}
                </th>
              ) : (
                <td key={column.label} data-label={column.label}>
                  {column.render(row)}
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
