import fs from 'node:fs';
import path from 'node:path';
import { resolvePaths } from '../../src/lib/disk/paths.js';
import { Panel } from '../../src/lib/panel/panel.js';
import { sessionIn, slimmedSandbox, TRIGGERED_HANDBOOK } from '../hooks/session.js';
import { jsonLines } from './support.js';

export const COUPON_RULE = 'Coupons never stack at checkout.';
export const PROMPT = 'Two coupons stack at checkout <b>again</b>, quokka';
export const COMMAND = 'TOKEN=wombat touch deployed';

/** A slimmed project with one conversation, held through the real hooks, that has a step of each kind. */
export async function conversed(text = TRIGGERED_HANDBOOK) {
  const box = await slimmedSandbox([], { text });
  const session = sessionIn(box);
  await session.start();
  const { id } = await box.json(['remember', COUPON_RULE]);
  session.record({ type: 'user', message: { content: PROMPT }, timestamp: new Date().toISOString() });
  await session.prompt(PROMPT);
  await session.tool('PostToolUse', 'Edit', { file_path: 'db/1.sql' });
  const topic = box.topicWith('ticket number');
  await session.read(topic.path, topic.text);
  session.record({
    type: 'assistant',
    message: { content: [{ type: 'tool_use', id: 'c', name: 'Bash', input: { command: COMMAND } }] },
  });
  await session.tool('PreToolUse', 'Bash', { command: COMMAND });
  await session.start('compact');

  const panel = new Panel({ paths: resolvePaths({}, box.env) });
  const loseTranscript = () => fs.rmSync(path.join(box.root, 'transcript.jsonl'));
  return {
    ...box,
    panel,
    addMemories: (records) =>
      fs.appendFileSync(box.storePath, jsonLines(records.map((record) => ({ op: 'put', record })))),
    session,
    memoryId: id,
    loseTranscript,
    step: (number) => panel.history.details(number, session.id),
  };
}
