// Replays the project's transcripts through the hooks' decisions. Only counts are kept, and no text of a conversation.
import path from 'node:path';
import { carriesInstructions } from '../../accounting/prices/requests.js';
import { replayedSaving } from '../../accounting/saving/saving.js';
import { errorCode, fileError } from '../../base/errors.js';
import { sum } from '../../base/values.js';
import type { Place, Site } from '../../clients/client.js';
import type { ToolCallEvent } from '../../clients/contents-format.js';
import { clientsWith } from '../../clients/registry.js';
import { siteOf } from '../../clients/site.js';
import type { Conversation, Thread } from '../../conversations/conversation.js';
import { withConversations } from '../../conversations/list.js';
import { requestIdOf } from '../../conversations/recording.js';
import { projectFolders, type Recorder, readTranscript } from '../../conversations/sessions.js';
import { realPath } from '../../disk/files.js';
import { findCheckout } from '../../disk/git.js';
import { isInside, portablePath } from '../../disk/paths.js';
import { placesIn } from '../../session/delivery/shell-files.js';
import type { Topic } from '../../session/delivery/topic.js';
import { taskIn } from '../../session/task.js';
import type { PlannedFiles } from '../../slim/slim.js';
import { hashText } from '../../text/fingerprint.js';
import type { Replay, TopicUse } from '../report.js';
import { takeInventory } from '../repository/inventory.js';
import type { Repository } from '../repository/repository.js';
import { Scenes } from '../scenes.js';
import { ReplayedContext, type Way } from './context.js';

/** Above this share a topic saves little, and every context that it misses lacks a rule that is nearly always wanted. */
const CORE = { leastShare: 0.6, leastContexts: 3 };

/** By what the agent did. A prompt's match is only a guess. */
const timesNeeded = ({ by }: TopicUse): number => by.file + by.command + by.opened;

/** What one conversation's replay found. */
interface Replayed {
  counts: Pick<Replay, 'prompts' | 'toolCalls' | 'requests' | 'unslimmedTokens' | 'savedTokens'>;
  /** For each context, the topics in reach and how each came, if it did. */
  contexts: [topic: string, way: Way | null][][];
}

class Replayer {
  /**
   * @param roots the repository's working trees, the innermost first.
   * @param pushable the topics that the transcript's own hooks may have pushed.
   */
  constructor(
    private readonly scenes: Scenes,
    private readonly roots: readonly string[],
    private readonly pushable: readonly Topic[],
  ) {}

  replay(client: Recorder, conversation: Conversation, { requests }: Thread): Replayed {
    const start = conversation.startFolder ?? this.scenes.loads.snapshot.root;
    const copies = new Set(requests.filter(({ isCopy }) => isCopy).map(({ id }) => id));
    const counts = { prompts: 0, toolCalls: 0, requests: 0, unslimmedTokens: 0, savedTokens: 0 };
    const contexts: Replayed['contexts'] = [];
    const begin = (): ReplayedContext => new ReplayedContext(this.scenes, client, this.#nameOf(start) || '.');
    let context = begin();
    let isFollowUp = false;
    // A fork repeats its parent's work, which shows only at the request that follows it.
    let pending = { prompts: 0, toolCalls: 0 };
    let isNew = false;
    /** The context as a request carried it, where the client counts that request only after its calls. */
    let carried: Pick<ReplayedContext, 'unslimmedTokens' | 'savedTokens'> | undefined;
    const settle = (isOwn: boolean): void => {
      if (isOwn) {
        counts.prompts += pending.prompts;
        counts.toolCalls += pending.toolCalls;
        isNew = true;
      }
      pending = { prompts: 0, toolCalls: 0 };
    };
    const close = (): void => {
      settle(pending.prompts > 0 || isNew);
      if (isNew) contexts.push([...context.inReach.keys()].map((name) => [name, context.arrivals.get(name) ?? null]));
      context = begin();
      isNew = false;
    };

    for (const event of readTranscript(client, conversation)) {
      if (event.kind === 'compaction') close();
      else if (event.kind === 'reply')
        carried = { unslimmedTokens: context.unslimmedTokens, savedTokens: context.savedTokens };
      else if (event.kind === 'hook-output')
        context.notePushed(event.text, this.pushable, event.moment === 'other' ? 'file' : 'prompt');
      else if (event.kind === 'prompt') {
        pending.prompts++;
        context.meet({ kind: 'prompt', prompt: event.text, isFollowUp });
        isFollowUp ||= taskIn(event.text) !== undefined;
      } else if (event.kind === 'tool-call') {
        pending.toolCalls++;
        this.#call(context, event, start);
      } else if (event.kind === 'usage') {
        const { unslimmedTokens, savedTokens } = carried ?? context;
        const isOwn = !copies.has(requestIdOf(event));
        carried = undefined;
        settle(isOwn);
        if (!isOwn) continue;
        counts.requests++;
        counts.unslimmedTokens += unslimmedTokens;
        counts.savedTokens += savedTokens;
      }
    }
    close();
    return { counts, contexts };
  }

  #nameOf(file: string): string | undefined {
    const within = (one: string): string | undefined => {
      const root = this.roots.find((folder) => isInside(folder, one));
      return root && portablePath(root, one);
    };
    return within(file) ?? within(realPath(file));
  }

