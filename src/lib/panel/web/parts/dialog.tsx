import { type ReactElement, type ReactNode, useEffect, useId, useRef } from 'react';

interface DialogProps {
  readonly title: string;
  /** The label of the button that goes ahead. */
  readonly action: string;
  readonly isDangerous?: boolean;
  /** The dialog stays open if this gives false. */
  readonly onAction: () => unknown;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** The browser's own modal, which traps focus, closes on Escape and gives focus back. */
export function Dialog({ title, action, isDangerous, onAction, onClose, children }: DialogProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <form
        onSubmit={async (event) => {
          event.preventDefault();
          if ((await onAction()) !== false) dialog.current?.close();
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" className={isDangerous ? 'danger' : 'primary'}>
            {action}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
