// The rules' plan: for a file in one piece, or for what is still undecided in one that has a plan already.
import { grouped } from '../../base/values.js';
import { linesIn, textOf } from '../../text/markdown.js';
import { nameSet, uniqueName } from '../plans/names.js';
import { type Plan, rangesOf } from '../plans/plan.js';
import { lineageOf, type Outline } from '../structure/outline.js';
import type { Unit } from '../structure/units.js';
import { gatherSubjects } from './subjects.js';
import type { Verdict } from './verdicts.js';

/** @param taken the names of files that are in the way. */
export function revise(
  outline: Outline,
  plan: Plan,
  verdicts: ReadonlyMap<Unit, Verdict>,
  taken: readonly string[],
  pathsIn: (text: string) => string[] | undefined,
): Plan {
  const homes = new Map(
    plan.flatMap(({ name, ranges }) => ranges.flatMap(linesIn).map((line) => [line, name] as const)),
  );
  const sectionHomes = new Map(
    [...verdicts.keys()].flatMap((unit) =>
      homes.has(unit.from) ? [[unit.section, homes.get(unit.from)] as const] : [],
    ),
  );
  const homeless: Unit[] = [];
  for (const [unit, { choice, isSettled }] of verdicts) {
    if (isSettled) continue;
    const home = homes.get(unit.from) ?? sectionHomes.get(unit.section);
    const comments = unit.section.blocks.filter(({ kind }) => kind === 'directive');
    if (choice === 'keep') for (const line of [unit, ...comments].flatMap(linesIn)) homes.delete(line);
    else if (home) for (const line of linesIn(unit)) homes.set(line, homes.get(line) ?? home);
    else homeless.push(unit);
  }

  const names = nameSet([...taken, ...plan.map(({ name }) => name)]);
  const paths = new Map<string, string[] | undefined>();
  for (const subject of gatherSubjects(outline, homeless, (unit) => !!verdicts.get(unit)?.isAsked)) {
    const name = uniqueName(subject.name, names);
    const isAuthored = subject.units.some(({ section }) => lineageOf(section).some(({ hasOccasion }) => hasOccasion));
    if (!isAuthored) paths.set(name, pathsIn(subject.units.map((unit) => textOf(outline, unit)).join('\n')));
    for (const line of subject.units.flatMap(linesIn)) homes.set(line, name);
  }
  return [...grouped(homes, ([, name]) => name)].map(([name, lines]) => ({
    paths: paths.get(name),
    ...plan.find((topic) => topic.name === name),
    name,
    ranges: rangesOf(lines.map(([line]) => line)),
  }));
}
