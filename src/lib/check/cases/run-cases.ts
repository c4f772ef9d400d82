import type { Client } from '../../clients/client.js';
import type { SourceFile } from '../../clients/disk.js';
import type { Decision } from '../../session/delivery/decide.js';
import { preview } from '../../text/display.js';
import { folderInWords } from '../cost/budgets.js';
import type { CaseResult, Problem } from '../report.js';
import { isWithin, servedBy } from '../repository/folders.js';
import type { Inventory } from '../repository/inventory.js';
import { decideIn, type Scene, type Scenes } from '../scenes.js';
import { closestLine, lineOfPassage, plainText } from './passages.js';
import type { Case } from './read-cases.js';
import { remedyFor, whatBrought, whyNot } from './remedies.js';

type Failure = Pick<Problem, 'message' | 'fix'>;

const quoted = (text: string): string => `"${preview(text, 60)}"`;

export class CaseRunner {
  readonly #plainTexts = new Map<string, string>();
  /** All that a passage could be in. */
  readonly #sources: SourceFile[];

  constructor(
    private readonly scenes: Scenes,
    private readonly inventory: Inventory,
  ) {
    const { snapshot } = scenes.loads;
    this.#sources = [
      ...snapshot.readAll(inventory.topicNames.map((name) => snapshot.pathOf(name))),
      ...inventory.instructions,
    ];
  }

  /** Undefined for a case that names a client which is not being checked. */
  run(one: Case): { result: CaseResult; problems: Problem[] } | undefined {
    const scene = this.#sceneFor(one);
    if (!scene) return undefined;
    const decisions = decideIn(scene, one.occasion);
    const pushed = decisions.filter(({ arrives }) => arrives === 'whole');
    const arrived = [...scene.files.map((file) => file.sentText()), ...pushed.map(({ topic }) => topic.text)];
    const arrives = (passage: string): boolean => arrived.some((text) => this.#has(text, passage));
    const failures = [
      ...one.expect
        .filter((passage) => !arrives(passage))
        .map((passage) => this.#lacking(passage, one, scene, decisions)),
      ...one.absent.filter(arrives).map((passage) => this.#unwanted(passage, scene, pushed)),
    ];
    const { path, line } = one;
    const topics = pushed.map(({ topic }) => topic.path);
    return {
      result: { path, line, passed: failures.length === 0, client: scene.client.id, topics },
      problems: failures.map((failure) => ({ kind: 'case', path, line, ...failure })),
    };
  }

  #has(text: string, passage: string): boolean {
    for (const one of [text, passage]) if (!this.#plainTexts.has(one)) this.#plainTexts.set(one, plainText(one));
    return !!this.#plainTexts.get(text)?.includes(this.#plainTexts.get(passage) ?? '');
  }

  /** A team often writes for one client, so a case is for the first whose files or topics have its text at all. */
  #sceneFor({ client: named, folder, occasion, expect, absent }: Case): Scene | undefined {
    const clients = this.scenes.loads.clients.filter(({ id }) => id === (named ?? id));
    const sceneOf = (client: Client): Scene => this.scenes.of(client, folder, occasion);
    const knows = ({ files, topics, savings }: Scene): boolean =>
      [...files.map((file) => file.sentText()), ...(savings.size > 0 ? topics.map(({ text }) => text) : [])].some(
        (text) => [...expect, ...absent].some((passage) => this.#has(text, passage)),
      );
    const client =
      clients.find((one) => knows(sceneOf(one))) ?? clients.find((one) => sceneOf(one).files.length > 0) ?? clients[0];
    return client && sceneOf(client);
  }

  #placeOf(passage: string, name: string): string {
    const { snapshot } = this.scenes.loads;
    return `${name}:${lineOfPassage(snapshot.read(snapshot.pathOf(name))?.text ?? '', passage) ?? 1}`;
  }

  #unwanted(passage: string, scene: Scene, pushed: readonly Decision[]): Failure {
    const file = scene.files.find((one) => this.#has(one.sentText(), passage));
    if (file) {
      const when = file.load === 'start' ? 'at every start' : file.note;
      return {
        message: `${quoted(passage)} should be absent, but is in ${this.#placeOf(passage, this.scenes.loads.nameOf(file))}, which ${scene.client.name} loads ${when}.`,
        fix: 'Move it to a topic: put <!-- thrift:when OCCASION --> below its heading and run thrift slim --apply.',
      };
    }
    const decision = pushed.find(({ topic }) => this.#has(topic.text, passage)) as Decision;
    const { cause, fix } = whatBrought(decision);
    return {
      message: `${quoted(passage)} should be absent, but is in ${this.#placeOf(passage, decision.topic.path)}, which arrives for ${cause}.`,
      fix: `${fix}, or move the text to another topic.`,
    };
  }

  #lacking(passage: string, one: Case, scene: Scene, decisions: readonly Decision[]): Failure {
    const decision = decisions.find(({ topic }) => this.#has(topic.text, passage));
    if (decision) {
      return {
        message: `${quoted(passage)} is in ${this.#placeOf(passage, decision.topic.path)}, which ${whyNot(decision, decisions, one.occasion)}.`,
        fix: remedyFor(scene, decision, one.occasion),
      };
    }
    const { snapshot } = this.scenes.loads;
    const holders = this.#sources.filter(({ text }) => this.#has(text, passage));
    const holder =
      holders.find((source) => scene.files.some((file) => file.source.realPath === source.realPath)) ?? holders[0];
    if (holder) {
      const { message, fix } = this.#whyOutOfReach(holder, passage, one, scene);
      return {
        message: `${quoted(passage)} is in ${this.#placeOf(passage, snapshot.nameOf(holder.realPath))}, ${message}.`,
        fix,
      };
    }
    const closest = closestLine(this.#sources, passage);
    const hint =
      closest && ` The closest is ${snapshot.nameOf(closest.file.realPath)}:${closest.line}, ${quoted(closest.text)}.`;
    return {
      message: `${quoted(passage)} is in no instruction file or topic.${hint ?? ''}`,
      fix: 'Restore the rule, or give the case its new wording.',
    };
  }

  #whyOutOfReach({ realPath }: SourceFile, passage: string, one: Case, { client, files }: Scene): Failure {
    const { loads } = this.scenes;
    const name = loads.snapshot.nameOf(realPath);
    const isIt = ({ source }: { source: SourceFile }): boolean => source.realPath === realPath;
    const loaded = files.find(isIt);
    if (loaded?.cut && this.#has(loaded.cut.text, passage))
      return {
        message: `past the ${loaded.cut.limit} at which ${client.name} stops`,
        fix: 'Shorten or slim the file.',
      };
    if (loaded)
      return { message: `in a comment or front matter that ${client.name} strips`, fix: 'Move it into the text.' };

    const index = this.inventory.indexes.find(({ topics }) => topics.some(({ file }) => file === realPath));
    if (!index && this.inventory.topicNames.includes(name))
      return { message: 'which no index lists', fix: 'Add its line to the index.' };
    const folder = index ? loads.snapshot.nameOf(index.folder) : (servedBy(name) ?? '.');
    if (!isWithin(folder, one.folder)) {
      return {
        message: `which serves only ${folder}, and the case starts in ${folderInWords(one.folder)}`,
        fix: `Start the case in ${folder} with "in:", or move the text to a file further up.`,
      };
    }
    const rule = loads.clients
      .flatMap((other) => loads.of(other, folder).files)
      .find((file) => isIt(file) && file.load !== 'start');
    if (rule)
      return {
        message: `which is loaded only ${rule.note}`,
        fix: 'Widen its front matter, or make this an "edit" case of a file that it covers.',
      };
    if (index && !client.hooks && files.some(({ source }) => source.realPath === index.file))
      return {
        message: `and ${client.name} has no hooks to send a topic`,
        fix: client.nativeRules
          ? `Give the topic paths, and run thrift slim --native ${client.id} --apply.`
          : 'Keep the text in the instruction file itself.',
      };
    const file = index ? `a topic of ${loads.snapshot.nameOf(index.file)}, ` : '';
    return {
      message: `${file}which ${client.name} does not load from ${folderInWords(one.folder)}`,
      fix: `Move the text to a file that it loads: thrift audit --client ${client.id} --all lists them.`,
    };
  }
}
