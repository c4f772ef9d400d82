import { type ReactElement, type ReactNode, useEffect } from 'react';
import { formatCount } from '../../../text/display.js';
import type { Page } from '../../views.js';
import { useAddress } from '../address.js';
import { type Loaded, type Query, useView } from '../live.js';

const PAGE_ITEMS = 25;

/** The page of a list that the address names. */
export function usePage<List extends Page<unknown>>(name: string, more: Query = {}): Loaded<List> {
  return useView<List>(name, { ...useAddress().settings, limit: PAGE_ITEMS, ...more });
}

interface PagerProps {
  readonly page: Page<unknown>;
  readonly isBelow?: boolean;
}

function Pager({ page: { offset, total, items }, isBelow }: PagerProps): ReactElement | null {
  const { change } = useAddress();
  if (total <= PAGE_ITEMS) return null;
  // Not `disabled`, which would drop the keyboard's focus at either end.
  const button = (label: string, to: number, isAtEnd: boolean): ReactElement => (
    <button
      type="button"
      aria-disabled={isAtEnd}
      onClick={() => {
        if (isAtEnd) return;
        change({ offset: to > 0 ? `${to}` : '' });
        window.scrollTo({ top: 0 });
      }}
    >
      {isBelow ? `${label} page` : label}
    </button>
  );
  return (
    <nav className={isBelow ? 'pager below' : 'pager'} aria-label={isBelow ? 'Pages, below the list' : 'Pages'}>
      <span>
        {formatCount(offset + 1)}–{formatCount(offset + items.length)} of {formatCount(total)}
      </span>
      {button('Previous', offset - PAGE_ITEMS, offset === 0)}
      {button('Next', offset + PAGE_ITEMS, offset + PAGE_ITEMS >= total)}
    </nav>
  );
}

/** The page's first stop for the keyboard. The styles show it only where there is a pager. */
export function SkipToPager(): ReactElement {
  const skip = (): void => document.querySelector<HTMLElement>('.pager button:last-child')?.focus();
  return (
    <button type="button" className="skip" onClick={skip}>
      Skip to the pager
    </button>
  );
}

interface PagedCardProps {
  readonly page: Page<unknown>;
  readonly heading?: ReactNode;
  readonly children: ReactNode;
}

/** A list with a pager above and below it. */
export function PagedCard({ page, heading, children }: PagedCardProps): ReactElement {
  const { settings, change } = useAddress();
  const { offset, total } = page;
  // The list may shrink under a later page.
  useEffect(() => {
    if (offset === 0 || offset < total || settings.offset !== `${offset}`) return;
    change({ offset: `${Math.max(0, Math.ceil(total / PAGE_ITEMS) - 1) * PAGE_ITEMS}` }, { replaces: true });
  });
  return (
    <section className="card list">
      {total > 0 && (
        <header>
          {heading}
          <Pager page={page} />
        </header>
      )}
      {children}
      <Pager page={page} isBelow />
    </section>
  );
}
