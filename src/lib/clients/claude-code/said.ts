import { textOf } from '../../base/values.js';
import type { TranscriptRecord } from '../contents-format.js';
import { RECORD_TAG, type Said, type SaidFormat, type Task, type Typed } from '../said-format.js';
import { listAt, textAt, timeOf, valueAt } from '../settings.js';
import { blocksOf, isPlan, typedIn, wordsIn } from './typed.js';

const HEAD_BYTES = 600;
/** The results that tell of tasks and jobs are shorter than this. */
const LONG_RESULT_BYTES = 2048;
const BULKY_HEAD =
  /"type":"(?:(progress|file-history-|api-request|last-prompt|system","subtype":"(?!compact))|(tool_result)|attachment)|"attachment":\{/;
/** What a bulky line has if it tells something after all. None begins with a quote, which is slow to search for. */
const TELLING = {
  attachment: ['queued_command', RECORD_TAG],
  result: ['userFeedback"', 'answers":', 'isAsync":', 'is_error":true', 'user said:', 'text","text"', RECORD_TAG],
};
const ENDED_JOB = /^(?:<(?:task|agent)-notification>\s*<(?:task|agent)-id>|\{"task_id":")([\w-]+)/;

function isBulk(line: Buffer): boolean {
  const [found, bookkeeping, result] = BULKY_HEAD.exec(line.toString('latin1', 0, HEAD_BYTES)) ?? [];
  if (!found || bookkeeping) return !!found;
  if (result && line.length < LONG_RESULT_BYTES) return false;
  return !TELLING[result ? 'result' : 'attachment'].some((marker) => line.includes(marker));
}

function taskOf(id: string, fields: unknown): Task {
  const text = textAt(fields, 'subject') || textAt(fields, 'content');
  return { id, text: textOf(text), status: textOf(valueAt(fields, 'status')) };
}

function callSays(block: unknown): Said[] {
  const input = valueAt(block, 'input');
  switch (valueAt(block, 'name')) {
    case 'TodoWrite':
      return [{ kind: 'tasks', isWholeList: true, tasks: listAt(input, 'todos').map((it, at) => taskOf(`${at}`, it)) }];
    case 'TaskUpdate':
      return [{ kind: 'tasks', isWholeList: false, tasks: [taskOf(String(valueAt(input, 'taskId')), input)] }];
    case 'TaskStop':
    case 'KillShell':
      return [{ kind: 'job', id: textAt(input, 'task_id') || textAt(input, 'shell_id') }];
    default:
      return [];
  }
}

class Reader {
  #isSubAgent: boolean | undefined;
  #branch: unknown;
  #hasParents = false;
  /** Where each prompt hangs. A later one in the same place has rewound it. */
  readonly #parents = new Set<string>();
  #queue: string[] = [];
  /** Taken from the queue since the last reply. Some versions then record the message again. */
  readonly #absorbed = new Set<string>();
  /** The commands of the last reply, by call. */
  readonly #commands = new Map<string, string>();

  read(record: TranscriptRecord): Said[] {
    if (record.type === 'queue-operation') return this.#queued(record);
    if (record.type !== 'user' && record.type !== 'assistant' && record.type !== 'attachment') return [];
    // The oldest versions write sub-agents into their session's file.
    this.#isSubAgent ??= record.isSidechain === true;
    if (this.#isSubAgent !== (record.isSidechain === true)) return [];
    const said = record.type === 'assistant' ? this.#reply(record) : this.#input(record);
    this.#hasParents ||= typeof record.parentUuid === 'string';
    if (record.gitBranch && record.gitBranch !== this.#branch) {
      this.#branch = record.gitBranch;
      said.push({ kind: 'branch', name: textAt(record, 'gitBranch') });
    }
    return said;
  }

  #reply({ message, timestamp, isApiErrorMessage }: TranscriptRecord): Said[] {
    if (isApiErrorMessage || valueAt(message, 'model') === '<synthetic>') return [];
    this.#absorbed.clear();
    const isInterim = valueAt(message, 'stop_reason') === 'tool_use';
    return blocksOf(message).flatMap((block): Said[] => {
      const [text, command] = [textAt(block, 'text').trim(), textAt(block, 'input', 'command')];
      if (command) this.#commands.set(textAt(block, 'id'), command);
      return text ? [{ kind: 'reply', text, isInterim, at: timeOf(timestamp) }] : callSays(block);
    });
  }

  #input(record: TranscriptRecord): Said[] {
    const blocks = record.attachment ? blocksOf(record.attachment, 'prompt') : blocksOf(record.message);
    const [text, callId] = [textAt(blocks[0], 'text'), textAt(blocks[0], 'tool_use_id')];
    const said: Said[] = callId ? this.#result(record.toolUseResult, callId) : this.#place(record);
    said.push(...typedIn(record).filter((words) => !this.#absorbed.delete(words.text)));
    if (valueAt(blocks[0], 'is_error') === true) said.push({ kind: 'failure', callId });
    if (isPlan(record)) said.push({ kind: 'plan', text, at: timeOf(record.timestamp) });
    if (text.startsWith('[Request interrupted')) said.push({ kind: 'interruption' });
    const ended = ENDED_JOB.exec(text)?.[1];
    return ended ? [...said, { kind: 'job', id: ended }] : said;
  }

  #place({ type, parentUuid, isCompactSummary }: TranscriptRecord): Said[] {
    if (type !== 'user' || isCompactSummary || parentUuid === undefined) return [];
    const id = String(parentUuid);
    const isRewind = this.#parents.has(id) && (this.#hasParents || parentUuid !== null);
    this.#parents.add(id);
    return [{ kind: isRewind ? 'rewind' : 'mark', id }];
  }

  #result(result: unknown, callId: string): Said[] {
    const command = this.#commands.get(callId);
    this.#commands.delete(callId);
    const [taskId, jobId] = [textAt(result, 'task', 'id'), textAt(result, 'backgroundTaskId')];
    if (taskId) return [{ kind: 'tasks', isWholeList: false, tasks: [taskOf(taskId, valueAt(result, 'task'))] }];
    if (jobId) return [{ kind: 'job', id: jobId, text: command ?? 'a command' }];
    if (valueAt(result, 'isAsync'))
      return [{ kind: 'job', id: textAt(result, 'agentId'), text: `sub-agent: ${textAt(result, 'description')}` }];
    const hasEnded = /^(completed|failed|killed)$/.test(textAt(result, 'task', 'status'));
    return hasEnded ? [{ kind: 'job', id: textAt(result, 'task', 'task_id') }] : [];
  }

  /** Older versions record a message sent mid-turn only here: it is queued, and removed when the agent gets it. */
  #queued({ operation, content, timestamp }: TranscriptRecord): Said[] {
    const text = textOf(content) ?? '';
    if (operation === 'enqueue') {
      this.#queue.push(text);
      const ended = ENDED_JOB.exec(text)?.[1];
      return ended ? [{ kind: 'job', id: ended }] : [];
    }
    if (operation === 'popAll') this.#queue = [];
    const [taken = ''] = this.#queue.splice(Math.max(0, this.#queue.indexOf(text)), 1);
    // Versions that name what they remove also record who sent it, in a record of its own.
    if (operation !== 'remove' || text || taken.startsWith('/')) return [];
    const words: Typed[] = wordsIn([{ text: taken }], 'mid-turn', false, timeOf(timestamp));
    for (const { text: absorbed } of words) this.#absorbed.add(absorbed);
    return words;
  }
}

export const said: SaidFormat = {
  open() {
    const reader = new Reader();
    return (record) => reader.read(record);
  },
  isBulk,
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
};
