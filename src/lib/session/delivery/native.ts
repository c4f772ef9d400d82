// A topic of which the client has a copy among its own scoped rules is left to the client, lest it be loaded twice.
import path from 'node:path';
import { sum } from '../../base/values.js';
import { lineFingerprints } from '../../memory/recall/held.js';
import { countTokens } from '../../text/tokens.js';
import { hasNativeCopy } from '../../topics/native.js';
import type { HookContext } from '../context.js';
import { matchPaths } from './by-path.js';
import type { Occasion } from './decide.js';
import type { Holding, Topic } from './topic.js';

/** The client's label around a rule, with its path. */
const LABEL_TOKENS = 35;

/** The holding with those topics in it. One that the client has just loaded is noted and charged. */
export function leavingToClient(
  context: HookContext,
  topics: readonly Topic[],
  holding: Holding,
  occasion: Occasion,
): Holding {
  // A command cannot wait for a file to be opened.
  if (occasion.kind === 'command') return holding;
  const { call, root, log, netChange } = context;
  if (call.client.instructions.loadsRulesOnlyAtRead && call.input.tool?.kind !== 'read') return holding;
  const copied = topics.filter(
    (topic) => topic.paths && hasNativeCopy(call.client, root, path.join(root, topic.folder), topic.path),
  );
  const loaded = copied.filter(
    (topic) => occasion.kind === 'files' && !holding.whole.has(topic.path) && matchPaths(topic, occasion.files),
  );
  if (loaded.length > 0) {
    const topicTokens = sum(loaded, ({ text }) => LABEL_TOKENS + countTokens(text));
    log.add({ held: loaded.flatMap(({ text }) => lineFingerprints(text)), topicTokens });
    netChange.charge('topics', topicTokens);
  }
  return { ...holding, whole: new Set([...holding.whole, ...copied.map((topic) => topic.path)]) };
}
