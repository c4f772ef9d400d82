/** The first cell of a row is a name of the user's. The others are figures. */
export interface Grid {
  head: string[];
  rows: string[][];
  /** Says what was left out. */
  more?: string;
}
