// What follows a tool's result: text of Thrift's that the agent fetched itself is counted, and rules go ahead of it.
import path from 'node:path';
import { ContextLog } from '../accounting/ledger/context-log.js';
import { chargeSchema, thriftToolOf } from '../accounting/ledger/overhead.js';
import { isObject } from '../base/values.js';
import { realPath } from '../disk/files.js';
import { isInside, portablePath } from '../disk/paths.js';
import { findProject } from '../disk/project.js';
import { lineFingerprints } from '../memory/recall/held.js';
import { countTokens } from '../text/tokens.js';
import { type Activity, activityAfterCommand, activityAfterRead } from './activities.js';
import { contextLogFileOf, type HookContext, inContext, launchFolder } from './context.js';
import type { HookCall, HookReply } from './hook.js';
import { pushFor } from './push.js';

export const TOOL_HOOK = 'tool-context';

const TOPICS_FOLDER = /\.thrift[\\/](local[\\/])?topics\b/;
/** The other files that hooks draw on. */
const NOTES = /^(memory\.md$|memory\/)|(^|\/)\.thrift\//i;
/** Commands that print what a file says, rather than its name or its history. */
const READER = /(?:^|[;&|(\s])(?:cat|head|tail|sed|awk|grep|rg|bat|nl|less|more)\s/;

const textAt = (value: unknown, key: string): string =>
  isObject(value) && typeof value[key] === 'string' ? value[key] : '';

/** Most calls lead to nothing new, and find that out here without loading the index. */
function pushOnce(
  call: HookCall,
  activityOf: (done: ReadonlySet<string>) => Activity | undefined,
): HookReply | undefined {
  const file = contextLogFileOf(call);
  if (!file || !activityOf(new ContextLog(file).done)) return undefined;
  return inContext(call, TOOL_HOOK, (context) => {
    const activity = activityOf(context.log.done);
    if (!activity) return undefined;
    const { names, task, accepts } = activity;
    context.log.add({ done: names });
    return pushFor(context, { task, accepts, floor: accepts ? 'any' : 'normal' });
  });
}

function noteOpened({ call, log, netChange }: HookContext, text: string, chargedText: string): undefined {
  // One command can match two handlers.
  if (call.input.toolUseId && !log.isFirst(`call:${call.input.toolUseId}`)) return;
  log.add({ held: lineFingerprints(text) });
  const tokens = countTokens(chargedText);
  netChange.charge('topics', tokens);
  log.add({ topicTokens: tokens });
}

export function afterRead(call: HookCall): HookReply | undefined {
  const { toolInput, toolResponse, cwd, toolName } = call.input;
  const given = textAt(toolInput, 'file_path');
  const [root, absolute] = [findProject(launchFolder(call)).path, realPath(path.resolve(cwd, given))];
  if (given === '' || !isInside(root, absolute)) return undefined;
  const file = portablePath(root, absolute);
  if (!NOTES.test(file)) return pushOnce(call, (done) => activityAfterRead(file, done));

  const text = textAt(isObject(toolResponse) ? toolResponse.file : undefined, 'content');
  const numbered = text.split('\n').map((line, at) => `${at + 1}\t${line}`);
  const asSent = [toolName, JSON.stringify(toolInput), ...numbered].join('\n');
  return inContext(call, TOOL_HOOK, (context) => noteOpened(context, text, TOPICS_FOLDER.test(file) ? asSent : ''));
}

export function afterCommand(call: HookCall): HookReply | undefined {
  const { toolInput, toolResponse, toolName } = call.input;
  const command = textAt(toolInput, 'command');
  if (TOPICS_FOLDER.test(command) && READER.test(command)) {
    const text = textAt(toolResponse, 'stdout');
    inContext(call, TOOL_HOOK, (context) =>
      noteOpened(context, text, [toolName, JSON.stringify(toolInput), text].join('\n')),
    );
  }
  return pushOnce(call, (done) => activityAfterCommand(command, done));
}

export function afterToolSearch(call: HookCall): HookReply | undefined {
  const { toolResponse, toolInput, toolName } = call.input;
  const matches = isObject(toolResponse) && Array.isArray(toolResponse.matches) ? toolResponse.matches.map(String) : [];
  const own = matches.filter(thriftToolOf);
  if (own.length === 0) return undefined;
  return inContext(call, TOOL_HOOK, ({ netChange, log }) => {
    for (const name of own) chargeSchema(netChange, log, call, thriftToolOf(name) as string);
    const exchange = countTokens([toolName, textAt(toolInput, 'query'), ...matches].join('\n'));
    netChange.charge('tool', Math.round((exchange * own.length) / matches.length));
    return undefined;
  });
}
