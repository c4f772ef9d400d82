import type { Client } from '../client.js';
import { hooks } from './hooks.js';
import { instructions } from './instructions.js';
import { setup } from './setup.js';

export const cursor: Client = {
  id: 'cursor',
  name: 'Cursor',
  handshake: /cursor/i,
  isCaller: (payload) => payload.cursor_version !== undefined,
  nativeRules: {
    folder: '.cursor/rules',
    extension: '.mdc',
    frontMatter: (globs) => [`globs: ${globs.join(',')}`, 'alwaysApply: false'],
  },
  instructions,
  hooks,
  setup,
};