  #call(context: ReplayedContext, { action, paths, command }: ToolCallEvent, start: string): void {
    const { snapshot } = this.scenes.loads;
    const namesOf = (files: readonly string[]): string[] =>
      files.flatMap((file) => this.#nameOf(path.resolve(start, file)) || []);
    const opened = command ? namesOf(placesIn(command, start).files) : [];
    const files = [...namesOf(paths), ...opened.filter((name) => snapshot.isFile(snapshot.pathOf(name)))];
    if (action === 'other') return;
    if (action !== 'edit') context.noteOpened(files);
    if (command) context.meet({ kind: 'command', command });
    if (files.length > 0) context.meet({ kind: 'files', files });
    if (command) context.follow(command);
  }
}

function usesOf(topics: readonly Topic[], replays: readonly Replayed[], scenes: Scenes): TopicUse[] {
  const uses = new Map<string, TopicUse>();
  for (const { path: name, text } of topics) {
    const by = { prompt: 0, file: 0, command: 0, pointer: 0, opened: 0 };
    uses.set(name, { path: name, tokens: scenes.loads.tokensIn(text), contextsInReach: 0, contexts: 0, by });
  }
  for (const [name, way] of replays.flatMap(({ contexts }) => contexts.flat())) {
    const use = uses.get(name) as TopicUse;
    use.contextsInReach++;
    if (!way) continue;
    use.contexts++;
    use.by[way]++;
  }
  return [...uses.values()].sort((a, b) => b.contexts - a.contexts);
}

/** A conversation is replayed again only when it or the instruction files have changed. */
export function replayConversations(
  repository: Repository,
  site: Site,
  conversations: readonly Conversation[],
  planned: PlannedFiles | undefined,
): Replay {
  const { snapshot } = repository.loads;
  const loads = planned ? repository.loadsOf(snapshot.with(planned.texts)) : repository.loads;
  const { indexes, instructions } = takeInventory(loads, repository.settings.isIgnored);
  const scenes = new Scenes(loads, indexes);
  const all = indexes.flatMap((slimmed) => scenes.topicsOf([slimmed]));
  const inputs = hashText(JSON.stringify([...instructions, ...all].map((file) => [file.path, file.text])));
  const folders = projectFolders(site);

  const replays = conversations.flatMap((conversation) => {
    const client = clientsWith('history').find((one) => one.id === conversation.client && loads.clients.includes(one));
    if (!client || conversation.isNested || !carriesInstructions(conversation)) return [];
    const { startFolder: start = snapshot.root } = conversation;
    const replayer = new Replayer(scenes, [...folders, findCheckout(start)?.root ?? start], planned ? [] : all);
    try {
      const slot = planned ? 'plan' : 'topics';
      return {
        client: client.id,
        ...conversation.remember(slot, inputs, (it) => replayer.replay(client, conversation, it)),
      };
    } catch (error) {
      if (!errorCode(error)) throw error;
      site.disk.warnings.add(fileError('read', conversation.path, error).message);
      return [];
    }
  });

  const topics = usesOf(all, replays, scenes);
  const total = (name: keyof Replayed['counts']): number => sum(replays, ({ counts }) => counts[name]);
  const contextCount = sum(replays, ({ contexts }) => contexts.length);
  const namesOf = (is: (use: TopicUse) => boolean): string[] => topics.filter(is).map((use) => use.path);
  return {
    planned: planned?.source,
    clients: [...new Set(replays.filter(({ contexts }) => contexts.length > 0).map(({ client }) => client))],
    contexts: contextCount,
    prompts: total('prompts'),
    toolCalls: total('toolCalls'),
    requests: total('requests'),
    unslimmedTokens: total('unslimmedTokens'),
    savedTokens: total('savedTokens'),
    topics,
    never: namesOf(({ contexts }) => contexts === 0 && contextCount > 0),
    belongInCore: namesOf(
      (use) => timesNeeded(use) >= Math.max(CORE.leastContexts, use.contextsInReach * CORE.leastShare),
    ),
  };
}

export function replayHistory(repository: Repository, { env }: Place, planned: PlannedFiles | undefined): Replay {
  const site = siteOf({ cwd: repository.loads.snapshot.root, env });
  const replay = withConversations(site, { isReadOnly: true }, (all) => {
    const counted = replayConversations(repository, site, all, planned);
    return { ...counted, saving: replayedSaving(all, counted.savedTokens) };
  });
  repository.warnings.push(...site.disk.warnings);
  return replay;
}
