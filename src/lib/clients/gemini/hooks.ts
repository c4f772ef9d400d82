import { type Hooks, readCommonInput, writeCommonReply } from '../hook-format.js';

/** Without a terminal, earlier hooks' text stands in front of the prompt. */
const HOOK_TEXT = /^(\s*<hook_context>.*?<\/hook_context>)+/s;

export const hooks: Hooks = {
  read(payload, cwd) {
    const input = readCommonInput(payload, cwd);
    return { ...input, prompt: input.prompt?.replace(HOOK_TEXT, '') };
  },
  write: writeCommonReply,
  labelled: (text) => `<hook_context>${text}</hook_context>`,
  // SessionStart's text is discarded after /clear, and a resume drops the whole message that starts with it.
  opensAtPrompt: true,
};
