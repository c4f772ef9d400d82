import { Writable } from 'node:stream';
import type { WriteStream } from 'node:tty';

/** The alternate screen, with pasted text marked, no cursor, and no wrapping in case a line is wider than we think. */
const ENTER = '\x1b[?1049h\x1b[?2004h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?2004l\x1b[?1049l';

const replaceRow = (row: number, line: string): string => `\x1b[${row + 1};1H\x1b[2K${line}`;

/**
 * Takes whole frames from Ink and paints the rows that changed. Left to itself, Ink redraws a full screen by
 * clearing the terminal, which erases the user's scrollback.
 */
export class Screen extends Writable {
  private painted: string[] = [];
  private isOpen = true;

  constructor(private readonly terminal: WriteStream) {
    super({ decodeStrings: false });
    terminal.write(ENTER);
    terminal.on('resize', this.onResize);
  }

  get columns(): number {
    return this.terminal.columns;
  }

  get rows(): number {
    return this.terminal.rows;
  }

  override _write(frame: string, _encoding: string, done: () => void): void {
    if (this.isOpen && frame !== '') {
      const lines = frame.split('\n');
      const rows = Array.from({ length: this.rows || lines.length }, (_, row) => lines[row] ?? '');
      this.terminal.write(rows.map((line, row) => (line === this.painted[row] ? '' : replaceRow(row, line))).join(''));
      this.painted = rows;
    }
    done();
  }

  /** Gives the terminal back as it was. */
  readonly restore = (): void => {
    if (this.isOpen) this.terminal.off('resize', this.onResize).write(LEAVE);
    this.isOpen = false;
  };

  private readonly onResize = (): void => {
    this.painted = [];
    this.emit('resize');
  };
}
