import type { ReactElement } from 'react';
import { causeName, sinceNote } from '../../story.js';
import type { PieceView, ReceiptDetails } from '../../views.js';
import { noMemoriesReason, receiptNotes } from '../../wording.js';
import { Reader } from '../dialogs/reader.js';
import { useRead } from '../shell.js';
import { type Line, wrap } from '../text.js';

const quoted = (text: string | undefined, width: number): Line[] =>
  text ? wrap(text, width - 2).map((line) => [{ text: '│ ', tone: 'muted' }, ...line]) : [];

function pieceLines(piece: PieceView, width: number): Line[] {
  const note = sinceNote(piece);
  return [
    [{ text: piece.name, tone: 'accent' }],
    ...(piece.why ? wrap(piece.why, width, { tone: 'muted' }) : []),
    ...(note ? wrap(note, width, { tone: 'cost' }) : []),
    ...quoted(piece.text, width),
  ];
}

function explanationLines({ receipt, cause, sent, leftOut }: ReceiptDetails, width: number): Line[] {
  const isRun = receipt.kind !== 'ledger';
  const section = (title: string, lines: Line[]): Line[] =>
    lines.length > 0 ? [[{ text: title, bold: true }], ...lines, []] : [];
  const causeLines = [
    ...wrap(`${causeName(cause)} ${cause.missing ?? ''}`, width, { tone: 'muted' }),
    ...quoted(cause.text, width),
  ];
  const sentLines = sent.flatMap((piece) => pieceLines(piece, width));
  return [
    ...section('Set off by', isRun || cause.kind !== 'unknown' ? causeLines : []),
    ...section(
      isRun ? 'Sent' : 'Opened',
      isRun && sent.length === 0 ? wrap(noMemoriesReason(receipt), width) : sentLines,
    ),
    ...section(
      'Left out',
      leftOut.flatMap((piece) => pieceLines(piece, width)),
    ),
    ...wrap(receiptNotes(receipt).join(' · '), width, { tone: 'muted' }),
  ];
}

/** A receipt or, given its conversation, a step. */
export function Explanation({
  number,
  conversation,
}: {
  readonly number: number;
  readonly conversation?: string;
}): ReactElement {
  const { data, error = '' } = useRead((panel) => panel.history.details(number, conversation));
  return <Reader linesAt={(width) => (data ? explanationLines(data, width) : wrap(error, width, { tone: 'loss' }))} />;
}
