import { type ReactElement, useState } from 'react';

const FOLDED_CHARACTERS = 260;
const FOLDED_LINES = 3;

export function FoldedText({ text }: { readonly text: string }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const opening = [...text.slice(0, FOLDED_CHARACTERS * 2)]
    .slice(0, FOLDED_CHARACTERS)
    .join('')
    .split('\n', FOLDED_LINES)
    .join('\n');
  const isLong = opening.length < text.trimEnd().length;
  return (
    <>
      <p className="text" dir="auto">
        {isLong && !isOpen ? `${opening.trimEnd()}…` : text}
      </p>
      {isLong && (
        <button type="button" className="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show all'}
        </button>
      )}
    </>
  );
}
