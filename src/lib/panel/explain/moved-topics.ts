// Finds a topic again after `thrift:always` has moved it to the core.
import path from 'node:path';
import { hashOf } from '../../accounting/meter/grounds.js';
import { leadsOut } from '../../disk/guard.js';
import { type MarkdownDocument, parseMarkdown, type Section, textOf } from '../../text/markdown.js';
import { recordedFiles, textOrNothing } from '../../topics/slimmed.js';
import { readTopicFile } from '../../topics/topic-file.js';

const MOST_SECTIONS = 20;

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** The folder that holds the topic's `.thrift`, from the project's root. */
export const folderOfTopic = (topic: string): string => topic.replace(/\.thrift\/(local\/)?topics\/[^/]*$/, '');

/** The texts that a topic may have had, if it began with this section: with the headings above it, and what follows. */
function textsFrom(core: MarkdownDocument, section: Section): string[] {
  const openings = [''];
  for (let above = section.parent; above?.heading; above = above.parent) {
    openings.push(`${textOf(core, above.heading)}\n\n${openings.at(-1)}`);
  }
  const start = core.sections.indexOf(section);
  return core.sections
    .slice(start, start + MOST_SECTIONS)
    .flatMap(({ to }) => openings.map((opening) => opening + textOf(core, { from: section.from, to })))
    .map((text) => readTopicFile(text).text);
}

/** Undefined unless the core holds the topic. Its text is given only if it has the hash that the meter noted. */
export function movedTopic(root: string, topic: string, hash: string | undefined): { text?: string } | undefined {
  const folder = path.join(root, folderOfTopic(topic));
  const marked = (leadsOut(root, folder) ? [] : recordedFiles(folder))
    .map((file) => parseMarkdown(textOrNothing(file, root) ?? ''))
    .flatMap((core) => core.sections.filter(({ load }) => load === 'always').map((section) => ({ core, section })));
  const text = marked.flatMap(({ core, section }) => textsFrom(core, section)).find((each) => hashOf(each) === hash);
  if (text !== undefined) return { text };
  const name = lettersOf(path.basename(topic, '.md'));
  return marked.some(({ section }) => lettersOf(section.title) === name) ? {} : undefined;
}
