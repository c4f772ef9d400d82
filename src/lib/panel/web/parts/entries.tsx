import { type ReactElement, type ReactNode, useState } from 'react';
import type { Column } from '../../columns.js';
import { CellContent, lookOf } from './table.js';

interface EntriesProps<Row> {
  /** The class that lays out the columns. */
  readonly look: string;
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly explain: (row: Row) => ReactNode;
}

function Entry<Row>({ look, columns, explain, row }: EntriesProps<Row> & { readonly row: Row }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className={`entry ${look}`}>
        {columns.map((column) => (
          <span className={column.fills ? 'what' : lookOf(column)} data-title={column.title} key={column.title}>
            <CellContent column={column} row={row} />
          </span>
        ))}
      </summary>
      {isOpen && explain(row)}
    </details>
  );
}

/** Rows that open to their explanation, which is fetched only then. */
export function Entries<Row extends { number: number }>(props: EntriesProps<Row>): ReactElement {
  const { look, columns, rows } = props;
  return (
    <>
      <div className={`entry ${look} titles`} aria-hidden="true">
        {columns.map((column) => (
          <span className={lookOf(column)} key={column.title}>
            {column.title}
          </span>
        ))}
      </div>
      {rows.map((row) => (
        <Entry key={row.number} {...props} row={row} />
      ))}
    </>
  );
}
