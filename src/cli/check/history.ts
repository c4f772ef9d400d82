import { shareText } from '../../lib/accounting/saving/wording.js';
import { listed } from '../../lib/audit/names.js';
import type { Replay } from '../../lib/check/report.js';
import { findClient } from '../../lib/clients/registry.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { dollars } from '../../lib/text/figures.js';
import type { Grid } from './grid.js';

const percent = (part: number, whole: number): string => `${Math.round((part / Math.max(1, whole)) * 100)}%`;

export function arrivalGrid({ topics }: Replay): Grid {
  const rows = topics
    .filter(({ contexts }) => contexts > 0)
    .map(({ path, tokens, contexts, contextsInReach, by }) => [
      path,
      formatCount(tokens),
      `${formatCount(contexts)} (${percent(contexts, contextsInReach)})`,
      ...[by.prompt, by.file, by.command, by.pointer, by.opened].map((count) => (count > 0 ? formatCount(count) : '')),
    ]);
  return { head: ['Would have arrived', 'Tokens', 'Contexts', 'Prompt', 'File', 'Command', 'Named', 'Opened'], rows };
}

function savingNote({ saving, savedTokens, unslimmedTokens, requests }: Replay): string {
  const { netUsd = null, share = null } = saving ?? {};
  const amount = Math.abs(savedTokens);
  const money =
    netUsd === null || share === null ? '' : `about ${dollars(Math.abs(netUsd))} net, ${shareText(share)}: `;
  const tokens = `${plural(Math.round(amount / requests), 'token')} in each of ${plural(requests, 'request')}`;
  return `That would have ${savedTokens < 0 ? 'cost' : 'saved'} ${money}${tokens}, or ${percent(amount, unslimmedTokens)} of the unslimmed files. This estimate is for all these sessions, and pays for all that Thrift adds. "thrift panel summary" shows what Thrift has saved so far.`;
}

export function replayNotes(replay: Replay): string[] {
  const { planned, clients, contexts, prompts, toolCalls, requests, topics, never, belongInCore } = replay;
  if (contexts === 0) return ['No transcript of this project was found on this machine, so nothing was replayed.'];
  if (topics.length === 0)
    return ['There are no topics to replay against. Try a plan with --plan FILE, or the rules with --file FILE.'];
  const names = listed(clients.map((id) => findClient(id)?.name ?? id));
  return [
    `Replayed ${plural(prompts, 'prompt')} and ${plural(toolCalls, 'tool call')} in ${plural(contexts, 'context')} of ${names}, against ${planned ? `the plan for ${planned}` : "today's topics"}.`,
    ...(requests > 0 ? [savingNote(replay)] : []),
    ...(belongInCore.length > 0 ? [`Needed so often that they belong in the core: ${listed(belongInCore)}.`] : []),
    ...(never.length > 0 ? [`Would never have arrived: ${listed(never)}.`] : []),
  ];
}
