import type { ReactElement, ReactNode } from 'react';
import { type Column, cellOf } from '../../columns.js';
import { Meter } from './basics.js';

interface CellProps<Row> {
  readonly column: Column<Row>;
  readonly row: Row;
  /** What its bar is compared with. */
  readonly rows?: readonly Row[];
  readonly href?: string;
}

export const lookOf = <Row,>({ align }: Column<Row>): string => (align ? 'number' : 'words');

export function CellContent<Row>({ column, row, rows = [], href }: CellProps<Row>): ReactElement {
  const { text, tone = '', badge, note, amount } = cellOf(column, row);
  const largest = (): number => Math.max(...rows.map((each) => Math.abs(cellOf(column, each).amount ?? 0)));
  const words = <bdi className={tone}>{text}</bdi>;
  return (
    <>
      {href ? <a href={href}>{words}</a> : words} {badge && <span className={`badge ${badge.tone}`}>{badge.text}</span>}
      {note && <bdi className="aside below">{note}</bdi>}
      {amount !== undefined && <Meter share={Math.abs(amount) / largest()} tone={tone} />}
    </>
  );
}

interface TableProps<Row> {
  /** The first names its row. */
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
  readonly linkOf?: (row: Row) => string;
  readonly controls?: { title: string; of(row: Row): ReactNode };
}

export function Table<Row>({ columns, rows, keyOf, linkOf, controls }: TableProps<Row>): ReactElement {
  return (
    <table className="rows">
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col" className={lookOf(column)} key={column.title}>
              {column.title}
            </th>
          ))}
          {controls && (
            <th scope="col" className="controls">
              {controls.title}
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map((column, at) =>
              at === 0 ? (
                <th scope="row" key={column.title}>
                  <CellContent column={column} row={row} href={linkOf?.(row)} />
                </th>
              ) : (
                <td className={lookOf(column)} data-title={column.title} key={column.title}>
                  <CellContent column={column} row={row} rows={rows} />
                </td>
              ),
            )}
            {controls && <td className="controls">{controls.of(row)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
