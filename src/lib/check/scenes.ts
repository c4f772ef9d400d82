// What a client has in view in one place, set up for the function that the hooks decide with.
import { standingTokensIn } from '../accounting/ledger/overhead.js';
import { remembered, sum } from '../base/values.js';
import type { Client, Load, LoadedFile } from '../clients/client.js';
import { AGENT_CHOOSES, ON_MENTION } from '../clients/rules.js';
import { portablePath } from '../disk/paths.js';
import { activityAfterCommand } from '../session/activities.js';
import { type Decision, decide, type Occasion } from '../session/delivery/decide.js';
import { NOTES_ROOM_TOKENS } from '../session/delivery/in-context.js';
import { leftToClient } from '../session/delivery/native.js';
import { topicsOf } from '../session/delivery/on-disk.js';
import { placesIn } from '../session/delivery/shell-files.js';
import { freshHolding, type Topic } from '../session/delivery/topic.js';
import { type StartSaving, savingFrom } from '../topics/saving.js';
import type { SlimmedFile } from '../topics/slimmed.js';
import { isWithin, servedBy } from './repository/folders.js';
import type { Loads } from './repository/loads.js';
import { matchesGlobs } from './soundness/globs.js';

export interface Scene {
  client: Client;
  /** Absolute: the repository's top, and where the client was started. */
  root: string;
  start: string;
  /** What the client loads by itself: at start, and for the touched files. */
  files: LoadedFile[];
  /** Those that its hooks can push. */
  topics: Topic[];
  /** Of the slimmed files among `files`. */
  savings: ReadonlyMap<SlimmedFile, StartSaving>;
  /** What the start saves, net. It bounds what hooks push. */
  sparedTokens: number;
}

/** What a user or an agent does. The hooks derive other occasions from these. */
export type Step = Exclude<Occasion, { kind: 'activity' }>;

/** What the hooks take a command for, once it has run. */
function afterCommand({ root, start }: Scene, command: string): Occasion[] {
  const files = placesIn(command, start).files.map((file) => portablePath(root, file));
  const about = activityAfterCommand(command, new Set())?.about;
  return [{ kind: 'files', files }, ...(about ? [{ kind: 'activity', about } as const] : [])];
}

/** For a context that has just begun. */
export function decideIn(scene: Scene, step: Step): Decision[] {
  const { client, root, topics, sparedTokens } = scene;
  const holding = freshHolding(sparedTokens);
  if (step.kind === 'prompt')
    return decide(topics, { ...holding, leftToClient: leftToClient(client, root, topics) }, step);
  const later = step.kind === 'command' ? afterCommand(scene, step.command) : [];
  const brought = later.flatMap((one) => decide(topics, holding, one)).filter(({ arrives }) => arrives === 'whole');
  return decide(topics, holding, step).map((own) =>
    own.arrives === 'whole' ? own : (brought.find(({ topic }) => topic === own.topic) ?? own),
  );
}

export class Scenes {
  readonly #topics = new Map<string, Topic[]>();
  readonly #savings = new Map<SlimmedFile, StartSaving>();
  readonly #homes: ReadonlyMap<SlimmedFile, string>;
  readonly #textOf = (file: string): string | undefined => this.loads.snapshot.read(file)?.text;

  constructor(
    readonly loads: Loads,
    readonly indexes: readonly SlimmedFile[],
  ) {
    this.#homes = new Map(indexes.map((slimmed) => [slimmed, loads.snapshot.nameOf(slimmed.folder)]));
  }

  topicsOf(indexes: readonly SlimmedFile[]): Topic[] {
    const key = indexes.map(({ file }) => file).join('\0');
    return remembered(this.#topics, key, () => topicsOf(indexes, this.loads.snapshot.root, this.#textOf));
  }

  /** @param folder where the client was started. A step reaches further, to where its files are or its commands run. */
  of(client: Client, folder: string, step?: Step): Scene {
    const { snapshot } = this.loads;
    const touched = step?.kind === 'files' ? step.files : [];
    const named = step?.kind === 'command' ? placesIn(step.command, snapshot.pathOf(folder)) : undefined;
    const entered = named ? [...named.folders, ...named.files] : [];
    const places = [folder, ...touched, ...entered.map((one) => snapshot.nameOf(one))];

    const files = this.#filesOf(client, folder, touched);
    const loadOf = (slimmed: SlimmedFile): Load | undefined =>
      files.find(({ source }) => source.realPath === slimmed.file)?.load;
    const inReach = [...this.#homes]
      .filter(([slimmed, home]) => loadOf(slimmed) || places.some((name) => isWithin(home, name)))
      .map(([slimmed]) => slimmed);
    const savings = inReach
      .filter(loadOf)
      .map(
        (slimmed) => [slimmed, remembered(this.#savings, slimmed, () => savingFrom(slimmed, this.#textOf))] as const,
      );
    const opening = savings.filter(([slimmed]) => loadOf(slimmed) === 'start');
    const keptOutTokens = sum(opening, ([, { movedTokens, indexTokens }]) => movedTokens - indexTokens);
    const topics = client.hooks ? this.topicsOf(inReach) : [];
    return {
      client,
      root: snapshot.root,
      start: snapshot.pathOf(folder),
      files,
      topics: topics.map((topic) => ({ ...topic, isUnbounded: !isWithin(topic.folder || '.', folder) })),
      savings: new Map(savings),
      sparedTokens: opening.length > 0 ? keptOutTokens - standingTokensIn(client) : NOTES_ROOM_TOKENS,
    };
  }

  #filesOf(client: Client, folder: string, touched: readonly string[]): LoadedFile[] {
    const { loads } = this;
    const entered = loads.folders.filter(
      (below) => below !== folder && isWithin(folder, below) && touched.some((name) => isWithin(below, name)),
    );
    const isBrought = ({ load, globs, note, source }: LoadedFile): boolean => {
      if (load === 'start') return true;
      const home = servedBy(loads.snapshot.nameOf(source.path)) ?? '.';
      if (globs) return touched.some((name) => matchesGlobs(home, globs, name));
      return note !== ON_MENTION.note && note !== AGENT_CHOOSES.note;
    };
    return loads.of(client, folder, entered).files.filter(isBrought);
  }
}
