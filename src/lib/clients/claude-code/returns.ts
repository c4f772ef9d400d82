// Tells a person who comes back from everything else that submits a prompt. The hook's payload is the same for all.
import { sleep } from '../../base/deadline.js';
import { parseJsonObject } from '../../base/values.js';
import { statOrNothing } from '../../disk/files.js';
import { linesBackwards } from '../../disk/lines.js';
import type { Returns } from '../hook-format.js';
import { listAt, textAt } from '../settings.js';

/** Claude Code writes its transcript in batches, and the prompt's own records may be in the next one. */
const WRITE_LAG_MS = 250;
const SCHEDULERS = ['CronCreate', 'ScheduleWakeup'];
const FIRED = 'scheduled_task_fire';
const AT_THE_END = ['"assistant"', '"queue-operation"', '[Request interrupted'];

type Line = Record<string, unknown>;

function* recordsWith(file: string, markers: readonly string[]): Generator<Line> {
  for (const { bytes } of linesBackwards(file, statOrNothing(file)?.size ?? 0)) {
    const record = markers.some((marker) => bytes.includes(marker)) && parseJsonObject(bytes.toString().trim());
    if (record && record.isSidechain !== true) yield record;
  }
}

const toolsCalledIn = (record: Line): string[] =>
  listAt(record.message, 'content').flatMap((block) =>
    textAt(block, 'type') === 'tool_use' ? textAt(block, 'name') : [],
  );

/** The last reply, if it ended its turn or was interrupted, and nothing has come through the queue since. */
function restingReply(file: string): Line | undefined {
  let isInterrupted = false;
  for (const record of recordsWith(file, AT_THE_END)) {
    if (record.type === 'queue-operation') return undefined;
    if (record.type === 'assistant') return isInterrupted || toolsCalledIn(record).length === 0 ? record : undefined;
    const [first] = listAt(record.message, 'content');
    isInterrupted ||= record.type === 'user' && textAt(first, 'text').startsWith('[Request interrupted');
  }
  return undefined;
}

function hasSchedule(file: string): boolean {
  for (const record of recordsWith(file, [FIRED, ...SCHEDULERS.map((name) => `"name":"${name}"`)])) {
    if (record.subtype === FIRED || toolsCalledIn(record).some((name) => SCHEDULERS.includes(name))) return true;
  }
  return false;
}

export const returns: Returns = {
  isByHand({ text, transcriptPath }, { env }) {
    // Notifications and other agents' messages begin with a tag.
    const isTagged = /^\s*<(?!pasted_content)[\w-]+[ >]/.test(text);
    const entrypoint = env.CLAUDE_CODE_ENTRYPOINT ?? restingReply(transcriptPath)?.entrypoint;
    if (isTagged || entrypoint !== 'cli' || env.CLAUDE_CODE_SESSION_ATTENDED === '0') return false;
    sleep(WRITE_LAG_MS);
    return restingReply(transcriptPath) !== undefined && !hasSchedule(transcriptPath);
  },
  minAwayMs: 0,
  // It puts a held prompt back in the input line.
  keepingPrompt: 'Ctrl+S sets your prompt aside while you type /clear.',
};
