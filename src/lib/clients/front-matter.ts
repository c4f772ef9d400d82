import { lazyPackage } from '../base/package.js';
import { isObject } from '../base/values.js';
import { stringsOf } from './settings.js';

export interface SplitText {
  frontMatter: string;
  body: string;
}

const yaml = lazyPackage<typeof import('yaml')>('yaml');

/** Far above any real front matter. The YAML parser is slow on megabytes. */
const MAX_YAML_CHARACTERS = 64_000;

/** As Claude Code does it: from an opening `---` line to the next `---` anywhere, whether or not it is YAML. */
export function splitFrontMatter(text: string): SplitText {
  const start = /^---[ \t]*\n/.exec(text)?.[0].length;
  const end = start === undefined ? -1 : text.indexOf('---', start);
  if (end < 0) return { frontMatter: '', body: text };
  return { frontMatter: text.slice(start, end), body: text.slice(end + 3).trimStart() };
}

/** A string that means just what it shows, bare or in quotes. */
function plainString(value: string): string | undefined {
  const quoted = /^"([^"\\]*)"$|^'([^']*)'$/.exec(value);
  if (quoted) return quoted[1] ?? quoted[2];
  return /^[A-Za-z]/.test(value) && !/:\s|:$|\s#|^(true|false|null)$/i.test(value) ? value : undefined;
}

/** Most front matter is only such strings and lists of them. Loading the YAML parser costs more than all the rest. */
function parsePlain(frontMatter: string): Record<string, unknown> | undefined {
  const fields = new Map<string, string | string[]>();
  let list: string[] | undefined;
  for (const line of frontMatter.trimEnd().split('\n')) {
    const [, key, rest = ''] = /^(?:([a-z][\w-]*):| {2}-)(?: (.*))?$/.exec(line) ?? [];
    const value = plainString(rest.trim());
    if (key) {
      if (rest !== '' && value === undefined) return undefined;
      list = value === undefined ? [] : undefined;
      fields.set(key, value ?? list ?? []);
    } else if (list && value !== undefined) list.push(value);
    else return undefined;
  }
  return Object.fromEntries(fields);
}

function parseYaml(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = yaml().parse(text, { logLevel: 'error', uniqueKeys: false });
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** `paths: *.ts`, `description: a: b` and indenting with tabs are not YAML, yet the clients accept them. */
function repair(frontMatter: string): string {
  return frontMatter
    .replace(/^\t+/gm, '  ')
    .replace(/^([\w-]+):[ \t]+([^\s"'|>].*)$/gm, (line, key: string, value: string) =>
      /[{}[\]*&#!|>%@`]|: /.test(value) ? `${key}: ${JSON.stringify(value.trimEnd())}` : line,
    );
}

/** The fields of a front matter block; none if it is broken. */
export function parseFields(frontMatter: string): Record<string, unknown> {
  if (frontMatter.trim() === '' || frontMatter.length > MAX_YAML_CHARACTERS) return {};
  return parsePlain(frontMatter) ?? parseYaml(frontMatter) ?? parseYaml(repair(frontMatter)) ?? {};
}

/** The rest of the line after `key:`, unquoted. Enough for a switch, and it needs no YAML parser. */
export function lineField(frontMatter: string, key: string): string {
  const value = new RegExp(`^${key}[ \\t]*:(.*)$`, 'm').exec(frontMatter)?.[1] ?? '';
  return (value.split(' #')[0] ?? '').trim().replace(/^(["'])(.*)\1$/, '$2');
}

/** A field of globs, given as a list or separated by commas. */
export function globField(frontMatter: string, key: string): string[] {
  if (!frontMatter.includes(key)) return [];
  const globs = stringsOf(parseFields(frontMatter)[key]).flatMap((list) => list.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []);
  return globs.map((glob) => glob.trim()).filter(Boolean);
}
