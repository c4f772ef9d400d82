// What slimming would have saved, by the replay that `thrift check --history --file` shows.
import { carriersOf, standingOf } from '../../accounting/prices/requests.js';
import { ThriftError } from '../../base/errors.js';
import { replayConversations } from '../../check/history/history.js';
import { openRepository } from '../../check/repository/repository.js';
import type { Site } from '../../clients/client.js';
import type { Conversation } from '../../conversations/conversation.js';
import { SlimFile } from '../../slim/slim.js';

/** A replay reads the transcripts' texts again, which for more would take longer than the rest of the report. */
const SAMPLE_REQUESTS = 500;

export function latestOf(conversations: readonly Conversation[]): Conversation[] {
  const sample: Conversation[] = [];
  let requests = 0;
  for (const conversation of conversations.toSorted((a, b) => b.writtenAt - a.writtenAt)) {
    if (requests >= SAMPLE_REQUESTS) break;
    sample.push(conversation);
    if (!conversation.isNested) requests += carriersOf(standingOf(conversation));
  }
  return sample;
}

/** The tokens fewer in a request. Undefined if slim would leave the file as it is. */
export function replayedSaving(file: string, site: Site, conversations: readonly Conversation[]): number | undefined {
  try {
    const slimFile = new SlimFile(file, site);
    const job = slimFile.job({ plan: slimFile.saved.pending() });
    if (job.plan().status !== 'planned') return undefined;
    const { savedTokens, requests } = replayConversations(openRepository(site), site, conversations, job.files());
    return savedTokens / Math.max(1, requests);
  } catch (error) {
    if (error instanceof ThriftError) return undefined;
    throw error;
  }
}
