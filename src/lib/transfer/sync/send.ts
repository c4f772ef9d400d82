import type { ThriftError } from '../../base/errors.js';
import { changeTo } from '../../memory/store/past.js';
import { plural } from '../../text/display.js';
import { findSecret } from '../../text/secrets.js';
import { batchesOf, count, type Exchange, noCounts } from './exchange.js';

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Pushes this machine's changes as one commit. Returns the remote's refusal, if there is one. */
export function send({ state, remote, report, mustWait, onProgress }: Exchange): ThriftError | undefined {
  state.followLog();
  report.sent = noCounts();
  report.secrets = [];
  const ids: string[] = [];
  const files: string[] = [];
  for (const batch of batchesOf(state.idsToSend(), onProgress)) {
    let lines = '';
    for (const sides of state.sidesOf(batch)) {
      const { id, base, mine } = sides;
      if (mine === undefined || mustWait(sides) || sides.fetched) continue;
      const kind = findSecret(textsIn(mine.value).join('\n'));
      if (kind) {
        report.secrets.push({ id, kind });
      } else {
        count(report.sent, base, mine);
        ids.push(id);
        lines += `${JSON.stringify(changeTo(id, mine))}\n`;
      }
    }
    if (lines) files.push(lines);
  }
  if (ids.length === 0) return undefined;

  const { commit: parent, lastFile } = state.position;
  const commit = remote.commit(parent, lastFile + 1, files, `Sync ${plural(ids.length, 'change')}`);
  const sending = { commit, lastFile: lastFile + files.length, ids };
  state.position = { commit: parent, lastFile, sending };
  const refusal = remote.push(commit);
  if (!refusal) state.confirmSent(sending);
  return refusal;
}
