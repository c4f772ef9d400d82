import type { ReactElement, ReactNode } from 'react';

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
