// Apart from checks.ts, so that recall does not bring the secret scanner into every hook.
import { ThriftError } from '../../base/errors.js';

export function cleanTags(tags: unknown): string[] | undefined {
  if (tags === undefined || tags === null) return undefined;
  if (!Array.isArray(tags) || !tags.every((tag) => typeof tag === 'string')) {
    throw new ThriftError('invalid_tags', 'Tags must be a list of strings, such as ["billing"].');
  }
  return [...new Set(tags.map((tag) => tag.trim()).filter(Boolean))];
}
