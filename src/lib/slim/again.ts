// Slimming a file that is slimmed already must change as little as it can.
import { findDirectives } from '../text/directives.js';
import { linesIn } from '../text/markdown.js';
import { assemble } from './layout/assemble.js';
import type { PlaceChooser } from './layout/lay-out.js';
import type { Draft, ExistingSlim, Planner } from './planner.js';
import type { Choices } from './rules/verdicts.js';
import type { FileState } from './state.js';
import { topicName, type Whole } from './whole.js';

/** Whether every line is where the draft would put it, and the index says what the draft's would. */
export function isAsDrafted(state: FileState, whole: Whole, existing: ExistingSlim | undefined, draft: Draft): boolean {
  const { homes, topics } = draft.layout;
  if (!existing) {
    const isSame = ({ path: file, text }: { path: string; text: string }): boolean =>
      state.topics.some((topic) => topic.path === file && topic.text === text);
    return state.core.text === draft.core && topics.length === state.topics.length && topics.every(isSame);
  }
  const comments = new Set(findDirectives(whole.lines.map(({ text }) => text)).flatMap(linesIn));
  const isInPlace = whole.lines.every(({ text, topic }, at) => {
    const isText = /[\p{L}\p{N}]/u.test(text) && !/^\s*#/.test(text) && !comments.has(at + 1);
    return !isText || homes.get(at + 1) === (topic && topicName(topic));
  });
  const { index } = state;
  const lines = state.core.text.split('\n').slice(index?.from, (index?.to ?? 0) + 1);
  const isListed =
    topics.length === index?.entries.length && (!existing.index || draft.core.includes(`${lines.join('\n')}\n`));
  return isInPlace && isListed;
}

/** Leaves a run its old place while a neighbour still vouches for it, so that slimming again touches few topics. */
function keepingPlaces({ lines }: Whole): PlaceChooser {
  return (runs, fresh) => {
    let order = 0;
    return fresh.map((place, at) => {
      const old = lines[(runs[at]?.from ?? 0) - 1]?.place;
      const isSound =
        old && (old.after === place.after || old.before === place.before) && old.repeats === place.repeats;
      order = Math.max(order + 1, old?.order ?? 0);
      return { ...(isSound ? old : place), order };
    });
  };
}

/** With the runs' old places if those still give back the file, and else with new ones. */
export function redraft(planner: Planner, source: string, whole: Whole, choices: Choices | undefined): Draft {
  const draft = planner(choices, keepingPlaces(whole));
  const { lines } = assemble({ source, core: draft.core, topics: draft.layout.topics }, { keepsNotes: false });
  return lines.map(({ text }) => text).join('\n') === whole.text.trimEnd() ? draft : planner(choices);
}
