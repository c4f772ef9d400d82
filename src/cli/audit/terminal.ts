import { ux } from '@oclif/core';
import type { AuditReport } from '../../lib/audit/report.js';
import { sum } from '../../lib/base/values.js';
import { formatCount } from '../../lib/text/display.js';
import { oneLine, tableRow, widest, widthOf } from '../table.js';
import { type FileGrid, type GridRow, halvesOf } from './grid.js';
import { outline, shortPath } from './outline.js';
import type { Bar, Part, Remark, View } from './parts.js';

export interface Terminal extends View {
  columns: number;
  hasColours: boolean;
}

const INDENT = '  ';
const BAR_COLUMNS = 20;
const FRAME_COLUMNS = 4;
const MIN_LABEL_COLUMNS = 16;
const GOOD_LABEL_COLUMNS = 32;
const MAX_FULL_NAMES = 3;
const PART_BLOCKS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

/** Its first word, unless another name starts with that too. */
function shortName(name: string, all: readonly string[]): string {
  const word = name.replace(/ .*/, '');
  return all.some((other) => other !== name && other.startsWith(word)) ? name : word;
}

/** Fills lines with the pieces, breaking inside one only if it is too long by itself. */
function fill(pieces: readonly string[], columns: number, hanging = ''): string[] {
  const lines: string[] = [];
  let line = '';
  for (const piece of pieces.flatMap((it) => (widthOf(hanging + it.trimEnd()) > columns ? [...it] : it))) {
    if (line.trim() !== '' && widthOf(line + piece.trimEnd()) > columns) {
      lines.push(line.trimEnd());
      line = hanging;
    }
    line += piece;
  }
  return [...lines, line.trimEnd()];
}

export const wrap = (text: string, columns: number, hanging = ''): string[] =>
  fill(oneLine(text).split(/(?<= )(?! )/), columns, hanging);

class Page {
  constructor(private readonly terminal: Terminal) {}

  paint(style: 'bold' | 'dim' | 'cyan', text: string): string {
    return this.terminal.hasColours && text !== '' ? ux.colorize(style, text) : text;
  }

  grid(grid: FileGrid): string[] {
    const { clients, start, total, onDemand, caption } = grid;
    const { columns } = this.terminal;
    const rows = [...start, total, ...onDemand];
    const cellsOf = (row: GridRow): string[] =>
      row.tokens.map((it) => (it === undefined ? '·' : it === null ? '?' : formatCount(it)));
    const heads = clients.length > MAX_FULL_NAMES ? clients.map((name) => shortName(name, clients)) : clients;
    const wanted = widest(rows.flatMap(({ label, note = '' }) => [label, INDENT + note]));
    const tight = heads.map((head, at) => widest([head, ...rows.map((row) => cellsOf(row)[at] ?? '')]));
    const spare = columns - FRAME_COLUMNS - sum(tight, (width) => width);
    if (spare - heads.length < MIN_LABEL_COLUMNS && heads.length > MAX_FULL_NAMES)
      return halvesOf(grid).flatMap((half) => this.grid(half));
    const gap = [3, 2].find((width) => spare - width * heads.length >= Math.min(wanted, GOOD_LABEL_COLUMNS)) ?? 1;
    const widths = tight.map((width) => width + gap);
    const labelColumns = Math.max(MIN_LABEL_COLUMNS, Math.min(wanted, spare - gap * heads.length));
    const innerColumns = labelColumns + sum(widths, (width) => width);

    const layout = [{ width: labelColumns }, ...widths.map((width) => ({ width, align: 'right' as const }))];
    const draw = (label: string, cells: string[]): string => tableRow([label, ...cells], layout, '');
    const drawRow = (row: GridRow): string[] => {
      const label = fill(oneLine(row.label).split(/(?<=[/ ])/), labelColumns, INDENT);
      const note = row.note ? wrap(row.note, labelColumns - INDENT.length).map((line) => INDENT + line) : [];
      const blanks = widths.map(() => '');
      return [...label, ...note].map((line, at) => draw(line, at === label.length - 1 ? cellsOf(row) : blanks));
    };
    const side = this.paint('dim', '│');
    const boxed = (lines: string[], style?: 'bold'): string[] =>
      lines.map((line) => `${side} ${style ? this.paint(style, line) : line} ${side}`);
    const rule = (left: string, right: string, title = ''): string =>
      this.paint('dim', left + `─${title}`.padEnd(innerColumns + 2, '─') + right);

    return [
      rule('┌', '┐'),
      ...boxed([draw('Tokens', heads)], 'bold'),
      rule('├', '┤', ' at start '),
      ...boxed(start.flatMap(drawRow)),
      ...boxed(drawRow(total), 'bold'),
      ...(onDemand.length > 0 ? [rule('├', '┤', ' on demand '), ...boxed(onDemand.flatMap(drawRow))] : []),
      rule('└', '┘'),
      ...(caption ? wrap(caption, columns - INDENT.length).map((line) => INDENT + this.paint('dim', line)) : []),
    ];
  }

  bars(bars: readonly Bar[]): string[] {
    const figureColumns = widest(bars.map(({ tokens }) => formatCount(tokens)));
    const labelColumns = this.terminal.columns - INDENT.length - figureColumns - BAR_COLUMNS - 3;
    const layout = [
      { width: figureColumns, align: 'right' as const },
      { width: BAR_COLUMNS + 1 },
      { width: labelColumns },
    ];
    return bars.map(({ label, tokens, share }) => {
      const eighths = share > 0 ? Math.max(1, Math.round(share * BAR_COLUMNS * 8)) : 0;
      const bar = '█'.repeat(Math.floor(eighths / 8)) + PART_BLOCKS[eighths % 8];
      const line = tableRow([formatCount(tokens), bar, label.slice(0, labelColumns + 1)], layout, ' ').trimEnd();
      return INDENT + line.replace(bar, this.paint('cyan', bar));
    });
  }

  remark({ path, text }: Remark): string[] {
    const [first = '', ...rest] = wrap(path ? `${path}  ${text}` : text, this.terminal.columns - INDENT.length, INDENT);
    const name = path ? oneLine(path) : '';
    const painted = first.startsWith(name) ? this.paint('cyan', name) + first.slice(name.length) : first;
    return [painted, ...rest].map((line) => INDENT + line);
  }

  body(part: Part): string[] {
    if ('grid' in part) return this.grid(part.grid);
    if ('bars' in part) return this.bars(part.bars);
    if ('remarks' in part) return part.remarks.flatMap((remark) => this.remark(remark));
    const indent = part.title ? INDENT : '';
    const lines = part.sentences.flatMap((sentence) => wrap(sentence, this.terminal.columns - indent.length));
    const command = part.command ? [`$ ${this.paint('cyan', oneLine(part.command))}`] : [];
    return [...lines, ...command].map((line) => indent + line);
  }
}

export function renderTerminal(report: AuditReport, terminal: Terminal): string {
  const page = new Page(terminal);
  const titled = (title: string | undefined): string[] =>
    title ? wrap(title, terminal.columns).map((line) => page.paint('bold', line)) : [];
  const heading = titled(`Thrift audit of ${shortPath(report.root, report.root, terminal.home)}`);
  const parts = outline(report, terminal).map((part) => [...titled(part.title), ...page.body(part)]);
  return [heading, ...parts].map((lines) => lines.join('\n')).join('\n\n');
}
