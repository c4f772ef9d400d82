import { createContext, type ReactElement, useContext, useMemo } from 'react';
import { errorMessage } from '../../base/errors.js';
import type { Edit } from '../owner.js';
import type { Panel } from '../panel.js';
import type { Narrowing } from '../views.js';

/** What the frame gives to the view or dialog inside it. */
export interface Shell {
  panel: Panel;
  /** Changes when a file behind the panel does, and each minute, so that "5m ago" stays true. */
  revision: string;
  now: number;
  narrowing: Narrowing;
  /** Narrows every view to the project, and shows its overview. */
  showProject(project: string): void;
  /** Edits that were left unsaved, by memory. */
  drafts: Map<string, Edit>;
  hasColour: boolean;
  /** The room inside the frame. */
  width: number;
  height: number;
  /** False while a dialog has the keyboard. */
  isActive: boolean;
  /** Shows a dialog in place of the view. */
  open(dialog: ReactElement): void;
  /** Shows a one-line prompt below the view. */
  ask(prompt: ReactElement): void;
  close(): void;
  /** Makes a change, and reports the message that it returns or the error that it throws. False if it threw. */
  attempt(change: () => string): boolean;
}

export const ShellContext = createContext<Shell | undefined>(undefined);

export function useShell(): Shell {
  return useContext(ShellContext) as Shell;
}

/** Reads from the model when the files, the narrowing or `key` change, not on every key press. */
export function useRead<Data>(read: (panel: Panel) => Data, key = ''): { data?: Data; error?: string } {
  const { panel, revision, narrowing } = useShell();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `revision` and `key` stand for all that `read` depends on
  return useMemo(() => tryReading(() => read(panel)), [panel, revision, narrowing.project, narrowing.since, key]);
}

export function tryReading<Data>(read: () => Data): { data?: Data; error?: string } {
  try {
    return { data: read() };
  } catch (error) {
    return { error: errorMessage(error) };
  }
}

export function clamp(value: number, highest: number): number {
  return Math.max(0, Math.min(value, highest));
}

/** The next of the values that a key steps through. */
export function after<Value>(current: Value, values: readonly Value[]): Value | undefined {
  return values[(values.indexOf(current) + 1) % values.length];
}
