import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { writeStore } from '../../benchmark/support/memories.mjs';
import { savingOf } from '../../src/lib/topics/saving.js';
import { readSlimmed } from '../../src/lib/topics/slimmed.js';
import { contextOf, hookPayload } from '../support/hooks.js';
import { createSandbox, readJsonLines } from '../support/sandbox.js';

/** A sandbox whose store holds `memories`, oldest first. Each is a text, or a record's fields. */
export function sandboxWith(memories, files = {}) {
  const box = createSandbox(files);
  const records = memories.map((memory, at) => ({
    id: randomUUID(),
    scope: 'project',
    project: { path: box.project },
    createdAt: at + 1,
    updatedAt: at + 1,
    ...(typeof memory === 'string' ? { text: memory } : memory),
  }));
  writeStore(box.storePath, records);
  return box;
}

/** Calls the hooks as Claude Code would in one session. Each method resolves to the text for the model. */
export function sessionIn(box, { id = randomUUID() as string, env = {} } = {}) {
  const transcript = path.join(box.root, 'transcript.jsonl');
  async function call(hook, fixture, fields = {}, args: string[] = []) {
    const input = hookPayload(fixture, { session_id: id, cwd: box.project, transcript_path: transcript, ...fields });
    const result = await box.run([hook, ...args], { input, env });
    expect(result.code).to.equal(0);
    return result;
  }
  const textOf = async (...args: Parameters<typeof call>) => contextOf(await call(...args)) ?? '';
  const tool = (event, name, input, fields = {}) =>
    call('tool-context', 'post-tool-use.read', {
      hook_event_name: event,
      tool_name: name,
      tool_input: input,
      tool_use_id: randomUUID(),
      ...fields,
    });
  return {
    id,
    call,
    tool,
    start: (source = 'startup', args: string[] = []) => textOf('session-context', `session-start.${source}`, {}, args),
    startAgent: (type, agentId = 'a1') =>
      textOf('session-context', 'subagent-start', { agent_type: type, agent_id: agentId }),
    prompt: (prompt, args: string[] = []) => textOf('prompt-context', 'user-prompt-submit', { prompt }, args),
    command: async (command, stdout = '') =>
      contextOf(await tool('PostToolUse', 'Bash', { command }, { tool_response: { stdout } })) ?? '',
    async read(file, content = '') {
      const input = { file_path: path.join(box.project, file) };
      return contextOf(await tool('PostToolUse', 'Read', input, { tool_response: { file: { content } } })) ?? '';
    },
    record: (...records) => fs.appendFileSync(transcript, records.map((one) => `${JSON.stringify(one)}\n`).join('')),
  };
}

export const netOf = (box) => readJsonLines(box.meterPath).reduce((total, row) => total + (row.netTokens ?? 0), 0);

/** The sum of one item over the meter. */
export const itemOf = (box, item) =>
  readJsonLines(box.meterPath).reduce((total, row) => total + (row.netItems?.[item] ?? 0), 0);

const AREAS = 'invoice shipment coupon webhook thumbnail scheduler currency inventory sitemap newsletter'.split(' ');

/** An instruction file that is worth slimming: one section for each of `HANDBOOK_AREAS`, and commit rules. */
export const HANDBOOK_AREAS = AREAS;
export const HANDBOOK = [
  '# Shop\n\nNever push to the main branch.\n',
  ...AREAS.map((area) => {
    const lines = Array.from(
      { length: 14 },
      (_, at) =>
        `- Stage ${at + 1} of the ${area} pipeline reads its ${area} settings from table ${area}_${at} and hands them on.`,
    );
    return `## ${area} pipeline\n<!-- thrift:on-demand -->\n\n${lines.join('\n')}\n`;
  }),
  '## Commits\n<!-- thrift:on-demand -->\n\n- A commit subject starts with the ticket number.\n',
  '## Money\n<!-- thrift:paths src/payments/** -->\n\n- Amounts in `src/payments/` are whole cents.\n',
].join('\n');

export const MIGRATION_RULE = 'Every migration has a down step.';
export const DEPLOY_RULE = 'Announce a deploy in the channel first.';
/** With a topic for some files, and one for a command. */
export const TRIGGERED_HANDBOOK = `${HANDBOOK}
## Migrations
<!-- thrift:paths db/** -->

- ${MIGRATION_RULE}

## Deploys
<!-- thrift:before touch deployed -->

- ${DEPLOY_RULE}
`;

export async function slimmedSandbox(memories = [], { name = 'CLAUDE.md', text = HANDBOOK } = {}) {
  const box = sandboxWith(memories, { [name]: text });
  const report = await box.json(['slim', name, '--apply']);
  const record = { ...report, ...savingOf(readSlimmed(path.join(box.project, name), box.project)) };
  const textOf = (file) => fs.readFileSync(path.join(box.project, file), 'utf8');
  const topicWith = (words) =>
    record.topics.map((topic) => ({ ...topic, text: textOf(topic.path) })).find(({ text }) => text.includes(words));
  return { ...box, record, topicWith };
}
