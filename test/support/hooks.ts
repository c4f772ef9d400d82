import fs from 'node:fs';
import path from 'node:path';
import { fixturePath, repositoryRoot } from './sandbox.js';

export { hookNames } from './sandbox.js';

/** A payload that Claude Code really sent, with some fields replaced, as the text for stdin. */
export function hookPayload(fixture, fields = {}) {
  const captured = JSON.parse(fs.readFileSync(fixturePath('claude-code', 'hooks', `${fixture}.json`), 'utf8'));
  return JSON.stringify({ ...captured, ...fields });
}

/** The text for the model in a hook's JSON output. */
export const contextOf = ({ stdout }) =>
  stdout ? JSON.parse(stdout).hookSpecificOutput?.additionalContext : undefined;

/** Pass it as `bin` to reach a hook through its oclif command rather than its bundle. */
export const oclifBin = path.join(repositoryRoot, 'test', 'support', 'through-oclif.mjs');
