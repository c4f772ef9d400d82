import { type ReactElement, useLayoutEffect, useState } from 'react';

const STORED_AS = 'thrift-theme';

const systemTheme = (): string => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');

/** Storage throws where the browser blocks site data. The choice then lasts for this visit. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** The page follows the system until the other theme is chosen, and again once the system's is. */
export function ThemeButton(): ReactElement {
  const [chosen, setChosen] = useState(() => withStorage((storage) => storage.getItem(STORED_AS)) ?? '');
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen;
    withStorage((storage) => storage.setItem(STORED_AS, chosen));
  }, [chosen]);

  const flip = (): void => {
    const next = (chosen || systemTheme()) === 'dark' ? 'light' : 'dark';
    setChosen(next === systemTheme() ? '' : next);
  };
  return (
    <button type="button" className="quiet icon" title="Switch between light and dark" onClick={flip}>
      <svg viewBox="0 0 20 20" width={18} height={18} aria-hidden="true">
        <circle cx="10" cy="10" r="7.25" fill="none" stroke="currentColor" strokeWidth="1.5" />
        <path d="M10 3a7 7 0 0 1 0 14z" fill="currentColor" />
      </svg>
    </button>
  );
}
