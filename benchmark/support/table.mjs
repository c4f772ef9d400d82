import Table from 'cli-table3';

export const total = (items, amountOf) => items.reduce((sum, item) => sum + amountOf(item), 0);
export const mean = (items, amountOf) => total(items, amountOf) / items.length;
export const percent = (share) => `${(share * 100).toFixed(1)}%`;

export function printTable(head, rows) {
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  table.push(...rows);
  console.log(table.toString());
}
