import type { FileGrid } from './grid.js';

export interface View {
  home: string;
  /** List everything, not just the largest few. */
  showsAll: boolean;
}

export interface Bar {
  label: string;
  tokens: number;
  /** From 0 to 1, of the longest bar. */
  share: number;
}

/** Something said about a file or folder. */
export interface Remark {
  path?: string;
  text: string;
}

export type Part = { title?: string } & (
  | { grid: FileGrid }
  | { bars: Bar[] }
  | { remarks: Remark[] }
  | { sentences: string[]; command?: string }
);
