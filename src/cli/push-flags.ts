import { Flags } from '@oclif/core';
import { TOPIC_BUDGET_TOKENS } from '../lib/session/delivery/decide.js';
import { MEMORY_CAP_TOKENS, PUSH_BUDGET_TOKENS } from '../lib/session/push.js';
import { countFlag } from './flags.js';
import { hookFlags } from './hook-command.js';
import { workspaceFlags } from './workspace.js';

/** The flags of every hook that recalls. */
export const recallHookFlags = {
  'agent-id': Flags.string({
    summary: "The agent to recall and meter as. Default: the hook's own name in the meter, or a sub-agent's type.",
    helpValue: 'ID',
  }),
  ...hookFlags,
  ...workspaceFlags,
};

/** The flags of the hooks that push during a context. */
export const pushFlags = {
  budget: countFlag({
    summary: `The most tokens to inject at a time. Default: ${TOPIC_BUDGET_TOKENS} of whole topics and ${PUSH_BUDGET_TOKENS} of memories.`,
  }),
  'context-cap': countFlag({
    summary: `The most tokens to push into one context. Default: ${MEMORY_CAP_TOKENS}, and topics up to what slim saves.`,
  }),
  ...recallHookFlags,
};
