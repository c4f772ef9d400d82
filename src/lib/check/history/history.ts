// Replays the project's transcripts through the hooks' decisions. Only counts are kept, and no text of a conversation.
import path from 'node:path';
import { errorCode, fileError } from '../../base/errors.js';
import type { Place } from '../../clients/client.js';
import type { ToolCallEvent, TranscriptFile } from '../../clients/contents-format.js';
import { clientsWith } from '../../clients/registry.js';
import { siteOf } from '../../clients/site.js';
import { projectFolders, projectTranscripts, type Recorder, readTranscript } from '../../conversations/sessions.js';
import { realPath } from '../../disk/files.js';
import { isInside, portablePath } from '../../disk/paths.js';
import { placesIn } from '../../session/delivery/shell-files.js';
import type { PlannedFiles } from '../../slim/slim.js';
import type { Replay, TopicUse } from '../report.js';
import { takeInventory } from '../repository/inventory.js';
import type { Repository } from '../repository/repository.js';
import { Scenes } from '../scenes.js';
import { ReplayedContext } from './context.js';

/** Above this share a topic saves little, and every context that it misses lacks a rule that is nearly always wanted. */
const CORE = { leastShare: 0.6, leastContexts: 3 };

/** By what the agent did. A prompt's match is only a guess. */
const timesNeeded = ({ by }: TopicUse): number => by.file + by.command + by.opened;

class Replayer {
  readonly counts = { contexts: 0, prompts: 0, toolCalls: 0, requests: 0, unslimmedTokens: 0, savedTokens: 0 };
  readonly uses = new Map<string, TopicUse>();
  readonly #requests = new Set<string>();

  /** @param roots the repository's working trees, the innermost first. */
  constructor(
    private readonly scenes: Scenes,
    private readonly roots: readonly string[],
  ) {
    for (const { path: name, text } of scenes.indexes.flatMap((slimmed) => scenes.topicsOf([slimmed]))) {
      const by = { prompt: 0, file: 0, command: 0, pointer: 0, opened: 0 };
      this.uses.set(name, { path: name, tokens: scenes.loads.tokensIn(text), contextsInReach: 0, contexts: 0, by });
    }
  }

  replay(client: Recorder, file: TranscriptFile): void {
    const start = file.startFolder ?? this.scenes.loads.snapshot.root;
    const begin = (): ReplayedContext => new ReplayedContext(this.scenes, client, this.#nameOf(start) || '.');
    let context = begin();
    // A fork repeats its parent's work, which shows only at the request that follows it.
    let pending = { prompts: 0, toolCalls: 0 };
    let isNew = false;
    const settle = (counts: boolean): void => {
      if (counts) {
        this.counts.prompts += pending.prompts;
        this.counts.toolCalls += pending.toolCalls;
        isNew = true;
      }
      pending = { prompts: 0, toolCalls: 0 };
    };
    const close = (): void => {
      settle(pending.prompts > 0 || isNew);
      if (isNew) this.#count(context);
      [context, isNew] = [begin(), false];
    };

    for (const event of readTranscript(client, file)) {
      if (event.kind === 'compaction') close();
      else if (event.kind === 'prompt') {
        pending.prompts++;
        context.meet({ kind: 'prompt', prompt: event.text });
      } else if (event.kind === 'tool-call') {
        pending.toolCalls++;
        this.#call(context, event, start);
      } else if (event.kind === 'usage') {
        const isRepeated = event.id !== undefined && this.#requests.has(event.id);
        settle(!isRepeated);
        if (isRepeated) continue;
        if (event.id !== undefined) this.#requests.add(event.id);
        this.counts.requests++;
        this.counts.unslimmedTokens += context.unslimmedTokens;
        this.counts.savedTokens += context.savedTokens;
      }
    }
    close();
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

  #count({ inReach, arrivals }: ReplayedContext): void {
    this.counts.contexts++;
    for (const name of inReach.keys()) {
      const [use, way] = [this.uses.get(name) as TopicUse, arrivals.get(name)];
      use.contextsInReach++;
      if (!way) continue;
      use.contexts++;
      use.by[way]++;
    }
  }
}

export function replayHistory(repository: Repository, place: Place, planned: PlannedFiles | undefined): Replay {
  const { snapshot } = repository.loads;
  const loads = planned ? repository.loadsOf(snapshot.with(planned.texts)) : repository.loads;
  const scenes = new Scenes(loads, takeInventory(loads, repository.settings.isIgnored).indexes);
  const site = siteOf({ cwd: snapshot.root, env: place.env });
  const replayer = new Replayer(scenes, projectFolders(site));

  const clients: string[] = [];
  for (const client of clientsWith('history').filter((one) => loads.clients.includes(one))) {
    const before = replayer.counts.contexts;
    for (const file of projectTranscripts(client, site)) {
      try {
        if (!client.agents?.bare.includes(file.agentType ?? '')) replayer.replay(client, file);
      } catch (error) {
        if (!errorCode(error)) throw error;
        site.disk.warnings.add(fileError('read', file.path, error).message);
      }
    }
    if (replayer.counts.contexts > before) clients.push(client.id);
  }
  repository.warnings.push(...site.disk.warnings);

  const topics = [...replayer.uses.values()].sort((a, b) => b.contexts - a.contexts);
  const namesOf = (is: (use: TopicUse) => boolean): string[] => topics.filter(is).map((use) => use.path);
  return {
    planned: planned?.source,
    clients,
    ...replayer.counts,
    topics,
    never: namesOf(({ contexts }) => contexts === 0 && replayer.counts.contexts > 0),
    belongInCore: namesOf(
      (use) => timesNeeded(use) >= Math.max(CORE.leastContexts, use.contextsInReach * CORE.leastShare),
    ),
  };
}
