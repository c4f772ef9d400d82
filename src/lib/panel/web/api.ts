import { ThriftError } from '../../base/errors.js';
import type { BulkAction, Shown } from '../views.js';

export const UNREACHABLE = 'The panel does not answer. Start it again with "thrift panel serve".';

const PATIENCE_MS = 3000;
const ANSWER_MS = 15_000;

/** Throws the server's own code and message when it refuses. */
export async function request<Reply>(path: string, init?: RequestInit, whenSilent = UNREACHABLE): Promise<Reply> {
  const response = await fetch(path, init).catch(() => {
    throw new Error(whenSilent);
  });
  const reply: unknown = await response.json();
  if (response.ok) return reply as Reply;
  const { error, message } = reply as { error: string; message: string };
  throw new ThriftError(error, message);
}

/** A suspended server still accepts connections, so only a time limit tells that it is gone. */
export function ping(whenSilent?: string): Promise<{ revision: string }> {
  return request('/page/revision', { signal: AbortSignal.timeout(PATIENCE_MS) }, whenSilent);
}

export type Change = readonly [method: string, path: string, body: object];

/** A request cannot be taken back, so it is sent only once the server has shown that it is answering. */
export async function send<Reply>([method, path, body]: Change, cancelled?: AbortSignal): Promise<Reply> {
  await ping('The panel does not answer, so nothing was changed.');
  cancelled?.throwIfAborted();
  const headers = { 'content-type': 'application/json' };
  const init = { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(ANSWER_MS) };
  return request(path, init, 'The panel stopped answering. The change was sent, and may still take effect.');
}

const bare = (shown: readonly Shown[]): Shown[] => shown.map(({ id, textHash }) => ({ id, textHash }));
const agent = (id: string, action: string): string => `/api/agent/-/${action}?${new URLSearchParams({ id })}`;

/** Each names the state it wants. A toggle could undo what another process has just done. */
export const changes = {
  setKillSwitch: (on: boolean): Change => ['POST', '/api/killswitch', { on, confirm: true }],
  setBudget: (id: string, budget: number | null): Change => ['POST', agent(id, 'budget'), { budget }],
  setMuted: (id: string, disabled: boolean): Change => ['POST', agent(id, 'mute'), { disabled }],
  switchProject: (project: string, off: boolean): Change => ['POST', '/page/projects/switch', { project, off }],
  changeAll: (shown: readonly Shown[], action: BulkAction, expires?: string): Change => [
    'POST',
    '/page/memories/change',
    { memories: bare(shown), action, expires },
  ],
  edit: (shown: Shown, text: string, refuseDuplicate: boolean): Change => [
    'POST',
    '/page/memories/edit',
    { ...shown, text, refuseDuplicate },
  ],
  undo: (removal?: string): Change => ['POST', '/page/memories/undo', { removal }],
  keep: (id: string): Change => ['POST', '/page/review/keep', { id }],
  merge: (pair: readonly Shown[], text: string): Change => [
    'POST',
    '/page/review/merge',
    { memories: bare(pair), text },
  ],
};
