// Finds what set a row off. The meter has only a hash of it, and the client's transcript has the words.
import { LRUCache } from 'lru-cache';
import { type Cause, hashOf } from '../../accounting/meter/grounds.js';
import type { ReadRow } from '../../accounting/meter/read-rows.js';
import { errorMessage } from '../../base/errors.js';
import { clientsWith, findClient } from '../../clients/registry.js';
import { readTranscript } from '../../conversations/sessions.js';
import { stampOf, statOrNothing } from '../../disk/files.js';
import { SESSION_HOOK } from '../../disk/hook-health.js';
import type { CauseView } from '../views.js';

const SHOWN_CHARACTERS = 4000;

/** A prompt or a command. */
interface Said {
  text: string;
  hash: string;
  isPrompt: boolean;
  at?: number;
}

/** A client may record a prompt with something before or after it, such as the editor's selection. */
function find(said: readonly Said[], { hash, characters = 0 }: Cause): string | undefined {
  const whole = said.find((each) => each.hash === hash);
  if (whole || characters === 0) return whole?.text;
  return said
    .filter(({ text }) => text.length > characters)
    .flatMap(({ text }) => [text.slice(0, characters), text.slice(-characters)])
    .find((part) => hashOf(part) === hash);
}

const shortened = (text: string): string =>
  text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;

/** Keeps what it read of the last few transcripts, since a live view asks again at every change of the meter. */
export class Causes {
  private readonly read = new LRUCache<string, Said[]>({ max: 8 });

  /** @param others the rows of its conversation, for a row that does not name the transcript itself. */
  of(row: ReadRow, others: () => readonly ReadRow[]): CauseView {
    const { cause, began, via = 'mcp', contextId, at } = row;
    if (cause?.kind === 'file') return { kind: 'file', text: cause.file };
    if (!cause && (began || via === SESSION_HOOK.agentId)) return { kind: 'start' };
    if (!cause && via !== 'mcp') return { kind: via === 'cli' || via === 'library' ? via : 'unknown' };

    const kind = cause?.kind ?? 'call';
    const client = findClient(row.client ?? '');
    if (client && !client.history) return { kind, missing: `Thrift does not read ${client.name}'s transcripts.` };
    const source = cause ? row : others().find((other) => other.contextId === contextId && other.transcript);
    if (!source?.transcript) return { kind, missing: 'No transcript is known for this conversation.' };
    try {
      const said = this.saidIn(source.transcript, source.client);
      if (!said) return { kind, missing: "The client's transcript is gone, and the meter keeps no prompt or command." };
      // What the agent wrote for a tool is not at hand, so the prompt that it was working on stands in.
      const text = cause?.hash
        ? find(said, cause)
        : said.findLast((each) => each.isPrompt && (each.at ?? at + 1) <= at)?.text;
      return text ? { kind, text: shortened(text) } : { kind, missing: "The client's transcript does not have it." };
    } catch (error) {
      return { kind, missing: `The client's transcript cannot be read: ${errorMessage(error)}` };
    }
  }

  private saidIn(path: string, clientId: string | undefined): Said[] | undefined {
    const [stats, client] = [statOrNothing(path), clientsWith('history').find(({ id }) => id === clientId)];
    if (!stats?.isFile()) return undefined;
    const key = `${path} ${stampOf(stats)}`;
    const known = this.read.get(key);
    if (known || !client) return known ?? [];
    const said: Said[] = [];
    for (const event of readTranscript(client, { path, sessionId: '' })) {
      const text = (event.kind === 'prompt' ? event.text : event.kind === 'tool-call' && event.command) || '';
      const at = event.kind === 'prompt' ? event.at : undefined;
      // A hook gets the whole message, with what an editor added to it.
      if (event.kind === 'prompt' && event.sent)
        said.push({ text: event.sent.trim(), hash: hashOf(event.sent), isPrompt: false });
      if (text) said.push({ text: text.trim(), hash: hashOf(text), isPrompt: event.kind === 'prompt', at });
    }
    this.read.set(key, said);
    return said;
  }
}
