import { useEffect, useRef } from 'react';

/** When a change removes the control that had the focus, this gives it to the row that is now in that place. */
export function useKeptFocus(rowSelector: string): void {
  const last = useRef<{ control?: Element; row: number }>({ row: 0 });
  useEffect(() => {
    const note = ({ target }: FocusEvent): void => {
      const control = target as Element;
      const row = [...document.querySelectorAll(rowSelector)].findIndex((each) => each.contains(control));
      last.current = { control, row: row < 0 ? last.current.row : row };
    };
    document.addEventListener('focusin', note);
    return () => document.removeEventListener('focusin', note);
  }, [rowSelector]);

  useEffect(() => {
    const { control, row } = last.current;
    const isLost = control?.checkVisibility({ visibilityProperty: true }) === false;
    if (!isLost || ![document.body, control].includes(document.activeElement ?? document.body)) return;
    const rows = document.querySelectorAll(rowSelector);
    const place = rows[Math.min(row, rows.length - 1)] ?? document.querySelector('main');
    place?.querySelector<HTMLElement>('input, button')?.focus({ preventScroll: true });
  });
}
