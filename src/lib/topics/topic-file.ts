// The `thrift:` comments of a topic. Hooks read them, so no Markdown parser is used.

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

export interface Directive {
  name: string;
  words: string;
}

const DIRECTIVE = /^ {0,3}<!--\s*thrift:([a-z-]+):?(.*)-->\s*$/i;
const FENCE = /^\s*((?:(?:[-*+]|\d+[.)])\s+)*)(`{3,}(?!.*`)|~{3,})/;
const QUOTED = '"(?:[^"\\\\]|\\\\.)*"';
const GLOBS = new RegExp(`${QUOTED}|(?:\\{[^{}]*\\}|[^\\s,])+`, 'g');
const COMMANDS = new RegExp(`\\s*${QUOTED}\\s*(?=,|$)|[^,]+`, 'g');

export function directiveIn(line: string): Directive | undefined {
  const [, name, words = ''] = DIRECTIVE.exec(line) ?? [];
  return name === undefined ? undefined : { name: name.toLowerCase(), words: words.trim() };
}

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
  const directives: Directive[] = [];
  const lines: string[] = [];
  let fence: string | undefined;
  let followsDirective = false;
  for (const line of content.split('\n')) {
    const [, listMarks, marks] = FENCE.exec(line) ?? [];
    if (fence === undefined) fence = marks;
    else if (!listMarks && marks?.startsWith(fence)) fence = undefined;
    const directive = fence === undefined ? directiveIn(line) : undefined;
    if (directive) directives.push(directive);
    else if (!(followsDirective && line === '' && lines.at(-1) === '')) lines.push(line);
    followsDirective = directive !== undefined;
  }
  const hasPlace = directives.some(({ name }) => name === 'place');
  return { ...wordsOf(directives), text: lines.join('\n').trimEnd(), hasPlace };
}
