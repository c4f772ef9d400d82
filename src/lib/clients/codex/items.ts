// The items of a Codex conversation: messages, calls and their outputs.
import { parseJsonObject, textOf } from '../../base/values.js';
import { listEntries, type SessionEvent, serverOf, toolCallEvents } from '../contents-format.js';
import { listAt, stringsOf, textAt, valueAt } from '../settings.js';

const PATCHED_FILE = /\*\*\* (?:Add File|Update File|Delete File|Move to): (.+?)(?=\\n|$)/gm;
const SCRIPTED_COMMAND = /\bcmd["']?\s*:\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`)/g;
const SHELL_TOOLS = ['shell', 'shell_command', 'exec_command', 'local_shell'];

/** Older versions do not say what kind a message's part is, and then its opening tells. */
const OPENINGS: [RegExp, string][] = [
  [/^(# AGENTS\.md instructions|<user_instructions>)/, 'agents_md.instructions'],
  [/^<skills_instructions>/, 'host_skills.instructions'],
  [/^<skill>/, 'skills.selected_skill_instructions'],
  [/^<(environment_context|turn_aborted|subagent_notification)>/, 'notice'],
];

function withListing(
  text: string,
  list: string,
  listingOf: (name: string, text: string) => SessionEvent | undefined,
): SessionEvent[] {
  const entries = listEntries(list.replace(/\n(#|<\/).*/s, ''));
  const listed = entries.flatMap((entry) => listingOf(entry.name, entry.text) ?? []);
  const rest = listed.reduce((left, event) => ('text' in event ? left.replace(event.text, '') : left), text);
  return [...listed, { kind: 'loaded', of: 'notice', text: rest }];
}

function partEvents(kind: string, text: string): SessionEvent[] {
  switch (kind) {
    case 'user.text':
      return [{ kind: 'loaded', of: 'message', text }];
    case 'model.base_instructions':
      return [{ kind: 'loaded', of: 'system', text }];
    case 'agents_md.instructions':
      return [{ kind: 'loaded', of: 'instructions', name: 'AGENTS.md', text }];
    case 'compaction.summary':
      return [{ kind: 'loaded', of: 'summary', text }];
    case 'hooks.additional_context':
      return [{ kind: 'hook-output', moment: 'other', text }];
    case 'skills.selected_skill_instructions': {
      const name = /<name>([^<]*)</.exec(text)?.[1] ?? '';
      return [
        { kind: 'use', of: 'skill', name },
        { kind: 'loaded', of: 'skill', name, text },
      ];
    }
    case 'host_skills.instructions':
      return withListing(text, text.split('### Available skills\n')[1] ?? '', (name, entry) => {
        return { kind: 'listing', of: 'skill', name, text: entry };
      });
    case 'tools.deferred_namespaces':
      return withListing(text, text, (namespace, entry) => {
        const name = serverOf(namespace);
        return name ? { kind: 'listing', of: 'mcp-instructions', name, text: entry } : undefined;
      });
    default:
      return [{ kind: 'loaded', of: 'notice', text }];
  }
}

function messageEvents(item: unknown): SessionEvent[] {
  const kinds = stringsOf(valueAt(item, 'internal_chat_message_metadata_passthrough', 'content_item_kinds'));
  const usual = valueAt(item, 'role') === 'user' ? 'user.text' : 'notice';
  return listAt(item, 'content').flatMap((part, index) => {
    const text = textAt(part, 'text');
    const kind = kinds[index] ?? OPENINGS.find(([opening]) => opening.test(text))?.[1] ?? usual;
    return text ? partEvents(kind, text) : [];
  });
}

function patchEvents(id: string, patch: string): SessionEvent[] {
  const paths = [...patch.matchAll(PATCHED_FILE)].map(([, file = '']) => file.trim());
  return paths.length > 0 ? toolCallEvents({ id, tool: 'apply_patch', action: 'edit', paths }) : [];
}

function otherCallEvents(id: string, tool: string): SessionEvent[] {
  const name = serverOf(tool);
  const call = toolCallEvents({ id, tool, action: 'other', paths: [] });
  return name ? [...call, { kind: 'use', of: 'mcp', name }] : call;
}

/** The default model calls its tools from a script. Only what the script spells out is seen. */
function scriptEvents(id: string, script: string): SessionEvent[] {
  const commands = [...script.matchAll(SCRIPTED_COMMAND)].flatMap(([, json, single, template]) => {
    const command = single ?? template ?? (textAt(parseJsonObject(`{"it":"${json}"}`), 'it') || json);
    return toolCallEvents({ id, tool: 'exec_command', action: 'command', paths: [], command });
  });
  const served = [...new Set(script.match(/\bmcp__\w+/g))].flatMap((tool) => otherCallEvents(id, tool));
  const events = [...commands, ...patchEvents(id, script), ...served];
  return events.length > 0 ? events : otherCallEvents(id, 'exec');
}

function callEvents(item: unknown): SessionEvent[] {
  const [id, namespace, name] = [textAt(item, 'call_id'), textAt(item, 'namespace'), textAt(item, 'name')];
  const tool = serverOf(namespace) ? `${namespace.replace(/__$/, '')}__${name}` : name || 'local_shell';
  const input = parseJsonObject(textAt(item, 'arguments')) ?? valueAt(item, 'action');
  if (tool === 'exec') return scriptEvents(id, textAt(item, 'input'));
  if (tool === 'apply_patch') return patchEvents(id, textAt(item, 'input') || textAt(input, 'input'));
  if (tool === 'spawn_agent')
    return [...otherCallEvents(id, tool), { kind: 'use', of: 'agent', name: textAt(input, 'agent_type') || 'default' }];
  if (!SHELL_TOOLS.includes(tool)) return otherCallEvents(id, tool);
  const words = stringsOf(valueAt(input, 'cmd') ?? valueAt(input, 'command'));
  const command = (/^-(l?c|Command)$/.test(words[1] ?? '') ? words.slice(2) : words).join(' ');
  return toolCallEvents({ id, tool, action: 'command', paths: [], command, folder: textOf(valueAt(input, 'workdir')) });
}

export function isFromModel(item: unknown): boolean {
  return valueAt(item, 'role') === 'assistant' || /(^reasoning|_call)$/.test(textAt(item, 'type'));
}

export function itemEvents(item: unknown): SessionEvent[] {
  switch (textAt(item, 'type')) {
    case 'message':
      return isFromModel(item) ? [] : messageEvents(item);
    case 'additional_tools':
      return [{ kind: 'loaded', of: 'system', text: JSON.stringify(listAt(item, 'tools')) }];
    case 'web_search_call':
      return [{ kind: 'server-tool', tool: 'web_search' }];
    case 'agent_message':
      return [{ kind: 'tool-result', id: '', tool: 'sub-agents', text: JSON.stringify(listAt(item, 'content')) }];
    case 'tool_search_output':
      return [{ kind: 'tool-result', id: '', tool: 'tool_search', text: JSON.stringify(listAt(item, 'tools')) }];
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call':
      return callEvents(item);
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const parts = listAt(item, 'output').map((part) => textAt(part, 'text'));
      const images = listAt(item, 'output').filter((part) => valueAt(part, 'type') === 'input_image').length;
      const text = textAt(item, 'output') || parts.join('');
      return [{ kind: 'tool-result', id: textAt(item, 'call_id'), text, images }];
    }
    default:
      return [];
  }
}
