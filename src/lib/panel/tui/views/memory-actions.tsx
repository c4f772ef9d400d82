// The keys that change memories, in the list and in the review.
import { plural, preview } from '../../../text/display.js';
import type { BulkAction, MemoryView } from '../../views.js';
import { DELETE_EFFECT } from '../../wording.js';
import { Confirm } from '../dialogs/confirm.js';
import { Editor } from '../dialogs/editor.js';
import { Prompt } from '../dialogs/prompt.js';
import type { Bindings } from '../keyboard.js';
import type { Shell } from '../shell.js';

const QUOTED_MEMORIES = 50;

/** @param beforeMark runs before a change that could move the row. */
export function memoryKeys(memory: MemoryView, shell: Shell, beforeMark?: () => void): Bindings {
  const { panel, open, attempt } = shell;
  const { id, shortId, text } = memory;
  const toggle = (mark: 'pinned' | 'disabled', whenSet: string, whenCleared: string): string => {
    beforeMark?.();
    return `${panel.owner.mark(id, mark, !memory[mark])[mark] ? whenSet : whenCleared} ${shortId}.`;
  };
  const prune = (): string => {
    panel.owner.prune(id);
    return `Deleted ${shortId}. u brings it back.`;
  };
  return {
    e: () => open(<Editor memory={memory} />),
    p: () => attempt(() => toggle('pinned', 'Pinned', 'Unpinned')),
    d: () => attempt(() => toggle('disabled', 'Disabled', 'Enabled')),
    w: selectionKeys([memory], shell, () => beforeMark?.()).w,
    x: () =>
      open(
        <Confirm question="Delete this memory?" effect={DELETE_EFFECT} quote={text} action="delete" change={prune} />,
      ),
  };
}

export function selectionKeys(memories: readonly MemoryView[], shell: Shell, onDone: () => void): Bindings {
  const { panel, open, ask, attempt } = shell;
  const change = (action: BulkAction, expires?: string) => (): string => {
    const done = panel.upkeep.changeAll(memories, action, expires);
    onDone();
    return done;
  };
  const quote = memories
    .slice(0, QUOTED_MEMORIES)
    .map(({ text }) => preview(text, shell.width - 2))
    .join('\n');
  const question = `Delete ${plural(memories.length, 'memory', 'memories')}?`;
  return {
    p: () => attempt(change(memories.every(({ pinned }) => pinned) ? 'unpin' : 'pin')),
    d: () => attempt(change(memories.every(({ disabled }) => disabled) ? 'enable' : 'disable')),
    w: () =>
      ask(
        <Prompt
          label="Expires (7d, a date; empty: never)"
          initial=""
          onSubmit={(typed) => attempt(change('expire', typed))}
        />,
      ),
    x: () =>
      open(
        <Confirm question={question} effect={DELETE_EFFECT} quote={quote} action="delete" change={change('delete')} />,
      ),
  };
}
