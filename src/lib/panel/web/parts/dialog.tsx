import { type ReactElement, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { errorMessage } from '../../../base/errors.js';
import { Fault } from './basics.js';

interface DialogProps {
  readonly title: string;
  /** The label of the button that goes ahead. */
  readonly action: string;
  readonly isDangerous?: boolean;
  /** If it throws, the dialog stays open and says why. `cancelled` fires when the dialog is closed meanwhile. */
  readonly onAction: (cancelled: AbortSignal) => Promise<unknown>;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** The browser's own modal, which traps focus, closes on Escape and gives focus back. */
export function Dialog({ title, action, isDangerous, onAction, onClose, children }: DialogProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [closing] = useState(() => new AbortController());
  const [isWaiting, setWaiting] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  useEffect(() => dialog.current?.showModal(), []);

  const close = (): void => {
    closing.abort();
    dialog.current?.close();
  };
  const act = async (): Promise<void> => {
    setWaiting(true);
    try {
      await onAction(closing.signal);
      close();
    } catch (error) {
      setRefusal(errorMessage(error));
      setWaiting(false);
    }
  };
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onCancel={() => closing.abort()} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!isWaiting) void act();
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        <Fault message={refusal} />
        <footer>
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" className={isDangerous ? 'danger' : 'primary'} aria-disabled={isWaiting}>
            {action}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
