import type { ReactElement, ReactNode } from 'react';

export interface Column<Row> {
  title: string;
  /** `number` by default. The first column names its row. */
  look?: 'words' | 'controls';
  cell(row: Row): ReactNode;
}

interface TableProps<Row> {
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
}

export function Table<Row>({ columns, rows, keyOf }: TableProps<Row>): ReactElement {
  return (
    <table className="rows">
      <thead>
        <tr>
          {columns.map(({ title, look = 'number' }) => (
            <th scope="col" className={look} key={title}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ title, look = 'number', cell }, at) =>
              at === 0 ? (
                <th scope="row" key={title}>
                  {cell(row)}
                </th>
              ) : (
                <td className={look} data-title={look === 'controls' ? undefined : title} key={title}>
                  {cell(row)}
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
