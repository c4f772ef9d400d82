// Turns a plan's example prompts into the first cases, once slim has carried the plan out.
import { stringify } from 'yaml';
import type { Environment } from '../../base/values.js';
import { casesPath, writeFirstCases } from '../../slim/first-cases.js';
import type { TopicPlan } from '../../slim/planner.js';
import type { SlimFile } from '../../slim/slim.js';
import { readTopicFile } from '../../topics/topic-file.js';
import { takeInventory } from '../repository/inventory.js';
import { openRepository } from '../repository/repository.js';
import { Scenes } from '../scenes.js';
import { plainText } from './passages.js';
import { CaseRunner } from './run-cases.js';

export interface FirstCases {
  file: string;
  examples: number;
  passed: number;
  isWritten: boolean;
}

const PASSAGE = { leastCharacters: 16, mostCharacters: 60 };
const NOT_PROSE = /^\s*(#|\||```|~~~|<)/;

/** The start of a line that stands nowhere else, so that the case can pass only through this topic. */
function passageOf(text: string, elsewhere: readonly string[]): string | undefined {
  const lines = text.split('\n');
  return [...lines.filter((line) => !NOT_PROSE.test(line)), ...lines]
    .map((line) => line.replace(/^\s*([-+>#]+|\*|\d+[.)])\s+|\*\*|`/g, '').trim())
    .map((line) =>
      line.length > PASSAGE.mostCharacters
        ? [...line]
            .slice(0, PASSAGE.mostCharacters)
            .join('')
            .replace(/(?<=.{20})\s+\S*$/, '')
        : line,
    )
    .find(
      (line) => line.length >= PASSAGE.leastCharacters && !elsewhere.some((other) => other.includes(plainText(line))),
    );
}

export function casesFromExamples(
  { project, site }: SlimFile,
  topics: readonly TopicPlan[],
  env: Environment,
): FirstCases {
  const { loads, settings } = openRepository({ cwd: project.root, env });
  const { snapshot } = loads;
  const inventory = takeInventory(loads, settings.isIgnored);
  const runner = new CaseRunner(new Scenes(loads, inventory.indexes), inventory);
  const bodyOf = (name: string): string => readTopicFile(snapshot.read(snapshot.pathOf(name))?.text ?? '').text;
  const plain = new Map(
    [site.source, ...topics.map(({ path }) => path)].map((name) => [name, plainText(bodyOf(name))]),
  );
  const file = casesPath(site.folder);

  const tried = topics.flatMap(({ path, examples = [] }) => {
    const elsewhere = [...plain].flatMap(([name, text]) => (name === path ? [] : text));
    const expect = passageOf(bodyOf(path), elsewhere);
    return examples.map((prompt) => ({ prompt, expect, path }));
  });
  const passing = tried.filter(({ prompt, expect, path }) => {
    if (!expect) return false;
    const occasion = { kind: 'prompt', prompt } as const;
    const result = runner.run({
      path: file,
      line: 1,
      folder: site.folder,
      occasion,
      expect: [expect],
      absent: [],
    })?.result;
    return result?.passed && result.topics.includes(path);
  });
  const yaml = stringify(
    passing.map(({ prompt, expect }) => ({ prompt, expect })),
    { lineWidth: 0 },
  );
  const isWritten = passing.length > 0 && writeFirstCases(project, site.folder, site.source, yaml);
  return { file, examples: tried.length, passed: passing.length, isWritten };
}
