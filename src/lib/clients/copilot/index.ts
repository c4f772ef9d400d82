import type { Client } from '../client.js';
import { instructions } from './instructions.js';
import { standing } from './standing.js';

export const copilot: Client = {
  id: 'copilot',
  name: 'Copilot',
  handshake: /copilot|visual studio code/i,
  isCaller: (_payload, env) => !!env.COPILOT_CLI,
  nativeRules: {
    folder: '.github/instructions',
    extension: '.instructions.md',
    isRootOnly: true,
    frontMatter: (globs) => [`applyTo: ${JSON.stringify(globs.join(','))}`],
  },
  instructions,
  standing,
};
