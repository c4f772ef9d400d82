// Which text in the user's role the user really typed.
import { isObject } from '../../base/values.js';
import type { TranscriptRecord } from '../contents-format.js';
import { type Typed, typed } from '../said-format.js';
import { listAt, textAt, timeOf, valueAt } from '../settings.js';

/** An editor's or a host's remark, in a block of its own or in front of the prompt. */
const ADDED = /^(\s*<(ide_\w+|system[-_]reminder|system[-_]instruction|user-prompt-submit-hook)>.*?<\/\2>)+/s;
/** Records without an `origin` tell the client's own words only by how they begin. */
const FROM_CLIENT =
  /^(<(local-command-|bash-|(task|agent)-notification|teammate-message|channel |tick>)|\{"task_id"|\[Request interrupted|\[Image: |Caveat: The messages below|This session is being continued from|\w+ hook feedback:|(\w+ o|O)peration (stopped|blocked) by hook|Unknown (skill|slash command): |Tool loaded\.$)/;
const PLAN = 'Implement the following plan:\n';
const OLD_FEEDBACK =
  /^The user doesn't want to proceed .{0,400}? the user said:\n(.*?)(\n\nNote: The user's next .*)?$/s;

/** The client's feedback when the user would rather talk than answer. It lists the answers given so far. */
const WOULD_CLARIFY = 'The user wants to clarify these questions.';
const LISTED_ANSWER = /^- "(.*)"\n +Answer: (.*)$/gm;

export function blocksOf(holder: unknown, key = 'content'): unknown[] {
  const content = valueAt(holder, key);
  return typeof content === 'string' ? [{ type: 'text', text: content }] : listAt(holder, key);
}

export function isPlan({ message, planContent, origin }: TranscriptRecord): boolean {
  return planContent !== undefined || (!origin && textAt(blocksOf(message)[0], 'text').startsWith(PLAN));
}

/** A custom command's record begins with its message, and a built-in one's with its name. */
function commandIn(text: string, isHuman: boolean, at: number | undefined): Typed[] {
  const name = /<command-name>\/?([^<]+)</.exec(text)?.[1];
  const words = /<command-args>(.*)<\/command-args>/s.exec(text)?.[1]?.trim() ?? '';
  const isBuiltIn = !isHuman && text.startsWith('<command-name>');
  return name && (words || !isBuiltIn) ? typed(isBuiltIn ? 'setting' : 'prompt', `/${name} ${words}`, at) : [];
}

export function wordsIn(blocks: unknown[], how: Typed['how'], isHuman: boolean, at: number | undefined): Typed[] {
  const text = blocks
    .map((block) => textAt(block, 'text').replace(ADDED, '').trim())
    .filter((words) => words !== '' && (isHuman || !FROM_CLIENT.test(words)))
    .join('\n');
  return /^<command-(name|message)>/.test(text) ? commandIn(text, isHuman, at) : typed(how, text, at);
}

function answersIn(result: unknown, at: number | undefined): Typed[] {
  const answers = valueAt(result, 'answers');
  if (!isObject(answers)) return [];
  return Object.entries(answers).flatMap(([question, answer]) => {
    const words = [answer, textAt(result, 'annotations', question, 'notes')].flat();
    const texts = new Set(words.filter((word) => typeof word === 'string' && word !== ''));
    return typed('answer', [...texts].join('\n'), at, question);
  });
}

/** Before the client had a field for it, feedback stood only in the text of the refusal. */
function feedbackIn(record: TranscriptRecord, result: unknown, at: number | undefined): Typed[] {
  const hasField = record.userFeedback || record.permissionDecision || record.toolDenialKind;
  const refusal = !hasField && valueAt(result, 'is_error') === true ? textAt(result, 'content') : '';
  const text = OLD_FEEDBACK.exec(refusal)?.[1] ?? textAt(record, 'userFeedback');
  if (!text.startsWith(WOULD_CLARIFY)) return typed('feedback', text, at);
  return [...text.matchAll(LISTED_ANSWER)].flatMap(([, question, answer = '']) =>
    typed('answer', answer, at, question),
  );
}

/** What one record holds of the user's words, or in a sub-agent's transcript, of its task. */
export function typedIn(record: TranscriptRecord): Typed[] {
  const { type, attachment, message, toolUseResult } = record;
  const isQueued = valueAt(attachment, 'type') === 'queued_command';
  if (type !== 'user' && !isQueued) return [];
  const holder = isQueued ? attachment : record;
  const origin = textAt(holder, 'origin', 'kind');
  const isHuman = origin === 'human';
  const isInstructed = record.isSidechain === true && origin === 'coordinator';
  if (!isInstructed && (valueAt(holder, 'isMeta') || (origin && !isHuman))) return [];

  const at = timeOf(record.timestamp);
  if (isQueued) {
    const isPrompt = (textAt(attachment, 'commandMode') || 'prompt') === 'prompt';
    return isPrompt ? wordsIn(blocksOf(attachment, 'prompt'), 'mid-turn', isHuman, at) : [];
  }
  if (record.isCompactSummary || record.promptSource === 'system' || isPlan(record)) return [];
  const blocks = blocksOf(message);
  const result = blocks.find((block) => valueAt(block, 'type') === 'tool_result');
  if (!result) return wordsIn(blocks, 'prompt', isHuman, at);
  return [
    ...answersIn(toolUseResult, at),
    ...feedbackIn(record, result, at),
    ...wordsIn(blocks, 'mid-turn', false, at),
  ];
}
