import type { Site } from './client.js';
import { parseFields, splitFrontMatter } from './front-matter.js';
import type { Settings } from './settings.js';

/** A skill or agent, as the front matter of its file has it. */
export interface Described {
  path: string;
  /** Empty if it has none. */
  name: string;
  description: string;
  fields: Settings;
}

export const trimmed = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');

/** Those of the files that exist and have a description. */
export function readDescribed(site: Site, files: readonly string[]): Described[] {
  return site.disk.readAll(files).flatMap(({ path, text }) => {
    const fields = parseFields(splitFrontMatter(text).frontMatter);
    const description = trimmed(fields.description);
    return description ? [{ path, name: trimmed(fields.name), description, fields }] : [];
  });
}
