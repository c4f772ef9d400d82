// A topic of which the client has a copy among its own scoped rules is left to the client, lest it be loaded twice.
import path from 'node:path';
import { sum } from '../../base/values.js';
import type { Client } from '../../clients/client.js';
import type { ToolCall } from '../../clients/hook-format.js';
import { realPath } from '../../disk/files.js';
import { isInside } from '../../disk/paths.js';
import { lineFingerprints } from '../../memory/recall/held.js';
import { countTokens } from '../../text/tokens.js';
import { hasNativeCopy } from '../../topics/native.js';
import type { HookContext } from '../context.js';
import { matchPaths } from './by-path.js';
import type { Occasion } from './decide.js';
import type { Holding, Topic } from './topic.js';

/** The client's label around a rule, with its path. */
const LABEL_TOKENS = 35;
const PLAIN_CAT = /^\s*cat\s[^<>|;&*$]*$/;

function loadsRulesAt({ instructions }: Client, way: string): boolean {
  return (instructions.loadsRulesAt ?? ['read', 'edit']).some((one) => one === way);
}

const wayOf = (tool: ToolCall): string => (tool.kind === 'command' && PLAIN_CAT.test(tool.command) ? 'cat' : tool.kind);

/** Whether the client looks for rules and nested instruction files after this call. */
export const loadsRulesAfter = (client: Client, tool: ToolCall | undefined): boolean =>
  !!tool && loadsRulesAt(client, wayOf(tool));

function copiedAmong(client: Client, root: string, topics: readonly Topic[]): Topic[] {
  return topics.filter(
    (topic) => topic.paths && hasNativeCopy(client, root, path.join(root, topic.folder), topic.path),
  );
}

/** Those that a prompt only names. None for a client that may edit their files without loading them. */
export function leftToClient(client: Client, root: string, topics: readonly Topic[]): Set<string> {
  return new Set(loadsRulesAt(client, 'edit') ? copiedAmong(client, root, topics).map((topic) => topic.path) : []);
}

/** The holding with the topics that the client has just loaded, which are noted and charged. In doubt, it has not. */
export function leavingToClient(
  { call: { client, input }, root, state, netChange }: HookContext,
  topics: readonly Topic[],
  holding: Holding,
  occasion: Occasion,
): Holding {
  if (occasion.kind !== 'files') return { ...holding, leftToClient: leftToClient(client, root, topics) };
  if (!loadsRulesAfter(client, input.tool)) return holding;
  // No rule follows a file outside the folder in which the client was started.
  const files = occasion.files.filter((file) => isInside(realPath(input.launchFolder), path.join(root, file)));
  const matching = topics.filter((topic) => !holding.whole.has(topic.path) && matchPaths(topic, files));
  const loaded = copiedAmong(client, root, matching);
  if (loaded.length === 0) return holding;
  const topicTokens = sum(loaded, ({ text }) => LABEL_TOKENS + countTokens(text));
  state.add({ held: loaded.flatMap(({ text }) => lineFingerprints(text)), topicTokens });
  netChange.charge('topics', topicTokens);
  return { ...holding, whole: new Set([...holding.whole, ...loaded.map((topic) => topic.path)]) };
}
