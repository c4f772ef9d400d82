// Widths must be measured as cli-table3 measures them, or it would cut a cell that fits.
declare module 'cli-table3/src/utils.js' {
  export function strlen(text: string): number;
}
