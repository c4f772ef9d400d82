// What Claude Code adds to a conversation by itself.
import { textOf } from '../../base/values.js';
import { type LoadedEvent, listEntries, type SessionEvent, serverOf } from '../contents-format.js';
import { listAt, stringsOf, textAt, valueAt } from '../settings.js';

const MOMENTS: Record<string, 'start' | 'prompt'> = { SessionStart: 'start', UserPromptSubmit: 'prompt' };

const loaded = (of: LoadedEvent['of'], text: string, name?: string): SessionEvent => ({
  kind: 'loaded',
  of,
  text,
  name,
});

/** One context's attachments. A compaction starts another. */
export class Attachments {
  /** A hook that answers in JSON is recorded twice: first its command, and then what the model got. */
  #replies: { command: string; stdout: string }[] = [];

  /** @param standing what the context is known to hold. Each resume records the prompt and the tools again. */
  constructor(private readonly standing: Set<string>) {}

  /** @param sent the whole text for the model, which older versions do not record. */
  eventsOf(attachment: unknown, sent: string): SessionEvent[] {
    const strings = (key: string): string[] => stringsOf(valueAt(attachment, key));
    switch (textAt(attachment, 'type')) {
      case 'hook_success':
        return this.#hookRun(attachment, sent);
      case 'hook_additional_context':
        return strings('content').map((text, _at, all) => {
          const spelled = JSON.stringify(text).slice(1, -1);
          const command = this.#replies.findLast(({ stdout }) => stdout.includes(spelled))?.command;
          return hookOutput(attachment, (all.length === 1 && sent) || text, command);
        });
      case 'instructions':
        return listAt(attachment, 'files').map(instructions);
      case 'nested_memory':
        return [instructions(valueAt(attachment, 'content'))];
      case 'skill_listing':
        return listEntries(textAt(attachment, 'content')).map((entry) => ({ kind: 'listing', of: 'skill', ...entry }));
      case 'invoked_skills':
        return listAt(attachment, 'skills').map((it) => loaded('skill', textAt(it, 'content'), textAt(it, 'name')));
      case 'agent_listing_delta':
        return listEntries(strings('addedLines').join('\n')).map(({ name, text }) =>
          strings('builtInTypes').includes(name)
            ? loaded('notice', text)
            : { kind: 'listing', of: 'agent', name, text },
        );
      case 'deferred_tools_delta':
        return strings('addedNames').map((text) => {
          const name = serverOf(text);
          return name ? { kind: 'listing', of: 'mcp-tool-name', name, text } : loaded('notice', text);
        });
      case 'mcp_instructions_delta':
        return strings('addedBlocks').map((text, at) => {
          return { kind: 'listing', of: 'mcp-instructions', name: strings('addedNames')[at] ?? '', text };
        });
      case 'deferred_tools_record':
        return listAt(attachment, 'entries').flatMap((tool) => this.#schema(tool, true));
      case 'prompt_snapshot':
        return this.#snapshot(strings('systemPrompt'), listAt(attachment, 'tools'));
      case 'file':
        return [
          loaded('message', sent || textAt(attachment, 'content', 'file', 'content'), textAt(attachment, 'filename')),
        ];
      case 'edited_text_file':
      case 'diagnostics':
      case 'task_reminder':
      case 'selected_lines_in_ide':
        return [loaded('notice', sent || JSON.stringify(attachment))];
      default:
        return sent ? [loaded('notice', sent)] : [];
    }
  }

  #hookRun(attachment: unknown, sent: string): SessionEvent[] {
    const command = textAt(attachment, 'command');
    this.#replies = [...this.#replies.slice(-15), { command, stdout: textAt(attachment, 'stdout') }];
    // Plain output reaches the model only at the start and with a prompt.
    const text = sent || (Object.hasOwn(MOMENTS, textAt(attachment, 'hookEvent')) ? textAt(attachment, 'content') : '');
    return text ? [hookOutput(attachment, text, command)] : [];
  }

  #isNew(key: string): boolean {
    const isNew = !this.standing.has(key);
    this.standing.add(key);
    return isNew;
  }

  #schema(tool: unknown, isOnDemand: boolean): SessionEvent[] {
    if (!this.#isNew(`tool ${textAt(tool, 'name')}`)) return [];
    const [name, text] = [serverOf(textAt(tool, 'name')), JSON.stringify(valueAt(tool, 'schema') ?? tool)];
    if (name) return [{ kind: 'listing', of: 'mcp-schema', name, text, isOnDemand }];
    return [loaded(isOnDemand ? 'notice' : 'system', text)];
  }

  /** Only the snapshot that follows a context's first reply has the tools. */
  #snapshot(prompt: string[], tools: unknown[]): SessionEvent[] {
    if (tools.length === 0) return [];
    const parts = this.#isNew('prompt') ? prompt.map((text) => loaded('system', text)) : [];
    const schemas = tools.filter((tool) => !valueAt(tool, 'schema', 'defer_loading'));
    return [...parts, ...schemas.flatMap((tool) => this.#schema(tool, false))].map((event) => ({
      ...event,
      isRecordedLate: true,
    }));
  }
}

function instructions(file: unknown): SessionEvent {
  return loaded('instructions', textAt(file, 'content'), textAt(file, 'path'));
}

function hookOutput(attachment: unknown, text: string, command: string | undefined): SessionEvent {
  const event = textAt(attachment, 'hookEvent');
  const moment = Object.hasOwn(MOMENTS, event) ? MOMENTS[event] : undefined;
  return { kind: 'hook-output', moment: moment ?? 'other', text, event, command: textOf(command) };
}
