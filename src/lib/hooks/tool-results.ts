// What follows a tool's result: text of Thrift's that the agent fetched itself is counted, and rules go ahead of it.
import path from 'node:path';
import type { ToolCall } from '../clients/hook-format.js';
import { realPath } from '../disk/files.js';
import { isInside, portablePath } from '../disk/paths.js';
import { findProject } from '../disk/project.js';
import { lineFingerprints } from '../memory/recall/held.js';
import { type Activity, activityAfterCommand, activityAfterRead } from '../session/activities.js';
import { contextFileOf, type HookContext, inContext } from '../session/context.js';
import { ContextState } from '../session/context-state.js';
import { deliver } from '../session/deliver.js';
import { filesTouchedBy } from '../session/delivery/shell-files.js';
import { chargeSchema } from '../session/opening.js';
import { openedTopics } from '../session/row-grounds.js';
import { countTokens } from '../text/tokens.js';
import type { HookCall, HookReply } from './hook.js';
import { joinReplies } from './output.js';
import { afterFiles, TOOL_HOOK } from './triggers.js';

const TOPICS_FOLDER = /\.thrift[\\/](local[\\/])?topics\b/;
/** The other files that hooks draw on. */
const NOTES = /^(memory\.md$|memory\/)|(^|\/)\.thrift\//i;
/** Commands that print what a file says, rather than its name or its history. */
const READER = /(?:^|[;&|(\s])(?:cat|head|tail|sed|awk|grep|rg|bat|nl|less|more)\s/;

const exchangeOf = ({ name, input }: ToolCall, result: string): string =>
  [name, JSON.stringify(input), result].join('\n');

/** Most calls lead to nothing new, and find that out here without loading the index. */
function pushOnce(
  call: HookCall,
  activityOf: (state: ContextState) => Activity | undefined,
  preceding: HookReply | undefined,
): HookReply | undefined {
  const file = contextFileOf(call);
  if (!file || !activityOf(new ContextState(file))) return undefined;
  return inContext(call, TOOL_HOOK, (context) => {
    const activity = activityOf(context.state);
    if (!activity) return undefined;
    const { change, task, about, accepts } = activity;
    context.state.add(change);
    context.precedingText = preceding?.context ?? '';
    return deliver(context, {
      occasion: about && { kind: 'activity', about },
      ask: { task, accepts, floor: accepts ? 'any' : 'normal' },
    });
  });
}

function noteOpened(
  { call, state, netChange, root }: HookContext,
  text: string,
  chargedText: string,
  files: readonly string[],
): undefined {
  // In the wiring of 0.1.0, one command can match two handlers.
  if (call.input.tool?.id && !state.addNew('chargedCalls', call.input.tool.id)) return;
  state.add({ held: lineFingerprints(text) });
  const tokens = countTokens(chargedText);
  netChange.charge('topics', tokens);
  state.add({ topicTokens: tokens });
  netChange.grounds.topics = openedTopics(state, root, files);
}

export function afterRead(call: HookCall, tool: ToolCall<'read'>): HookReply | undefined {
  const { cwd, launchFolder } = call.input;
  const [root, absolute] = [findProject(launchFolder).path, realPath(path.resolve(cwd, tool.file))];
  // A superproject's topics lie outside.
  if (tool.file === '' || !(isInside(root, absolute) || TOPICS_FOLDER.test(absolute))) return undefined;
  const file = portablePath(root, absolute);
  if (!NOTES.test(file)) {
    const byFile = afterFiles(call, [tool.file]);
    return joinReplies([byFile, pushOnce(call, (state) => activityAfterRead(file, state.readFolders), byFile)]);
  }

  const charged = TOPICS_FOLDER.test(file) ? exchangeOf(tool, tool.textAsSent()) : '';
  return inContext(call, TOOL_HOOK, (context) => noteOpened(context, tool.text, charged, [absolute]));
}

export function afterCommand(call: HookCall, tool: ToolCall<'command'>): HookReply | undefined {
  const { command, output } = tool;
  const files = filesTouchedBy(command, call.input.cwd);
  if (TOPICS_FOLDER.test(command) && READER.test(command))
    inContext(call, TOOL_HOOK, (context) => noteOpened(context, output, exchangeOf(tool, output), files));
  const byFile = afterFiles(call, files);
  return joinReplies([byFile, pushOnce(call, (state) => activityAfterCommand(command, state.activities), byFile)]);
}

export function afterSchemasLoaded(call: HookCall, tool: ToolCall<'load-schemas'>): HookReply | undefined {
  const { name, query, tools, thriftTools } = tool;
  if (thriftTools.length === 0) return undefined;
  return inContext(call, TOOL_HOOK, ({ netChange, state }) => {
    for (const own of thriftTools) chargeSchema(netChange, state, call, own);
    const exchange = countTokens([name, query, ...tools].join('\n'));
    netChange.charge('tool', Math.round((exchange * thriftTools.length) / tools.length));
    return undefined;
  });
}
