import { type ReactElement, type ReactNode, useEffect } from 'react';
import { formatCount } from '../../../text/display.js';
import type { Page } from '../../views.js';

export const PAGE_ITEMS = 25;

/** The class that colours a saving or a loss. Its sign says the same without colour. */
export function toneOf(amount: number): string {
  if (amount === 0) return '';
  return amount > 0 ? 'gain' : 'loss';
}

export function Fault({ message }: { readonly message: string | undefined }): ReactElement | null {
  if (!message) return null;
  return (
    <p className="fault" role="alert">
      {message}
    </p>
  );
}

export function Empty({ title, children }: { readonly title: string; readonly children: ReactNode }): ReactElement {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

/** A share of the width, from 0 to 1. It only repeats a figure beside it. */
export function Meter({ share, tone }: { readonly share: number; readonly tone: string }): ReactElement {
  return (
    <span className={`meter ${tone}`} aria-hidden="true">
      <span style={{ width: `${Math.max(0, Math.min(1, share || 0)) * 100}%` }} />
    </span>
  );
}

interface PagerProps {
  readonly page: Page<unknown>;
  readonly onMove: (offset: number) => void;
}

export function Pager({ page: { offset, total, items }, onMove }: PagerProps): ReactElement | null {
  // The list may shrink under a later page.
  useEffect(() => {
    if (offset > 0 && offset >= total) onMove(Math.max(0, Math.ceil(total / PAGE_ITEMS) - 1) * PAGE_ITEMS);
  }, [offset, total, onMove]);

  if (total <= PAGE_ITEMS) return null;
  const move = (to: number): void => {
    onMove(to);
    window.scrollTo({ top: 0 });
  };
  return (
    <nav className="pager" aria-label="Pages">
      <span>
        {formatCount(offset + 1)}–{formatCount(offset + items.length)} of {formatCount(total)}
      </span>
      <button type="button" disabled={offset === 0} onClick={() => move(offset - PAGE_ITEMS)}>
        Previous
      </button>
      <button type="button" disabled={offset + PAGE_ITEMS >= total} onClick={() => move(offset + PAGE_ITEMS)}>
        Next
      </button>
    </nav>
  );
}
