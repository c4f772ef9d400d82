export const UNREACHABLE = 'The panel does not answer. Start it again with "thrift panel serve".';

/** Throws the server's own message when it refuses. */
export async function request<Reply>(path: string, init?: RequestInit): Promise<Reply> {
  const response = await fetch(path, init).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const reply: unknown = await response.json();
  if (!response.ok) throw new Error((reply as { message: string }).message);
  return reply as Reply;
}

function send(method: string, path: string, body: object): Promise<unknown> {
  return request(`/api/${path}`, {
    method,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
}

const memory = (id: string): string => `memory/${encodeURIComponent(id)}`;
const agent = (id: string): string => `agent/${encodeURIComponent(id)}`;

/** Each names the state it wants. A toggle could undo what another process has just done. */
export const changes = {
  setKillSwitch: (on: boolean): Promise<unknown> => send('POST', 'killswitch', { on, confirm: true }),
  setPinned: (id: string, pinned: boolean): Promise<unknown> => send('POST', `${memory(id)}/pin`, { pinned }),
  setDisabled: (id: string, disabled: boolean): Promise<unknown> => send('POST', `${memory(id)}/disable`, { disabled }),
  edit: (id: string, text: string, textHash: string): Promise<unknown> =>
    send('POST', `${memory(id)}/edit`, { text, textHash }),
  prune: (id: string): Promise<unknown> => send('DELETE', memory(id), { confirm: true }),
  setBudget: (id: string, budget: number | null): Promise<unknown> => send('POST', `${agent(id)}/budget`, { budget }),
  setMuted: (id: string, disabled: boolean): Promise<unknown> => send('POST', `${agent(id)}/mute`, { disabled }),
};
