// For a client that loads a script of Thrift's in place of a table of hooks.
import type { Edit, Outcome } from './wiring.js';

const OWN_SCRIPT = '// Written by thrift init';

/** Writes, renews or (without `wanted`) empties the script. One that is not Thrift's stays. */
export function reconcileScript(document: { text: string }, wanted: string | undefined, bin: string): Outcome {
  const { text } = document;
  if (text !== '' && !text.startsWith(OWN_SCRIPT)) return { edits: [], foreign: wanted ? ['a plugin'] : [] };
  document.text = wanted ?? '';
  if (document.text === text) return { edits: [], foreign: [] };

  const edit: Edit = { action: !wanted ? 'remove' : text ? 'update' : 'add', what: 'plugin with the hooks' };
  if (wanted && text.includes(JSON.stringify(bin))) edit.isOutdated = true;
  return { edits: [edit], foreign: [] };
}
