// One past context, lived through again with the topics in place.
import { standingTokensIn } from '../../accounting/ledger/overhead.js';
import { sum } from '../../base/values.js';
import type { Client } from '../../clients/client.js';
import { activityAfterCommand } from '../../session/activities.js';
import { decide, holdingAfter, type Occasion } from '../../session/delivery/decide.js';
import { freshHolding, type Holding, type Topic } from '../../session/delivery/topic.js';
import type { StartSaving } from '../../topics/saving.js';
import type { SlimmedFile } from '../../topics/slimmed.js';
import type { TopicUse } from '../report.js';
import type { Scene, Scenes, Step } from '../scenes.js';

export type Way = keyof TopicUse['by'];

const WAYS: Record<Occasion['kind'], Way> = {
  prompt: 'prompt',
  files: 'file',
  command: 'command',
  activity: 'command',
};

export class ReplayedContext {
  readonly inReach = new Map<string, Topic>();
  /** How each topic first came. */
  readonly arrivals = new Map<string, Way>();
  readonly #savings = new Map<SlimmedFile, StartSaving>();
  readonly #fileTokens = new Map<string, number>();
  readonly #activities = new Set<string>();
  #holding: Holding;
  /** What topics have cost that the hooks' own bound leaves out. */
  #unboundedTokens = 0;

  constructor(
    private readonly scenes: Scenes,
    private readonly client: Client,
    private readonly folder: string,
  ) {
    this.#holding = freshHolding(this.#enter().sparedTokens);
  }

  /** What the next request would carry without a slim. */
  get unslimmedTokens(): number {
    return sum(this.#fileTokens.values(), (tokens) => tokens) + this.#keptOutTokens;
  }

  /** How much less it carries with one. */
  get savedTokens(): number {
    return this.#keptOutTokens - standingTokensIn(this.client) - this.#holding.spentTokens - this.#unboundedTokens;
  }

  get #keptOutTokens(): number {
    return sum(this.#savings.values(), ({ movedTokens, indexTokens }) => movedTokens - indexTokens);
  }

  /** An agent that is told to read a topic is taken to do so. */
  meet(occasion: Occasion): void {
    this.#enter(occasion.kind === 'activity' ? undefined : occasion);
    // A package that was entered stays in reach.
    const topics = [...this.inReach.values()];
    const decisions = decide(topics, this.#holding, occasion).filter(({ arrives }) => arrives !== 'no');
    this.#holding = holdingAfter(this.#holding, decisions);
    for (const { topic, arrives, tokens } of decisions) {
      if (topic.isUnbounded) this.#unboundedTokens += tokens;
      if (arrives === 'pointer') this.#open(topic, 'pointer');
      else this.arrivals.set(topic.path, WAYS[occasion.kind]);
    }
  }

  /** A command such as `git status` tells what the agent is about to do. */
  follow(command: string): void {
    const { change, about } = activityAfterCommand(command, this.#activities) ?? {};
    for (const name of change?.activities ?? []) this.#activities.add(name);
    if (about) this.meet({ kind: 'activity', about });
  }

  noteOpened(files: readonly string[]): void {
    for (const topic of files.flatMap((file) => this.inReach.get(file) ?? [])) this.#open(topic, 'opened');
  }

  /** What a hook really pushed has arrived, whatever the replay made of that moment. */
  notePushed(text: string, topics: readonly Topic[], way: Way): void {
    for (const topic of topics.filter(({ path }) => text.includes(`[${path}, whole`))) {
      if (!this.inReach.has(topic.path)) this.inReach.set(topic.path, topic);
      this.#open(topic, way);
    }
  }

  #open(topic: Topic, way: Way): void {
    const { whole, spentTokens } = this.#holding;
    if (whole.has(topic.path)) return;
    const tokens = this.scenes.loads.tokensIn(topic.text);
    if (topic.isUnbounded) this.#unboundedTokens += tokens;
    this.#holding = {
      ...this.#holding,
      whole: new Set([...whole, topic.path]),
      spentTokens: spentTokens + (topic.isUnbounded ? 0 : tokens),
    };
    this.arrivals.set(topic.path, way);
  }

  #enter(step?: Step): Scene {
    const scene = this.scenes.of(this.client, this.folder, step);
    for (const topic of scene.topics) this.inReach.set(topic.path, topic);
    for (const [slimmed, saving] of scene.savings) this.#savings.set(slimmed, saving);
    for (const file of scene.files) this.#fileTokens.set(file.source.realPath, this.scenes.loads.tokensOf([file]));
    return scene;
  }
}
