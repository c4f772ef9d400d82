// UserPromptSubmit, which Gemini CLI calls BeforeAgent. It needs no matcher.
import { inContext } from '../context.js';
import type { Hook, HookCall, HookReply } from '../hook.js';
import { pushFor } from '../push.js';
import { taskIn } from '../task.js';

const NAME = 'prompt-context';

function run(call: HookCall): HookReply | undefined {
  const task = taskIn(call.input.prompt);
  return task ? inContext(call, NAME, (context) => pushFor(context, { task })) : undefined;
}

export default { name: NAME, run } satisfies Hook;
