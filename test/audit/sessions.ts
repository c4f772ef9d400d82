import { randomUUID } from 'node:crypto';
import { slugOf } from '../../src/lib/clients/claude-code/paths.js';
import { writeFiles } from '../support/sandbox.js';

/** Writes a Claude Code transcript of one request. `hooks` is what each command printed. */
export function recordSession({ home, project }, { skills = [], servers = [], hooks = {}, calls = [] }) {
  const attachments = [
    ...Object.entries(hooks).map(([command, content]) => ({
      type: 'hook_success',
      hookEvent: 'SessionStart',
      command,
      content,
    })),
    { type: 'skill_listing', content: skills.map((name) => `- ${name}: Does things.`).join('\n') },
    { type: 'deferred_tools_delta', addedNames: servers.map((name) => `mcp__${name}__find`) },
  ];
  const message = {
    id: randomUUID(),
    model: 'claude-sonnet-4-5',
    usage: { input_tokens: 20_000, output_tokens: 10 },
    content: calls.map((call) => ({ type: 'tool_use', id: randomUUID(), ...call })),
  };
  const records = [
    ...attachments.map((attachment) => ({ type: 'attachment', attachment })),
    { type: 'assistant', message },
  ];
  const lines = records.map((record) =>
    JSON.stringify({ ...record, cwd: project, timestamp: new Date().toISOString() }),
  );
  writeFiles(home, { [`.claude/projects/${slugOf(project)}/${randomUUID()}.jsonl`]: `${lines.join('\n')}\n` });
}
