import type { Client } from '../client.js';
import { instructions } from './instructions.js';

/** In the editor. Copilot CLI reads these native rules too. */
export const copilot: Client = {
  id: 'copilot',
  name: 'Copilot',
  handshake: /copilot(?!-cli)|visual studio code/i,
  nativeRules: {
    folder: '.github/instructions',
    extension: '.instructions.md',
    isRootOnly: true,
    frontMatter: (globs) => [`applyTo: ${JSON.stringify(globs.join(','))}`],
  },
  instructions,
};
