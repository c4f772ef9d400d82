// Takes the owner through the findings, one question each.
import { ThriftError } from '../../lib/base/errors.js';
import { forgetShown } from '../../lib/memory/forget.js';
import { recordsWithIds } from '../../lib/memory/index/record-reader.js';
import { type Finding, mergeEffect } from '../../lib/memory/review/finding.js';
import { keepFinding, mergePair, rewrite } from '../../lib/memory/review/settle.js';
import { MAX_MEMORY_CHARACTERS, type MemoryRecord, shortId } from '../../lib/memory/store/record.js';
import type { Workspace } from '../../lib/memory/workspace.js';
import { printable } from '../../lib/text/display.js';
import { memoryLine } from '../memory-lines.js';

export interface Conversation {
  say(text: string): void;
  /** Undefined if the owner broke off. */
  ask(prompt: string, draft?: string): Promise<string | undefined>;
}

/** Stands for a line break while a text is edited, since Enter ends the answer. */
const BREAK = '⏎';

function choicesFor({ kind, memories }: Finding): string {
  if (memories.length === 2) return '[k]eep both, [e]dit, [m]erge, [f]orget one, [s]kip, [q]uit: ';
  return `[k]eep${kind === 'expired' ? ' (revive)' : ''}, [e]dit, [f]orget, [s]kip, [q]uit: `;
}

async function pick({ ask }: Conversation, { memories }: Finding): Promise<MemoryRecord | undefined> {
  return memories.length === 1 ? memories[0] : memories[Number(await ask('Which, 1 or 2? ')) - 1];
}

/** A refused text comes back for another try, so that what was typed is not lost. */
async function saveText(
  { ask, say }: Conversation,
  start: string,
  save: (text: string) => MemoryRecord,
): Promise<MemoryRecord | undefined> {
  for (let draft: string | undefined = printable(start.replace(/\r?\n/g, BREAK)); ; ) {
    draft = await ask('Text: ', draft);
    if (!draft?.trim()) return undefined;
    try {
      return save(draft.replaceAll(BREAK, '\n'));
    } catch (error) {
      if (!(error instanceof ThriftError && ['likely_secret', 'text_too_long'].includes(error.code))) throw error;
      say(error.message);
    }
  }
}

/** What was done, or undefined if the question still stands. */
async function act(
  workspace: Workspace,
  talk: Conversation,
  finding: Finding,
  choice: string,
): Promise<string | undefined> {
  const { memories } = finding;
  if (choice === 'k')
    return `Kept ${keepFinding(workspace, finding)
      .map(({ id }) => shortId(id))
      .join(' and ')}.`;
  if (choice === 'm' && memories.length === 2) {
    talk.say(mergeEffect(...memories));
    const merged = await saveText(talk, memories[1].text, (text) => mergePair(workspace, memories, text));
    return merged && `Merged into ${shortId(merged.id)}.`;
  }
  const memory = choice === 'e' || choice === 'f' ? await pick(talk, finding) : undefined;
  if (!memory) return undefined;
  if (choice === 'f') {
    if (forgetShown(workspace, [memory]).length === 0)
      return 'It has changed since it was shown, so it was left alone.';
    return `Forgot ${shortId(memory.id)}. "thrift forget --undo" brings it back.`;
  }
  const saved = await saveText(talk, memory.text, (text) => rewrite(workspace, memory, text));
  return saved && `Saved ${shortId(saved.id)}.`;
}

/** An earlier answer may have removed or rewritten one of its memories, or vouched for an unused one. */
function stillStands({ store }: Workspace, { kind, memories }: Finding): boolean {
  return memories.every(({ id, text, confirmedAt }) => {
    const [now] = store.read((db) => recordsWithIds(db, [id]));
    return now?.text === text && (kind !== 'never-recalled' || now.confirmedAt === confirmedAt);
  });
}

export async function walkThrough(
  workspace: Workspace,
  findings: readonly Finding[],
  talk: Conversation,
): Promise<void> {
  for (const [at, finding] of findings.entries()) {
    if (!stillStands(workspace, finding)) continue;
    talk.say(`\n${at + 1}/${findings.length}  ${finding.reason}`);
    for (const [place, memory] of finding.memories.entries()) {
      talk.say(`  ${finding.memories.length > 1 ? `${place + 1}. ` : ''}${memoryLine(memory, MAX_MEMORY_CHARACTERS)}`);
    }
    let done: string | undefined;
    while (!done) {
      const choice = ((await talk.ask(choicesFor(finding))) ?? 'q').trim().toLowerCase().charAt(0) || 's';
      if (choice === 'q') return;
      done = choice === 's' ? 'Skipped.' : await act(workspace, talk, finding, choice);
    }
    talk.say(done);
  }
}
