import type { Client } from '../client.js';
import { agents } from './agents.js';
import { history } from './history.js';
import { hooks } from './hooks.js';
import { instructions } from './instructions.js';
import { oneShot } from './one-shot.js';
import { said } from './said.js';
import { setup } from './setup.js';
import { standing } from './standing.js';
import { defersSchemas } from './switches.js';
import { transcript } from './transcript.js';
import { tuning } from './tuning.js';

export const claudeCode: Required<Client> = {
  id: 'claude-code',
  name: 'Claude Code',
  handshake: /claude[- ]code/i,
  // A client that is started from another's shell inherits its variables, so only the id is proof.
  isCaller: ({ session_id: id }, env) => id !== undefined && id === env.CLAUDE_CODE_SESSION_ID,
  costs: {
    defersSchemas,
    isPlugin: (env) => !!env.CLAUDE_PLUGIN_ROOT,
  },
  nativeRules: {
    folder: '.claude/rules',
    extension: '.md',
    readsAsGitignore: true,
    frontMatter: (globs) => ['paths:', ...globs.map((glob) => `  - ${JSON.stringify(glob)}`)],
  },
  instructions,
  standing,
  agents,
  hooks,
  transcript,
  history,
  said,
  setup,
  tuning,
  oneShot,
};
