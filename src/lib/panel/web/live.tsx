import { createContext, type ReactElement, type ReactNode, useContext, useEffect, useState } from 'react';
import { errorMessage } from '../../base/errors.js';
import { type Change, ping, request, send, UNREACHABLE } from './api.js';

const POLL_MS = 1000;
const NOTICE_MS = 4000;

interface Live {
  /** Changes when a file behind the panel does, and each minute, so that "5m ago" stays true. */
  revision: string;
  isOnline: boolean;
  /** Announces how a change ended, in the server's words unless `done` is given, and shows its effect at once. */
  apply(change: Change, done?: string): Promise<void>;
  /** The same for a dialog, which shows a refusal itself. */
  attempt(change: Change, done?: string, cancelled?: AbortSignal): Promise<void>;
}

const LiveContext = createContext<Live | undefined>(undefined);

export function useLive(): Live {
  return useContext(LiveContext) as Live;
}

export function LiveProvider({ children }: { readonly children: ReactNode }): ReactElement {
  const [files, setFiles] = useState<string | null>('');
  const [changeCount, setChangeCount] = useState(0);
  const [notice, setNotice] = useState<{ text: string; isError: boolean }>();

  useEffect(() => {
    let timer: number;
    const poll = async (): Promise<void> => {
      if (!document.hidden) {
        const reply = await ping().catch(() => undefined);
        setFiles(reply ? `${reply.revision}@${Math.floor(Date.now() / 60_000)}` : null);
      }
      timer = window.setTimeout(poll, POLL_MS);
    };
    void poll();
    return () => window.clearTimeout(timer);
  }, []);

  useEffect(() => {
    const timer = notice && window.setTimeout(() => setNotice(undefined), NOTICE_MS * (notice.isError ? 3 : 1));
    return () => window.clearTimeout(timer);
  }, [notice]);

  const attempt: Live['attempt'] = async (change, done, cancelled) => {
    const reply = await send<{ done: string }>(change, cancelled).finally(() => setChangeCount((count) => count + 1));
    setNotice({ text: done ?? reply.done, isError: false });
  };
  const apply: Live['apply'] = (change, done) =>
    attempt(change, done).catch((error: unknown) => setNotice({ text: errorMessage(error), isError: true }));

  return (
    <LiveContext value={{ revision: `${files}#${changeCount}`, isOnline: files !== null, apply, attempt }}>
      {children}
      <div className="notices" role="status">
        {notice && <p className={notice.isError ? 'notice error' : 'notice'}>{notice.text}</p>}
      </div>
    </LiveContext>
  );
}

export interface Loaded<Data> {
  data?: Data;
  error?: string;
}

export type Query = Readonly<Record<string, string | number | readonly string[]>>;

/**
 * The latest answer from a `/page` route. The last one stays on show while the next loads, unless it is about
 * another project, period or conversation, or the next one failed to come for other filters.
 */
export function useView<Data>(name: string, query: Query = {}): Loaded<Data> {
  const { revision } = useLive();
  const [loaded, setLoaded] = useState<Loaded<Data> & { key?: string; path?: string; subject?: string }>({});
  const [isLoading, setLoading] = useState(false);
  const pairs = Object.entries(query).flatMap(([key, values]) => [values].flat().map((value) => [key, `${value}`]));
  const path = `/page/${name}?${new URLSearchParams(pairs)}`;
  const key = `${revision} ${path}`;
  const subject = JSON.stringify([query.project, query.period, query.conversation]);

  // One request at a time: a slow answer must not be overtaken for ever by files that keep changing.
  useEffect(() => {
    if (isLoading || loaded.key === key) return;
    setLoading(true);
    request<Data>(path)
      .then(
        (data) => setLoaded({ key, path, subject, data }),
        (error: unknown) =>
          setLoaded((last) => ({
            key,
            path,
            subject,
            data: last.path === path ? last.data : undefined,
            error: errorMessage(error),
          })),
      )
      .finally(() => setLoading(false));
  }, [isLoading, loaded.key, key, path, subject]);

  if (loaded.subject !== subject) return {};
  // The page has one banner for a server that is gone.
  return { data: loaded.data, error: loaded.error === UNREACHABLE ? undefined : loaded.error };
}
