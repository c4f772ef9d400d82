// Written by thrift init, which replaces or removes this file. Delete this line to keep your changes.
// OpenCode has plugins in place of hooks, so this one runs Thrift's hook commands.
import { execFile } from 'node:child_process';

const BIN = '<thrift>';
const TIMEOUT_MS = 10_000;
const TOOLS = ['bash', 'read', 'edit', 'write', 'apply_patch'];

export const Thrift = async ({ directory }) => {
  /** Whatever fails, the reply is empty and the session goes on. */
  const run = (hook, event, sessionID, fields) =>
    new Promise((resolve) => {
      const args = [BIN, hook, '--client', 'opencode'];
      const { stdin } = execFile('node', args, { timeout: TIMEOUT_MS, windowsHide: true }, (_, out) => resolve(out));
      stdin.on('error', () => {});
      stdin.end(JSON.stringify({ hook_event_name: event, session_id: sessionID, cwd: directory, ...fields }));
    })
      .then(JSON.parse)
      .catch(() => ({}));

  const created = new Set();
  /** By session: its opening slice, until a prompt or a tool's result has carried it. */
  const openings = new Map();
  const open = (id, source) => openings.set(id, run('session-context', 'session', id, { source }));

  async function contextFor(id, hook, event, fields) {
    if (!openings.has(id)) open(id, created.has(id) ? 'startup' : 'resume');
    const opening = openings.get(id);
    openings.set(
      id,
      opening.then(() => ({})),
    );
    const replies = [await opening, await run(hook, event, id, fields)];
    return replies.flatMap(({ context }) => context ?? []).join('\n');
  }

  return {
    async event({ event: { type, properties } }) {
      if (type === 'session.created') created.add(properties.info.id);
      if (type === 'session.compacted') open(properties.sessionID, 'compact');
    },
    async 'chat.message'({ sessionID }, { message, parts }) {
      if (parts.length === 0) return;
      const prompt = parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\n');
      const text = await contextFor(sessionID, 'prompt-context', 'prompt', { prompt });
      // Parts are stored in the order of their ids.
      const id = `${parts.at(-1).id}t`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },
    async 'tool.execute.before'({ tool, sessionID }, { args }) {
      if (tool !== 'bash') return;
      await openings.get(sessionID);
      const { denial } = await run('tool-context', 'before', sessionID, { tool_name: tool, tool_input: args });
      if (denial) throw new Error(denial);
    },
    async 'tool.execute.after'({ tool, sessionID, args }, result) {
      if (!TOOLS.includes(tool) || !result) return;
      const fields = { tool_name: tool, tool_input: args, tool_response: result.output };
      const text = await contextFor(sessionID, 'tool-context', 'after', fields);
      if (text) result.output += `\n\n${text}`;
    },
  };
};
