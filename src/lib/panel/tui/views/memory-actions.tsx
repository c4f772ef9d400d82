// The keys that change memories, in the list and in the review.
import { plural, preview } from '../../../text/display.js';
import type { BulkAction, MemoryView } from '../../views.js';
import { DELETE_EFFECT } from '../../wording.js';
import { Confirm } from '../dialogs/confirm.js';
import { Prompt } from '../dialogs/prompt.js';
import type { Bindings } from '../keyboard.js';
import type { Shell } from '../shell.js';
import { cut, type Line, muted } from '../text.js';

const QUOTED_MEMORIES = 50;

/** Names the change that `u` would take back. */
export function undoLine({ panel, width }: Shell): Line {
  const last = panel.upkeep.lastChange();
  return last ? [{ text: 'u', tone: 'accent', bold: true }, muted(cut(` undoes: ${last.name}`, width - 1))] : [];
}

interface Hooks {
  /** Runs before a change that could move the rows. */
  beforeChange?: () => void;
  onDone?: () => void;
}

/** For the row under the cursor, or for a selection. */
export function memoryKeys(memories: readonly MemoryView[], shell: Shell, hooks: Hooks = {}): Bindings {
  const { panel, open, ask, attempt } = shell;
  const change = (action: BulkAction, expires?: string) => (): string => {
    hooks.beforeChange?.();
    const done = panel.upkeep.changeAll(memories, action, expires);
    hooks.onDone?.();
    return done;
  };
  const [only] = memories.length === 1 ? memories : [];
  const previews = memories.slice(0, QUOTED_MEMORIES).map(({ text }) => preview(text, shell.width - 2));
  return {
    p: () => attempt(change(memories.every(({ pinned }) => pinned) ? 'unpin' : 'pin')),
    d: () => attempt(change(memories.every(({ disabled }) => disabled) ? 'enable' : 'disable')),
    w: () =>
      ask(
        <Prompt
          label="Expires (7d, a date or never)"
          initial=""
          onSubmit={(typed) => attempt(change('expire', typed))}
        />,
      ),
    x: () =>
      open(
        <Confirm
          question={`Delete ${only ? 'this memory' : plural(memories.length, 'memory', 'memories')}?`}
          effect={DELETE_EFFECT}
          quote={only?.text ?? previews.join('\n')}
          action="delete"
          change={change('delete')}
        />,
      ),
  };
}
