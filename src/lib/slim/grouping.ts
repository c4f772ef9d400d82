import { sum } from '../base/values.js';
import type { MarkdownDocument, Section } from '../text/markdown.js';
import { lineageOf, type Passage, rangeOf, titleOf } from './passages.js';
import type { Place } from './verdicts.js';

export interface Naming {
  /** From the project's root. */
  topicsFolder: string;
  /** Paths of files that are in the way. */
  takenPaths: readonly string[];
}

interface Group {
  head: Section;
  passages: Passage[];
}

/** An agent opens a topic whole, so a larger one is split at its subheadings. */
const MAX_TOPIC_TOKENS = 1000;
/** A smaller one shares a file with its neighbour, which spares a path in the index. */
const MIN_TOPIC_TOKENS = 160;
/** Small sections stop gathering here, or a file of them would become one topic about everything. */
const MAX_JOINED_TOKENS = 320;
/** The path of one this small would cost a good part of its text, so it joins a neighbour of any size. */
const TINY_TOKENS = 50;
const MAX_NAME_CHARACTERS = 20;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;
/** A topic with one of these names would be loaded as instructions when the agent reads beside it. */
const LOADED_NAME = /^(claude|agents?|gemini|memory)$/;

const tokensOf = ({ passages }: Group): number => sum(passages, ({ tokens }) => tokens);

function groupAt(depth: number, passages: readonly Passage[], title: Section | undefined): Group[] {
  const groups = new Map<Section, Group>();
  for (const passage of passages) {
    const head = lineageOf(passage.section).filter((section) => section !== title)[depth] ?? passage.section;
    const group = groups.get(head) ?? { head, passages: [] };
    group.passages.push(passage);
    groups.set(head, group);
  }
  const split = [...groups.values()].flatMap((group) => {
    const hasParts = group.passages.some(({ section }) => section !== group.head);
    return hasParts && tokensOf(group) > MAX_TOPIC_TOKENS ? groupAt(depth + 1, group.passages, title) : [group];
  });
  return joinSmall(split);
}

function joinSmall(groups: readonly Group[]): Group[] {
  const joined: Group[] = [];
  for (const group of groups) {
    const last = joined.at(-1);
    const [before, own] = [last ? tokensOf(last) : 0, tokensOf(group)];
    const smaller = Math.min(before, own);
    const roomTokens = smaller < TINY_TOKENS ? MAX_TOPIC_TOKENS : MAX_JOINED_TOKENS;
    if (!last || smaller >= MIN_TOPIC_TOKENS || before + own > roomTokens) joined.push(group);
    else
      joined.splice(-1, 1, {
        head: own > before ? group.head : last.head,
        passages: [...last.passages, ...group.passages],
      });
  }
  return joined;
}

function slugOf(title: string): string {
  const folded = title
    .replace(/\]\([^()]*\)/g, '')
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC')
    .toLowerCase();
  const [first = 'notes', ...rest] = folded.match(/\p{L}[\p{L}\p{M}\p{N}]*/gu) ?? [];
  let slug = [...first].slice(0, MAX_NAME_CHARACTERS).join('');
  for (const word of rest.filter((one) => !/^([a-z]|an|and|d[aeo]|for|in|of|on|the|to)$/.test(one))) {
    if (slug.length + word.length >= MAX_NAME_CHARACTERS) break;
    slug += `-${word}`;
  }
  return WINDOWS_DEVICE.test(slug) || LOADED_NAME.test(slug) ? `${slug}-notes` : slug;
}

/** The topic's path for each passage that moves. Text that is already in a topic stays in it, with its section. */
export function assignTopics(
  document: MarkdownDocument,
  moved: readonly Passage[],
  places: ReadonlyMap<number, Place>,
  { topicsFolder, takenPaths }: Naming,
): Map<Passage, string> {
  const currentTopic = (passage: Passage): string | undefined => {
    const topic = places.get(rangeOf(passage).from)?.topic;
    return topic?.startsWith(`${topicsFolder}/`) && !takenPaths.includes(topic) ? topic : undefined;
  };
  const sectionTopics = new Map<Section, string>();
  for (const passage of moved) {
    const topic = currentTopic(passage);
    if (topic) sectionTopics.set(passage.section, topic);
  }
  const topics = new Map<Passage, string>();
  for (const passage of moved) {
    const topic = currentTopic(passage) ?? sectionTopics.get(passage.section);
    if (topic) topics.set(passage, topic);
  }

  // Compared in lower case, as Windows and macOS do.
  const taken = new Set([...takenPaths, ...topics.values()].map((file) => file.toLowerCase()));
  const homeless = moved.filter((passage) => !topics.has(passage));
  for (const { head, passages } of groupAt(0, homeless, titleOf(document))) {
    const stem = `${topicsFolder}/${slugOf(head.title)}`;
    let file = `${stem}.md`;
    for (let copy = 2; taken.has(file); copy++) file = `${stem}-${copy}.md`;
    taken.add(file);
    for (const passage of passages) topics.set(passage, file);
  }
  return topics;
}
