import { emitKeypressEvents, type Interface, type Key } from 'node:readline';
import { useStdin } from 'ink';
import { createContext, useContext, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';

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

/** How long Esc waits to see whether it starts another key's sequence. */
const TIMING = { escapeCodeTimeout: 30 };

function pressOf({ name, sequence = '', ctrl, meta, shift }: Key): Press {
  if (name === 'enter' || !/\p{Cc}/u.test(sequence)) return { text: sequence };
  if (name?.length === 1 && (ctrl || meta)) return { name: `${ctrl ? 'ctrl' : 'alt'}+${name}`, text: '' };
  return { name: name === 'tab' && shift ? 'shift+tab' : (name ?? 'unknown'), text: '' };
}

/** Node tells keys apart where Ink's `useInput` gives those that arrive together as one text, and Backspace as Delete. */
function usePresses(onPress: (press: Press) => void): void {
  const { stdin, setRawMode } = useStdin();
  const emit = useEffectEvent(onPress);
  useEffect(() => {
    let pasted: string | undefined;
    const onKey = (_text: unknown, key: Key): void => {
      if (key.name === 'paste-start') pasted = '';
      else if (key.name === 'paste-end') {
        emit({ text: pasted ?? '', isPasted: true });
        pasted = undefined;
      } else if (pasted === undefined) emit(pressOf(key));
      else pasted += key.sequence;
    };
    setRawMode(true);
    emitKeypressEvents(stdin, TIMING as unknown as Interface);
    stdin.on('keypress', onKey);
    return () => {
      stdin.off('keypress', onKey);
      setRawMode(false);
    };
  }, [stdin, setRawMode]);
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
  usePresses((press) => {
    queue.push(press);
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
  const steps = { down: 1, j: 1, pagedown: pageRows, end: Number.POSITIVE_INFINITY };
  const stepsBack = { up: -1, k: -1, pageup: -pageRows, home: Number.NEGATIVE_INFINITY };
  return Object.fromEntries(Object.entries({ ...steps, ...stepsBack }).map(([key, by]) => [key, () => move(by)]));
}

/** Keys for a component that provides `KeyboardContext` itself. */
export function Keys({ bindings, isActive }: { readonly bindings: Bindings; readonly isActive: boolean }): null {
  useKeys(bindings, isActive);
  return null;
}
