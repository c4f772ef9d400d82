import type { ReactElement } from 'react';
import { causeName, sinceNote } from '../../story.js';
import type { PieceView, ReceiptDetails } from '../../views.js';
import { noMemoriesReason, receiptNotes } from '../../wording.js';
import { hrefOf, useAddress } from '../address.js';
import { useView } from '../live.js';
import { Fault } from '../parts/basics.js';
import { FoldedText } from '../parts/folded-text.js';

interface Place {
  readonly number: number;
  /** Given for a step of a timeline. */
  readonly conversation?: string;
}

function Pieces({ pieces }: { readonly pieces: readonly PieceView[] }): ReactElement {
  return (
    <ul>
      {pieces.map((piece) => (
        <li key={piece.name}>
          <p className="aside">
            <code>{piece.name}</code> {piece.why} <em>{sinceNote(piece)}</em>
          </p>
          {piece.text && <FoldedText text={piece.text} />}
        </li>
      ))}
    </ul>
  );
}

export function Explanation({ number, conversation }: Place): ReactElement {
  const { narrowing } = useAddress();
  const { data, error } = useView<ReceiptDetails>('receipt', { number, conversation: conversation ?? [] });
  if (!data) return <Fault message={error} />;

  const { receipt, cause, sent, leftOut } = data;
  const isRun = receipt.kind !== 'ledger';
  return (
    <dl className="explanation">
      {(isRun || cause.kind !== 'unknown') && (
        <>
          <dt>Set off by</dt>
          <dd>
            <p className="aside">
              {causeName(cause)} <em>{cause.missing}</em>
            </p>
            {cause.text && <FoldedText text={cause.text} />}
          </dd>
        </>
      )}
      {(isRun || sent.length > 0) && (
        <>
          <dt>{isRun ? 'Sent' : 'Opened'}</dt>
          <dd className="sent">{sent.length > 0 ? <Pieces pieces={sent} /> : noMemoriesReason(receipt)}</dd>
        </>
      )}
      {leftOut.length > 0 && (
        <>
          <dt>Left out</dt>
          <dd className="left-out">
            <Pieces pieces={leftOut} />
          </dd>
        </>
      )}
      <dt>Facts</dt>
      <dd className="aside">
        {receiptNotes(receipt).join(' · ')}{' '}
        {data.conversation && !conversation && (
          <a href={hrefOf('Timeline', { ...narrowing, conversation: data.conversation })}>See its conversation</a>
        )}
      </dd>
    </dl>
  );
}
