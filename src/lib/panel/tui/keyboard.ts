import { type Key, useInput } from 'ink';
import { createContext, useContext, useLayoutEffect, useRef, useState } from 'react';

/** A key that types nothing has a name, such as `return` or `ctrl+u`. Typed or pasted text is given as `text`. */
export interface Press {
  name?: string;
  text: string;
  isPasted?: boolean;
}

interface Listener {
  onPress(press: Press): void;
  /** It edits text, and takes a run of typed characters at once. */
  takesText?: boolean;
}

export type Bindings = Readonly<Record<string, (() => unknown) | undefined>>;

/** What a terminal puts around pasted text, as Ink passes it on. */
const PASTE = { start: '[200~', end: '[201~' };
const NAMED_KEYS = [
  'upArrow',
  'downArrow',
  'leftArrow',
  'rightArrow',
  'pageUp',
  'pageDown',
  'home',
  'end',
  'return',
  'escape',
  'backspace',
] as const;
const NAMED_CHARACTERS: Readonly<Record<string, string>> = {
  '\r': 'return',
  '\t': 'tab',
  '\x7f': 'backspace',
  '\b': 'backspace',
};

function nameOf(input: string, key: Key): string | undefined {
  if (key.tab) return key.shift ? 'shift+tab' : 'tab';
  // Ink takes the byte that most terminals send for Backspace for Delete.
  if (key.delete) return 'backspace';
  const modifier = key.ctrl ? 'ctrl' : key.meta && 'alt';
  return NAMED_KEYS.find((name) => key[name]) ?? (modifier ? `${modifier}+${input}` : undefined);
}

/** Keys that were pressed while the panel was busy, or over a slow link, arrive as one text. */
function pressesOf(input: string, key: Key): Press[] {
  const name = nameOf(input, key);
  if (name) return [{ name, text: '' }];
  return [...input].map((text) => (NAMED_CHARACTERS[text] ? { name: NAMED_CHARACTERS[text], text: '' } : { text }));
}

function takeNext(queue: Press[], takesText: boolean): Press {
  const [first] = queue;
  if (!takesText || first?.name) return queue.shift() as Press;
  const end = queue.findIndex(({ name }) => name);
  return { text: queue.splice(0, end < 0 ? queue.length : end).reduce((text, press) => text + press.text, '') };
}

export const KeyboardContext = createContext(new Set<Listener>());

/**
 * Reads the keyboard for the whole panel, and returns the value for `KeyboardContext`. A key is handed out only
 * once the one before it has been drawn, so that `3`, `/`, `x` in quick succession each reach the right view.
 */
export function useKeyboard(beforeEachPress: () => void): Set<Listener> {
  const [{ listeners, queue }] = useState(() => ({ listeners: new Set<Listener>(), queue: [] as Press[] }));
  const state = useRef({ isPasting: false, isDrawing: false }).current;
  const [, redraw] = useState({});

  const handOut = (): void => {
    if (state.isDrawing || queue.length === 0) return;
    state.isDrawing = true;
    const press = takeNext(
      queue,
      [...listeners].some(({ takesText }) => takesText),
    );
    beforeEachPress();
    for (const { onPress } of [...listeners]) onPress(press);
    redraw({});
  };
  useLayoutEffect(() => {
    state.isDrawing = false;
    const next = setImmediate(handOut);
    return () => clearImmediate(next);
  });
  useInput((input, key) => {
    if (input === PASTE.start || input === PASTE.end) state.isPasting = input === PASTE.start;
    else if (state.isPasting) queue.push({ text: input, isPasted: true });
    else for (const press of pressesOf(input, key)) queue.push(press);
    handOut();
  });
  return listeners;
}

function useListener(listener: Listener, isActive: boolean): void {
  const listeners = useContext(KeyboardContext);
  useLayoutEffect(() => {
    if (isActive) listeners.add(listener);
    return () => void listeners.delete(listener);
  });
}

export function useTyping(onPress: Listener['onPress']): void {
  useListener({ onPress, takesText: true }, true);
}

/** Binds single keys. Pasted text matches none, so it cannot delete or confirm anything. */
export function useKeys(bindings: Bindings, isActive = true): void {
  const onPress = ({ name, text, isPasted }: Press): unknown => !isPasted && bindings[name ?? text]?.();
  useListener({ onPress }, isActive);
}

export function movementKeys(move: (by: number) => void, pageRows: number): Bindings {
  const steps = { downArrow: 1, j: 1, pageDown: pageRows, end: Number.POSITIVE_INFINITY };
  const stepsBack = { upArrow: -1, k: -1, pageUp: -pageRows, home: Number.NEGATIVE_INFINITY };
  return Object.fromEntries(Object.entries({ ...steps, ...stepsBack }).map(([key, by]) => [key, () => move(by)]));
}

/** Keys for a component that provides `KeyboardContext` itself. */
export function Keys({ bindings, isActive }: { readonly bindings: Bindings; readonly isActive: boolean }): null {
  useKeys(bindings, isActive);
  return null;
}
