import { type ReactElement, useMemo, useState } from 'react';
import { movementKeys, useKeys } from '../keyboard.js';
import { type Hint, Pane, useRoom } from '../lines.js';
import { clamp, useShell } from '../shell.js';
import type { Line } from '../text.js';

const SCROLL_HINT: Hint = ['↑↓', 'scroll'];

/** A pane that scrolls if its lines do not fit. */
export function ScrollPane({
  lines,
  hints,
}: {
  readonly lines: readonly Line[];
  readonly hints: readonly Hint[];
}): ReactElement {
  const { isActive } = useShell();
  const [wantedTop, setTop] = useState(0);
  const room = useRoom([SCROLL_HINT, ...hints]);
  const lastTop = lines.length - room;
  useKeys(
    movementKeys((by) => setTop((top) => clamp(clamp(top, lastTop) + by, lastTop)), room),
    isActive,
  );
  return <Pane lines={lines.slice(clamp(wantedTop, lastTop))} hints={lastTop > 0 ? [SCROLL_HINT, ...hints] : hints} />;
}

/** All of one memory or receipt. */
export function Reader({ linesAt }: { readonly linesAt: (width: number) => Line[] }): ReactElement {
  const { width, close } = useShell();
  useKeys({ escape: close, return: close, q: close });
  return <ScrollPane lines={useMemo(() => linesAt(width), [linesAt, width])} hints={[['esc', 'back']]} />;
}
