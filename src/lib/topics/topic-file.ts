// What the `thrift:` comments of a topic say.
import { type Directive, findDirectives, withoutDirectives } from '../text/directives.js';

/** When a topic is needed. Each is one line of plain text, or a list of such. */
export interface TopicWords {
  when?: string;
  cues?: string;
  /** Globs, from the folder that holds `.thrift`. */
  paths?: string[];
  /** Commands that must not run before the topic is known. */
  before?: string[];
}

export interface TopicFile extends TopicWords {
  /** What an agent needs of it: all but the `thrift:` comments. */
  text: string;
  /** Slim wrote it, and marked its place. Otherwise it is of format version 1, or a file of the team's own. */
  hasPlace: boolean;
}

const QUOTED = '"(?:[^"\\\\]|\\\\.)*"';
const GLOBS = new RegExp(`${QUOTED}|(?:\\{(?:[^{}]|\\{[^{}]*\\})*\\}|[^\\s,])+`, 'g');
const COMMANDS = new RegExp(`\\s*${QUOTED}\\s*(?=,|$)|[^,]+`, 'g');

function listIn(words: string, pattern: RegExp): string[] {
  const unquoted = (item: string): string => (/^".*"$/.test(item) ? item.slice(1, -1).replace(/\\(.)/g, '$1') : item);
  return (words.match(pattern) ?? []).map((item) => unquoted(item.trim().replace(/^`(.*)`$/, '$1'))).filter(Boolean);
}

/** The first `when` counts, and the others add up. */
export function wordsOf(directives: readonly Directive[]): TopicWords {
  const all = (wanted: string): string[] => directives.flatMap(({ name, words }) => (name === wanted && words) || []);
  const list = (name: string, pattern: RegExp): string[] | undefined => {
    const items = [...new Set(all(name).flatMap((words) => listIn(words, pattern)))];
    return items.length > 0 ? items : undefined;
  };
  const [when, cues] = [all('when')[0], all('cues').join(', ') || undefined];
  return { when, cues, paths: list('paths', GLOBS), before: list('before', COMMANDS) };
}

export function renderWords({ when, cues, paths = [], before = [] }: TopicWords): string[] {
  const quoted = (items: readonly string[], needsQuotes: RegExp): string[] =>
    items.map((item) => (needsQuotes.test(item) ? `"${item.replace(/["\\]/g, '\\$&')}"` : item));
  const comments = {
    when,
    cues,
    paths: quoted(paths, /[\s"`]|,(?![^{}]*\})/).join(' '),
    before: quoted(before, /,|^["`]/).join(', '),
  };
  return Object.entries(comments).flatMap(([name, words]) => (words ? `<!-- thrift:${name} ${words} -->` : []));
}

export function readTopicFile(content: string): TopicFile {
  const directives = findDirectives(content.split('\n'));
  const hasPlace = directives.some(({ name }) => name === 'place');
  return { ...wordsOf(directives), text: withoutDirectives(content, directives).trimEnd(), hasPlace };
}
